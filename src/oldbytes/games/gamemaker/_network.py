"""GameMaker's network framing, without I/O: give it what arrived, and send what it gives."""

import struct
from abc import ABC, abstractmethod

from oldbytes.core import FormatError, InvalidValueError

from ._buffers.values import Bytes

LARGEST_PAYLOAD = 16 << 20

_GREETING = b"GM:Studio-Connect\0"
_ANSWER = struct.pack("<3I", 0xCAFEBABE, 0xDEADB00B, 16)
_CONFIRMATION = struct.pack("<3I", 0xDEAFBEAD, 0xF00DBEEB, 12)
_PACKET = struct.pack("<2I", 0xDEADC0DE, 12)
_HEADER_BYTES = 12


class ProtocolError(FormatError):
    """The peer broke the framing, and the connection is of no more use."""

    code = "protocol"
    packets: tuple[bytes, ...] = ()
    """The sound payloads that came before the fault, in the same call."""


def encode_packet(payload: Bytes) -> bytes:
    """``payload`` with the header of ``network_send_packet``."""
    size = memoryview(payload).nbytes
    if size >= 1 << 32:
        raise InvalidValueError(f"a packet holds less than 4 GiB, found {size:,} bytes")
    return b"".join((_PACKET, size.to_bytes(4, "little"), payload))


def decode_datagram(datagram: Bytes) -> bytes:
    """The payload of what ``network_send_udp`` sent: exactly one packet."""
    decoder = PacketDecoder()
    payloads = decoder.receive(datagram)
    decoder.finish()
    if len(payloads) != 1:
        raise ProtocolError(f"expected one packet in the datagram, found {len(payloads)}")
    return payloads[0]


class PacketDecoder:
    """Finds the packets in a stream, however it was split or joined on the way."""

    def __init__(self, *, largest_payload: int = LARGEST_PAYLOAD) -> None:
        self._largest_payload = largest_payload
        self._pending = bytearray()
        self._offset = 0
        self._fault: ProtocolError | None = None

    def receive(self, data: Bytes) -> list[bytes]:
        """The payloads that ``data`` completes. A false length is refused as soon as its header is in."""
        if self._fault:
            raise ProtocolError(self._fault.message, offset=self._fault.offset)
        self._pending += data
        payloads: list[bytes] = []
        try:
            while (payload := self._next()) is not None:
                payloads.append(payload)
        except ProtocolError as error:
            self._fault, error.packets = error, tuple(payloads)
            self._pending.clear()
            raise
        return payloads

    def finish(self) -> None:
        """Call this when the stream ends. Raises if that was in the middle of something."""
        if self._pending:
            raise ProtocolError(
                f"the stream ended {len(self._pending):,} bytes into a message", offset=self._offset
            )

    def _next(self) -> bytes | None:
        if not self._has(_PACKET, _HEADER_BYTES, "a packet's header"):
            return None
        size = int.from_bytes(self._pending[len(_PACKET) : _HEADER_BYTES], "little")
        if size > self._largest_payload:
            raise ProtocolError(
                f"a packet claims {size:,} bytes, over the limit of {self._largest_payload:,}; "
                "if that is right, raise largest_payload",
                offset=self._offset,
                code="limit",
            )
        if len(self._pending) < _HEADER_BYTES + size:
            return None
        return self._take(_HEADER_BYTES + size)[_HEADER_BYTES:]

    def _has(self, start: bytes, size: int, what: str) -> bool:
        """Whether ``size`` bytes are in. Raises on the first byte that differs from ``start``."""
        found = self._pending[: len(start)]
        if not start.startswith(found):
            raise ProtocolError(
                f"expected {what} ({start.hex(' ')}), found {found.hex(' ')}; "
                "a peer that uses the _raw functions sends no handshake and no headers",
                offset=self._offset,
            )
        return len(self._pending) >= size

    def _take(self, size: int) -> bytes:
        taken = bytes(self._pending[:size])
        del self._pending[:size]
        self._offset += size
        return taken


class _Connection(PacketDecoder, ABC):
    def __init__(self, largest_payload: int) -> None:
        super().__init__(largest_payload=largest_payload)
        self.connected = False
        """Whether the handshake is over."""
        self._handshake = bytearray()
        self._packets = bytearray()

    def send(self, payload: Bytes) -> None:
        """Queue a packet. It is held back until the handshake is over."""
        self._packets += encode_packet(payload)

    def outgoing(self) -> bytes:
        """Take what has to go to the peer. Call this at the start, and after `receive` and `send`."""
        data = bytes(self._handshake)
        self._handshake.clear()
        if self.connected:
            data += self._packets
            self._packets.clear()
        return data

    def finish(self) -> None:
        if not self.connected:
            raise ProtocolError("the stream ended before the handshake did", offset=self._offset)
        super().finish()

    def _next(self) -> bytes | None:
        self.connected = self.connected or self._shake_hands()
        return super()._next() if self.connected else None

    @abstractmethod
    def _shake_hands(self) -> bool:
        """Go as far as the bytes so far allow, and say whether that was to the end."""


class ServerConnection(_Connection):
    """The server's end of one connection from ``network_connect``. The server speaks first."""

    def __init__(self, *, largest_payload: int = LARGEST_PAYLOAD) -> None:
        super().__init__(largest_payload)
        self.game_id: int | None = None
        """What the client gave in the handshake. Any is accepted."""
        self._handshake += _GREETING

    def _shake_hands(self) -> bool:
        if not self._has(_ANSWER, len(_ANSWER) + 4, "a client's handshake"):
            return False
        self.game_id = int.from_bytes(self._take(len(_ANSWER) + 4)[-4:], "little")
        self._handshake += _CONFIRMATION
        return True


class ClientConnection(_Connection):
    """The client's end of a connection to ``network_create_server``."""

    def __init__(self, game_id: int = 0, *, largest_payload: int = LARGEST_PAYLOAD) -> None:
        super().__init__(largest_payload)
        if not 0 <= game_id < 1 << 32:
            raise InvalidValueError(f"expected a game id that fits 32 bits, found {game_id}")
        self.game_id = game_id
        self._greeted = False

    def _shake_hands(self) -> bool:
        if not self._greeted and self._has(_GREETING, len(_GREETING), "a server's greeting"):
            self._take(len(_GREETING))
            self._handshake += _ANSWER + self.game_id.to_bytes(4, "little")
            self._greeted = True
        if not (self._greeted and self._has(_CONFIRMATION, len(_CONFIRMATION), "a server's confirmation")):
            return False
        self._take(len(_CONFIRMATION))
        return True
