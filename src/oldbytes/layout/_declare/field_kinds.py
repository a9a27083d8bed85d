"""From a field's annotation to its kind."""

from __future__ import annotations

import typing
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Annotated, Any

from .._codecs.base import Codec
from .._errors import DeclarationError, whole_number
from .._expr.operations import Operation
from .._expr.operators import Expr, term_of
from .._expr.places import Ahead, StreamSize
from .._expr.scope import ByteOrder
from .._expr.terms import Constant, Path, Position
from .._kinds.amounts import BYTES, RECORD_START, STREAM_START, Amount, Anchor, Unit
from .._kinds.base import ABSENT, Kind, Nothing, Wrapper
from .._kinds.bit_streams import MOST_BITS, BitInteger
from .._kinds.choices import Checked, Choice, Conditional, Ordered
from .._kinds.custom import Custom, FieldType
from .._kinds.frames import AllBut, Sized
from .._kinds.gaps import Gap, Padded
from .._kinds.lists import Array, Items
from .._kinds.numbers import FLOAT_CODES, FixedPointNumber, Integer, Real
from .._kinds.pointers import Peeked, Pointed
from .._kinds.slices import Slices
from .._kinds.strings import Blob, Chars
from .._kinds.transforms import Transformed
from .._kinds.varints import VariableInteger
from .._schema.layout import Layout
from .._schema.marks import AsTable, Mark
from .._schema.records import Nested
from . import specs
from .annotations import Shape, is_enum, type_name
from .specs import Spec

_LARGEST_INTEGER_BYTES = 64
_ORIGINS = {
    "stream": STREAM_START,
    "file": Anchor(file=True),
    "record": RECORD_START,
    "end": Anchor(StreamSize()),
}


@dataclass(frozen=True)
class Maker:
    """Makes the kinds of one record's fields."""

    layout: Layout
    pin: ByteOrder | None = None
    bounded: bool = False  # Whether something around the value says where it ends.

    is_ordered: bool = False  # Whether an expression gives the byte order.
    hoisted: list[Mark] = field(default_factory=list)  # Marks on a union's cases, which go to the field.

    def kind(self, annotation: Any) -> Kind:
        """The kind of a list's item, a union's case or a prefix."""
        shape = Shape(annotation)
        shape.take_all(specs.Doc)
        self.hoisted.extend(shape.take_all(AsTable))
        if shape.has(specs.Bits, Mark):
            raise DeclarationError("Bits and marks go on a record's field itself, not on a part of its type")
        if is_lazy(shape):
            raise DeclarationError("only a record's own field can be a lazy pointer")
        return _padded(*self.placed(shape))

    def placed(self, shape: Shape) -> tuple[list[Gap], Kind]:
        """The gaps before a value, and its kind."""
        order = next((spec.order for spec in shape.specs if isinstance(spec, specs.Endian)), None)
        maker = self.pinned(shape, may_vary=True)
        condition, pointer = shape.take(specs.If), shape.take(specs.Pointer, specs.Peek)
        gaps, valid = maker.gaps(shape), shape.take(specs.Valid)
        kind = (
            maker.sized(shape) if pointer is None else replace(maker, bounded=False).sized(shape, placed=True)
        )
        while isinstance(kind, Padded) and pointer is None:
            gaps, kind = [*gaps, kind.gap], kind.inner
        kind = Checked(kind, term_of(valid.test)) if valid else kind
        if pointer is not None:
            kind = maker.pointed(pointer, kind) if isinstance(pointer, specs.Pointer) else Peeked(kind)
        kind = Ordered(kind, term_of(order)) if isinstance(order, Expr) else kind
        shape.finish()
        if condition is not None:
            return [], Conditional(_padded(gaps, kind), term_of(condition.condition))
        if shape.optional and not kind.accepts(None):
            raise DeclarationError("it can be None, so it needs If(...) or Pointer(..., null=0) to say when")
        return gaps, kind

    def pinned(self, shape: Shape, *, may_vary: bool = False) -> Maker:
        endian = shape.take(specs.Endian)
        if endian is None:
            return self
        if isinstance(endian.order, Expr) and may_vary:
            return replace(self, pin=None, is_ordered=True)
        if not isinstance(endian.order, str) or endian.order not in ("little", "big"):
            raise DeclarationError(f'Endian takes "little" or "big", not {endian.order!r}')
        return replace(self, pin=endian.order)

    def gaps(self, shape: Shape) -> list[Gap]:
        return [self.gap(spec) for spec in shape.take_all(specs.At, specs.Pad, specs.Align)]

    def gap(self, spec: Spec) -> Gap:
        if isinstance(spec, specs.Pad):
            return Gap(whole_number(spec.size_bytes, "Pad"))
        if isinstance(spec, specs.Align):
            return Gap(multiple=whole_number(spec.size_bytes, "Align", 1), anchor=_anchor_behind(spec.origin))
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
        return Gap(to=self.amount(spec.offset, spec.unit), anchor=_anchor_behind(origin))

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
        prefix = replace(self, bounded=False).kind(source) if typing.get_origin(source) else ABSENT
        if not prefix.accepts(0) or prefix.accepts(0.5):
            raise DeclarationError(f"expected a number, an expression or a type such as u16, not {source!r}")
        declared = prefix.unit if isinstance(prefix, Integer) else None
        if declared and unit and declared.size_bytes != unit.size_bytes:
            raise DeclarationError(f"its prefix counts {declared.name}, and is used as {unit.name}")
        return Amount(prefix=prefix, unit=unit or declared)

    def pointed(self, spec: specs.Pointer, inner: Kind) -> Kind:
        align, anchor = whole_number(spec.align, "align", 1), _anchor(spec.origin)
        if isinstance(spec.offset, int) and (spec.offset < 0 or spec.file is not None):
            offset = Amount(Constant(spec.offset), unit=spec.unit)
        elif (offset := self.amount(spec.offset, spec.unit)).constant is not None:
            raise DeclarationError(f"a field at a fixed offset is written At({spec.offset})")
        if offset.prefix and isinstance(offset.prefix.bare, BitInteger):
            raise DeclarationError("an offset in a bit stream needs a field, as in Pointer(this.offset)")
        if (offset.constant or 0) < 0 and anchor.term is None:
            raise DeclarationError(
                f'an offset below 0 needs an origin, as in Pointer({spec.offset}, origin="end")'
            )
        if spec.file is not None:
            if anchor.file or (anchor.term and anchor.term.is_placed):
                raise DeclarationError("an offset in another file counts from its start, or from a number")
            anchor = replace(anchor, beside=term_of(spec.file))
        return Pointed(inner, offset, anchor, spec.null, align, spec.in_order)

    def sized(self, shape: Shape, *, placed: bool = False) -> Kind:
        size, transforms = shape.take(specs.Size), shape.take_all(specs.Transform)
        amount = self.amount(size.amount, size.unit) if size else None
        leave = next((spec.leave for spec in shape.specs if isinstance(spec, specs.Rest)), 0)
        if leave:
            whole_number(leave, "leave")
            shape.take(specs.Rest)
        inner = replace(self, bounded=self.bounded or amount is not None or bool(transforms or leave))
        if amount and not (transforms or leave) and (run := inner.run(shape, amount)):
            return run if placed else self.aligned_run(run)
        kind = inner.value(shape)
        if (placed or amount or transforms) and isinstance(kind, Padded):
            kind = kind.inner
        for transform in reversed(transforms):
            if not isinstance(transform.codec, Codec):
                raise DeclarationError(f"Transform takes a Codec, not {transform.codec!r}")
            decoded = None if transform.size is None else self.amount(transform.size, BYTES)
            kind = Transformed(
                kind, codec=transform.codec, decoded_size=decoded, ends_itself=transform.ends_itself
            )
        kind = AllBut(kind, kind.is_record, leave_bytes=leave) if leave else kind
        if amount is None:
            return kind
        if amount.constant is not None and kind.least_size > amount.constant:
            raise DeclarationError(f"it takes {kind.least_size} bytes, and is given {amount.constant}")
        return Sized(kind, kind.is_record, amount=amount)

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
                amount = self.amount(spec.size_bytes, BYTES)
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
            return self.nested(base._layout_, shape.take(specs.With))
        return self.number(shape)

    def nested(self, layout: Layout, given: specs.With | None) -> Nested:
        arguments = {name: term_of(value) for name, value in given.arguments.items()} if given else {}
        wanted = layout.parameters
        if set(wanted) != set(arguments):
            example = ", ".join(f"{name}=..." for name in wanted)
            raise DeclarationError(
                f"{layout.name} takes With({example})" if wanted else f"{layout.name} has no parameters"
            )
        own, other = self.layout.options.endian, layout.options.endian
        return Nested(
            layout, self.pin, not self.is_ordered and None not in (own, other) and own != other, arguments
        )

    def number(self, shape: Shape) -> Kind:
        base = shape.base
        if (base in (int, bool) or is_enum(base)) and (bits := shape.take(specs.BitInt)):
            if (
                not isinstance(bits.width, Expr)
                and whole_number(bits.width, "the width in bits", 1) > MOST_BITS
            ):
                raise DeclarationError(f"a number has at most {MOST_BITS} bits, not {bits.width}")
            if bits.first not in ("high", "low"):
                raise DeclarationError(f'the first bit is "high" or "low", not {bits.first!r}')
            return BitInteger(
                term_of(bits.width), "big" if bits.first == "high" else "little", bits.signed, base
            )
        if base is int and (varint := shape.take(specs.Varint)):
            if varint.order not in ("little", "big"):
                raise DeclarationError(f'Varint takes "little" or "big", not {varint.order!r}')
            return self.aligned(VariableInteger(varint.order, varint.signed))
        if base is float and (fixed := shape.take(specs.FixedPoint)):
            word = self.kind(fixed.word).bare if typing.get_origin(fixed.word) else None
            if not isinstance(word, Integer) or word.meaning is not int or word.size > 6:
                raise DeclarationError(
                    "FixedPoint starts with an integer type of up to 6 bytes, as in FixedPoint(i32, 16)"
                )
            if whole_number(fixed.fraction_bits, "the number of bits after the point") > 64:
                raise DeclarationError("there are at most 64 bits after the point")
            return self.aligned(FixedPointNumber(word, fixed.fraction_bits))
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
        if size_bytes > 1 and not (self.pin or self.is_ordered or self.layout.options.endian):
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

        cases = {_key(tag): case(annotation) for tag, annotation in spec.cases.items()}
        if not cases:
            raise DeclarationError("a Switch needs at least one case")
        return Choice(term_of(spec.tag), cases, None if spec.default is None else case(spec.default))

    def items(self, shape: Shape, annotation: Any) -> Items:
        end = shape.take(specs.Count, specs.Rest, specs.Until, specs.While, specs.Between)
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
        if isinstance(end, specs.While):
            return Array(item, more=term_of(end.condition))
        if end is None and (table := _table_of(item)):
            return Array(item, Amount(Operation("length_of", (table,))))
        if end is None and not self.bounded:
            raise DeclarationError("say how long the list is: Count(...), Bytes(...), Rest() or Until(...)")
        if item.size == 0:
            raise DeclarationError("its items take no bytes, so the list would never end")
        return Array(item)

    def slices(self, spec: specs.Between, item: Kind) -> Slices:
        term = term_of(spec.offsets)
        if isinstance(term, Path) and term.ranged_list() is None:
            term = replace(term, steps=(*term.steps, Position()))
        if term.ranged_list() is None:
            raise DeclarationError("Between takes a list of offsets, as in Between(this.index.each.offset)")
        return Slices(item, Amount(term, unit=spec.unit), _anchor_behind(spec.origin), spec.to_end)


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
    if not isinstance(origin, str) or origin not in _ORIGINS:
        raise DeclarationError(
            f'an origin is "stream", "file", "record", "end" or an expression, not {origin!r}'
        )
    return _ORIGINS[origin]


def _anchor_behind(origin: object) -> Anchor:
    """For what is written in turn, and so cannot count from what is not written yet."""
    anchor = _anchor(origin)
    if anchor.term and any(isinstance(node, StreamSize | Ahead) for node in anchor.term.walk()):
        raise DeclarationError(
            "only a Pointer can count from the end; for a footer, write Rest(leave=...) before it"
        )
    return anchor


def is_lazy(shape: Shape) -> bool:
    return any(isinstance(spec, specs.Pointer) and spec.lazy for spec in shape.specs)


def _key(tag: Any) -> Any:
    if isinstance(tag, tuple | range) and not tag:
        raise DeclarationError(f"no tag is in {tag!r}")
    return tuple(map(_key, tag)) if isinstance(tag, tuple) else getattr(tag, "value", tag)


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
    tables = (term.ranged_list() for term in terms)
    return next((table for table in tables if table and table.is_own), None)
