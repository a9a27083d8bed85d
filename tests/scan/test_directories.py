"""Directories of many shapes are found, and their declarations read and write the members."""

from random import Random

import pytest

from oldbytes.scan import guess_declaration, scan
from tests.scan.archives import archive


def guess(data):
    module = {"__name__": "guessed"}
    exec(guess_declaration(data, scan(data)), module)
    return module["Guess"]


def members(record):
    holder = getattr(record, "body", record)
    return holder.members if hasattr(holder, "members") else [entry.data for entry in record.entries]


# A handful of members may be too little evidence, so those are left to the benchmark's score.
@pytest.mark.parametrize("seed", [seed for seed in range(1000, 1060) if len(archive(seed).members) >= 20])
def test_the_guess_reads_the_members_and_lets_one_grow(seed):
    made = archive(seed)
    declared = guess(made.data)
    record = declared.parse(made.data)
    assert members(record) == made.members, made.shape
    assert made.names is None or [entry.name for entry in record.entries][: len(made.names)] == made.names
    assert record.build() == made.data
    grown = made.members[1] + b"more" * 9
    if hasattr(record.entries[1], "data"):
        record.entries[1].data = grown
    else:
        members(record)[1] = grown
    assert members(declared.parse(record.build())) == [made.members[0], grown, *made.members[2:]]


@pytest.mark.parametrize("size", [0, 1, 7, 100, 1000, 5000, 40_000, 65_000, 300_000])
def test_random_data_has_no_table(size):
    for seed in range(6):
        assert [each for each in scan(Random(seed).randbytes(size)) if each.kind != "high-entropy"] == []


@pytest.mark.parametrize(
    "data",
    [
        bytes(9000),
        bytes(range(256)) * 20,
        b"".join(number.to_bytes(4, "little") for number in range(0, 8000, 4)),
        b"".join((number * number).to_bytes(2, "big") for number in range(200)),
        b"A line of a story, said again and again.\r\n" * 300,
    ],
    ids=["zeros", "ramp", "counter", "squares", "prose"],
)
def test_regular_data_has_no_table(data):
    assert [each for each in scan(data) if each.kind == "table"] == []
