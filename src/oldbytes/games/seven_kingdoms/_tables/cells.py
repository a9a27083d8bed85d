"""A table's cells as text. Every cell has a spelling that gives back exactly its bytes."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from oldbytes.core import InvalidValueError, brief, cell_integer

FLAG = "_DELETED"
"""The byte before a row's cells, treated as one more column. The engine ignores it."""

_RAW = "raw:"
_POINTER_BYTES = 4
_SWAPPED = {"cp850": str.maketrans("þÞ", "Þþ")}
"""The engine's own table for this code page has the two thorns the wrong way round."""
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NEEDS_ESCAPE = re.compile(_CONTROL.pattern + r"|\\(?=x[0-9A-F]{2})")
_ESCAPE = re.compile(r"\\x([0-9A-F]{2})")
_USUAL_NUMBER = re.compile(rb" *(0|-?[1-9][0-9]{0,17})?")
_PLAIN_NUMBER = re.compile("-?[0-9]{1,18}")
_LEADING_NUMBER = re.compile(rf"(?:{_RAW})? *([+-]?[0-9]{{1,18}})")


def escape(character: str) -> str:
    return f"\\x{ord(character):02X}"


def number(text: str) -> int:
    """The number that the engine reads in a cell: 0 if it is blank or holds none."""
    found = _LEADING_NUMBER.match(text)
    return int(found[1]) if found else 0


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    width: int
    decimals: int = 0
    encoding: str = "latin-1"

    @cached_property
    def is_pointer(self) -> bool:
        """Declared as four characters, but a binary offset into another file."""
        return self.name.endswith("PTR") and (self.type, self.width) == ("C", _POINTER_BYTES)

    @cached_property
    def is_number(self) -> bool:
        return self.is_pointer or (self.type == "N" and not self.decimals)

    @cached_property
    def numbers(self) -> range:
        """The numbers that fit."""
        return range(1 << 32) if self.is_pointer else range(1 - 10 ** max(self.width - 1, 0), 10**self.width)

    def __str__(self) -> str:
        return f"{self.name}:{self.type}{self.width}"

    def text(self, cell: bytes) -> str:
        """Empty for a cell of spaces, which is not the same as ``0``."""
        if self.is_pointer:
            return str(int.from_bytes(cell, "little")) if cell.strip(b" ") else ""
        if self.is_number and _USUAL_NUMBER.fullmatch(cell):
            return cell.lstrip(b" ").decode()
        text = _NEEDS_ESCAPE.sub(
            lambda found: escape(found[0]), self._swap(cell.rstrip(b" ").decode(self.encoding))
        )
        return _RAW + text if self.is_number else text

    def cell(self, text: str) -> bytes:
        """The bytes for ``text``, or a refusal that says why it does not fit."""
        if not self.is_number or (text.startswith(_RAW) and not self.is_pointer):
            return self._characters(text.removeprefix(_RAW) if self.is_number else text)
        if not text.replace(escape(" "), "").strip():
            return b" " * self.width
        value = int(text) if _PLAIN_NUMBER.fullmatch(text) else cell_integer(text)
        if value not in self.numbers:
            raise InvalidValueError(
                f"{value} is too long for the column, which holds {self.numbers[0]} to {self.numbers[-1]}",
                code="cell-too-long",
            )
        return (
            value.to_bytes(self.width, "little") if self.is_pointer else str(value).rjust(self.width).encode()
        )

    def tidy(self, text: str) -> str:
        """The usual spelling of what a person or a spreadsheet wrote, if it fits."""
        return self.text(self.cell(text))

    def _swap(self, text: str) -> str:
        return text.translate(_SWAPPED[self.encoding]) if self.encoding in _SWAPPED else text

    def _characters(self, text: str) -> bytes:
        if control := _CONTROL.search(text):
            raise InvalidValueError(
                f"it has a line break or other control character, {control[0]!r}; "
                f"remove it, or write {escape(control[0])} if it is meant"
            )
        composed = unicodedata.normalize("NFC", text)
        plain = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), composed).rstrip(" ")
        try:
            cell = self._swap(plain).encode(self.encoding)
        except UnicodeEncodeError as error:
            raise InvalidValueError(
                f"{plain[error.start]!r} is not in this table's code page, {self.encoding}; use another",
                code="unencodable",
            ) from None
        if len(cell) > self.width:
            raise InvalidValueError(
                f"{brief(text)} is too long: it has {len(cell)} characters, the column holds {self.width}; "
                "shorten it, since the game's columns cannot be widened",
                code="cell-too-long",
            )
        return cell.ljust(self.width)
