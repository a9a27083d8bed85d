"""Random-access bytes: in memory, on disk, a window on others, or others with edits laid over."""

import hashlib
import os
import stat
import sys
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO, TypeAlias

from .._errors import ConflictError, NotFoundError, StorageError, UnsupportedError, storage_errors
from .._limits import limits
from .patience import patiently

_CHUNK_BYTES = 4 << 20
_BLOCK_BYTES = 64 << 10
_CACHED_BLOCKS = 16
_COPIED_BYTES = 64 << 10
"""Up to this size, copying the bytes is cheaper than keeping track of pieces."""
_MOST_PIECES = 128
_HELD_BYTES = 64 << 20
"""Up to this size an edited file moves into memory, where a change on disk cannot take it away."""
IN_MEMORY_BYTES = 4 << 20
"""Up to this size, holding or comparing all the bytes now and then costs little."""


class Source(ABC):
    """Immutable bytes that are read on demand. Slices like ``bytes``, and gives ``bytes``."""

    is_executable = False
    """Whether a file that is written from it may be run."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def _read(self, start: int, stop: int) -> bytes:
        """The bytes of a range that is known to be inside and not empty."""

    @staticmethod
    def of(data: "bytes | bytearray | memoryview | Source") -> "Source":
        """``data`` as a source."""
        return data if isinstance(data, Source) else _Memory(bytes(data))

    def __getitem__(self, span: slice) -> bytes:
        start, stop, _ = span.indices(len(self))
        return self._read(start, stop) if start < stop else b""

    def __bytes__(self) -> bytes:
        return self[:]

    def read(self, offset: int, size: int) -> bytes:
        """Up to ``size`` bytes from ``offset``; fewer at the end."""
        return self[offset : offset + size]

    def chunks(self) -> Iterator[bytes]:
        """All the bytes, a few megabytes at a time."""
        for offset in range(0, len(self), _CHUNK_BYTES):
            yield self.read(offset, _CHUNK_BYTES)

    def window(self, offset: int, size: int) -> "Source":
        """A part of these bytes, without reading it."""
        start, stop, _ = slice(offset, offset + size).indices(len(self))
        return _Pieces(self._pieces(start, stop))

    def spliced(self, offset: int, size: int, data: bytes) -> "Source":
        """These bytes with ``size`` of them at ``offset`` replaced by ``data``."""
        if len(self) <= _COPIED_BYTES:
            return _Memory(b"".join((self[:offset], data, self[offset + size :])))
        middle = [(_Memory(data), 0, len(data))] if data else []
        pieces = [*self._pieces(0, offset), *middle, *self._pieces(offset + size, len(self))]
        joined = _Pieces(pieces)
        is_untidy = len(pieces) > _MOST_PIECES and len(self) <= IN_MEMORY_BYTES
        is_at_risk = isinstance(self, FileSource) and len(self) <= _HELD_BYTES
        return _Memory(bytes(joined)) if is_untidy or is_at_risk else joined

    def _pieces(self, start: int, stop: int) -> "list[_Piece]":
        return [(self, start, stop)] if start < stop else []


_Piece = tuple[Source, int, int]


def same_bytes(ours: Source, theirs: Source) -> bool:
    if ours is theirs:
        return True
    return len(ours) == len(theirs) and all(
        a == b for a, b in zip(ours.chunks(), theirs.chunks(), strict=True)
    )


def digest(data: bytes | Source) -> str:
    """The SHA-256 of the bytes, in hex."""
    hashed = hashlib.sha256()
    for chunk in Source.of(data).chunks():
        hashed.update(chunk)
    return hashed.hexdigest()


class _Memory(Source):
    def __init__(self, data: bytes) -> None:
        self._data = data

    def __len__(self) -> int:
        return len(self._data)

    def __getitem__(self, span: slice) -> bytes:
        return self._data[span]

    def _read(self, start: int, stop: int) -> bytes:
        return self._data[start:stop]


class _Pieces(Source):
    """Ranges of other sources, end to end. Never nested, however many edits pile up."""

    def __init__(self, pieces: Sequence[_Piece]) -> None:
        self._list = pieces
        self._starts = list(accumulate((stop - start for _, start, stop in pieces), initial=0))

    def __len__(self) -> int:
        return self._starts[-1]

    def _read(self, start: int, stop: int) -> bytes:
        return b"".join(source.read(first, last - first) for source, first, last in self._pieces(start, stop))

    def _pieces(self, start: int, stop: int) -> list[_Piece]:
        found = []
        index = bisect_right(self._starts, start) - 1
        while start < stop:
            source, first, last = self._list[index]
            first += start - self._starts[index]
            last = min(last, first + stop - start)
            found.append((source, first, last))
            start += last - first
            index += 1
        return found


Stamp: TypeAlias = tuple[int, int, int]
"""A file's size, time of change and number. It differs once the file is written or replaced."""


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns, status.st_ino % (1 << 63)


def stamp_of(path: Path) -> Stamp | None:
    """None if there is nothing at ``path``."""
    try:
        return _stamp(path.stat())
    except (OSError, ValueError):
        return None


def _open(path: Path) -> BinaryIO:
    """Only on Windows can a program keep others from reading."""
    return patiently(lambda: path.open("rb")) if sys.platform == "win32" else path.open("rb")


class FileSource(Source):
    """A file as it was when first seen.

    No handle or mapping is kept between reads, because Windows could not replace the file then.
    Each read checks instead that the file is still the same one. One that is only copied, a few megabytes
    at a time, need not be limited in size.
    """

    def __init__(self, path: Path, *, is_limited: bool = True) -> None:
        self.path = path
        with storage_errors("read it", path):
            try:
                status = path.stat()
            except (FileNotFoundError, NotADirectoryError, ValueError):
                raise NotFoundError("there is no such file or folder", file=str(path)) from None
        if not stat.S_ISREG(status.st_mode):
            what = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise UnsupportedError(f"expected a file, found {what}", file=str(path))
        self.stamp = _stamp(status)
        self.is_executable = bool(status.st_mode & stat.S_IXUSR)
        self._blocks: dict[int, bytes] = {}
        self._closed = False
        if is_limited:
            limits.require("file_bytes", status.st_size, "the file's size in bytes")

    def __len__(self) -> int:
        return self.stamp[0]

    def changed_on_disk(self) -> bool:
        return stamp_of(self.path) != self.stamp

    def close(self) -> None:
        self._closed = True
        self._blocks.clear()

    def _read(self, start: int, stop: int) -> bytes:
        number, inside = divmod(start, _BLOCK_BYTES)
        if inside + stop - start > _BLOCK_BYTES:
            return self._read_disk(start, stop - start)
        block = self._blocks.get(number)
        if block is None:
            if len(self._blocks) >= _CACHED_BLOCKS:
                self._blocks.clear()
            block = self._blocks[number] = self._read_disk(number * _BLOCK_BYTES, _BLOCK_BYTES)
        return block[inside : inside + stop - start]

    def _read_disk(self, offset: int, size: int) -> bytes:
        if self._closed:
            raise StorageError("cannot read it: its workspace is closed", file=str(self.path))
        with storage_errors("read it", self.path), _open(self.path) as file:
            file.seek(offset)
            data = file.read(size)
        if self.changed_on_disk():
            raise ConflictError("it changed on disk since it was opened; open it again", file=str(self.path))
        return data
