"""GameMaker's buffers, exact to the byte. See docs/reference/gamemaker.md.

`_buffers` has `Buffer` and vertex buffers, and `_runtime` offers them under GML's own names. `_network`
frames packets. `layout` has GameMaker's types for records, and `_saves` opens save files. `_manifest`
registers the game, `_commands` is its command line, and `_sample` makes saves to try it on.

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
    from ._saves.wrappings import unwrap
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
        "_saves.wrappings",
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
