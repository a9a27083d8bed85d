"""GameMaker's buffers, exact to the byte. See docs/gamemaker.md.

Every command imports this package for its manifest, so its names are loaded on first use.
"""

from typing import TYPE_CHECKING

from oldbytes.plugin import lazy_exports

if TYPE_CHECKING:
    from ._buffers.buffer import Buffer
    from ._buffers.dialects import Dialect
    from ._buffers.enums import DataType, Kind, OutOfRangeError, OutOfSpaceError, Seek, WrongTypeError
    from ._buffers.values import decode, encode
    from ._buffers.vertices import Attribute, VertexBuffer, VertexFormat
    from ._network import (
        ClientConnection,
        PacketDecoder,
        ProtocolError,
        ServerConnection,
        decode_datagram,
        encode_packet,
    )
    from ._runtime import AsyncEvent, Runtime
    from ._saves.envelopes import unwrap
else:
    __getattr__ = lazy_exports(
        __name__,
        "_buffers.enums",
        "_buffers.dialects",
        "_buffers.values",
        "_buffers.buffer",
        "_network",
        "_buffers.vertices",
        "_runtime",
        "_saves.envelopes",
    )

__all__ = [
    "AsyncEvent",
    "Attribute",
    "Buffer",
    "ClientConnection",
    "DataType",
    "Dialect",
    "Kind",
    "OutOfRangeError",
    "OutOfSpaceError",
    "PacketDecoder",
    "ProtocolError",
    "Runtime",
    "Seek",
    "ServerConnection",
    "VertexBuffer",
    "VertexFormat",
    "WrongTypeError",
    "decode",
    "decode_datagram",
    "encode",
    "encode_packet",
    "unwrap",
]
