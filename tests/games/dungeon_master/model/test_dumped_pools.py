"""Pools as they lie in a running engine's memory."""

import struct

import pytest

from oldbytes.games.dungeon_master import (
    Group,
    Junk,
    Pool,
    Projectile,
    ScummVMGroup,
    ScummVMProjectile,
    check,
)


def allocated(record, size_words, stride, count):
    """A pool of unset memory, after an allocator that steps by ``stride`` words has made one list."""
    words, last = [0xFFFF] * (60 * size_words), None
    for _ in range(count):
        index = next(index for index in range(60) if words[index * stride] == 0xFFFF)
        words[index * stride : (index + 1) * stride] = [0xFFFE] + [0] * (stride - 1)
        words[index * size_words : (index + 1) * size_words] = [0xFFFE] + [7] * (size_words - 1)
        if last is not None:
            words[last * size_words] = (10 if record is Junk else 14 if size_words == 5 else 4) << 10 | index
        last = index
    return struct.pack(f"<{len(words)}H", *words)


@pytest.mark.parametrize(("record", "size_words"), [(ScummVMProjectile, 5), (ScummVMGroup, 9)])
def test_a_halved_stride_is_named(record, size_words):
    assert check(Pool(record, allocated(record, size_words, size_words, 8))) == []
    problem = check(Pool(record, allocated(record, size_words, size_words // 2, 8)))[0]
    assert problem.code == "wrong-stride"
    assert f"allocated {size_words // 2} words apart, but a record has {size_words}" in problem.message


@pytest.mark.parametrize(
    ("links", "codes"),
    [
        ([1, 0], ["cycle"]),
        ([5], ["dangling-ref"]),
        ([1, None], ["free-in-list"]),
        ([2, 2, 3, 3], ["shared", "shared", "cycle"]),
    ],
)
def test_broken_links(links, codes):
    data = b"".join(struct.pack("<2H", 0xFFFF if link is None else 10 << 10 | link, 0) for link in links)
    assert [problem.code for problem in check(Pool(Junk, data))] == codes


def test_the_command(cli, tmp_path):
    (tmp_path / "dump").write_bytes(allocated(ScummVMProjectile, 5, 2, 6))
    assert (
        "wrong-stride"
        in cli("dungeon", "check-pool", tmp_path / "dump", "projectile", "--scummvm", status=1).stdout
    )


@pytest.mark.parametrize(
    ("wide", "narrow", "size_words"), [(ScummVMProjectile, Projectile, 5), (ScummVMGroup, Group, 9)]
)
def test_free_records_convert_whatever_they_hold(wide, narrow, size_words):
    pool = Pool(wide, allocated(wide, size_words, size_words, 1)).converted(narrow)
    assert [(each.next, each.slot) for each in pool[:2]] == [(0xFFFE, 7), (0xFFFF, 0xFFFF)]
