"""GML's way of calling: handles, error codes, files, and asynchronous requests."""

import asyncio
import contextlib
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldbytes import (
    Error,
    InvalidValueError,
    LimitError,
    NotFoundError,
    StorageError,
    UnsupportedError,
    limits,
)
from oldbytes.core import listening
from oldbytes.games.gamemaker import Buffer, DataType, Kind, Runtime, Seek


@pytest.fixture
def gm(tmp_path):
    with Runtime(directory=tmp_path / "game") as runtime:
        yield runtime


def holding(gm, data, kind=Kind.GROW):
    return gm.adopt(Buffer.from_bytes(data, kind, dialect=gm.dialect))


def test_constants_match_the_enums():
    for enum, prefix in ((Kind, "buffer_"), (DataType, "buffer_"), (Seek, "buffer_seek_")):
        assert {member: getattr(Runtime, prefix + member.name.lower()) for member in enum} == {
            member: member.value for member in enum
        }


def test_a_deleted_handle_stays_an_error(gm):
    first = gm.buffer_create(4, gm.buffer_fixed, 1)
    view = gm.buffer_get_address(first)
    gm.buffer_delete(first)
    second = gm.buffer_create(4, gm.buffer_fixed, 1)
    assert [gm.buffer_exists(handle) for handle in (first, second, -1, None, [])] == [False, True] + [
        False
    ] * 3
    for use in (
        gm.buffer_delete,
        gm.buffer_tell,
        lambda b: gm.buffer_write(b, 1, 1),
        lambda b: gm.buffer_read(b, 1),
    ):
        with pytest.raises(NotFoundError, match="has been deleted"):
            use(first)
    with pytest.raises(ValueError, match="released"):
        view[0]


def test_error_codes(gm):
    b, fast = holding(gm, b"\xff\xff", Kind.FIXED), holding(gm, b"\xff\xff", Kind.FAST)
    writes = [(b, gm.buffer_u32, 1), (b, gm.buffer_u8, "1"), (b, 99, 1), (fast, gm.buffer_u16, 1)]
    assert [gm.buffer_write(*arguments) for arguments in writes] == [-2, -4, -4, -4]
    gm.buffer_poke(b, 1, gm.buffer_u16, 0)
    gm.buffer_poke(fast, 0, gm.buffer_u16, 0)
    gm.buffer_fill(fast, 0, gm.buffer_u16, 0, 2)
    assert bytes(gm.buffer(b)) == bytes(gm.buffer(fast)) == b"\xff\xff"
    assert gm.buffer_peek(b, 1, gm.buffer_u16) is gm.buffer_peek(fast, 0, gm.buffer_u16) is None
    assert gm.buffer_decompress(b) == gm.buffer_load("missing") == -1
    with pytest.raises(InvalidValueError, match="takes a number, found None"):
        gm.buffer_write(b, gm.buffer_u8, None)


def test_enigma_has_no_codes():
    gm = Runtime("enigma")
    b = holding(gm, b"ab")
    assert gm.buffer_write(b, gm.buffer_u8, 1) is gm.buffer_seek(b, gm.buffer_seek_start, 0) is None
    for fatal in (lambda: gm.buffer_write(b, gm.buffer_u8, "1"), lambda: gm.buffer_decompress(b)):
        with pytest.raises(Error):
            fatal()
    gm.buffer_poke(b, 2, gm.buffer_u16, 0x0102, True)
    assert bytes(gm.buffer(b)) == b"\1b\1\2"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("buffer_get_used_size", [0]),
        ("buffer_copy_stride", [0, 0, 1, 1, 1, 1, 0, 1]),
        ("buffer_save_async", [0, "a", 0, 1]),
        ("buffer_async_group_begin", ["a"]),
        ("buffer_create", [1, Runtime.buffer_vbuffer, 1]),
        ("buffer_create_from_vertex_buffer", [0, 0, 1]),
    ],
)
def test_what_enigma_lacks(tmp_path, name, arguments):
    gm = Runtime("enigma", tmp_path)
    holding(gm, b"ab"), holding(gm, b"ab")
    with pytest.raises(UnsupportedError):
        getattr(gm, name)(*arguments)


def test_numbers_are_read_as_gml_does(gm):
    b = holding(gm, b"\xf6" + b"\xff" * 7)
    assert gm.buffer_peek(b, 0.9, gm.buffer_u64) == gm.buffer_read(float(b), 12.0) == -10
    assert gm.buffer_seek(b, gm.buffer_seek_start, 2**32 + 3) == 3


@pytest.mark.parametrize("size", [2**31, 2**32 + 4, 1e300])
def test_a_huge_size_is_refused(gm, size):
    b = holding(gm, b"ab")
    for grow in (
        lambda: gm.buffer_create(size, gm.buffer_grow, 1),
        lambda: gm.buffer_resize(b, size),
        lambda: gm.buffer_base64_decode_ext(b, "AA==", size),
    ):
        with pytest.raises(LimitError):
            grow()


CALLS = {
    "write": 2, "read": 1, "peek": 2, "poke": 3, "fill": 4, "seek": 2, "resize": 1, "set_used_size": 1,
    "copy": 4, "copy_stride": 7, "md5": 2, "crc32": 2, "compress": 2, "decompress": 0, "base64_decode_ext": 2,
}  # fmt: skip


@settings(max_examples=150)
@given(st.sampled_from(["gamemaker", "enigma"]), st.randoms(use_true_random=True))
def test_any_call_works_or_raises_an_error_of_ours(dialect, random):
    gm = Runtime(dialect)
    odd = [0.5, 2**31 - 1, -(2**31), 2**70, float("nan"), None, "x", "abcd"]
    for _ in range(2):
        gm.buffer_create(random.choice([0, 1, 5, 8]), random.randrange(4), random.choice([0, 1, 1, 4]))
    for name in random.choices(list(CALLS), k=150):
        pools = random.choices([odd, range(-3, 14), range(2)], [1, 4, 2], k=CALLS[name])
        with limits.changed(file_bytes=4096, member_bytes=4096), contextlib.suppress(Error):
            getattr(gm, f"buffer_{name}")(random.randrange(2), *map(random.choice, pools))
        if dialect == "gamemaker":
            assert min(gm.buffer_tell(0), gm.buffer_get_used_size(0)) >= 0
            assert max(gm.buffer_tell(0), gm.buffer_get_used_size(0)) <= gm.buffer_get_size(0)


def test_files(gm, tree):
    b = gm.buffer_create(8, gm.buffer_fixed, 1)
    gm.buffer_write(b, gm.buffer_text, "hello")
    gm.buffer_save(b, "Saves\\One.sav")
    gm.buffer_save_ext(b, "saves/one.SAV", 1, 99)
    gm.buffer_save(b, gm.directory / "two")
    assert tree(gm.directory) == {"Saves/One.sav": b"ello\0\0\0", "two": b"hello"}
    grown = gm.buffer_load("./two")
    gm.buffer_load_partial(grown, "two", 3, 9, 6)
    gm.buffer_load_partial(grown, "two", 5, 9, 20)
    gm.buffer_load_ext(b, "two", 5)
    assert (bytes(gm.buffer(grown)), bytes(gm.buffer(b))) == (b"hello\0lo", b"hellohel")


def test_a_load_with_no_result_warns_if_it_fails(gm):
    heard = []
    with listening(heard.append):
        gm.buffer_load_ext(holding(gm, b""), "missing", 0)
        gm.buffer_load_partial(holding(gm, b""), "missing", 0, 1, 0)
    assert [problem.code for problem in heard] == ["not-found"] * 2


@pytest.mark.parametrize(
    "name", ["../out", "a/../../out", "..\\out", "C:\\out", "", "a\0b", "link/out", "{tmp}/out"]
)
def test_names_stay_inside_the_directory(gm, tmp_path, tree, name):
    gm.directory.mkdir()
    if name.startswith("link"):
        (gm.directory / "link").symlink_to(tmp_path, target_is_directory=True)
    b, name = holding(gm, b"x"), name.format(tmp=tmp_path)
    for use in (
        lambda: gm.buffer_save(b, name),
        lambda: gm.buffer_load(name),
        lambda: gm.buffer_async_group_begin(name),
    ):
        with pytest.raises(InvalidValueError, match="inside"):
            use()
    assert os.listdir(tmp_path) == ["game"]


def test_a_failed_save_leaves_the_old_file(gm, tree, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    gm.buffer_save(holding(gm, b"old"), "slot")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(StorageError, match="no space left"):
        gm.buffer_save(holding(gm, b"newer"), "slot")
    assert tree(gm.directory) == {"slot": b"old"}


def test_asynchronous_requests_run_in_order(gm, tree):
    b, target = holding(gm, b"abcd"), holding(gm, b"..")
    saved = gm.buffer_save_async(b, "Slot", 1, 3)
    gm.buffer_delete(b)
    loaded, failed = gm.buffer_load_async(target, "slot", 1, 2), gm.buffer_load_async(target, "none", 0, -1)
    gm.close()
    events = gm.events()
    assert [(event.id, event.status) for event in events] == [(saved, True), (loaded, True), (failed, False)]
    assert isinstance(events[2].error, NotFoundError)
    assert (bytes(gm.buffer(target)), tree(gm.directory), gm.events()) == (
        b".bc",
        {"default/Slot": b"bcd"},
        [],
    )


def test_a_group_starts_at_its_end_and_has_one_event(gm, tree):
    gm.buffer_async_group_begin("slot2")
    gm.buffer_async_group_option("showdialog", False)
    for name in "ab":
        gm.buffer_save_async(holding(gm, name.encode()), name, 0, -1)
    assert gm.events(wait=True) == []
    with pytest.raises(InvalidValueError, match="still open"):
        gm.buffer_async_group_begin("other")
    group = gm.buffer_async_group_end()
    assert [(event.id, event.status) for event in gm.events(wait=True)] == [(group, True)]
    assert tree(gm.directory) == {"slot2/a": b"a", "slot2/b": b"b"}
    with pytest.raises(InvalidValueError, match="no group is open"):
        gm.buffer_async_group_end()


def test_waiting_in_asyncio(gm, tree):
    async def play():
        b = holding(gm, b"abc")
        first, second = (gm.buffer_save_async(b, name, 0, -1) for name in "ab")
        abandoned = asyncio.create_task(gm.completion(second))
        await asyncio.sleep(0)
        abandoned.cancel()
        orphan = gm.buffer_load_async(b, "a", 0, -1)
        gm.buffer_delete(b)
        events = await asyncio.gather(gm.completion(orphan), gm.completion(first))
        with pytest.raises(NotFoundError, match="taken already"):
            await gm.completion(first)
        return [event.status for event in events]

    assert asyncio.run(play()) == [False, True]
    assert tree(gm.directory) == {"default/a": b"abc", "default/b": b"abc"}
