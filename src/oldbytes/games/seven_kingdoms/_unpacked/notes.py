"""The JSON files beside the editable ones, which hold what those cannot: order, forms and junk.

A container's folder has ``_index.json``. The other files of a folder share ``_files.json``, with an object
for each under ``files``. Both have ``"version": 1``. Bytes are in base64, and any other key may be absent.

- ``entries``, of an archive: the entries in order: a file's name, or an object with ``file`` and further
  keys.
- ``tail``, of an archive, font or table: the bytes after its end; for a table ``1A`` if absent.
- ``name``, ``name_bytes``, ``end_name``, of an entry; an archive: a name that is not the file's; a whole
  slot, if it has junk.
- ``form``, ``solid``, of a picture: a form that is not the file's usual one; that index 255 is a colour.
- ``twins``, of a picture: the pixels whose colour is in the palette more than once, so that they survive
  RGB.
- ``cut_out``, of a picture: whether it had transparent pixels, if that is unusual for its file: sprites,
  cursors and glyphs have them.
- ``encoded``, of a picture: a compressed stream that the encoder would write otherwise. ``--rebuild``
  ignores it.
- ``colours``, of whatever has pictures: the palette, if it was not unpacked too.
- ``marks``, ``header``, of a palette: checksums of it as the PNG files have it; an unusual header.
- ``date``, ``columns``, ``header``, of a table: its header as text or, if that would lose anything, as
  bytes.
- ``fixed_rows``, ``saved_rows``, of a table: what identifies each row that cannot move.
- ``unordered``, of a table: the groups of rows that came out of order, and stay so. Without it no group is
  sorted.
- ``saved_counts``, of a set: how many rows its scenarios count on, if they were left outside.
- ``translated``, of a text: its CRC-32, in a game that has other languages.
- ``line_height``, ``codes``, ``glyphs``, of a font: its line's height, its first and last slot, and each
  glyph's ``twins`` and ``cut_out``.
- ``largest``, ``stated_largest``, of a font: what its glyphs need and what its header says, if they differ.
- ``line_ends``, of a text: ``lf`` or ``mixed``, if not ``crlf``.
- ``pointed_at_by``, ``spot``, of a picture file; its entry: the table left outside; the offset and size
  that it knows.
- ``numbered_by``, ``row_count``, ``order_mark``, of a table: the table left outside, and a checksum of the
  rows' order.
"""

import binascii
from collections.abc import Mapping
from typing import Self, TypeAlias, TypeVar

from oldbytes.core import FormatError, UnpackedFolder, Unpacker, brief, located, versioned

T = TypeVar("T")
Facts: TypeAlias = dict[str, object]
"""Notes that are being written."""
BOOKKEEPING = (
    *("name_bytes", "end_name", "date", "encoded", "twins", "cut_out", "marks", "codes", "largest"),
    *("fixed_rows", "saved_rows", "saved_counts", "translated", "spot", "row_count", "order_mark"),
)
"""The keys that are junk or follow from the other files, so that two mods may disagree about them."""

CONTAINER_NOTES = "_index.json"
FOLDER_NOTES = "_files.json"
_VERSION = 1
_KIND_NAMES: Mapping[type, str] = {str: "text", int: "a whole number", bool: "true or false", list: "a list"}


def spell_bytes(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()


def write_notes(out: Unpacker, name: str, facts: Facts) -> None:
    out.write_json(name, {"version": _VERSION, **facts})


class Notes:
    """A JSON object that is being read. A merge or a hand may have changed it, so every value is checked."""

    def __init__(self, values: object, file: str) -> None:
        if not isinstance(values, dict):
            raise FormatError(f"expected an object in braces, found {brief(values)}", file=file)
        self._values: dict[str, object] = values
        self.file = file

    @classmethod
    def read(cls, folder: UnpackedFolder, name: str) -> Self:
        """Empty if there is no such file."""
        if folder.find(name) is None:
            return cls({}, name)
        with located(file=name):
            return cls(versioned(folder.read_json(name), _VERSION), name)

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def names(self) -> list[str]:
        return list(self._values)

    def wrong(self, key: str, expected: str) -> FormatError:
        found = brief(self._values.get(key))
        return FormatError(
            f"expected {expected}, found {found}; restore this file", file=self.file, where=key
        )

    def get(self, key: str, default: T) -> T:
        """A value of the same type as ``default``."""
        value = self._values.get(key, default)
        if not isinstance(value, type(default)):
            raise self.wrong(key, _KIND_NAMES.get(type(default), "an object in braces"))
        return value

    def items(self, key: str, kind: type[T], count: int | None = None) -> list[T]:
        """A list of ``kind``; empty if there is none."""
        values = self.get(key, list[T]())
        if not all(isinstance(value, kind) for value in values) or (
            values and count not in (None, len(values))
        ):
            raise self.wrong(
                key, f"a list{f' of {count}' if count else ''}, each {_KIND_NAMES.get(kind, 'item')}"
            )
        return values

    def binary(self, key: str, default: bytes = b"") -> bytes:
        try:
            return binascii.a2b_base64(self.get(key, spell_bytes(default)), strict_mode=True)
        except ValueError:
            raise self.wrong(key, "base64") from None

    def inner(self, key: str) -> "Notes":
        return Notes(self._values.get(key, {}), self.file)
