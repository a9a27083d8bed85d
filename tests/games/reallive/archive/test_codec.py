import random
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldbytes import FormatError, LimitError, limits
from oldbytes.games.reallive import _lz
from oldbytes.games.reallive._archive import lzss
from tests.games.reallive.making import plain_twin, scenario, story

PLAIN = plain_twin(lzss)
PLAIN.expand_into = plain_twin(_lz).expand_into
both = pytest.mark.parametrize("lz", [lzss, PLAIN], ids=["installed", "plain"])
repetitive = st.lists(st.sampled_from([b"\0", b"$\xff", b"abc", b"\0" * 20, b"z"]), max_size=200).map(
    b"".join
)


def block(groups, size):
    return lzss.masked(struct.pack("<II", 8 + len(groups), size) + groups)


@both
def test_a_block_written_by_hand(lz):
    packed = block(b"\x03ab" + struct.pack("<HH", 2 << 4 | 3, 1 << 4), 9)
    assert packed[:4] == bytes.fromhex("84e55dc3")
    assert lz.decompress(packed) == b"abababaaa"


@both
def test_a_spare_flag_byte_and_a_last_match_that_runs_over_are_accepted(lz):
    assert lz.decompress(block(b"\xff12345678\0", 8)) == b"12345678"
    assert lz.decompress(block(b"\x01a\x1f\x00", 3)) == b"aaa"


@given(st.binary(max_size=300) | repetitive)
def test_both_forms_pack_alike_and_unpack_each_other(code):
    packed = lzss.compress(code)
    assert packed == PLAIN.compress(code)
    assert lzss.decompress(packed) == PLAIN.decompress(packed) == code


def test_matches_reach_to_the_edge_of_the_window_and_no_further():
    for distance, is_found in [(4095, True), (4096, False)]:
        noise = random.Random(1).randbytes(distance)
        packed = lzss.compress(noise * 2)
        assert lzss.decompress(packed) == noise * 2
        assert (len(packed) < 6000) == is_found


def test_real_code_packs_alike_in_both_forms():
    code = scenario(story(1, 400)).data
    assert PLAIN.compress(code) == lzss.compress(code)
    assert len(lzss.compress(code)) < len(code) * 0.6


@both
@pytest.mark.parametrize(
    ("packed", "complaint"),
    [
        (block(b"\x01a\x00\x00", 5), "from 0 bytes back"),
        (block(b"\x01a\x20\x00", 5), "from 2 bytes back"),
        (block(b"\xffab", 5), "ends before"),
        (block(b"\xffab", 0xFFFFFFFF), "cannot hold"),
        (block(b"\xffab", 2) + b"x", "says it has 11 bytes"),
        (b"abc", "8-byte prefix"),
    ],
)
def test_damage_is_named(lz, packed, complaint):
    with pytest.raises(FormatError, match=complaint):
        lz.decompress(packed)


@given(st.binary(max_size=60), st.integers(0, 200))
def test_both_forms_agree_on_garbage(groups, size):
    def outcome(lz):
        try:
            return lz.decompress(block(groups, size))
        except FormatError as error:
            return str(error)

    assert outcome(lzss) == outcome(PLAIN)


def test_the_size_limit_is_kept():
    with limits.changed(member_bytes=99), pytest.raises(LimitError, match="member-bytes=100"):
        lzss.decompress(lzss.compress(bytes(100)))
