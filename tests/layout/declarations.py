"""A Hypothesis strategy for whole declarations, written as source so that a failure can be read."""

import enum
from itertools import pairwise
from typing import Annotated

from hypothesis import strategies as st

import oldbytes.layout
from oldbytes.layout import FieldType


class Colour(enum.IntEnum):
    RED = 0
    GREEN = 1
    BLUE = 3


class Mode(enum.IntFlag):
    READ = 1
    WRITE = 2


class VarInt(FieldType[int]):
    def read(self, cursor):
        value = shift = 0
        while True:
            byte = cursor.take(1)[0]
            value |= (byte & 0x7F) << shift
            shift += 7
            if byte < 0x80:
                return value

    def write(self, value, endian):
        if value < 0:
            raise ValueError("it cannot be negative")
        return (
            bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + self.write(value >> 7, endian)
        )


HELPERS = """
class Cells(Record):
    size: int = parameter()
    cells: Annotated[bytes, Bytes(this.size - 2)]
class Link(Record):
    step: u8
    total: int = computed(this.step + when(item_index > 0, previous.total, 0))"""


def define(source):
    """The last record that ``source`` defines."""
    names = {name: getattr(oldbytes.layout, name) for name in oldbytes.layout.__all__}
    names.update(Annotated=Annotated, Colour=Colour, Mode=Mode, VarInt=VarInt, __name__="generated")
    exec(source, names)
    return names["Top"]


INTEGERS = ["u8", "u16", "u24", "u32", "u64", "i8", "i16", "i24", "i32", "i64"]
SINGLE_VALUES = [
    *INTEGERS,
    *["f16", "f32", "f64", "bool", "Annotated[bool, i16]", "Annotated[Colour, u8]", "Annotated[Mode, u16]"],
    *['Annotated[u16, Endian("big")]', 'Annotated[f32, Endian("little")]', "Annotated[bytes, Bytes(3)]"],
    *['Annotated[str, Text(4, "cp437")]', 'Annotated[str, Text(5, "cp932", terminated=True)]'],
    *['Annotated[str, Text(4, "ascii", pad=" ")]', 'Annotated[str, Text(6, "utf-16-le")]'],
]
VARYING_VALUES = [
    *['Annotated[str, CText("utf-8")]', 'Annotated[str, Text(u8, "cp932")]', "Annotated[bytes, Words(u8)]"],
    *['Annotated[str, Text(i8, "latin-1", terminated=True)]', 'Annotated[bytes, Until(b"\\1")]'],
]
FRAMED_VALUES = [
    *["uleb128", "sleb128", "vlq", "Annotated[float, FixedPoint(i16, 4)]", "Annotated[bytes, Bytes(vlq)]"],
    *["Annotated[int, BitInt(3)]", "Annotated[bool, BitInt(1)]", "Annotated[int, BitInt(11, signed=True)]"],
    *[
        "Annotated[bytes, Transform(Zlib(), ends_itself=True)]",
        "Annotated[bytes, Bytes(u8), Transform(Lzss())]",
    ],
    *[
        'Annotated[bytes, Transform(Rle("pcx"), size=u8, ends_itself=True)]',
        "Annotated[u8, Valid(item >= 0)]",
    ],
    *["Annotated[list[u8], Bytes(u8), While(item_index < 9)]", 'Annotated[u8, Names({0: "none"})]'],
    *["Annotated[int, VarInt()]", 'Annotated[str, CText("utf-16-be")]', "Annotated[list[u8], Until(0)]"],
    *["Annotated[bytes, Bytes(Annotated[int, VarInt()])]", "Annotated[list[u16], Bytes(u8)]"],
    *["Annotated[list[u8], Until(item < 2)]", "Annotated[bytes, Bytes(2), Transform(Xor(0x55))]"],
    # The marker is not 0, which the padding before an aligned item would read as.
    *['Annotated[list[u16], Until(b"\\1")]', 'Annotated[u8, Align(2, origin="stream")]'],
]


class Declaration:
    """Makes records one after another; each may use those before it. ``pick`` chooses an argument."""

    def __init__(self, pick, level):
        self.pick = pick
        self.level = level  # 0: fixed sizes; 1: sizes that vary; 2: everything.
        self.aligned = False
        self.records = []
        self.source = []

    def value(self, depth=0):
        shape = (
            self.pick("single", "single", "record", "list", "varying", "framed") if depth < 2 else "single"
        )
        if shape == "record" and self.records:
            return self.pick(*self.records)
        if shape == "list":
            count = self.pick(*["1", "2", "u8"][: 3 if self.level else 2])
            return f"Annotated[list[{self.value(depth + 1)}], Count({count})]"
        if shape == "varying" and self.level:
            return self.pick(*VARYING_VALUES, *FRAMED_VALUES * (self.level > 1))
        if shape == "framed" and self.level > 1 and self.records:
            frame = self.pick(
                "Bytes(u16)",
                "Bytes(u16), Transform(Xor(b'ab'))",
                "Bytes(u16), Transform(Zlib())",
                "Pointer(u16)",
                "Bytes(uleb128)",
            )
            return f"Annotated[{self.pick(*self.records)}, {frame}]"
        return self.pick(*SINGLE_VALUES)

    def bit_fields(self, name):
        width = self.pick(8, 16, 24, 32)
        edges = [self.pick(*range(width))]
        for _ in range(self.pick(1, 2, 3, 4)):
            edges += [self.pick(*range(edges[-1] + 1, width + 1))] if edges[-1] < width else []
        lines = []
        for first, after in pairwise(edges):
            if lines and self.pick(False, False, True):
                continue
            base, extra = self.pick(
                ("int", ""), ("int", ", signed=True"), ("int", ", bias=1"), ("bool", ""), ("Colour", "")
            )
            extra += "" if lines else ", new_word=True"
            lines.append(f"{name}_{first}: Annotated[{base}, Bits(u{width}, {first}, {after - 1}{extra})]")
        return lines

    def dependent_fields(self, name):
        """A field, and one that it counts, switches or places."""
        value, number = self.value(1), f"{name}_n"
        cases = f"{{0: u16, 1: Annotated[list[{value}], Count(1)], 2: None}}"
        patterns = [
            (f"{self.pick('u8', 'i8')} = derived()", f"Annotated[list[{value}], Count(this.{number})]"),
            ("u8 = derived()", f"Annotated[list[{value}], Count(this.{number} + 1)]"),
            ("Annotated[u8, WORDS] = derived()", f"Annotated[bytes, Words(this.{number})]"),
            ("u8 = derived()", f'Annotated[str, Text(this.{number}, "cp932")]'),
            ("u8 = derived()", f"Annotated[{value} | None, If(this.{number} & 1)]"),
            (
                "u8 = derived()",
                f"Annotated[object, Switch(this.{number}, {cases})]",
            ),
        ]
        if self.level > 1 and "Pointer" not in value:
            patterns += [
                ("u16 = derived()", f"Annotated[{value}, Pointer(this.{number})]"),
                ("u16 = derived()", f"Annotated[{value} | None, Pointer(this.{number}, null=0, align=2)]"),
                ("u16 = derived()", f'Annotated[{value}, Pointer(this.{number}, origin="file", lazy=True)]'),
                ("u16 = derived()", f"Annotated[{value}, At(this.{number})]"),
                (
                    "Annotated[list[u16], Count(u8)] = derived()",
                    f"Annotated[list[{value}], Between(this.{number})]",
                ),
                ('u8 = checksum("sum")', value),
                (f"u16 = derived(size_of(this.{name}))", value),
                ("u8", f'Annotated[u32, Endian(when(this.{number} & 1, "big", "little"))]'),
                ("u8", f"Annotated[list[u16], Bytes(u8), Transform(Xor(this.{number}))]"),
                ("u8", f"Annotated[list[Annotated[int, BitInt(this.{number} % 3 + 5)]], Count(3)]"),
                (
                    "u8 = derived()",
                    f"Annotated[list[Annotated[Cells, With(size=this.{number} + 2)]], Count(1)]",
                ),
                ("u8", "Annotated[list[Link], Count(u8)]"),
                (
                    "u8 = derived()",
                    f"Annotated[object, Switch(this.{number}, {{(1, 5): u8, range(6, 99): f32}})]",
                ),
                (
                    f'u8 = checksum("xor", over=this.{name}, decoded=True)',
                    "Annotated[bytes, Bytes(u8), Transform(Rle())]",
                ),
            ]
            if not self.aligned:
                entry = f"Annotated[{value}, Pointer(u16, origin=end_of(this.{name}))]"
                patterns.append(("u8", f"Annotated[list[{entry}], Count(2)]"))
        first, second = self.pick(*patterns)
        return [f"{number}: {first}", f"{name}: {second}"]

    def fields(self, name):
        shape = self.pick("value", "value", "value", "bits", "padded", "dependent", "dependent", "constant")
        if shape == "bits":
            return self.bit_fields(name)
        if shape == "dependent" and self.level:
            return self.dependent_fields(name)
        if shape == "padded":
            return [f"{name}: Annotated[{self.value()}, {self.pick('Pad(1)', 'Align(4)')}]"]
        return [f"{name}: u8 = const(0)" if shape == "constant" else f"{name}: {self.value()}"]

    def record(self, name):
        options = self.pick(
            '"little"',
            '"little"',
            '"big"',
            '"big", pinned=True',
            '"little", pad_to=2',
            *['"little", align=2'] * (self.level > 1),
        )
        self.aligned = "align" in options
        lines = [line for number in range(self.pick(1, 2, 3, 4)) for line in self.fields(f"f{number}")]
        self.source += [f"class {name}(Record, endian={options}):", *(f"    {line}" for line in lines)]
        self.records.append(name)


def declaration(pick, levels=(0, 1, 1, 2, 2)):
    made = Declaration(pick, pick(*levels))
    for number in range(pick(0, 1, 2)):
        made.record(f"R{number}")
    made.record("Top")
    helpers = [HELPERS] * any("Cells" in line or "Link" in line for line in made.source)
    return "\n".join([*["from __future__ import annotations"] * pick(0, 1), *helpers, *made.source])


@st.composite
def declarations(draw, **options):
    return declaration(lambda *choices: draw(st.sampled_from(choices)), **options)
