"""The compression of transparent runs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldbytes.games.seven_kingdoms._format.rle import compress, expand
from tests.games.seven_kingdoms import plain

runs = st.integers(0, 800).map(lambda length: b"\xff" * length)
colours = st.lists(st.integers(0, 0xF7), max_size=4).map(bytes)


@pytest.mark.parametrize(
    ("length", "stream"),
    [
        (1, "ff"),
        (7, "f9"),
        (8, "f808"),
        (255, "f8ff"),
        (256, "f8ffff"),
        (510, "f8fff8ff"),
        (518, "f8fff8fff808"),
    ],
)
def test_a_run_is_written_as_the_games_tool_wrote_it(length, stream):
    assert compress(b"\x01" + b"\xff" * length).hex() == "01" + stream


@given(st.lists(runs | colours, min_size=1).map(b"".join).filter(len))
def test_both_readers_get_the_pixels_back(pixels):
    stream = compress(pixels)
    assert expand(stream, len(pixels)) == pixels
    assert plain.bitmap(plain.make_bitmap(len(pixels), 1, stream))[2] == pixels


@pytest.mark.parametrize(
    ("stream", "reason"), [(b"\x01\xf8", "middle of a run"), (b"\xf8\xff", "expands to 255")]
)
def test_a_bad_stream_is_refused(stream, reason):
    with pytest.raises(ValueError, match=reason):
        expand(stream, 100)
