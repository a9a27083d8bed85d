"""GameMaker's buffers, exact to the byte. See docs/gamemaker.md.

Every command imports this package for its manifest, so its names are loaded on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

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
    from ._saves._wrappings import Unwrapped, unwrap
    from ._values import decode, encode
    from ._vertices import Attribute, VertexBuffer, VertexFormat
else:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                value = globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


_HOMES = {
    "_buffer": "Buffer",
    "_dialects": "Dialect",
    "_enums": "DataType Kind OutOfRangeError OutOfSpaceError Seek WrongTypeError",
    "_network": "ClientConnection PacketDecoder ProtocolError ServerConnection decode_datagram encode_packet",
    "_runtime": "AsyncEvent Runtime",
    "_saves._wrappings": "Unwrapped unwrap",
    "_values": "decode encode",
    "_vertices": "Attribute VertexBuffer VertexFormat",
}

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
    "Unwrapped",
    "VertexBuffer",
    "VertexFormat",
    "WrongTypeError",
    "decode",
    "decode_datagram",
    "encode",
    "encode_packet",
    "unwrap",
]
