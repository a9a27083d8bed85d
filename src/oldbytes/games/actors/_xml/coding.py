"""A file's encoding, and the *units* in which its markup is read.

Units are a string with one character for each code unit of the file, so a position in them times the
unit's width is an offset. Markup is ASCII in every encoding; only names and values are really decoded.
"""

import codecs
import re
import struct
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from oldbytes.core import FormatError, InvalidValueError, decode_text

_WIDE = [("utf-32-le", 4), ("utf-32-be", 4), ("utf-16-le", 2), ("utf-16-be", 2)]
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]{1,40})["']""")
_REFERENCE = re.compile(r"&(?:#([0-9]{1,7})|#x([0-9a-fA-F]{1,6})|(amp|lt|gt|quot|apos));")
_MARKUP = '<a b="c\\d+">'
"""An encoding must spell this as ASCII does."""
_NAMED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_QUOTES = {'"': "&quot;", "'": "&apos;"}
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Coding:
    name: str = "utf-8"
    width: int = 1

    @classmethod
    def of(cls, data: bytes) -> Self:
        """What the byte order mark or the declaration says, and UTF-8 without either, as XML lays down."""
        for name, width in _WIDE:
            if data.startswith(("\ufeff".encode(name), "<?".encode(name))):
                return cls(name, width)
        declared = _DECLARED.match(data[:200])
        if declared is None:
            return cls()
        name = declared[1].decode()
        with suppress(LookupError, UnicodeError):
            if _MARKUP.encode(name, "xmlcharrefreplace") == _MARKUP.encode():
                return cls(name)
        message = f"it declares the encoding {name}, and is not in it; save it as UTF-8, and declare that"
        raise FormatError(message, line=1, code="encoding")

    @property
    def mark(self) -> str:
        """The units of a byte order mark."""
        return "\ufeff" if self.width > 1 else codecs.BOM_UTF8.decode("latin-1")

    def _layout(self, count: int) -> str:
        return f"{'<' if self.name.endswith('le') else '>'}{count}{'H' if self.width == 2 else 'I'}"

    def units(self, data: bytes) -> str:
        if self.width == 1:
            if not data.isascii():
                decode_text(data, encoding=self.name)  # Refuses bytes that are not in the encoding.
            return data.decode("latin-1")
        try:
            return "".join(map(chr, struct.unpack(self._layout(len(data) // self.width), data)))
        except (struct.error, ValueError, OverflowError):
            raise FormatError(
                f"it starts as {self.name.upper()} but is cut short or damaged", line=1, column=1
            ) from None

    def data(self, units: str) -> bytes:
        if self.width == 1:
            return units.encode("latin-1")
        return struct.pack(self._layout(len(units)), *map(ord, units))

    def decode(self, units: str) -> str:
        return units if units.isascii() else self.data(units).decode(self.name, "replace")

    def encode(self, text: str) -> str:
        """The units of ``text``, with a character reference for what the encoding lacks."""
        return text if text.isascii() else self.units(text.encode(self.name, "xmlcharrefreplace"))

    def unescape(self, units: str) -> str:
        """A value. Only character references and XML's own five entities are replaced."""
        text = self.decode(units)
        return _REFERENCE.sub(_character, text) if "&" in text else text

    def escape(self, text: str, quote: str = "") -> str:
        """The units of a value, for an element's text or to go between two ``quote``."""
        if bad := _FORBIDDEN.search(text):
            raise InvalidValueError(f"XML cannot hold the character U+{ord(bad[0]):04X}")
        escapes = {**_ESCAPES, quote: _QUOTES[quote]} if quote else _ESCAPES
        return self.encode("".join(escapes.get(letter, letter) for letter in text))


def _character(match: re.Match[str]) -> str:
    if match[3]:
        return _NAMED[match[3]]
    number = int(match[1]) if match[1] else int(match[2], 16)
    return match[0] if number > 0x10FFFF or _FORBIDDEN.match(chr(number)) else chr(number)
