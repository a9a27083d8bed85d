"""Memos as JSON and back: the bytes of a file that its values do not account for."""

from __future__ import annotations

import json
import math
import zlib
from collections.abc import Callable, Sequence
from typing import Any

from oldbytes.core import Error

from .._codecs.deflate import Recipe
from .._engine.remainder import Digested, Remainder, Target, digest
from .._expr.scope import Scope
from .._kinds.base import Kind, Leaf
from .._kinds.gaps import Gap, Padded
from .._kinds.lazy import Later
from .._kinds.lists import ItemMemos
from .._kinds.strings import Blob, TextAsRead
from .._kinds.transforms import Encoding
from .._schema.derived import AsRead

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
        case float() if not math.isfinite(memo):
            return {"float": repr(memo)}
        case Later():
            return dump_memo(memo.attempt()[1], save)
        case Target(original=None):
            return _dump_all((memo.prefix, None, None, memo.offset), save)
        case Target(original=original) if original:
            digits = original.digest_of(memo.start, memo.end).hex()
            extent: dict[str, object] = {"extent": [memo.start, memo.end, digits]}
            extent |= {} if memo.offset in (None, memo.start) else {"offset": memo.offset}
            extent |= {"none": True} if memo.is_none else {}
            return [dump_memo(memo.prefix, save), 0, extent, dump_memo(memo.inner, save)]
        case TextAsRead(frame=None):
            return _dump_all(memo[:2], save)
        case ItemMemos():
            memos = {
                str(at): item
                for at, own in enumerate(memo.memos)
                if (item := dump_memo(own, save)) is not None
            }
            return {"items": memos} if memos else None
        case tuple() | list():
            return _dump_all(memo, save)
        case Remainder():
            return _dump_remainder(memo.complete(), save)
        case Encoding():
            return _dump_encoding(memo, save)
        case AsRead():
            return {"as read": [dump_memo(memo.stored, save), dump_memo(memo.inputs, save)]}
    return memo


def _dump_all(memos: Sequence[Any], save: Callable[[bytes], str]) -> object:
    items = [dump_memo(item, save) for item in memos]
    return None if items.count(None) == len(items) else items


def _dump_remainder(rest: Remainder, save: Callable[[bytes], str]) -> object:
    if not (rest.tail or rest.beside or (rest.stream and rest.stream.claims)):
        return None
    beside = {name: _dump_remainder(other, save) for name, other in rest.beside.items()}
    parts = [rest.body_size, dump_memo(rest.gaps, save) or [], dump_memo(rest.tail, save)]
    return {"remainder": parts, "tail at": rest.tail_start} | ({"beside": beside} if beside else {})


def _dump_encoding(encoding: Encoding, save: Callable[[bytes], str]) -> object:
    """The stored bytes are kept only if they cannot be made again."""
    assert encoding.stored is not None
    parts = {"digest": dump_memo(digest(encoding.settings + encoding.plain), save)}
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
        case [prefix, 0, {"extent": [int(start), int(end), digits]} as place, inner]:
            inner = load_memo(inner, read, items, origins)
            original, prefix = Digested(bytes.fromhex(digits)), load_memo(prefix, read)
            return Target(original, start, end, place.get("offset"), prefix, inner, "none" in place)
        case [prefix, None, None, None | int() as offset]:
            return Target(offset=offset, prefix=load_memo(prefix, read))
        case list():
            return tuple(load_memo(item, read, items, origins) for item in stored)
        case {"file": name}:
            return read(name)
        case {"bytes": digits}:
            return bytes.fromhex(digits)
        case {"float": str(text)}:
            return float(text)
        case {"items": dict(memos)} if items is not None:
            return ItemMemos([load_memo(memos.get(str(origin)), read) for origin in origins], tuple(items))
        case {"items": dict(memos)}:
            return ItemMemos({int(at): load_memo(item, read) for at, item in memos.items()})
        case {"remainder": [int(body_size), gaps, tail]}:
            beside = {
                name: load_memo(other, read) or Remainder(0)
                for name, other in stored.get("beside", {}).items()
            }
            return Remainder(
                body_size,
                list(load_memo(gaps, read)),
                load_memo(tail, read),
                stored.get("tail at"),
                beside=beside,
            )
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


def origins_of(rows: Sequence[object], stored: str) -> Sequence[int | None]:
    """Where each row stood, so that its unused bits follow it when others are added, removed or moved."""
    if not stored:
        return [None] * len(rows)
    same: dict[str, str] = {}
    old, new = (
        [same.setdefault(mark, mark) for mark in marks] for marks in (stored.split(), fingerprints(rows))
    )
    return ItemMemos(range(len(old)), old).match(new)
