"""Values inside compressed or scrambled bytes."""

from __future__ import annotations

import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from oldbytes.core import LimitError, Problem, limits, plural, warn

from .._codecs.base import BAD_INPUT, Codec
from .._codecs.deflate import Recipe, Zlib, find_recipe
from .._engine.reader import InputStream, Reader
from .._engine.remainder import digest
from .._engine.writer import Writer
from .._errors import DeclarationError, path_text
from .._expr.operators import Expr, term_of
from .._expr.scope import Scope, Span
from .._expr.terms import Term
from .amounts import Amount
from .base import Inside, Kind, Trait
from .frames import Frame, Sized
from .pointers import Pointed


@dataclass
class Encoding:
    """How some decoded bytes were stored. An unpacked folder holds only the first four."""

    digest: bytes | None  # Of the codec's settings and the decoded bytes; None while those are at hand.
    stored: bytes | None = None
    stored_digest: bytes | None = None
    deflate: Recipe | None = None
    codec: Codec | None = None
    plain: bytes = b""
    settings: bytes = b""

    def is_of(self, plain: bytes, settings: bytes) -> bool:
        if self.digest is None:
            return (plain, settings) == (self.plain, self.settings)
        return self.digest == digest(settings + plain)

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


class Decoded(NamedTuple):
    size: Any  # The memo of the decoded size.
    encoding: Encoding | None
    content: Any


@dataclass(eq=False, kw_only=True)
class Transformed(Frame):
    """A value inside decoded bytes. They are all that is left, unless the codec's data ``ends_itself``."""

    as_stream: bool = field(default=True, init=False)
    codec: Codec
    decoded_size: Amount | None = None
    ends_itself: bool = False
    is_costly = True
    own_traits = Trait.DECODES

    def __post_init__(self) -> None:
        size = self.inner.size
        if self.codec.keeps_size and self.decoded_size is None and size is not None:
            self.size = None if _points_past_itself(self.inner) else size

    @cached_property
    def settings(self) -> dict[str, Term]:
        """The codec's attributes that are expressions."""
        attributes = getattr(self.codec, "__dict__", {})
        return {name: term_of(value) for name, value in attributes.items() if isinstance(value, Expr)}

    @property
    def greedy(self) -> bool:
        return self.size is None and not self.ends_itself

    @property
    def least_size(self) -> int:
        return self.size or int(self.ends_itself and self.decoded_size is None)

    def amounts(self) -> tuple[Amount | None, ...]:
        return (self.decoded_size,)

    def other_terms(self) -> tuple[Term | None, ...]:
        return tuple(self.settings.values())

    def adapted(self, writer: Writer, scope: Scope, value: Any) -> Any:
        return value

    def _codec_in(self, evaluator: Reader | Writer, scope: Scope) -> tuple[Codec, bytes]:
        """The codec with its expressions worked out, and what they came to."""
        if not self.settings:
            return self.codec, b""
        codec, values = (
            copy.copy(self.codec),
            {name: evaluator.evaluate(term, scope) for name, term in self.settings.items()},
        )
        vars(codec).update(values)
        try:
            getattr(codec, "__post_init__", lambda: None)()
        except DeclarationError as error:
            raise evaluator.error(error.message) from None
        return codec, repr(
            [int(value) if isinstance(value, int) else value for value in values.values()]
        ).encode()

    def skip(self, reader: Reader, scope: Scope) -> bool:
        if self.ends_itself:
            self.window(reader, scope)
        else:
            reader.window(reader.left if self.size is None else self.size)
        return True

    def window(self, reader: Reader, scope: Scope) -> tuple[Reader, Any]:
        size, size_memo = self.decoded_size.read(reader, scope) if self.decoded_size else (None, None)
        if size is not None:
            reader.require("member_bytes", size, "its decoded size in bytes")
        reader.need(self.size or 0)
        codec, settings = self._codec_in(reader, scope)
        plain, used = self._decode(reader, codec, size)
        reader.spend(size_bytes=max(0, len(plain) - used))
        reader.reading.budget.earn(max(0, len(plain) - used))
        encoding = Encoding(None, reader.take(used), codec=codec, plain=plain, settings=settings)
        title = "" if reader.reading.fast else path_text(reader.reading.trail)  # Generated code has no trail.
        stream = InputStream(plain, 0, len(plain), reader.stream, title or "data")
        return Reader(reader.reading, stream, 0, len(plain)), Decoded(size_memo, encoding, None)

    def _decode(self, reader: Reader, codec: Codec, size: int | None) -> tuple[bytes, int]:
        reader.spend()  # Once the budget is gone, a lazy tree must not go on decoding.
        used, limit = (
            reader.left if self.size is None else self.size,
            limits.member_bytes if size is None else size,
        )
        data, stored = reader.data, slice(reader.pos, reader.pos + used)
        try:
            if self.ends_itself:
                view = memoryview(data)[stored] if isinstance(data, bytes) else memoryview(data[stored])
                plain, used = codec.decode_start(view, limit, size)
            else:
                plain = bytes(codec.decode(data[stored], limit))
        except LimitError as error:
            if size is None:
                reader.reading.budget.size_bytes -= limits.member_bytes
                reader.require(
                    "member_bytes", limits.member_bytes + 1, "its decoded size in bytes, at least,"
                )
            raise reader.error(f"should decode to {plural(size or 0, 'byte')}, but gives more") from error
        except BAD_INPUT as error:
            raise reader.error(f"cannot be decoded with {type(codec).__name__}: {error}") from error
        if size not in (None, len(plain)):
            raise reader.error(f"should decode to {plural(size or 0, 'byte')}, but gives {len(plain)}")
        if not codec.keeps_size:
            reader.require("member_bytes", len(plain), "its decoded size in bytes")
        return plain, used

    def leave(self, inside: Inside, value: Any, memo: Any) -> Any:
        reader = inside.reader
        if not any(isinstance(kind, Transformed) for kind in self.inner.walk()):
            reader.reading.decoded = Span(reader.stream, None, 0, reader.end)
        return inside.memo._replace(content=self.content(inside, value, memo))

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        (size_memo, original, memo), writing = memo or (None, None, None), writer.writing
        apart, derivations = Writer(writing), len(writing.derivations)
        stream = self.write_content(apart, scope, value, memo, title=path_text(writing.trail) or "data")
        writing.catch_up(derivations)
        plain, apart.is_encoded = bytes(apart.out), True
        if not any(isinstance(kind, Transformed) for kind in self.inner.walk()):
            writing.decoded = Span(stream, apart, 0, len(plain))
        if self.decoded_size:
            self.decoded_size.write(writer, scope, size_memo, len(plain), "decodes to {} UNITS")
        writer.set_aside(len(plain))
        if not self.codec.keeps_size:
            writer.require("member_bytes", len(plain), "its decoded size in bytes")
        writer.out += self._encode(writer, plain, original, *self._codec_in(writer, scope))

    def _encode(
        self, writer: Writer, plain: bytes, original: Encoding | None, codec: Codec, settings: bytes
    ) -> bytes:
        writing = writer.writing
        is_unchanged = original is not None and original.is_of(plain, settings)
        if original and is_unchanged and original.stored is not None and not writing.reencode:
            return original.stored
        recipe = original.recipe() if original else None
        key = (self, settings, recipe, digest(plain))
        if key not in writing.encoded:
            try:
                stored = writing.encoded[key] = bytes((recipe or codec).encode(plain))
            except BAD_INPUT as error:
                raise writer.error(f"cannot be encoded with {type(codec).__name__}: {error}") from error
            if original and is_unchanged and original.stored_digest not in (None, digest(stored)):
                message = (
                    "this Python's zlib compresses otherwise than the one that unpacked it, "
                    "so the content is the same but the stored bytes are not"
                )
                warn(Problem("recompressed", "warning", message, where=path_text(writing.trail)))
        return writing.encoded[key]


def _points_past_itself(kind: Kind) -> bool:
    """Whether a value of fixed size may need more of its stream than that."""
    if kind.is_record and not kind.inner_kinds():
        return Trait.POINTS in kind.traits
    if isinstance(kind, Sized) and kind.as_stream:
        return False
    return isinstance(kind, Pointed) or any(map(_points_past_itself, kind.inner_kinds()))
