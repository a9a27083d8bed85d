"""Bytes as text in the hex view: the file's encoding, the text column, and what Find looks for."""

import codecs
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from oldbytes.core import Document, Error, HasEncoding, InvalidValueError

_COMMON = ("utf-8", "cp1252", "cp437", "cp850", "cp1250", "cp1251", "cp932", "utf-16-le", "utf-16-be")
_FIELDS_LOOKED_AT = 200
_ITEMS_LOOKED_AT = 2
_LONGEST_CHARACTER_BYTES = 4
_HEX_BYTES = re.compile(r"\s*(?:(?:0x[0-9a-f]+|\\x[0-9a-f]{2}|(?:[0-9a-f]{2})+)(?:[\s,]+|$|(?=\\)))+", re.I)


def encodings_of(document: Document) -> list[str]:
    """Those to choose from: first the document's own, then the ones that old games often use."""
    able = document.ability(HasEncoding)
    names = [*([able.text_encoding()] if able else []), *_declared(document), *_COMMON]
    unique: dict[str, str] = {}
    for name in names:
        unique.setdefault(codecs.lookup(name).name, name)
    return list(unique.values())


def _declared(document: Document) -> Iterator[str]:
    """A layout calls the type of a text field by its encoding. ASCII is a part of nearly all the others."""
    pending = deque([document.root])
    for _ in range(_FIELDS_LOOKED_AT):
        if not pending:
            return
        node = pending.popleft()
        with suppress(Error, LookupError, ValueError):
            if node.type.kind == "text" and "".encode(node.type.name) == b"":
                if codecs.lookup(node.type.name).name != "ascii":
                    yield node.type.name
            elif node.type.is_container:
                most = _ITEMS_LOOKED_AT if node.type.kind == "list" else _FIELDS_LOOKED_AT
                pending.extend(islice(node.children, most))


def encode(text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        raise InvalidValueError(
            f"{encoding} has no {text[error.start]!r}; choose another encoding above the bytes"
        ) from None
    except (LookupError, ValueError):
        raise InvalidValueError(f"there is no encoding {encoding!r}") from None


def text_column(data: bytes, encoding: str) -> list[str]:
    """One text for each byte: a character at its first, nothing at its others, a dot for all else."""
    unit, column = len(encode("a", encoding)), list[str]()
    while (at := len(column)) < len(data):
        character, size = "·", unit
        for length in range(unit, _LONGEST_CHARACTER_BYTES + 1, unit):
            with suppress(UnicodeError):
                decoded = data[at : at + length].decode(encoding)
                character, size = decoded if decoded.isprintable() else "·", length
                break
        column += [character, *[""] * (size - 1)]
    return column[: len(data)]


def readings(typed: str, encodings: list[str]) -> list[dict[bytes, str]]:
    """The bytes that ``typed`` may stand for, each with words for how, if that is not the plain way.

    Those of one group are equally likely. The next group is for when none of them is found.
    """
    if _HEX_BYTES.fullmatch(typed):
        words = re.findall(r"(?:0x|\\x)?([0-9a-f]+)", typed, re.I)
        groups = [bytes.fromhex(word.zfill(len(word) + len(word) % 2)) for word in words]
        written = b"".join(groups)
        swapped = b"".join(group[::-1] for group in groups) if "0x" in typed.lower() else written
        return [{swapped: "little-endian"} | {written: ""}, *readings(f'"{typed}"', encodings)]
    text = re.sub(r'\A"(.+)"\Z', r"\1", typed)
    spelled: dict[bytes, str] = {}
    for encoding in encodings:
        with suppress(InvalidValueError):
            spelled.setdefault(encode(text, encoding), f"text in {encoding}")
    return [{data: how} for data, how in spelled.items()]
