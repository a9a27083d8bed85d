"""Each limit, just under and just over."""

import zlib

import pytest

from oldbytes import LimitError, Workspace
from oldbytes.core import limits
from oldbytes.games.gamemaker import (
    Buffer,
    DataType,
    PacketDecoder,
    ProtocolError,
    Runtime,
    encode_packet,
    unwrap,
)
from oldbytes.games.gamemaker._buffers.storage import check_size
from oldbytes.games.gamemaker._manifest import GAME


def test_a_buffer_has_less_than_2_gib():
    check_size((1 << 31) - 1)  # To allocate that much would only test the machine.
    with pytest.raises(LimitError, match="at most 2,147,483,647 bytes"):
        Buffer(1 << 31)


def test_a_buffer_grows_up_to_the_limit_on_files():
    with limits.changed(file_bytes=100):
        assert Buffer(100).size == 100
        with pytest.raises(LimitError):
            Buffer(101)
        buffer = Buffer()
        for number in range(100):
            buffer.write(DataType.U8, number)
        with pytest.raises(LimitError):
            buffer.write(DataType.U8, 0)
    assert buffer.getvalue() == bytes(range(100))


@pytest.mark.parametrize(
    "inflate", [lambda data: unwrap(data).content, lambda data: bytes(Buffer.from_bytes(data).decompress())]
)
def test_zlib_inflates_up_to_the_limit_on_members(inflate):
    with limits.changed(member_bytes=1000):
        assert inflate(zlib.compress(bytes(1000))) == bytes(1000)
        with pytest.raises(LimitError):
            inflate(zlib.compress(bytes(1001)))


def test_a_save_has_100_wrappings():
    data = b"\1content"
    for _ in range(100):
        data = zlib.compress(data)
    assert unwrap(data).wrappings == ("zlib",) * 100
    with pytest.raises(LimitError):
        unwrap(zlib.compress(data))


def test_json_is_nested_100_deep():
    def innermost(depth):
        save = Workspace.in_memory({"a.sav": b"[" * depth + b"7" + b"]" * depth + b"\0"}, GAME.formats)
        return save.get("[0]" * depth)

    assert innermost(100) == 7
    with pytest.raises(LimitError):
        innermost(101)


def test_a_payload_has_16_mib():
    payload = bytes(16 << 20)
    assert PacketDecoder().receive(encode_packet(payload)) == [payload]
    with pytest.raises(ProtocolError, match="16,777,217 bytes"):
        PacketDecoder().receive(encode_packet(payload + b"\0")[:12])


def test_an_alignment_is_at_most_1024():
    gm = Runtime()
    sizes = [gm.buffer_get_alignment(gm.buffer_create(1, gm.buffer_grow, size)) for size in (512, 1024, 1025)]
    assert sizes == [512, 1024, 1024]
