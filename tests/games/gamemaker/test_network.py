"""The handshake and the packets, however the stream is cut."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldbytes.games.gamemaker import (
    ClientConnection,
    PacketDecoder,
    ProtocolError,
    ServerConnection,
    decode_datagram,
    encode_packet,
)

GREETING = b"GM:Studio-Connect\0"
ANSWER = bytes.fromhex("bebafeca 0bb0adde 10000000 2a000000")
CONFIRMATION = bytes.fromhex("adbeafde ebbe0df0 0c000000")
SEVEN = bytes.fromhex("dec0adde 0c000000 01000000 07")


def test_the_bytes_of_a_conversation():
    server, client = ServerConnection(), ClientConnection(42)
    client.send(b"\7")
    server.send(b"\7")
    assert (client.outgoing(), server.outgoing()) == (b"", GREETING)
    assert (client.receive(GREETING), client.outgoing()) == ([], ANSWER)
    assert (server.receive(ANSWER), server.outgoing(), server.game_id) == ([], CONFIRMATION + SEVEN, 42)
    assert (client.receive(CONFIRMATION + SEVEN), client.outgoing()) == ([b"\7"], SEVEN)


@given(st.lists(st.binary(max_size=20) | st.just(SEVEN), max_size=5), st.lists(st.integers(0, 150)))
@pytest.mark.parametrize(
    ("end", "opening"),
    [(ServerConnection, ANSWER), (ClientConnection, GREETING + CONFIRMATION), (PacketDecoder, b"")],
)
def test_split_and_joined_packets(end, opening, payloads, cuts):
    stream, decoder, cuts = opening + b"".join(map(encode_packet, payloads)), end(), sorted(cuts)
    pieces = [stream[start:stop] for start, stop in zip([0, *cuts], [*cuts, None], strict=True)]
    assert [payload for piece in pieces for payload in decoder.receive(piece)] == payloads
    decoder.finish()


def test_a_false_length_is_refused_at_its_header():
    decoder = PacketDecoder()
    with pytest.raises(ProtocolError, match="at 0xD: a packet claims 4,294,967,295 bytes") as caught:
        decoder.receive(SEVEN + SEVEN[:8] + b"\xff" * 4)
    assert caught.value.packets == (b"\7",)
    with pytest.raises(ProtocolError, match="claims"):
        decoder.receive(SEVEN)


@pytest.mark.parametrize(
    ("end", "data"),
    [(ServerConnection, b"G"), (ClientConnection, GREETING + SEVEN), (PacketDecoder, SEVEN[:4] + b"\r")],
)
def test_the_first_wrong_byte_is_refused(end, data):
    with pytest.raises(ProtocolError, match="expected a"):
        end().receive(data)


def test_a_stream_that_ends_early():
    server = ServerConnection()
    with pytest.raises(ProtocolError, match="before the handshake"):
        server.finish()
    server.receive(ANSWER + SEVEN[:-1])
    with pytest.raises(ProtocolError, match="12 bytes into a message"):
        server.finish()


def test_a_datagram_is_one_packet():
    assert decode_datagram(SEVEN) == b"\7"
    for datagram in (b"", SEVEN[:-1], SEVEN * 2):
        with pytest.raises(ProtocolError):
            decode_datagram(datagram)
