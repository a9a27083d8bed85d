"""A record's fields, and those of the records in it, as places that C code can reach."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from oldbytes.layout import FieldInfo, Record, RecordInfo, describe

from .naming import Naming, Wrapper

Form = Literal["int", "bool", "float", "text", "raw", "record"]


@dataclass(frozen=True)
class Slot:
    """A field, with the record fields that lead to it. Each list on the way adds an index."""

    chain: tuple[FieldInfo, ...]
    offset_bytes: int
    size_bytes: int
    axes: tuple[tuple[int, int], ...]
    """The count and the stride in bytes of each index."""
    names: tuple[str, ...]
    """What C calls each field of the chain."""
    wrapper: Wrapper | None

    @property
    def field(self) -> FieldInfo:
        return self.chain[-1]

    @property
    def name(self) -> str:
        return "_".join(self.names)

    @property
    def indexes(self) -> list[str]:
        return ["index"] if len(self.axes) == 1 else [f"index{n}" for n in range(len(self.axes))]

    @property
    def form(self) -> Form:
        """Whatever C has no type for is raw bytes."""
        field = self.field
        if field.kind in ("int", "enum", "bool") and self.size_bytes <= 8 and self.value_bits <= 64:
            return "bool" if field.kind == "bool" and not field.bias else "int"
        if field.kind == "float" and self.size_bytes in (4, 8):
            return "float"
        is_simple = field.pad == b"\0" or (len(field.pad or b"") == 1 and not field.terminated)
        if field.kind == "text" and is_simple:
            return "text"
        return "record" if field.kind == "record" else "raw"

    @property
    def shift(self) -> int:
        return self.field.bits[0] if self.field.bits else 0

    @property
    def width_bits(self) -> int:
        return self.field.bits[1] - self.shift + 1 if self.field.bits else 8 * self.size_bytes

    @property
    def lowest(self) -> int:
        return self.field.bias - (1 << self.width_bits - 1 if self.field.signed else 0)

    @property
    def value_bits(self) -> int:
        """How wide an integer must be for every value."""
        highest = self.lowest + (1 << self.width_bits) - 1
        if self.lowest >= 0:
            return highest.bit_length()
        return max((-self.lowest - 1).bit_length(), max(highest, 0).bit_length()) + 1

    @property
    def c_type(self) -> str:
        """That of a number or a truth value."""
        if self.form == "int":
            return f"{'int' if self.lowest < 0 else 'uint'}{storage_bits(self.value_bits)}_t"
        return "bool" if self.form == "bool" else "float" if self.size_bytes == 4 else "double"

    @property
    def value_type(self) -> str:
        """What the engine's code gives and takes."""
        return self.wrapper.type if self.wrapper else self.c_type

    def offset_code(self, index_pattern: str = "{}") -> str:
        terms = [
            index_pattern.format(index) + (f" * {stride}" if stride > 1 else "")
            for index, (_, stride) in zip(self.indexes, self.axes, strict=True)
        ]
        return " + ".join([str(self.offset_bytes), *terms])

    def description(self) -> str:
        field = self.field
        path = ".".join(f.name + "".join(f"[{count}]" for count in f.shape) for f in self.chain)
        last = self.offset_bytes + self.size_bytes - 1
        facts = [_span("byte", self.offset_bytes, last)]
        if field.bits:
            facts.append(_span("bit", *field.bits))
        if field.endian and self.size_bytes > 1 and self.form != "record":
            facts.append(f"{field.endian}-endian")
        facts += [
            fact
            for fact, applies in (
                (
                    f"stored as the value {'minus' if field.bias > 0 else 'plus'} {abs(field.bias)}",
                    field.bias,
                ),
                (f"counts {field.unit and field.unit.name}", field.unit),
                (f"a {field.enum and field.enum.__name__}", field.enum),
                (f"a {field.record and field.record.__name__}", field.record),
                (f"{field.encoding} text that need not end in a NUL", field.kind == "text"),
                (f"always {field.constant!r}", field.constant is not None),
                ("given as stored, since C has no such type", self.form == "raw" and field.kind != "bytes"),
            )
            if applies
        ]
        return f"{path}: {', '.join(facts)}. {field.doc}"


def storage_bits(bit_count: int) -> int:
    return next(bits for bits in (8, 16, 32, 64) if bits >= bit_count)


def _span(unit: str, first: int, last: int) -> str:
    return f"{unit} {first}" if first == last else f"{unit}s {first} to {last}"


def has_fixed_place(field: FieldInfo) -> bool:
    return field.offset_bytes is not None and field.size_bytes is not None


def overlays(record: type[Record], info: RecordInfo) -> list[RecordInfo]:
    """The records of its ``__overlays__``, which read the same bytes in other ways."""
    return [
        replace(describe(other, endian=info.endian), name=info.name)
        for other in getattr(record, "__overlays__", ())
    ]


def own_slots(info: RecordInfo, naming: Naming) -> Iterator[Slot]:
    for field in info.fields:
        if field.offset_bytes is not None and field.size_bytes and all(field.shape):
            strides = [field.size_bytes * math.prod(field.shape[n + 1 :]) for n in range(len(field.shape))]
            axes = tuple(zip(field.shape, strides, strict=True))
            name, wrapper = naming.member(info.name, field.name), naming.wrapper(info.name, field.name)
            yield Slot((field,), field.offset_bytes, field.size_bytes, axes, (name,), wrapper)


def all_slots(info: RecordInfo, naming: Naming) -> Iterator[Slot]:
    """The record's own first, so that they keep their names if a nested field's would be the same."""
    own = list(own_slots(info, naming))
    yield from own
    for outer in own:
        if outer.form == "record" and outer.field.record:
            for inner in all_slots(describe(outer.field.record, endian=outer.field.endian), naming):
                yield replace(
                    inner,
                    chain=outer.chain + inner.chain,
                    offset_bytes=outer.offset_bytes + inner.offset_bytes,
                    axes=outer.axes + inner.axes,
                    names=outer.names + inner.names,
                )
