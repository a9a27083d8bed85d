"""Memos as JSON and back: the bytes of a file that its values do not account for."""

from __future__ import annotations

import json
import math
import zlib
from collections.abc import Callable, Sequence
from typing import Any

from oldbytes.core import Error

from .._engine.gaps import Extent, Remainder, digest
from .._expr.scope import Scope
from .._kinds.base import Kind, Leaf
from .._kinds.deflate import Recipe
from .._kinds.derived import AsRead
from .._kinds.lists import ItemMemos
from .._kinds.pointers import Later
from .._kinds.sized import Gap, Padded
from .._kinds.strings import Blob
from .._kinds.transforms import Encoding

_INLINE_BYTES = 256


def is_needed(kind: Kind, scope: Scope, value: object, memo: object) -> bool:
    """Whether a single value would be written differently without its memo."""
    if memo is None or not (isinstance(kind, Leaf | Blob) or (isinstance(kind, Gap) and kind.size)):
        return memo is not None
    if isinstance(kind, Blob) and kind.amount and isinstance(kind.amount.prefix, Padded):
        return True  # Its padding depends on where it lies.
    if isinstance(value, float) and math.isnan(value):
        value = math.nan  # JSON gives it back without its sign.
    try:
        return kind.write_apart(scope, value, memo) != kind.write_apart(scope, value, None)
    except Error:
        return True


def dump_memo(memo: Any, save: Callable[[bytes], str]) -> object:
    """``save`` puts long bytes in a file of their own, and gives its name."""
    match memo:
        case bytes() if len(memo) > _INLINE_BYTES:
            return {"file": save(memo)}
        case bytes():
            return {"bytes": memo.hex()}
        case Later():
            return dump_memo(memo.result()[1], save)
        case Extent():
            return {"extent": [memo.start, memo.end, memo.digest.hex()]}
        case (prefix, int(), Extent() as extent, inner):  # A pointer's. Tokens mean nothing once stored.
            return [dump_memo(prefix, save), 0, dump_memo(extent, save), dump_memo(inner, save)]
        case tuple() | list():
            items = [dump_memo(item, save) for item in memo]
            return None if items.count(None) == len(items) else items
        case ItemMemos():
            memos = {
                str(at): item
                for at, own in enumerate(memo.memos)
                if (item := dump_memo(own, save)) is not None
            }
            return {"items": memos} if memos else None
        case Remainder():
            if memo.complete:
                memo.complete()
            return {
                "remainder": [memo.body_size, dump_memo(memo.gaps, save) or [], dump_memo(memo.tail, save)]
            }
        case Encoding():
            return _dump_encoding(memo, save)
        case AsRead():
            return {"as read": [dump_memo(memo.stored, save), dump_memo(memo.inputs, save)]}
    return memo


def _dump_encoding(encoding: Encoding, save: Callable[[bytes], str]) -> object:
    """The stored bytes are kept only if they cannot be made again."""
    assert encoding.stored is not None
    parts = {"digest": dump_memo(encoding.digest, save)}
    if recipe := encoding.recipe():
        parts["deflate"] = {name: dump_memo(part, save) for name, part in vars(recipe).items() if part != b""}
    if not encoding.is_reproducible():
        parts["stored"] = dump_memo(encoding.stored, save)
    elif recipe:
        parts["stored_digest"] = dump_memo(digest(encoding.stored), save)
    else:
        return None
    return {"encoded": parts}


def load_memo(
    stored: Any,
    read: Callable[[str], bytes],
    items: Sequence[Any] | None = None,
    origins: Sequence[int | None] = (),
) -> Any:
    """For the memo of a list, ``origins`` says where each of its ``items`` stood when it was stored."""
    match stored:
        case list():
            return tuple(load_memo(item, read, items, origins) for item in stored)
        case {"file": name}:
            return read(name)
        case {"bytes": digits}:
            return bytes.fromhex(digits)
        case {"extent": [int(start), int(end), digits]}:
            return Extent(start, end, bytes.fromhex(digits))
        case {"items": dict(memos)} if items is not None:
            return ItemMemos([load_memo(memos.get(str(origin)), read) for origin in origins], tuple(items))
        case {"items": dict(memos)}:
            return ItemMemos({int(at): load_memo(item, read) for at, item in memos.items()})
        case {"remainder": [int(body_size), gaps, tail]}:
            return Remainder(0, body_size, list(load_memo(gaps, read)), load_memo(tail, read))
        case {"encoded": dict(parts)}:
            loaded = {name: load_memo(part, read) for name, part in parts.items()}
            if "deflate" in loaded:
                loaded["deflate"] = Recipe(
                    **{name: load_memo(part, read) for name, part in parts["deflate"].items()}
                )
            return Encoding(**loaded)
        case {"as read": pair}:
            return AsRead(*load_memo(pair, read))
    return stored


def fingerprints(rows: Sequence[object]) -> list[str]:
    """These are stored, so they must not follow the way in which files are laid out."""
    compact = json.JSONEncoder(separators=(",", ":")).encode
    return [f"{zlib.crc32(compact(row).encode()):08x}" for row in rows]


def origins_of(rows: Sequence[object], stored: str) -> list[int | None]:
    """Where each row stood, so that its unused bits follow it when others are added, removed or moved."""
    if not stored:
        return [None] * len(rows)
    same: dict[str, str] = {}
    old, new = (
        [same.setdefault(mark, mark) for mark in marks] for marks in (stored.split(), fingerprints(rows))
    )
    return ItemMemos(range(len(old)), old).match(new)
