"""The layout engine against hand-written `struct` code, compiled Construct and dissect.cstruct.

Run ``python benchmarks/layout.py``. Every contender makes an object with named fields for each record.
"""

import random
import struct
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import construct as c
from dissect.cstruct import cstruct
from harness import race, report

from oldbytes.layout import Bits, Bytes, Count, Record, Text, derived, i16, this, u8, u16, u32

RECORDS = 100_000
ACCESSES = 200_000


class Fixed(Record, endian="little"):
    name: Annotated[str, Text(9, "cp437")]
    offset: u32
    x: i16
    y: i16


class Packed(Record, endian="little"):
    next: u16
    kind: Annotated[int, Bits(u16, 0, 6)]
    keep: Annotated[bool, Bits(u16, 7)]
    cursed: Annotated[bool, Bits(u16, 8)]
    charges: Annotated[int, Bits(u16, 10, 13)]


class Variable(Record, endian="little"):
    id: u32
    size: u8 = derived()
    data: Annotated[bytes, Bytes(this.size)]
    count: u8 = derived()
    values: Annotated[list[u16], Count(this.count)]


@dataclass(slots=True)
class HandFixed:
    name: str
    offset: int
    x: int
    y: int


@dataclass(slots=True)
class HandPacked:
    next: int
    kind: int
    keep: bool
    cursed: bool
    charges: int


@dataclass(slots=True)
class HandVariable:
    id: int
    data: bytes
    values: list[int]


FIXED, PACKED, HEAD, WORD = map(struct.Struct, ("<9sIhh", "<HH", "<IB", "<H"))


def parse_fixed(data):
    return [
        HandFixed(name.partition(b"\0")[0].decode("cp437"), offset, x, y)
        for name, offset, x, y in FIXED.iter_unpack(data)
    ]


def parse_tuples(data):
    return [
        (name.partition(b"\0")[0].decode("cp437"), offset, x, y)
        for name, offset, x, y in FIXED.iter_unpack(data)
    ]


def build_fixed(records):
    pack = FIXED.pack
    return b"".join([pack(r.name.encode("cp437"), r.offset, r.x, r.y) for r in records])


def parse_packed(data):
    return [
        HandPacked(next, word & 127, word & 128 != 0, word & 256 != 0, word >> 10 & 15)
        for next, word in PACKED.iter_unpack(data)
    ]


def build_packed(records):
    pack = PACKED.pack
    return b"".join([pack(r.next, r.kind | r.keep << 7 | r.cursed << 8 | r.charges << 10) for r in records])


def parse_variable(data):
    records, pos = [], 0
    for _ in range(RECORDS):
        id, size = HEAD.unpack_from(data, pos)
        pos += 5 + size
        count = data[pos]
        values = list(struct.unpack_from(f"<{count}H", data, pos + 1))
        records.append(HandVariable(id, data[pos - size : pos], values))
        pos += 1 + 2 * count
    return records


def build_variable(records):
    out = bytearray()
    for r in records:
        out += HEAD.pack(r.id, len(r.data))
        out += r.data
        out += struct.pack(f"<B{len(r.values)}H", len(r.values), *r.values)
    return bytes(out)


CONSTRUCTS = {
    Fixed: c.Struct(
        "name" / c.PaddedString(9, "ascii"), "offset" / c.Int32ul, "x" / c.Int16sl, "y" / c.Int16sl
    ),
    # Computed fields compile, and are much quicker than Construct's BitStruct, which does not.
    Packed: c.Struct(
        "next" / c.Int16ul,
        "word" / c.Int16ul,
        "kind" / c.Computed(c.this.word % 128),
        "keep" / c.Computed(c.this.word // 128 % 2),
        "cursed" / c.Computed(c.this.word // 256 % 2),
        "charges" / c.Computed(c.this.word // 1024 % 16),
    ),
    Variable: c.Struct(
        "id" / c.Int32ul,
        "size" / c.Int8ul,
        "data" / c.Bytes(c.this.size),
        "count" / c.Int8ul,
        "values" / c.Array(c.this.count, c.Int16ul),
    ),
}
CSTRUCTS = cstruct().load("""
    struct Fixed { char name[9]; uint32 offset; int16 x; int16 y; };
    struct Packed { uint16 next; uint16 kind:7; uint16 keep:1;
                    uint16 cursed:1; uint16 spare:1; uint16 charges:4; };
    struct Variable { uint32 id; uint8 size; char data[size]; uint8 count; uint16 values[count]; };
""")


def samples():
    rng = random.Random(1)
    numbers = range(RECORDS)
    fixed = [HandFixed(f"E{n}", n, rng.randrange(-999, 999), rng.randrange(999)) for n in numbers]
    packed = [
        HandPacked(n % 65536, rng.randrange(128), n % 2 == 0, n % 3 == 0, rng.randrange(16)) for n in numbers
    ]
    variable = [
        HandVariable(n, rng.randbytes(rng.randrange(16)), list(range(rng.randrange(6)))) for n in numbers
    ]
    yield "fixed", Fixed, parse_fixed, build_fixed, build_fixed(fixed)
    yield "bit-field", Packed, parse_packed, build_packed, build_packed(packed)
    yield "variable", Variable, parse_variable, build_variable, build_variable(variable)


def measure_records(title, record, parse_by_hand, build_by_hand, data):
    class File(Record):
        records: Annotated[list[record], Count(RECORDS)]

    compiled = c.Array(RECORDS, CONSTRUCTS[record]).compile()
    dissected = getattr(CSTRUCTS, record.__name__)[RECORDS]
    parsing = race(
        {
            "ours": lambda: File.parse(data),
            "hand": lambda: parse_by_hand(data),
            "construct": lambda: compiled.parse(data),
            "dissect": lambda: dissected(data),
        }
    )
    peer = min(("construct", "dissect"), key=parsing.get)
    report(f"parse {title} records: time against hand-written", parsing["ours"] / parsing["hand"], at_most=3)
    report(
        f"parse {title} records: speed against the faster peer ({peer})",
        parsing[peer] / parsing["ours"],
        at_least=2,
    )

    parsed, by_hand = File.parse(data), parse_by_hand(data)
    names = by_hand[0].__slots__
    made = File(records=[record(**{name: getattr(row, name) for name in names}) for row in by_hand])
    assert parsed.build() == made.build() == build_by_hand(by_hand) == data
    building = race({"parsed": parsed.build, "made": made.build, "hand": lambda: build_by_hand(by_hand)}, 9)
    for origin in ("parsed", "made"):
        report(
            f"build {title} records ({origin}): time against hand-written",
            building[origin] / building["hand"],
            at_most=2,
        )


def measure_among_objects(data):
    """The collector soon stops looking at tuples, so it costs them least."""

    class File(Record):
        records: Annotated[list[Fixed], Count(RECORDS)]

    def then_allocate(parse):  # So that work which is only put off is counted too.
        return parse(data), [[] for _ in range(1000)]

    held = [[number] for number in range(1_000_000)]
    times = race({"ours": partial(then_allocate, File.parse), "hand": partial(then_allocate, parse_tuples)})
    title = f"parse fixed records among {len(held):,} objects: time against tuples"
    report(title, times["ours"] / times["hand"], at_most=3)


class HandView:
    __slots__ = ("at", "buffer")

    def __init__(self, buffer, at):
        self.buffer, self.at = buffer, at

    @property
    def charges(self):
        return WORD.unpack_from(self.buffer, self.at + 2)[0] >> 10 & 15

    @charges.setter
    def charges(self, value):
        word = WORD.unpack_from(self.buffer, self.at + 2)[0]
        WORD.pack_into(self.buffer, self.at + 2, word & ~0x3C00 | value << 10)


def measure_views():
    buffer, turns = bytearray(64), range(ACCESSES)
    unpack_from, pack_into = WORD.unpack_from, WORD.pack_into

    def get(view):
        for _ in turns:
            _ = view.charges

    def put(view):
        for _ in turns:
            view.charges = 9

    def get_in_line(at=8):
        for _ in turns:
            _ = unpack_from(buffer, at + 2)[0] >> 10 & 15

    def put_in_line(at=8, value=9):
        for _ in turns:
            pack_into(buffer, at + 2, unpack_from(buffer, at + 2)[0] & ~0x3C00 | value << 10)

    ours, hand = Packed.view(buffer, at=8), HandView(buffer, 8)
    for title, use, in_line, target in (("get", get, get_in_line, 2.5), ("set", put, put_in_line, 3.5)):
        times = race({"ours": partial(use, ours), "property": partial(use, hand), "in line": in_line}, 9)
        report(
            f"view {title}: time against a hand-written property",
            times["ours"] / times["property"],
            at_most=target,
        )
        report(
            f"view {title}: time against struct calls in line",
            times["ours"] / times["in line"],
            at_most=target,
        )


if __name__ == "__main__":
    for sample in samples():
        measure_records(*sample)
    measure_among_objects(next(samples())[-1])
    measure_views()
