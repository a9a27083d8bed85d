"""Vertex formats and vertex buffers."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Self, cast

from oldbytes.core import FormatError, InvalidValueError

from .enums import DataType, require_member
from .storage import check_size
from .values import Bytes, decode, encode


class Attribute(Enum):
    """One part of a vertex: so many components of one type. A colour is R, G, B and A from 0 to 255."""

    POSITION = ("position", DataType.F32, 2)
    POSITION_3D = ("position_3d", DataType.F32, 3)
    NORMAL = ("normal", DataType.F32, 3)
    TEXCOORD = ("texcoord", DataType.F32, 2)
    COLOUR = ("colour", DataType.U8, 4)
    FLOAT1 = ("float1", DataType.F32, 1)
    FLOAT2 = ("float2", DataType.F32, 2)
    FLOAT3 = ("float3", DataType.F32, 3)
    FLOAT4 = ("float4", DataType.F32, 4)
    UBYTE4 = ("ubyte4", DataType.U8, 4)

    _value_: str
    type: DataType
    components: int

    def __new__(cls, label: str, type: DataType = DataType.F32, components: int = 1) -> Self:
        member = object.__new__(cls)
        member._value_, member.type, member.components = label, type, components
        return member


class VertexFormat:
    """The attributes of a vertex, which are packed in this order with nothing between them."""

    def __init__(self, *attributes: Attribute) -> None:
        if not attributes:
            raise InvalidValueError("a vertex format needs at least one attribute")
        for attribute in attributes:
            require_member(attribute, Attribute)
        self.attributes = attributes
        self.size = sum(attribute.type.size * attribute.components for attribute in attributes)
        """Of one vertex, in bytes."""

    def __repr__(self) -> str:
        return f"VertexFormat({', '.join(map(str, self.attributes))})"


def pack_attribute(attribute: Attribute, components: Sequence[float]) -> bytes:
    if len(components) != attribute.components:
        raise InvalidValueError(
            f"expected {attribute.components} numbers for a {attribute.value}, found {len(components)}"
        )
    return b"".join(encode(attribute.type, component) for component in components)


class VertexBuffer:
    """Vertices of one format. ``bytes(vertices)`` is what GameMaker copies to a buffer."""

    def __init__(self, format: VertexFormat) -> None:
        self.format = format
        self._data = bytearray()

    @classmethod
    def from_bytes(cls, data: Bytes, format: VertexFormat) -> Self:
        """Raises if the bytes are not a whole number of vertices."""
        vertices = cls(format)
        vertices._data += data
        if extra := len(vertices._data) % format.size:
            raise FormatError(
                f"expected whole vertices of {format.size} bytes, found {extra} over; check the format",
                offset=len(vertices._data) - extra,
            )
        return vertices

    def append(self, *values: Sequence[float]) -> None:
        """Add a vertex: one sequence of numbers for each attribute of the format."""
        attributes = self.format.attributes
        if len(values) != len(attributes):
            labels = ", ".join(attribute.value for attribute in attributes)
            raise InvalidValueError(f"expected values for {labels}, found {len(values)} of them")
        check_size(len(self._data) + self.format.size)
        self._data += b"".join(map(pack_attribute, attributes, values))

    def __len__(self) -> int:
        return len(self._data) // self.format.size

    def __iter__(self) -> Iterator[tuple[tuple[float, ...], ...]]:
        """Each vertex, as `append` takes it."""
        at = 0
        for _ in range(len(self)):
            vertex = []
            for attribute in self.format.attributes:
                size = attribute.type.size
                starts = range(at, at + size * attribute.components, size)
                numbers = (decode(attribute.type, self._data[start : start + size]) for start in starts)
                vertex.append(cast("tuple[float, ...]", tuple(numbers)))
                at = starts.stop
            yield tuple(vertex)

    def __bytes__(self) -> bytes:
        return bytes(self._data)

    def get_bytes(self, first: int, count: int) -> bytes:
        """A run of vertices, cut at the last one."""
        return bytes(self._data[first * self.format.size : (first + count) * self.format.size])
