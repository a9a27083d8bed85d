"""A scenario as a value: its tables and its plain code, read from a body and written to one."""

import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from oldbytes.core import Error, FormatError, InvalidValueError, Source, UnsupportedError
from oldbytes.layout import ParseError

from .._bytecode import Code
from .._transforms import Transform
from .headers import ENTRYPOINT_COUNT, HEADER_BYTES, Container, Header, Metadata, Name, Table
from .keys import USUAL_START, Key
from .lzss import compress, declared_sizes, decompress

PLAIN_COMPILER = 10002
KEYED_COMPILERS = (110002, 1110002)
ENTRYPOINT_BASE = 1_000_000
"""A kidoku value from here up makes its marker an entrypoint."""
METADATA_BYTES = 23
_METADATA_START = struct.pack("<II6s", METADATA_BYTES, 5, b"RLdev")
_UNPACKED_TAGS = (b"KPRL", b"KPRM", b"RDRL", b"RDRM")


def read_header(body: bytes | Source) -> Header:
    """The header, once its offsets and sizes are known to fit the body."""
    _refuse_relatives(body[:4])
    if len(body) < HEADER_BYTES:
        raise FormatError(f"a scenario's header needs {HEADER_BYTES} bytes, and there are {len(body)}")
    header = Header.parse(body[:HEADER_BYTES])
    _require("header_size", 0, header.header_size, HEADER_BYTES)
    if header.compiler_version not in (PLAIN_COMPILER, *KEYED_COMPILERS):
        raise _misfit("compiler_version", 4, header.compiler_version, "10002 or 110002")
    _require("kidoku.offset", 0x08, header.kidoku.offset, HEADER_BYTES)
    _require("kidoku.size_bytes", 0x10, header.kidoku.size_bytes, 4 * header.kidoku.count)
    _require("names.offset", 0x14, header.names.offset, HEADER_BYTES + header.kidoku.size_bytes)
    tables_end = header.names.offset + header.names.size_bytes
    if not tables_end <= header.code_offset <= len(body):
        expected = f"a place between the tables' end ({tables_end:,}) and the scenario's ({len(body):,})"
        raise _misfit("code_offset", 0x20, header.code_offset, expected)
    if header.packed_size > (room := len(body) - header.code_offset):
        raise _misfit("packed_size", 0x28, header.packed_size, f"at most the {room:,} bytes that are left")
    return header


def _refuse_relatives(start: bytes) -> None:
    if start in _UNPACKED_TAGS:
        raise UnsupportedError("this is rldev's uncompressed form of a scenario; pack it with kprl -c first")
    if start in (b"KP2K", b"RD2K", struct.pack("<I", 0x1CC)):
        raise UnsupportedError("this scenario is for AVG2000, a relative of RealLive that is not supported")


def _require(name: str, offset: int, found: int, expected: int) -> None:
    if found != expected:
        raise _misfit(name, offset, found, f"{expected:,}")


def _misfit(name: str, offset: int, found: int, expected: str) -> FormatError:
    return FormatError(f"expected {expected}, found {found:,}", where=f"header.{name}", offset=offset)


def read_container(body: bytes) -> Container:
    read_header(body)
    try:
        container = Container.parse(body)
    except ParseError as error:
        error.where = (error.where or "").removeprefix("Container.")
        raise
    _require("names.count", 0x18, container.header.names.count, len(container.names))
    return container


def _unpack_code(packed: bytes, header: Header) -> bytes:
    """It is still under any key."""
    try:
        _require("unpacked_size", 0x24, header.unpacked_size, declared_sizes(packed)[1])
        return decompress(packed)
    except Error as error:
        if not error.where:
            error.where, error.offset = "code", header.code_offset + (error.offset or 0)
        raise


def needs_key(header: Header) -> bool:
    return header.compiler_version in KEYED_COMPILERS and header.unpacked_size > USUAL_START


def transform_in(metadata: bytes) -> Transform:
    """The byte comes after the compiler's name, whose length is stated, and two versions."""
    at = 17 + int.from_bytes(metadata[4:8], "little")
    return Transform(metadata[at]) if at < len(metadata) and metadata[at] < len(Transform) else Transform.NONE


def is_rldev_metadata(metadata: bytes) -> bool:
    return len(metadata) == METADATA_BYTES and metadata.startswith(_METADATA_START)


def rldev_metadata(transform: int, version: int = 141, engine: Sequence[int] = (0, 0, 0, 0)) -> bytes:
    return Metadata(
        size_bytes=METADATA_BYTES,
        id_length=5,
        compiler="RLdev",
        compiler_version=version,
        engine_version=list(engine),
        transform=transform,
    ).build()


def find_entrypoints(markers: Iterable[tuple[int, int]], kidoku: Sequence[int]) -> dict[int, int]:
    """Each entrypoint's offset, given the offset and the index of every marker."""
    found: dict[int, int] = {}
    for offset, index in markers:
        if index < len(kidoku) and kidoku[index] >= ENTRYPOINT_BASE:
            found.setdefault(kidoku[index] - ENTRYPOINT_BASE, offset)
    return found


def entry_table(entrypoints: Mapping[int, int], *, repeat_first: bool) -> tuple[int, ...]:
    unused = entrypoints.get(0, 0) if repeat_first else 0
    return tuple(entrypoints.get(number, unused) for number in range(ENTRYPOINT_COUNT))


@dataclass(frozen=True)
class Scenario:
    """Change one with `dataclasses.replace`, `with_transform` or `relocate`."""

    data: bytes
    """The code: unpacked and deciphered."""
    kidoku: tuple[int, ...] = ()
    """By marker index: a source line, or `ENTRYPOINT_BASE` plus an entrypoint's number."""
    entry_offsets: tuple[int, ...] = (0,) * ENTRYPOINT_COUNT
    """The header's table, which the original engine trusts. rlvm goes by `entrypoints`."""
    names: tuple[bytes, ...] = ()
    metadata: bytes = b""
    compiler_version: int = PLAIN_COMPILER
    debug_entries: tuple[int, ...] = (0, 3)
    savepoints: tuple[int, ...] = (0, 0, 0)
    """For messages, selections and the scenario's start: 0 as Gameexe.ini says, 1 on, 2 off."""
    tail: bytes = b""
    """Whatever follows the packed code."""
    key: Key | None = None
    packed: bytes = field(default=b"", compare=False, repr=False)
    """An earlier packing of the code. It is used again if it still gives ``data``."""

    @classmethod
    def from_body(cls, body: bytes, key: Key | None = None) -> Self:
        """Read a loose scenario file, or a member of an archive. The key is taken on trust."""
        container = read_container(body)
        header = container.header
        data = _unpack_code(container.code, header)
        if key is None and needs_key(header):
            raise UnsupportedError(
                f"its code is enciphered (compiler version {header.compiler_version}); "
                "give the game's key with --key, or try --key auto",
                code="missing-key",
            )
        key = key if header.compiler_version in KEYED_COMPILERS else None
        return cls(
            data=key.apply(data) if key else data,
            kidoku=tuple(container.kidoku),
            entry_offsets=tuple(header.entrypoints),
            names=tuple(name.text for name in container.names),
            metadata=container.metadata,
            compiler_version=header.compiler_version,
            debug_entries=tuple(header.debug_entries),
            savepoints=(header.message_savepoints, header.selection_savepoints, header.start_savepoints),
            tail=container.tail,
            key=key,
            packed=container.code,
        )

    def to_body(self) -> bytes:
        messages, selections, start = self.savepoints
        header = Header(
            header_size=HEADER_BYTES,
            compiler_version=self.compiler_version,
            kidoku=Table(),
            names=Table(count=len(self.names)),
            unpacked_size=len(self.data),
            debug_entries=list(self.debug_entries),
            entrypoints=list(self.entry_offsets),
            message_savepoints=messages,
            selection_savepoints=selections,
            start_savepoints=start,
        )
        return Container(
            header=header,
            kidoku=list(self.kidoku),
            names=[Name(text=name) for name in self.names],
            metadata=self.metadata,
            code=self._pack(),
            tail=self.tail,
        ).build()

    def stored_code(self) -> bytes:
        """The code as it is packed: under the key, if the compiler version has one."""
        if self.compiler_version not in KEYED_COMPILERS:
            return self.data
        if self.key is None and len(self.data) > USUAL_START:
            raise InvalidValueError(
                f"code for compiler version {self.compiler_version} must be enciphered; "
                "give the game's key with --key",
                code="missing-key",
            )
        return self.key.apply(self.data) if self.key else self.data

    def _pack(self) -> bytes:
        stored = self.stored_code()
        try:
            if (
                self.packed
                and declared_sizes(self.packed)[1] == len(stored)
                and decompress(self.packed) == stored
            ):
                return self.packed
        except FormatError:
            pass  # It is only a cache.
        return compress(stored)

    @cached_property
    def readable_code(self) -> Code:
        """The elements as far as they are sound."""
        bang_markers = any(offset and self.data[offset : offset + 1] == b"!" for offset in self.entry_offsets)
        code = Code(self.data, bang_markers=bang_markers, partial=True)
        if code.error:
            code.error.locate(where=f"code[{len(code)}]")
        return code

    @property
    def code(self) -> Code:
        """The elements. Raises if the code is damaged."""
        if self.readable_code.error:
            raise self.readable_code.error
        return self.readable_code

    @cached_property
    def entrypoints(self) -> dict[int, int]:
        """The offset of each entrypoint's marker, by its number."""
        return find_entrypoints(zip(self.code.markers, self.code.marker_indices(), strict=True), self.kidoku)

    @property
    def repeats_first_entry(self) -> bool:
        """Whether unused slots copy entrypoint 0, as the official compiler has it, instead of holding 0."""
        unused = (
            offset for number, offset in enumerate(self.entry_offsets) if number not in self.entrypoints
        )
        return bool(next(unused, 0))

    def with_key(self, given: str | None) -> Self:
        """The same, with the key that the user gave if it has none. A different one is refused."""
        if given is None or given.strip().lower() == "auto" or self.compiler_version not in KEYED_COMPILERS:
            return self
        key = Key.parse(given)
        if self.key not in (None, key):
            message = f"the key given is not the one in its .key line, {self.key}; leave out --key"
            raise InvalidValueError(message, code="wrong-key")
        return replace(self, key=key)

    @property
    def transform(self) -> Transform:
        return transform_in(self.metadata)

    def with_transform(self, transform: Transform) -> Self:
        """The same bytes, declared to be in another encoding. Adds rldev's metadata if there is none."""
        if transform is self.transform:
            return self
        at = 17 + int.from_bytes(self.metadata[4:8], "little")
        if at >= len(self.metadata):
            return replace(self, metadata=rldev_metadata(transform))
        return replace(self, metadata=self.metadata[:at] + bytes([transform]) + self.metadata[at + 1 :])
