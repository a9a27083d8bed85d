"""GameMaker's buffers, exact to the byte. See docs/gamemaker.md.

Every command imports this package for its manifest, so its names are loaded on first use.
"""

from typing import TYPE_CHECKING

from oldbytes.plugin._internal import lazy_exports

if TYPE_CHECKING:
    from ._buffer import Buffer
    from ._dialects import Dialect
    from ._enums import DataType, Kind, OutOfRangeError, OutOfSpaceError, Seek, WrongTypeError
    from ._network import (
        ClientConnection,
        PacketDecoder,
        ProtocolError,
        ServerConnection,
        decode_datagram,
        encode_packet,
    )
    from ._runtime import AsyncEvent, Runtime
    from ._saves._wrappings import unwrap
    from ._values import decode, encode
    from ._vertices import Attribute, VertexBuffer, VertexFormat
else:
    __getattr__ = lazy_exports(
        __name__,
        "_enums",
        "_dialects",
        "_values",
        "_buffer",
        "_network",
        "_vertices",
        "_runtime",
        "_saves._wrappings",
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
