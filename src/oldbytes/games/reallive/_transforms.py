"""Text encodings. All text is shaped like cp932; a transform squeezes another code page into that shape."""

import re
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from oldbytes.core import InvalidValueError

_CHARACTER = re.compile(rb"[\x81-\x9f\xe0-\xfc].|.", re.DOTALL)
_BRACKETS = {"「": b"\x81\x75", "『": b"\x81\x77", "（": b"\x81\x69"}
"""The engine indents after these, so they keep their cp932 codes and displace three other characters."""
_ESCAPE_BASE = 0xDC00


def characters(raw: bytes) -> list[bytes]:
    """Split text into single bytes and pairs. A pair's second byte can look like ``\\``, ``@`` or ``"``."""
    return _CHARACTER.findall(raw)


def escaped_byte(byte: int) -> str:
    """The lone surrogate that stands for a raw byte in `Transform.decode_exact` and `Transform.encode`."""
    return chr(_ESCAPE_BASE + byte)


class Transform(IntEnum):
    """A scenario's text encoding, as rldev's metadata numbers them."""

    NONE = 0
    CHINESE = 1
    WESTERN = 2
    KOREAN = 3

    def decode(self, raw: bytes) -> str:
        """Text for people. Codes that the transform lacks are read as cp932, and failing that as U+FFFD."""
        if raw.isascii():
            return raw.decode("ascii")
        if self is Transform.NONE:
            with suppress(UnicodeDecodeError):
                return raw.decode("cp932")
        readable = _tables(self).readable
        return "".join([readable.get(unit) or _as_cp932(unit) or "\ufffd" for unit in characters(raw)])

    def decode_exact(self, raw: bytes) -> str:
        """Text that `encode` turns into ``raw`` again. What would not survive becomes `escaped_byte`s."""
        if raw.isascii():
            return raw.decode("ascii")
        if self is Transform.NONE:
            with suppress(UnicodeError):
                if (text := raw.decode("cp932")).encode("cp932") == raw:
                    return text
        exact = _tables(self).exact
        return "".join([exact.get(unit) or "".join(map(escaped_byte, unit)) for unit in characters(raw)])

    def encode(self, text: str) -> bytes:
        if text.isascii():
            return text.encode("ascii")
        if self is Transform.NONE:
            with suppress(UnicodeEncodeError):
                return text.encode("cp932")
        codes = _tables(self).codes
        try:
            return b"".join([codes[character] for character in text])
        except KeyError as missing:
            character = missing.args[0]
            others = [other.name.lower() for other in Transform if not other.unencodable(character)]
            hint = f"the transform {' or '.join(others)} has it" if others else "use another character"
            encoding = f"the {self.name.lower()} transform" if self else "cp932"
            raise InvalidValueError(
                f"{character!r} (U+{ord(character):04X}) cannot be written in {encoding}; {hint}",
                code="unencodable",
            ) from None

    def unencodable(self, text: str) -> list[str]:
        """The characters of ``text`` that `encode` would refuse, each once."""
        if text.isascii():
            return []
        codes = _tables(self).codes
        return [character for character in dict.fromkeys(text) if character not in codes]


class _Tables(NamedTuple):
    codes: dict[str, bytes]
    exact: dict[bytes, str]
    readable: dict[bytes, str]


@cache
def _tables(transform: Transform) -> _Tables:
    pairs = [(chr(byte), bytes([byte])) for byte in range(0x80)]
    pairs += (_japanese, _chinese, _western, _korean)[transform]()
    codes: dict[str, bytes] = {}
    readable = dict(_italics()) if transform is Transform.WESTERN else {}
    for character, code in pairs:
        codes.setdefault(character, code)
        readable.setdefault(code, character)
    exact = {code: character for code, character in readable.items() if codes[character] == code}
    return _Tables(codes | {escaped_byte(byte): bytes([byte]) for byte in range(256)}, exact, readable)


def _as_cp932(code: bytes) -> str:
    return _decoded(code, "cp932")


def _decoded(code: bytes, encoding: str) -> str:
    try:
        return code.decode(encoding)
    except UnicodeDecodeError:
        return ""


def _double_bytes(encoding: str, leads: range, trails: range) -> Iterator[tuple[str, int, int]]:
    for lead in leads:
        for trail in trails:
            if len(character := _decoded(bytes([lead, trail]), encoding)) == 1:
                yield character, lead, trail


def _japanese() -> Iterator[tuple[str, bytes]]:
    found = [character for character, _, _ in _double_bytes("cp932", range(0x81, 0xFD), range(0x40, 0xFD))]
    # The last few are look-alikes that the codec encodes but never decodes to.
    for character in [
        *found,
        *bytes([0x80, *range(0xA0, 0xE0), 0xFD, 0xFE, 0xFF]).decode("cp932"),
        *"¢£¬‖−〜",
    ]:
        yield character, character.encode("cp932")


def _western() -> Iterator[tuple[str, bytes]]:
    for byte in range(0x80, 0x100):
        if character := _decoded(bytes([byte]), "cp1252"):
            yield character, bytes([byte - 0x1F] if 0xC0 <= byte < 0xFF else [0x89, min(byte, 0xC0)])
    for character, lead, trail in _double_bytes("cp932", range(0x81, 0x83), range(0x40, 0xFD)):
        yield character, bytes([lead, trail])


def _italics() -> Iterator[tuple[bytes, str]]:
    for byte in range(0x21, 0x7F):
        yield (byte + (0x831F if byte < 0x60 else 0x8320)).to_bytes(2, "big"), chr(byte)


def _chinese() -> Iterator[tuple[str, bytes]]:
    displaced = {0xBBA2: b"\x81\x53", 0xDDA2: b"\x82\x52", 0xB5A2: b"\x82\x53"}
    yield from _BRACKETS.items()
    for character, high, low in _double_bytes("cp936", range(0xA1, 0xF8), range(0xA1, 0xFF)):
        row, column = high - 0xA1, low - 0xA1
        lead, trail = column // 2 + 0x81, 2 * row + column % 2 + 0x40
        code = displaced.get(high << 8 | low, bytes([lead + 0x40 * (lead > 0x9F), trail + (trail >= 0x7F)]))
        # rldev and the engines move DDA2 aside, but it is BCA2 whose code 『 takes. So that one has none.
        if code not in _BRACKETS.values():
            yield character, code


def _korean() -> Iterator[tuple[str, bytes]]:
    displaced = {0x81C1: b"\xea\x40", 0x81C3: b"\xea\x41", 0x81B5: b"\xea\x42"}
    yield from _BRACKETS.items()
    # A row has room for 177 syllables, so the last of each (low byte FE) has no code here.
    for character, high, low in _double_bytes("cp949", range(0x81, 0xA0), range(0x41, 0xFE)):
        index = 177 * (high - 0x81) + low - (0x41 if low < 0x5B else 0x47 if low < 0x7B else 0x4D)
        yield character, displaced.get(high << 8 | low, bytes([0x81 + index // 255, 1 + index % 255]))
    for character, high, low in _double_bytes("cp949", range(0xA1, 0xC9), range(0xA1, 0xFF)):
        index = 94 * (high - 0xA1) + low - 0xA1
        lead = 0x97 + index // 255
        yield character, bytes([lead + 0x41 * (lead > 0x9F), 1 + index % 255])
