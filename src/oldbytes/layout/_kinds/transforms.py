"""Values inside compressed or scrambled bytes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from oldbytes.core import LimitError, Problem, limits, plural, warn

from .._engine.gaps import digest
from .._engine.reader import InputStream, Reader
from .._engine.writer import Writer
from .._errors import path_text
from .._expr.scope import Scope
from .._schema.record_layout import Nested
from .base import Amount, Kind
from .custom import BAD_INPUT, Codec, Zlib
from .deflate import Recipe, find_recipe
from .pointers import Pointed
from .sized import Sized, Wrapper, read_all, write_stream


@dataclass(eq=False)
class Transformed(Wrapper):
    """A value inside decoded bytes. The memo has the stored bytes if they cannot be made again."""

    codec: Codec
    decoded_size: Amount | None = None

    def __post_init__(self) -> None:
        size = self.inner.size
        if self.codec.keeps_size and self.decoded_size is None and size is not None:
            self.size = None if _points_past_itself(self.inner) else size

    @property
    def greedy(self) -> bool:
        return self.size is None

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.decoded_size,)

    def enter(self, reader: Reader, scope: Scope) -> tuple[Reader, bytes, Any]:
        """Step over the stored bytes. Gives a reader of the decoded ones, the stored ones and a memo."""
        size, prefix_memo = self.decoded_size.read(reader, scope) if self.decoded_size else (None, None)
        if size is not None:
            reader.require("member_bytes", size, "its decoded size in bytes")
        start = reader.pos
        stored = reader.take(reader.left if self.size is None else self.size)
        reader.pos, end = start, reader.pos
        plain = self._decode(reader, stored, size)
        reader.spend(size_bytes=max(0, len(plain) - len(stored)))
        reader.pos = end
        reader.reading.budget.earn(max(0, len(plain) - len(stored)))
        name = path_text(reader.reading.trail) or "data"
        stream = InputStream(plain, 0, len(plain), reader.stream, name)
        return Reader(reader.reading, stream, 0, len(plain)), stored, prefix_memo

    def _decode(self, reader: Reader, stored: bytes, size: int | None) -> bytes:
        reader.spend()  # Once the budget is gone, a lazy tree must not go on decoding.
        try:
            plain = bytes(self.codec.decode(stored, limits.member_bytes if size is None else size))
        except LimitError as error:
            if size is None:
                reader.reading.budget.size_bytes -= limits.member_bytes
                reader.require(
                    "member_bytes", limits.member_bytes + 1, "its decoded size in bytes, at least,"
                )
            raise reader.error(f"should decode to {plural(size or 0, 'byte')}, but gives more") from error
        except BAD_INPUT as error:
            raise reader.error(f"cannot be decoded with {type(self.codec).__name__}: {error}") from error
        if size not in (None, len(plain)):
            raise reader.error(f"should decode to {plural(size or 0, 'byte')}, but gives {len(plain)}")
        if not self.codec.keeps_size:
            reader.require("member_bytes", len(plain), "its decoded size in bytes")
        return plain

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        plain, stored, prefix_memo = self.enter(reader, scope)
        original = Encoding(digest(plain.data[:]), stored, codec=self.codec, plain=plain.data[:])
        value, memo = read_all(self.inner, plain, scope, as_stream=True)
        return value, (prefix_memo, original, memo)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        prefix_memo, original, memo = memo or (None, None, None)
        writing = writer.writing
        plain = bytes(
            write_stream(self.inner, writer, scope, value, memo, decoded=path_text(writing.trail) or "data")
        )
        if self.decoded_size:
            self.decoded_size.write(writer, scope, prefix_memo, len(plain), "decodes to {} UNITS")
        writer.set_aside(len(plain))
        if not self.codec.keeps_size:
            writer.require("member_bytes", len(plain), "its decoded size in bytes")
        writer.out += self._encode(writer, plain, original)

    def _encode(self, writer: Writer, plain: bytes, original: Encoding | None) -> bytes:
        writing, mark = writer.writing, digest(plain)
        is_unchanged = original is not None and original.digest == mark
        if original and is_unchanged and original.stored is not None and not writing.reencode:
            return original.stored
        recipe = original.recipe() if original else None
        key = (id(self.codec), recipe, mark)
        if key not in writing.encoded:
            try:
                stored = writing.encoded[key] = bytes((recipe or self.codec).encode(plain))
            except BAD_INPUT as error:
                raise writer.error(f"cannot be encoded with {type(self.codec).__name__}: {error}") from error
            if original and is_unchanged and original.stored_digest not in (None, digest(stored)):
                message = (
                    "this Python's zlib compresses otherwise than the one that unpacked it, "
                    "so the content is the same but the stored bytes are not"
                )
                warn(Problem("recompressed", "warning", message, where=path_text(writing.trail)))
        return writing.encoded[key]


def _points_past_itself(kind: Kind) -> bool:
    """Whether a value of fixed size may need more of its stream than that."""
    if isinstance(kind, Nested):
        return kind.layout.has_pointers
    if isinstance(kind, Sized) and kind.as_stream:
        return False
    return isinstance(kind, Pointed) or any(map(_points_past_itself, kind.inner_kinds()))


@dataclass
class Encoding:
    """How some decoded bytes were stored. An unpacked folder holds only the first four."""

    digest: bytes
    stored: bytes | None = None
    stored_digest: bytes | None = None
    deflate: Recipe | None = None
    codec: Codec | None = None
    plain: bytes = b""

    def recipe(self) -> Recipe | None:
        """For deflate, the settings that it was made with, which are looked for on first use."""
        if self.deflate is None and type(self.codec) is Zlib and self.stored is not None:
            self.deflate = find_recipe(self.plain, self.stored, self.codec.wbits)
        return self.deflate

    def is_reproducible(self) -> bool:
        """Whether encoding gives the stored bytes anyway, so that they need not be kept."""
        encoder = self.recipe() or self.codec
        try:
            return encoder is not None and encoder.encode(self.plain) == self.stored
        except BAD_INPUT:
            return False
