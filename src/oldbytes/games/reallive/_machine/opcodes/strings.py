"""Module Str. Strings are bytes in cp932's shape, and counts are in characters unless they say otherwise."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial

from oldbytes.core import limits
from oldbytes.debug import ScriptError

from ..._transforms import Transform, characters
from ..engine import Engine
from ..engine.memory import Reference
from ..numbers import wrap
from .arrays import between
from .declaring import opcode, pure

_NUMBER = re.compile(rb"\s*([+-]?)0*([0-9]{1,40})")


def _slice(text: bytes, start: int, stop: int | None) -> bytes:
    return text[start:stop] if text.isascii() else b"".join(characters(text)[start:stop])


@pure("strcpy", "O s", "O s i")
@pure("strtrunc", "U i")
def first_characters(text: bytes, count: int | None = None) -> bytes:
    return text if count is None else _slice(text, 0, max(0, count))


@opcode("strclear", "S", "S S")
def strclear(engine: Engine, first: Reference, last: Reference | None = None) -> None:
    for reference in between(engine, first, last or first):
        engine.memory.write_string(*reference, b"")


@pure("strcat", "U s")
def strcat(text: bytes, more: bytes) -> bytes:
    return text + more


pure("strlen", "s")(len)


@pure("strcharlen", "s")
def strcharlen(text: bytes) -> int:
    return len(text if text.isascii() else characters(text))


@pure("strcmp", "s s")
def strcmp(left: bytes, right: bytes) -> int:
    return 0 if left == right else 1 if left > right else -1


@pure("strsub", "O s i", "O s i i")
def strsub(text: bytes, offset: int, count: int | None = None) -> bytes:
    """An offset past the end gives nothing. rlvm calls that an error, but released games rely on it."""
    start = offset if offset > 0 else 0
    return _slice(text, start, None if count is None else start + (count if count > 0 else 0))


@pure("strrsub", "O s i", "O s i i")
def strrsub(text: bytes, offset: int, count: int | None = None) -> bytes:
    return strsub(text, strcharlen(text) - offset, count)


@cache
def _full_widths() -> dict[bytes, bytes]:
    marks = {" ": "\u3000", "-": "－", '"': "”", "'": "’", "\\": "￥", "ﾞ": "゛", "ﾟ": "゜"}
    wide = {chr(code): chr(code + 0xFEE0) for code in range(0x21, 0x7F)}
    wide |= {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFF61, 0xFFA0)}
    return {half.encode("cp932"): full.encode("cp932") for half, full in (wide | marks).items()}


@cache
def _half_widths() -> dict[bytes, bytes]:
    return {full: half for half, full in _full_widths().items()} | {"“".encode("cp932"): b'"'}


def _declare_width_change(name: str, table: Callable[[], dict[bytes, bytes]]) -> None:
    @opcode(name, "S", "s S")
    def change(engine: Engine, source: Reference | bytes, target: Reference | None = None) -> None:
        if isinstance(source, Reference):
            target = source
            source = engine.memory.read_string(*target)
        assert target is not None
        changed = [(unit, table().get(unit, unit)) for unit in characters(source)]
        # Under a transform the codes of kana are letters, but rlc still makes its double quote this way.
        is_plain = engine.transform is Transform.NONE
        units = [new if is_plain or new == b'"' else old for old, new in changed]
        engine.memory.write_string(*target, b"".join(units))


_declare_width_change("hantozen", _full_widths)
_declare_width_change("zentohan", _half_widths)


def _recased(change: Callable[[bytes], bytes], text: bytes) -> bytes:
    if text.isascii():
        return change(text)
    return b"".join([change(unit) if len(unit) == 1 else unit for unit in characters(text)])


pure("Uppercase", "U", "s O")(partial(_recased, bytes.upper))
pure("Lowercase", "U", "s O")(partial(_recased, bytes.lower))


@pure("itoa", "i O", "i O i")
def itoa(value: int, width: int = 0, padding: bytes = b"0") -> bytes:
    """The sign goes before the padding, and is not counted."""
    if width <= 1:
        return b"%d" % value
    if width > limits.string_bytes:
        raise ScriptError(
            f"a number padded to {width:,} digits is over the limit of {limits.string_bytes:,} bytes; "
            "if that is right, raise it with --limit string-bytes=N",
            code="string-limit",
        )
    return b"-" * (value < 0) + (b"%d" % abs(value)).rjust(width, padding)


@pure("itoa_s", "i O", "i O i")
def itoa_s(value: int, width: int = 0) -> bytes:
    return itoa(value, width, b" ")


@pure("itoa_w", "i O", "i O i")
def itoa_w(value: int, width: int = 0, padding: bytes = b"0") -> bytes:
    return b"".join(map(_full_widths().__getitem__, characters(itoa(value, width, padding))))


@pure("itoa_ws", "i O", "i O i")
def itoa_ws(value: int, width: int = 0) -> bytes:
    return itoa_w(value, width, b" ")


@pure("atoi", "s")
def atoi(text: bytes) -> int:
    found = _NUMBER.match(text)
    return wrap(int(found[1] + found[2])) if found else 0


@pure("digits", "i")
def digits(value: int) -> int:
    return len(str(abs(value)))


@opcode("digit", "i I i")
def digit(engine: Engine, value: int, target: Reference, position: int) -> int:
    count = digits(value)
    engine.memory.write_int(*target, int(str(abs(value))[-position]) if 0 < position <= count else 0)
    return count


pure("strpos", "s s")(bytes.find)
pure("strlpos", "s s")(bytes.rfind)


@pure("strused", "s")
def strused(text: bytes) -> int:
    return 1 if text else 0


@opcode("strout", "s")
def strout(engine: Engine, text: bytes) -> None:
    engine.console.show(text)


@opcode("intout", "i")
def intout(engine: Engine, value: int) -> None:
    engine.console.show(b"%d" % value)
