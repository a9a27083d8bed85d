"""What was worked out from a game, kept so that the next build does only what an edit has changed."""

import hashlib
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar, cast

import msgspec

from oldbytes.core import Error, Problem, listening, read_file, warn, write_file

T = TypeVar("T")

_VERSION = 1


class _Item(msgspec.Struct, array_like=True):
    key: bytes
    warnings: list[Problem]
    value: msgspec.Raw


class _Stored(msgspec.Struct):
    version: int
    stamp: bytes
    items: dict[str, _Item]


def _digest(key: object) -> bytes:
    try:
        data = msgspec.msgpack.encode(key)
    except UnicodeEncodeError:  # A file's name may have bytes that are no characters.
        data = ascii(key).encode()
    return hashlib.sha256(data).digest()


class Cache:
    """Keeps values by name from one build to the next.

    Without a ``path`` they stay in memory. A file with another ``stamp`` is ignored.
    """

    def __init__(self, path: Path | None = None, stamp: object = None) -> None:
        self._path, self._stamp, self._prefix = path, _digest(stamp), ""
        self._stored: dict[str, _Item] = {}
        self._known: dict[str, tuple[bytes, list[Problem], Any]] = {}
        with suppress(Error, msgspec.DecodeError, UnicodeError):
            data = read_file(path) if path else b""
            if data[:4] == zlib.crc32(body := memoryview(data)[4:]).to_bytes(4):
                stored = msgspec.msgpack.decode(body, type=_Stored)
                self._stored = (
                    stored.items if (stored.version, stored.stamp) == (_VERSION, self._stamp) else {}
                )

    def part(self, name: str) -> Self:
        """The same cache, for somebody whose names may be another's too."""
        part = object.__new__(type(self))
        vars(part).update(vars(self), _prefix=f"{self._prefix}{name}:")
        return part

    def get(self, name: str, shape: type[T], compute: Callable[[], T], key: object = None) -> T:
        """The value that ``compute`` gave for this ``name`` and ``key``. Its warnings come again once.

        ``shape`` and ``key`` are made of JSON's types, bytes and dataclasses.
        """
        name, digest = self._prefix + name, _digest(key)
        if name in self._known and self._known[name][0] == digest:
            return cast("T", self._known[name][2])
        warnings: list[Problem] = []
        if (item := self._stored.get(name)) and item.key == digest:
            warnings, value = item.warnings, msgspec.msgpack.decode(item.value, type=shape)
        else:
            with listening(warnings.append):
                value = compute()
            self._stored.pop(name, None)
        self._known[name] = digest, warnings, value
        for problem in warnings:
            warn(problem)
        return value

    def save(self) -> None:
        """A cache that cannot be written only costs time."""
        fresh = {name: known for name, known in self._known.items() if name not in self._stored}
        if self._path is None or not fresh:
            return
        with suppress(Error, UnicodeError):
            for name, (digest, warnings, value) in fresh.items():
                self._stored[name] = _Item(digest, warnings, msgspec.Raw(msgspec.msgpack.encode(value)))
            body = msgspec.msgpack.encode(_Stored(_VERSION, self._stamp, self._stored))
            write_file(self._path, zlib.crc32(body).to_bytes(4) + body, backup=False)
