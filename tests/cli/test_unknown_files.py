"""``show`` and ``diff`` on files that no format explains."""

import struct
from random import Random

import pytest

from oldbytes.core._model import changed_runs


@pytest.fixture
def compare(cli, tmp_path):
    def compare(old, new, *options):
        (tmp_path / "a.sav").write_bytes(old)
        (tmp_path / "b.sav").write_bytes(new)
        found = cli("diff", tmp_path / "a.sav", tmp_path / "b.sav", "--json", *options, status=1)
        return {each["where"]: each["detail"] for each in found.json["differences"]}

    return compare


@pytest.mark.parametrize(
    ("code", "old", "new", "reading"),
    [
        ("<H", 1000, 1500, "u16le 1000 -> 1500"),
        ("<H", 1000, 1001, "u16le 1000 -> 1001"),
        (">H", 1000, 1001, "u16be at 0x21 1000 -> 1001"),
        ("<I", 70000, 69950, "u32le 70000 -> 69950"),
        (">I", 65000, 123456, "u32be at 0x21 65000 -> 123456"),
        ("<i", 20, -5, "i32le 20 -> -5"),
        ("<f", 1.5, 97.25, "f32le at 0x21 1.5 -> 97.25"),
        ("4s", b"Bob", b"Anna", "text 'Bob' -> 'Anna'"),
    ],
)
def test_a_changed_number_is_read_even_if_it_is_not_aligned(compare, code, old, new, reading):
    around = Random(1).randbytes(33)
    (detail,) = compare(*(around + struct.pack(code, each) + around for each in (old, new))).values()
    assert reading in detail.split("; ")


def test_what_only_moved_is_no_difference(compare):
    head, middle, tail = (Random(seed).randbytes(500) for seed in range(3))
    found = compare(
        head + b"Bob" + middle + struct.pack("<H", 1000) + tail + b"gone" + head[::-1],
        head + b"Bobby" + middle + struct.pack("<H", 1500) + tail + head[::-1],
    )
    assert list(found) == ["0x1F7+2", "0x3ED+2", "0x5E1+4"]
    added, gold, removed = found.values()
    assert (added, removed) == ("added 62 79", "removed 67 6f 6e 65")
    assert gold.startswith("e8 03 -> dc 05; u16le 1000 -> 1500;")
    assert gold.endswith("was at 0x3EB")


def test_a_long_list_says_where_it_stops(compare):
    found = compare(bytes(3000), b"\0\1" * 1500)
    assert (len(found), list(found)[-1]) == (1001, "0x7D1..")
    assert len(compare(bytes(3000), b"\0\1" * 1500, "--all")) == 1500


@pytest.mark.parametrize("seed", range(60))
def test_the_runs_turn_one_file_into_the_other(seed, monkeypatch):
    monkeypatch.setattr(changed_runs, "_CHUNK_BYTES", 16)
    random = Random(seed)
    old = bytes(random.choices(range(random.choice([1, 3, 256])), k=random.choice([0, 5, 40, 900])))
    edited = bytearray(old)
    for _ in range(random.randrange(6)):
        at = random.randint(0, len(edited))
        edited[at : at + random.choice([0, 2, 40])] = random.randbytes(random.choice([0, 2, 40]))
    new, rebuilt, done = bytes(edited), b"", 0
    for run in changed_runs.changed_runs(old, new):
        assert all(old[was] != new[now] for was, now in zip(run.old, run.new, strict=False))
        rebuilt, done = rebuilt + old[done : run.old.start] + new[run.new.start : run.new.stop], run.old.stop
    assert rebuilt + old[done:] == new


def test_show_takes_a_range(cli, tmp_path):
    (file := tmp_path / "a.sav").write_bytes(bytes(range(100)))
    for typed in ("0x41+3", "65..0x44"):
        assert cli("show", file, typed).stdout.split() == ["00000041", "41", "42", "43", "ABC"]
    for typed in ("0x10", "16..", "16+1000"):
        (field,) = cli("show", file, typed, "--json").json["fields"]
        assert (field["offset"], bytes.fromhex(field["value"])) == (16, bytes(range(16, 100)))
    for typed, reason in [("100+1", "past its end"), ("9..3", "holds no bytes"), ("1F+2", "such as 256")]:
        assert reason in cli("show", file, typed, status=2).stderr
