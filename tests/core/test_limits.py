"""The core's limits at their default values: just under, just over, and raised as the message says."""

import re
import struct
import sys
import tracemalloc
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from types import SimpleNamespace

import pytest
from PIL import Image

import oldbytes
from oldbytes import LimitError, Workspace, limits
from oldbytes.core import Frame, Picture, inflate, read_file, to_gif, write_file
from oldbytes.core._media.images import open_image
from oldbytes.core._storage import locks
from tests.core.formats import FORMATS, PARTY

GIB, MIB = 1 << 30, 1 << 20


@contextmanager
def in_little_memory(most_bytes=MIB):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < most_bytes
    finally:
        tracemalloc.stop()


def as_advised(raised):
    name, value = re.search(r"--limit ([a-z-]+)=([0-9]+)", str(raised.value)).groups()
    return limits.changed(**{name.replace("-", "_"): int(value)})


def sparse(path, size):
    with path.open("wb") as file:
        file.seek(size - 4)
        file.write(b"last")
    return path


def test_a_file_of_2_gib_is_read_and_edited_without_loading_it(tmp_path):
    path = sparse(tmp_path / "huge", 2 * GIB)
    with in_little_memory():
        document = Workspace(path, FORMATS).document()
        document.splice(2 * GIB - 4, 1, b"f")
        assert document.source[-4:] == b"fast"
        with pytest.raises(LimitError, match="new size in bytes is 2,147,483,649"):
            document.splice(0, 0, b"+")
        assert len(document.source) == 2 * GIB


def test_one_byte_more_is_refused_unread(tmp_path, cli):
    path = sparse(tmp_path / "huge", 2 * GIB + 1)
    with in_little_memory(), pytest.raises(LimitError, match=r"huge: .* limit of 2,147,483,648") as raised:
        read_file(path)
    with as_advised(raised):
        assert oldbytes.open(path).document().source[-4:] == b"last"
    assert cli("info", path, "--json", status=2).json["problems"][0]["code"] == "limit"
    raised_limit = cli("info", path, "--json", "--limit", "file-bytes=3G", status=2)
    assert raised_limit.json["problems"][0]["code"] == "unknown-format"


def deflated_zeros(size):
    """One flushed block stands for each MiB, so that nothing large has to be compressed."""
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH)
    rest = packer.compress(bytes(size % MIB)) + packer.flush()
    return b"\x78\x9c" + block * (size // MIB) + rest + struct.pack(">HH", size % 65521, 1)


def test_a_stream_inflates_to_256_mib_and_no_further():
    assert len(inflate(deflated_zeros(256 * MIB))[0]) == 256 * MIB
    with in_little_memory(64 * MIB), pytest.raises(LimitError, match="limit of 268,435,456 bytes"):
        inflate(deflated_zeros(256 * MIB + 1))


def test_the_limit_of_a_stream_can_be_raised():
    with limits.changed(member_bytes=MIB), pytest.raises(LimitError) as raised:
        inflate(deflated_zeros(MIB + 1))
    with as_advised(raised):
        assert inflate(deflated_zeros(MIB + 1) + b"tail") == (bytes(MIB + 1), b"tail")


def black_png(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
    rows = deflated_zeros((1 + (width + 7) // 8) * height)
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def test_a_picture_counts_four_bytes_a_pixel():
    assert open_image(black_png(8192, 8192)).size == (8192, 8192)
    with pytest.raises(LimitError, match="268,468,224, over the limit of 268,435,456"):
        open_image(black_png(8192, 8193))


def test_pillows_own_limit_does_not_stand_in_the_way():
    data = black_png(13_400, 13_400)
    with pytest.raises(LimitError) as raised:
        open_image(data)
    with as_advised(raised):
        assert open_image(data).size == (13_400, 13_400)


def test_pillows_own_limit_is_back_after_threads_have_opened_pictures(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 12_345)
    with ThreadPoolExecutor(8) as pool:
        sizes = set(pool.map(lambda data: open_image(data).size, [black_png(1000, 1000)] * 200))
    assert (sizes, Image.MAX_IMAGE_PIXELS) == ({(1000, 1000)}, 12_345)


def test_frames_that_lie_far_apart_are_refused_before_the_canvas_is_made():
    dot = Picture(1, 1, b"\0", b"\0\0\0")
    with pytest.raises(LimitError, match="268,451,840, over the limit"):
        to_gif([Frame(dot, 0, 0, 10), Frame(dot, 8191, 16_384, 10)])


def nested(depth):
    data = PARTY
    for _ in range(depth):
        data = b"BLOB" + struct.pack("<H", len(data)) + data
    return Workspace.in_memory({"outer": data}, FORMATS), "blobs[0]." * depth + "class"


def edit_at_depth(depth):
    (workspace, path), (original, _) = nested(depth), nested(depth)
    node = workspace[path]
    node.set("knight")
    assert node.value == "knight"
    assert [found.new for found in oldbytes.diff(original, workspace)] == ["knight", "knight"]
    workspace.undo()
    assert node.value == "monk"


def test_members_nest_100_deep_and_deeper_on_request():
    edit_at_depth(100)
    with pytest.raises(LimitError, match="members is 101, over the limit of 100") as raised:
        edit_at_depth(101)
    with as_advised(raised):
        edit_at_depth(101)
    with limits.changed(nesting=1000), pytest.raises(LimitError, match="Python's recursion limit"):
        edit_at_depth(1000)


def test_folders_nest_100_deep_and_deeper_on_request(tmp_path):
    deepest = tmp_path.joinpath(*"d" * 100)
    deepest.mkdir(parents=True)
    (deepest / "file").touch()
    assert oldbytes.open(tmp_path).files() == ["d/" * 100 + "file"]
    (deepest / "d").mkdir()
    with pytest.raises(LimitError, match="folders is 101, over the limit of 100") as raised:
        oldbytes.open(tmp_path).files()
    with as_advised(raised):
        assert oldbytes.open(tmp_path).files() == ["d/" * 100 + "file"]


def test_nothing_is_written_deeper_than_it_could_be_read(tmp_path):
    with oldbytes.open(tmp_path) as folder:
        folder.create("d/" * 100 + "file", b"deep")
        folder.save()
        with pytest.raises(LimitError, match="folders is 101, over the limit of 100"):
            folder.create("d/" * 101 + "file", b"deeper")
    assert tmp_path.joinpath(*"d" * 100, "file").read_bytes() == b"deep"


def test_a_changed_limit_comes_back_and_an_unknown_one_is_refused():
    with pytest.raises(KeyError), limits.changed(nesting=5):
        raise KeyError
    assert limits.nesting == 100
    with pytest.raises(oldbytes.InvalidValueError, match=r"member.bytes"), limits.changed(member=1):
        pass


def test_members_nest_a_ninth_of_the_recursion_limit(monkeypatch):
    monkeypatch.setattr(sys, "getrecursionlimit", lambda: 1000)
    with limits.changed(nesting=1000):
        edit_at_depth(111)
        with pytest.raises(LimitError, match="Python's recursion limit"):
            edit_at_depth(112)


@pytest.mark.parametrize(("seconds", "content"), [(29.9, b"new"), (30.1, b"old")])
def test_a_writer_waits_30_seconds_for_its_turn(seconds, content, tmp_path, monkeypatch):
    (tmp_path / "file").write_bytes(b"old")
    with locks.try_lock(tmp_path / ".oldbytes" / "lock") as other_writer:
        slept = []

        def sleep(time):
            slept.append(time)
            if sum(slept) >= seconds:
                other_writer.close()

        monkeypatch.setattr(locks, "time", SimpleNamespace(sleep=sleep))
        with (
            pytest.raises(oldbytes.ConflictError, match="another oldbytes") if seconds > 30 else nullcontext()
        ):
            write_file(tmp_path / "file", b"new")
    assert (tmp_path / "file").read_bytes() == content
