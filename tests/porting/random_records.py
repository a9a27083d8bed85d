"""Seeded random records of fixed size."""

import enum
import random
from typing import Annotated

from oldbytes.layout import Bits, Bytes, Count, Endian, Int, Pad, Text, f32, f64, make_record, u8, u16, u32


class Colour(enum.IntEnum):
    RED = 0
    DarkGreen = 3


def integer(size_bytes, *, signed=False):
    return Annotated[int, Int(size_bytes, signed=signed)]


def _whole(chance, earlier):
    number = integer(chance.choice([1, 2, 2, 3, 4, 4, 5, 8]), signed=chance.random() < 0.5)
    text = Text(
        chance.randint(2, 9), "latin-1", **chance.choice([{}, {}, {"pad": " "}, {"terminated": True}])
    )
    choices = [
        *[number] * 4,
        *(f32, f64, bool, Annotated[bool, u32], Annotated[Colour, chance.choice([u8, u16])]),
        Annotated[str, text],
        Annotated[bytes, Bytes(chance.randint(1, 5))],
        Annotated[u32, Endian(chance.choice(["little", "big"]))],
        *earlier[:2],
    ]
    annotation = chance.choice(choices)
    for _ in range(chance.choice([0, 0, 0, 0, 1, 2])):
        annotation = Annotated[list[annotation], Count(chance.randint(1, 2))]
    return Annotated[annotation, Pad(chance.randint(1, 3))] if chance.random() < 0.15 else annotation


def _bit_fields(chance):
    size = chance.choice([1, 2, 2, 3, 4, 8])
    cuts = sorted(chance.sample(range(8 * size + 1), chance.choice([2, 4, 6])))
    for index, (first, end) in enumerate(zip(cuts[::2], cuts[1::2], strict=True)):
        if chance.random() < 0.25:
            base, last, options = bool, chance.choice([first, end - 1]), {}
        else:
            base, last = int, end - 1
            options = {
                "signed": chance.random() < 0.4,
                "bias": chance.choice([0, 0, 1, -3]) * (end - first < 63),
            }
        yield Annotated[base, Bits(integer(size), first, last, new_word=index == 0, **options)]


def random_records(seed, count):
    chance, records = random.Random(seed), []
    for number in range(count):
        annotations = []
        for _ in range(chance.randint(1, 5)):
            annotations += _bit_fields(chance) if chance.random() < 0.35 else [_whole(chance, records)]
        fields = [(f"field_{chr(97 + index)}", annotation) for index, annotation in enumerate(annotations)]
        records.append(
            make_record(f"Made{chr(65 + number)}", fields, endian=chance.choice(["little", "big"]))
        )
    return records
