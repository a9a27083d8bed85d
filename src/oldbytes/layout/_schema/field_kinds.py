"""From a field's annotation to its kind."""

from __future__ import annotations

import typing
from dataclasses import dataclass, replace
from enum import Enum
from typing import Annotated, Any

from .._errors import DeclarationError
from .._expr.operators import Expr, term_of
from .._expr.terms import Constant, Measure, Operation, Path, Position, ranged_list
from .._kinds.base import Amount, Anchor, Kind
from .._kinds.choices import Choice, Conditional, Nothing
from .._kinds.custom import Codec, Custom, FieldType
from .._kinds.lists import Array, Items, Slices
from .._kinds.numbers import FLOAT_CODES, Integer, Real
from .._kinds.pointers import Pointed
from .._kinds.sized import Gap, Padded, Sized, Wrapper
from .._kinds.strings import Blob, Chars
from .._kinds.transforms import Transformed
from . import specs
from .annotations import Shape, is_enum, type_name
from .marks import Mark
from .record_layout import NOTHING, Layout, Nested
from .specs import ByteOrder, Spec, Unit

_LARGEST_INTEGER_BYTES = 64
RECORD_START = Anchor(Measure("start", Path("this")))


def whole_number(value: object, what: str, least: int = 0) -> int:
    if not isinstance(value, int) or value < least:
        raise DeclarationError(f"{what} must be a whole number from {least} up, not {value!r}")
    return int(value)


def holds_record(kind: Kind) -> bool:
    """Whether a size around ``kind`` makes a sub-stream."""
    if isinstance(kind, Choice):
        return any(map(holds_record, kind.inner_kinds()))
    return isinstance(kind, Nested) or (isinstance(kind, Padded | Conditional) and holds_record(kind.inner))


@dataclass(frozen=True)
class Maker:
    """Makes the kinds of one record's fields."""

    layout: Layout
    pin: ByteOrder | None = None
    bounded: bool = False  # Whether something around the value says where it ends.

    def kind(self, annotation: Any) -> Kind:
        """The kind of a list's item, a union's case or a prefix."""
        shape = Shape(annotation)
        shape.take_all(specs.Doc)
        if shape.has(specs.Bits, Mark):
            raise DeclarationError("Bits and marks go on a record's field itself, not on a part of its type")
        gaps, kind = self.field(shape)
        if any(isinstance(inner, Pointed) and inner.lazy for inner in kind.walk()):
            raise DeclarationError("only a record's own field can be a lazy pointer")
        return _padded(gaps, kind)

    def field(self, shape: Shape) -> tuple[list[Gap], Kind]:
        """The gaps before a value, and its kind."""
        maker = self.pinned(shape)
        condition, pointer = shape.take(specs.If), shape.take(specs.Pointer)
        gaps = maker.gaps(shape)
        if pointer is None:
            kind = maker.sized(shape)
        else:
            kind = maker.pointed(pointer, replace(maker, bounded=False).sized(shape, placed=True))
        shape.finish()
        while isinstance(kind, Padded) and pointer is None:
            gaps, kind = [*gaps, kind.gap], kind.inner
        if condition is not None:
            return [], Conditional(_padded(gaps, kind), term_of(condition.condition))
        if shape.optional and not kind.accepts(None):
            raise DeclarationError("it can be None, so it needs If(...) or Pointer(..., null=0) to say when")
        return gaps, kind

    def pinned(self, shape: Shape) -> Maker:
        endian = shape.take(specs.Endian)
        if endian and endian.order not in ("little", "big"):
            raise DeclarationError(f'Endian takes "little" or "big", not {endian.order!r}')
        return replace(self, pin=endian.order) if endian else self

    def gaps(self, shape: Shape) -> list[Gap]:
        return [self.gap(spec) for spec in shape.take_all(specs.At, specs.Pad, specs.Align)]

    def gap(self, spec: Spec) -> Gap:
        if isinstance(spec, specs.Pad):
            return Gap(whole_number(spec.size_bytes, "Pad"))
        if isinstance(spec, specs.Align):
            return Gap(multiple=whole_number(spec.size_bytes, "Align", 1), anchor=_anchor(spec.origin))
        assert isinstance(spec, specs.At)
        if not isinstance(spec.offset, Expr):
            whole_number(spec.offset, "At")
        origin = (
            spec.origin
            if spec.origin is not None
            else "stream"
            if isinstance(spec.offset, Expr)
            else "record"
        )
        return Gap(to=self.amount(spec.offset, spec.unit), anchor=_anchor(origin))

    def aligned(self, kind: Kind) -> Kind:
        """The record's ``align`` rule, for one number, text or run of bytes."""
        multiple = self.layout.options.align
        return Padded(kind, Gap(multiple=multiple)) if multiple > 1 else kind

    def amount(self, source: object, unit: Unit | None = None) -> Amount:
        if isinstance(source, Expr):
            return Amount(term_of(source), unit=unit)
        if isinstance(source, int):
            return Amount(Constant(whole_number(source, "a count or size")), unit=unit)
        if typing.get_origin(source) is not Annotated:
            term_of(source)
        prefix = replace(self, bounded=False).kind(source) if typing.get_origin(source) else NOTHING
        if not prefix.accepts(0) or prefix.accepts(0.5):
            raise DeclarationError(f"expected a number, an expression or a type such as u16, not {source!r}")
        declared = prefix.unit if isinstance(prefix, Integer) else None
        if declared and unit and declared.size_bytes != unit.size_bytes:
            raise DeclarationError(f"its prefix counts {declared.name}, and is used as {unit.name}")
        return Amount(prefix=prefix, unit=unit or declared)

    def pointed(self, spec: specs.Pointer, inner: Kind) -> Kind:
        align = whole_number(spec.align, "align", 1)
        offset = self.amount(spec.offset, spec.unit)
        if offset.constant is not None:
            raise DeclarationError(f"a field at a fixed offset is written At({spec.offset})")
        return Pointed(inner, offset, _anchor(spec.origin), spec.null, align, spec.lazy)

    def sized(self, shape: Shape, *, placed: bool = False) -> Kind:
        size, transforms = shape.take(specs.Size), shape.take_all(specs.Transform)
        amount = self.amount(size.amount, size.unit) if size else None
        inner = replace(self, bounded=self.bounded or amount is not None or bool(transforms))
        if amount and not transforms and (run := inner.run(shape, amount)):
            return run if placed else self.aligned_run(run)
        kind = inner.value(shape)
        if (placed or amount or transforms) and isinstance(kind, Padded):
            kind = kind.inner
        for transform in reversed(transforms):
            if not isinstance(transform.codec, Codec):
                raise DeclarationError(f"Transform takes a Codec, not {transform.codec!r}")
            decoded = None if transform.size is None else self.amount(transform.size, specs.BYTES)
            kind = Transformed(kind, transform.codec, decoded)
        if amount is None:
            return kind
        if amount.constant is not None and kind.least_size > amount.constant:
            raise DeclarationError(f"it takes {kind.least_size} bytes, and is given {amount.constant}")
        return Sized(kind, amount, holds_record(kind))

    def aligned_run(self, run: Blob) -> Kind:
        """A prefix has been aligned already, and the run follows it at once."""
        return run if run.amount and run.amount.prefix else self.aligned(run)

    def run(self, shape: Shape, amount: Amount | None) -> Blob | None:
        """Plain bytes or text, with the size that the specs around it give."""
        if shape.has(FieldType, specs.Switch):
            return None
        if shape.base is bytes and not (amount and shape.has(specs.Until)):
            end = shape.take(specs.Rest, specs.Until)
            if isinstance(end, specs.Until):
                if not isinstance(end.marker, bytes) or not end.marker:
                    raise DeclarationError("bytes run Until(b'...') some other bytes")
                return Blob(terminator=end.marker)
            if amount is None and end is None and not self.bounded:
                raise DeclarationError("say how many bytes: Bytes(4), Bytes(this.size), Rest() or Until(...)")
            return Blob(amount)
        text = next((spec for spec in shape.specs if isinstance(spec, specs.Text | specs.CText)), None)
        if shape.base is not str or text is None:
            return None
        if amount and (isinstance(text, specs.CText) or text.size_bytes is not None):
            return None
        shape.take(specs.Text, specs.CText)
        return self.text(text, amount)

    def text(self, spec: specs.Text | specs.CText, amount: Amount | None) -> Chars:
        try:
            if len("aa".encode(spec.encoding)) != 2 * len("a".encode(spec.encoding)):
                raise DeclarationError(
                    f"{spec.encoding} writes a byte order mark; name one without, as utf-16-le"
                )
            b"\xff".decode(spec.encoding, "replace")  # Some codecs are no character sets, and refuse this.
            if isinstance(spec, specs.CText):
                if not spec.terminator:
                    raise DeclarationError("the terminator cannot be empty")
                terminator = spec.terminator.encode(spec.encoding)
                return Chars(terminator=terminator, or_end=spec.or_end, encoding=spec.encoding)
            if spec.size_bytes is not None:
                amount = self.amount(spec.size_bytes, specs.BYTES)
            fixed = amount is not None and amount.constant is not None
            pad = spec.pad if spec.pad is not None else "\0" if fixed else None
            if pad is not None and len(pad) != 1:
                raise DeclarationError(f"pad is one character, not {pad!r}")
            encoded_pad = None if pad is None else pad.encode(spec.encoding)
            return Chars(amount, encoding=spec.encoding, pad=encoded_pad, terminated=spec.terminated)
        except (LookupError, UnicodeError) as error:
            raise DeclarationError(f"the encoding will not do: {error}") from None

    def value(self, shape: Shape) -> Kind:
        base = shape.base
        if switch := shape.take(specs.Switch):
            return self.choice(switch)
        if custom := shape.take(FieldType):  # type: ignore[type-abstract]
            return self.aligned(Custom(custom, typing.get_origin(base) or base, self.pin))
        if run := self.run(shape, None):
            return self.aligned_run(run)
        if typing.get_origin(base) is list:
            return self.items(shape, typing.get_args(base)[0])
        if isinstance(base, type) and hasattr(base, "_layout_"):
            own, other = self.layout.options.endian, base._layout_.options.endian
            return Nested(base._layout_, self.pin, own_order=None not in (own, other) and own != other)
        if base is float and (real := shape.take(specs.Float)):
            if real.size_bytes not in FLOAT_CODES:
                raise DeclarationError(f"a float has 2, 4 or 8 bytes, not {real.size_bytes}")
            return self.aligned(Real(self.ordered(real.size_bytes), self.pin))
        if base is bool or ((base is int or is_enum(base)) and shape.has(specs.Int)):
            return self.aligned(self.integer(shape, shape.take(specs.Int) or specs.Int(1)))
        raise DeclarationError(
            _HINTS.get(Enum if is_enum(base) else base, f"{type_name(base)} cannot be stored")
        )

    def ordered(self, size_bytes: int) -> int:
        if size_bytes > 1 and not (self.pin or self.layout.options.endian):
            raise DeclarationError(
                f'it needs a byte order: write class {self.layout.name}(Record, endian="little") or "big"'
            )
        return size_bytes

    def integer(self, shape: Shape, word: specs.Int) -> Integer:
        if is_enum(shape.base) and not issubclass(shape.base, int):
            raise DeclarationError(f"{shape.base.__name__} must be an IntEnum or an IntFlag")
        size = self.ordered(whole_number(word.size_bytes, "an integer's size", 1))
        if size > _LARGEST_INTEGER_BYTES:
            raise DeclarationError(f"an integer has at most {_LARGEST_INTEGER_BYTES} bytes, not {size}")
        return Integer(size, word.signed, self.pin, shape.base, shape.take(Unit))

    def bits(self, shape: Shape, spec: specs.Bits) -> Integer:
        word = Shape(spec.word)
        size = word.take(specs.Int)
        if size is None:
            raise DeclarationError("Bits starts with the type of its word, as in Bits(u16, 3, 15)")
        if shape.base not in (int, bool) and not is_enum(shape.base):
            raise DeclarationError(f"bits make an int, a bool or an enum, not {type_name(shape.base)}")
        first = whole_number(spec.first, "the first bit")
        last = first if spec.last is None else whole_number(spec.last, "the last bit", first)
        if last >= 8 * size.size_bytes:
            raise DeclarationError(
                f"a word of {8 * size.size_bytes} bits has no bit {last}; they count from 0"
            )
        if not isinstance(spec.bias, int) or (shape.base is bool and (spec.bias or spec.signed)):
            raise DeclarationError("bias is a whole number, and a bool has neither bias nor sign")
        whole = self.pinned(word).pinned(shape).integer(shape, size)
        return replace(whole, signed=spec.signed, bits=(first, last), bias=spec.bias)

    def choice(self, spec: specs.Switch) -> Choice:
        def case(annotation: Any) -> Kind:
            return Nothing() if annotation in (None, type(None)) else self.kind(annotation)

        cases = {getattr(tag, "value", tag): case(annotation) for tag, annotation in spec.cases.items()}
        if not cases:
            raise DeclarationError("a Switch needs at least one case")
        return Choice(term_of(spec.tag), cases, None if spec.default is None else case(spec.default))

    def items(self, shape: Shape, annotation: Any) -> Items:
        end = shape.take(specs.Count, specs.Rest, specs.Until, specs.Between)
        item = replace(self, bounded=isinstance(end, specs.Between)).kind(annotation)
        if isinstance(end, specs.Between):
            return self.slices(end, item)
        if item.greedy:
            raise DeclarationError("its items run to the end of the stream, so there could be only one")
        if isinstance(end, specs.Count):
            count = self.amount(end.amount)
            if count.unit and count.unit.size_bytes != item.size:
                raise DeclarationError(f"its prefix counts {count.unit.name}, and is used to count items")
            return Array(item, replace(count, unit=None))
        if isinstance(end, specs.Until):
            return _until(item, end.marker)
        if end is None and (table := _table_of(item)):
            return Array(item, Amount(Operation("length_of", (table,))))
        if end is None and not self.bounded:
            raise DeclarationError("say how long the list is: Count(...), Bytes(...), Rest() or Until(...)")
        if item.size == 0:
            raise DeclarationError("its items take no bytes, so the list would never end")
        return Array(item)

    def slices(self, spec: specs.Between, item: Kind) -> Slices:
        term = term_of(spec.offsets)
        if isinstance(term, Path) and term.each_list() is None:
            term = replace(term, steps=(*term.steps, Position()))
        table = ranged_list(term)
        if table is None:
            raise DeclarationError("Between takes a list of offsets, as in Between(this.index.each.offset)")
        return Slices(
            item, Amount(term, unit=spec.unit), table, _anchor(spec.origin), spec.to_end, holds_record(item)
        )


_HINTS: dict[Any, str] = {
    int: "say which integer it is, such as u16 or i32",
    float: "say which float it is: f16, f32 or f64",
    str: 'say how the text is stored, such as Annotated[str, Text(9, "cp437")] or CText("utf-8")',
    list: "say what the list holds, as in list[u16]",
    Enum: "say how the enumeration is stored, as in Annotated[Colour, u8]",
    object: "a union needs Switch(this.tag, {...}) to say which it is",
}


def _padded(gaps: list[Gap], kind: Kind) -> Kind:
    for gap in reversed(gaps):
        kind = Padded(kind, gap)
    return kind


def _anchor(origin: object) -> Anchor:
    if isinstance(origin, Expr):
        return Anchor(term_of(origin))
    if origin not in ("stream", "file", "record"):
        raise DeclarationError(f'an origin is "stream", "file", "record" or an expression, not {origin!r}')
    return RECORD_START if origin == "record" else Anchor(file=origin == "file")


def _until(item: Kind, marker: object) -> Array:
    if isinstance(marker, Expr):
        return Array(item, last=term_of(marker))
    if marker == b"" or not (isinstance(marker, bytes) or item.accepts(marker)):
        raise DeclarationError(f"{marker!r} cannot be an item of this list, so it would never end")
    return Array(item, marker=marker)


def _table_of(item: Kind) -> Path | None:
    """The list in the same record whose entries describe these items, one each."""
    terms = list(item.terms())
    while isinstance(item, Wrapper):
        item = item.inner
        terms += item.terms()
    return next(
        (table for table in map(ranged_list, terms) if table and table.base == "this" and not table.up), None
    )
