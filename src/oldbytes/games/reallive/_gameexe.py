"""Gameexe.ini: a game's settings. It is kept as bytes, so an edit changes one value and nothing else."""

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from oldbytes.core import InvalidValueError, Problem

from ._transforms import Transform, characters

_PAIR = rb"[\x81-\x9f\xe0-\xfc][^\r\n]"
_SETTING = re.compile(rb"(?:^|(?<=\r))(?:\xef\xbb\xbf)?[ \t]*#([^=\r\n]*)=([^\r\n]*)", re.MULTILINE)
_TOKEN = re.compile(
    rb'(?P<comment>;)|"(?P<string>(?:%b|[^"])*)"?|(?P<number>(?:(?<![0-9])-)?[0-9]{1,18}(?![0-9]))|[0-9]+'
    rb"|(?P<flag>[A-Za-z_][A-Za-z_0-9]*)|%b" % (_PAIR, _PAIR)
)


class Field(NamedTuple):
    """One number, string or bare flag, and its place in the file, without any quotes."""

    value: int | bytes | str
    start: int
    stop: int


@dataclass(frozen=True)
class Setting:
    """A line ``#KEY = value``."""

    key: str
    """As written, without the ``#`` and spaces."""
    line: int
    start: int
    stop: int
    """Where the value ends, before any comment."""
    fields: tuple[Field, ...]

    @property
    def numbers(self) -> list[int]:
        return [field.value for field in self.fields if isinstance(field.value, int)]

    @property
    def strings(self) -> list[bytes]:
        return [field.value for field in self.fields if isinstance(field.value, bytes)]


def plain_key(key: str) -> str:
    """``window.0.pos`` and ``#WINDOW.000.POS`` are the same key."""
    parts = "".join(key.split()).removeprefix("#").upper().split(".")
    return ".".join(part.zfill(3) if part.isdecimal() else part for part in parts)


class Gameexe:
    """The settings in ``data``. Where a key repeats, the first counts."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    @property
    def is_utf16(self) -> bool:
        return self.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))

    def _is_utf8(self) -> bool:
        """Text in the engine's own codes, under any transform, is as good as never valid UTF-8."""
        try:
            return not self.data.decode().isascii()
        except UnicodeDecodeError:
            return self.data.startswith(codecs.BOM_UTF8)

    def encoding_problems(self, file: str) -> Iterator[Problem]:
        if self.is_utf16 or self._is_utf8():
            saved = "UTF-16" if self.is_utf16 else "UTF-8"
            message = f"it was saved as {saved}, and the engine reads Shift JIS (cp932); save it as that"
            yield Problem("encoding", "warning", message, file=file)

    @cached_property
    def settings(self) -> list[Setting]:
        found = []
        line, counted = 1, 0
        for match in _SETTING.finditer(self.data):
            line += len((self.data[counted : match.start()] + b".").splitlines()) - 1
            counted = match.start()
            fields, stop = self._fields(*match.span(2))
            key = "".join(Transform.NONE.decode(match[1]).split())
            found.append(Setting(key, line, match.start(1) - 1, stop, fields))
        return found

    def _fields(self, start: int, stop: int) -> tuple[tuple[Field, ...], int]:
        fields = []
        for token in _TOKEN.finditer(self.data, start, stop):
            if (kind := token.lastgroup) == "comment":
                stop = token.start()
                break
            if kind:
                raw = token[kind]
                value = int(raw) if kind == "number" else raw if kind == "string" else raw.decode("ascii")
                fields.append(Field(value, *token.span(kind)))
        return tuple(fields), start + len(self.data[start:stop].rstrip(b" \t"))

    @cached_property
    def _by_key(self) -> dict[str, Setting]:
        return {plain_key(setting.key): setting for setting in reversed(self.settings)}

    def get(self, key: str) -> Setting | None:
        return self._by_key.get(plain_key(key))

    def under(self, prefix: str) -> list[Setting]:
        """The settings whose keys go on from ``prefix``, such as ``DLL`` or ``WINDOW.0``."""
        start = plain_key(prefix) + "."
        return [setting for setting in self.settings if plain_key(setting.key).startswith(start)]

    def numbers(self, key: str) -> list[int]:
        setting = self.get(key)
        return setting.numbers if setting else []

    def number(self, key: str, default: int) -> int:
        return next(iter(self.numbers(key)), default)

    def string(self, key: str) -> bytes | None:
        setting = self.get(key)
        return next(iter(setting.strings), None) if setting else None

    def with_fields(self, values: Sequence[tuple[Field, int | bytes | str]]) -> "Gameexe":
        """The same file with other values in these fields. A number keeps its leading zeros."""
        pieces, done = [], 0
        for field, value in sorted(values, key=lambda pair: pair[0].start):
            if value != field.value:
                pieces += [self.data[done : field.start], self._spell(field, value)]
                done = field.stop
        edited, wanted = Gameexe(b"".join([*pieces, self.data[done:]])), dict(values)
        for old, new in zip(self.settings, edited.settings, strict=True):
            if [wanted.get(each, each.value) for each in old.fields] != [each.value for each in new.fields]:
                raise InvalidValueError(
                    "it would run into what stands beside it; edit the line itself", line=old.line
                )
        return edited

    def _spell(self, field: Field, value: int | bytes | str) -> bytes:
        if isinstance(value, bytes):
            if b'"' in characters(value) or re.search(b"[\r\n]", value):
                raise InvalidValueError("a string in Gameexe.ini cannot hold a double quote or a line break")
            return value
        if isinstance(value, str):
            if not re.fullmatch("[A-Za-z_]+", value):
                raise InvalidValueError(f"expected a flag such as U or N, found {value!r}")
            return value.encode("ascii")
        if value < 0 and re.fullmatch(rb"[0-9]-", self.data[max(0, field.start - 2) : field.start]):
            raise InvalidValueError(
                "here a minus separates numbers, so a negative one could not be read back"
            )
        old = self.data[field.start : field.stop]
        # Without its minus, a number would run into a flag before it.
        space = b" " * bool(
            value >= 0 and re.fullmatch(rb"[A-Za-z_]-", self.data[field.start - 1 : field.start + 1])
        )
        return space + b"%0*d" % (len(old) if re.match(rb"-?0[0-9]", old) else 1, value)

    def with_setting(self, key: str, value: bytes) -> "Gameexe":
        """The same file with ``value``, as it is spelled after ``=``, for this key. A new key goes last."""
        if re.search(b"[\r\n]", value) or not re.fullmatch(r"[!-<>-~]+", key):
            raise InvalidValueError("a setting is one line, and its key is ASCII without spaces or '='")
        if setting := self.get(key):
            start = self.data.index(b"=", setting.start) + 1
            start = setting.stop - len(self.data[start : setting.stop].lstrip(b" \t"))
            return Gameexe(self.data[:start] + value + self.data[setting.stop :])
        line_end = b"\n" if b"\n" in self.data and b"\r\n" not in self.data else b"\r\n"
        is_open = self.data.removeprefix(codecs.BOM_UTF8)[-1:] not in b"\r\n"
        line = b"#%b=%b%b" % (plain_key(key).encode("ascii"), value, line_end)
        return Gameexe(self.data + line_end * is_open + line)
