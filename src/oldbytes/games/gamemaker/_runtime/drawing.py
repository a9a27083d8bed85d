"""The functions for surfaces and vertex buffers."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final

from oldbytes.core import InvalidValueError

from .._buffers.buffer import Buffer
from .._buffers.dialects import Dialect
from .._buffers.vertices import Attribute, VertexBuffer, VertexFormat, pack_attribute
from .base import KINDS, Base, Handles, constant, whole

if TYPE_CHECKING:
    from .._buffers.surfaces import Surface

_CUSTOM = {
    1: Attribute.FLOAT1,
    2: Attribute.FLOAT2,
    3: Attribute.FLOAT3,
    4: Attribute.FLOAT4,
    5: Attribute.COLOUR,
    6: Attribute.UBYTE4,
}


@dataclass
class _Vertices:
    """A vertex buffer as GML fills it: one attribute at a time."""

    content: VertexBuffer | None = None
    unfinished: list[tuple[float, ...]] = field(default_factory=list)
    writing: bool = False
    frozen: bool = False


class DrawingFunctions(Base):
    surface_rgba8unorm: Final = 6
    surface_r16float: Final = 9
    surface_r32float: Final = 10
    surface_rgba4unorm: Final = 11
    surface_r8unorm: Final = 12
    surface_rg8unorm: Final = 13
    surface_rgba16float: Final = 14
    surface_rgba32float: Final = 15

    vertex_type_float1: Final = 1
    vertex_type_float2: Final = 2
    vertex_type_float3: Final = 3
    vertex_type_float4: Final = 4
    vertex_type_colour: Final = 5
    vertex_type_color: Final = 5
    vertex_type_ubyte4: Final = 6

    vertex_usage_position: Final = 1
    vertex_usage_colour: Final = 2
    vertex_usage_color: Final = 2
    vertex_usage_normal: Final = 3
    vertex_usage_texcoord: Final = 4

    def __init__(self, dialect: Dialect = "gamemaker") -> None:
        super().__init__(dialect)
        self._formats = Handles[VertexFormat]("vertex format")
        self._vertices = Handles[_Vertices]("vertex buffer")
        self._attributes: list[Attribute] | None = None

    def surface_create(self, w: float, h: float, format: int = surface_rgba8unorm) -> Surface:
        """A NumPy array of zeros. Any array or Pillow image of your own will do as a surface too."""
        from .._buffers.surfaces import create

        return create(whole(w), whole(h), whole(format))

    def buffer_get_surface(self, buffer: int, surface: Surface, offset: float) -> None:
        """From the surface to the buffer."""
        target = self._buffers[buffer]
        target.put_surface(surface, self._destination(target, offset))

    def buffer_set_surface(self, buffer: int, surface: Surface, offset: float) -> None:
        """From the buffer to the surface, unless the buffer is too small."""
        self._buffers[buffer].paint_surface(surface, self._int(offset))

    def buffer_get_surface_depth(self, buffer: int, surface: Surface, offset: float) -> bool:
        """``surface`` is the depth itself, one f32 a pixel. One that holds colours gives False."""
        from .._buffers.surfaces import pixels_of

        size = self._depth_bytes(buffer, surface, offset)
        if size:
            self._buffers[buffer].put_bytes(pixels_of(surface)[:size], self._int(offset))
        return size > 0

    def buffer_set_surface_depth(self, buffer: int, surface: Surface, offset: float) -> bool:
        from .._buffers.surfaces import paint, pixels_of

        size = self._depth_bytes(buffer, surface, offset)
        if size:
            paint(
                surface, self._buffers[buffer].get_bytes(self._int(offset), size) + pixels_of(surface)[size:]
            )
        return size > 0

    def _depth_bytes(self, buffer: int, surface: Surface, offset: float) -> int:
        """The size of the whole pixels before either side ends."""
        from .._buffers.surfaces import is_depth, size_of

        size, at = self._buffers[buffer].size, self._int(offset)
        return min(size_of(surface), (size - at) // 4 * 4) if is_depth(surface) and 0 <= at < size else 0

    def buffer_create_from_vertex_buffer(
        self, vertex_buffer: int | VertexBuffer, type: int, alignment: float
    ) -> int:
        return self.buffer_create_from_vertex_buffer_ext(vertex_buffer, type, alignment, 0, (1 << 31) - 1)

    def buffer_create_from_vertex_buffer_ext(
        self, vertex_buffer: int | VertexBuffer, type: int, alignment: float, start: float, count: float
    ) -> int:
        """-1 if the vertex buffer is missing, empty or frozen, or the alignment is not 1 to 1024."""
        data = self._vertex_bytes(vertex_buffer, start, count)
        if not data or not 1 <= self._int(alignment) <= 1024:
            return -1
        kind = constant(KINDS, type, "buffer_grow")
        return self.adopt(Buffer.from_bytes(data, kind, self._int(alignment), dialect=self.dialect))

    def buffer_copy_from_vertex_buffer(
        self,
        vertex_buffer: int | VertexBuffer,
        start: float,
        count: float,
        dest_buffer: int,
        dest_offset: float,
    ) -> None:
        target = self._buffers[dest_buffer]
        if data := self._vertex_bytes(vertex_buffer, start, count):
            target.put_bytes(data, self._destination(target, dest_offset))

    def _vertex_bytes(self, vertex_buffer: int | VertexBuffer, start: float, count: float) -> bytes:
        self._rules.require("vertex buffers")
        if isinstance(vertex_buffer, VertexBuffer):
            vertices = _Vertices(vertex_buffer)
        else:
            vertices = self._vertices[vertex_buffer] if vertex_buffer in self._vertices else _Vertices()
        first, number = self._int(start), self._int(count)
        if vertices.frozen or vertices.content is None or first < 0 or number < 0:
            return b""
        return vertices.content.get_bytes(first, number)

    def vertex_format_begin(self) -> None:
        self._rules.require("vertex buffers")
        if self._attributes is not None:
            raise InvalidValueError("a vertex format is still open; call vertex_format_end first")
        self._attributes = []

    def _open_format(self) -> list[Attribute]:
        if self._attributes is None:
            raise InvalidValueError("no vertex format is open; call vertex_format_begin first")
        return self._attributes

    def vertex_format_add_position(self) -> None:
        self._open_format().append(Attribute.POSITION)

    def vertex_format_add_position_3d(self) -> None:
        self._open_format().append(Attribute.POSITION_3D)

    def vertex_format_add_normal(self) -> None:
        self._open_format().append(Attribute.NORMAL)

    def vertex_format_add_texcoord(self) -> None:
        self._open_format().append(Attribute.TEXCOORD)

    def vertex_format_add_colour(self) -> None:
        self._open_format().append(Attribute.COLOUR)

    vertex_format_add_color = vertex_format_add_colour

    def vertex_format_add_custom(self, type: int, usage: int) -> None:
        """``usage`` matters only to shaders."""
        self._open_format().append(constant(_CUSTOM, type, "vertex_type_float1"))

    def vertex_format_end(self) -> int:
        attributes, self._attributes = self._open_format(), None
        return self._formats.add(VertexFormat(*attributes))

    def vertex_format_delete(self, format: int) -> None:
        self._formats.pop(format)

    def vertex_create_buffer(self) -> int:
        self._rules.require("vertex buffers")
        return self._vertices.add(_Vertices())

    def vertex_create_buffer_from_buffer(self, buffer: int, format: int) -> int:
        """The whole vertices in the buffer's used bytes."""
        count = self._buffers[buffer].used_size // self._formats[format].size
        return self.vertex_create_buffer_from_buffer_ext(buffer, format, 0, count)

    def vertex_create_buffer_from_buffer_ext(
        self, buffer: int, format: int, src_offset: float, vert_num: float
    ) -> int:
        """-1 if the buffer does not hold them all."""
        source, layout, offset = self._buffers[buffer], self._formats[format], self._int(src_offset)
        size = self._int(vert_num) * layout.size
        if not 0 <= offset <= offset + size <= source.size:
            return -1
        return self._vertices.add(_Vertices(VertexBuffer.from_bytes(source.get_bytes(offset, size), layout)))

    def vertex_delete_buffer(self, vertex_buffer: int) -> None:
        self._vertices.pop(vertex_buffer)

    def vertex_freeze(self, vertex_buffer: int) -> int:
        self._vertices[vertex_buffer].frozen = True
        return 0

    def vertex_get_number(self, vertex_buffer: int) -> int:
        return len(self._vertices[vertex_buffer].content or ())

    def vertex_begin(self, vertex_buffer: int, format: int) -> None:
        """Empties the vertex buffer."""
        vertices = self._vertices[vertex_buffer]
        if vertices.frozen:
            raise InvalidValueError(f"the vertex buffer {vertex_buffer} is frozen; make a new one")
        vertices.content, vertices.unfinished, vertices.writing = (
            VertexBuffer(self._formats[format]),
            [],
            True,
        )

    def vertex_end(self, vertex_buffer: int) -> None:
        vertices = self._vertices[vertex_buffer]
        if vertices.content is not None and vertices.unfinished:
            missing = vertices.content.format.attributes[len(vertices.unfinished)]
            raise InvalidValueError(f"the last vertex lacks its {missing.value}")
        vertices.writing = False

    def _add(self, vertex_buffer: int, given: Attribute, *components: float) -> None:
        vertices = self._vertices[vertex_buffer]
        if vertices.content is None or vertices.frozen or not vertices.writing:
            raise InvalidValueError(f"the vertex buffer {vertex_buffer} is not open; call vertex_begin first")
        attributes = vertices.content.format.attributes
        expected = attributes[len(vertices.unfinished)]
        if (expected.type, expected.components) != (given.type, given.components):
            raise InvalidValueError(f"the format has a {expected.value} next, found a {given.value}")
        pack_attribute(given, components)  # A bad value is refused by the call that gave it.
        vertices.unfinished.append(components)
        if len(vertices.unfinished) == len(attributes):
            vertex, vertices.unfinished = vertices.unfinished, []
            vertices.content.append(*vertex)

    def vertex_position(self, vertex_buffer: int, x: float, y: float) -> None:
        self._add(vertex_buffer, Attribute.POSITION, x, y)

    def vertex_position_3d(self, vertex_buffer: int, x: float, y: float, z: float) -> None:
        self._add(vertex_buffer, Attribute.POSITION_3D, x, y, z)

    def vertex_normal(self, vertex_buffer: int, x: float, y: float, z: float) -> None:
        self._add(vertex_buffer, Attribute.NORMAL, x, y, z)

    def vertex_texcoord(self, vertex_buffer: int, u: float, v: float) -> None:
        self._add(vertex_buffer, Attribute.TEXCOORD, u, v)

    def vertex_colour(self, vertex_buffer: int, colour: int, alpha: float) -> None:
        """``colour`` is GML's, with red in the low byte. ``alpha`` is from 0 to 1."""
        pack_attribute(Attribute.FLOAT1, [alpha])  # Refuses what is not a number.
        red, green, blue = (whole(colour) & 0xFFFFFF).to_bytes(3, "little")
        self._add(vertex_buffer, Attribute.COLOUR, red, green, blue, min(max(alpha, 0), 1) * 255)

    vertex_color = vertex_colour

    def vertex_float1(self, vertex_buffer: int, f1: float) -> None:
        self._add(vertex_buffer, Attribute.FLOAT1, f1)

    def vertex_float2(self, vertex_buffer: int, f1: float, f2: float) -> None:
        self._add(vertex_buffer, Attribute.FLOAT2, f1, f2)

    def vertex_float3(self, vertex_buffer: int, f1: float, f2: float, f3: float) -> None:
        self._add(vertex_buffer, Attribute.FLOAT3, f1, f2, f3)

    def vertex_float4(self, vertex_buffer: int, f1: float, f2: float, f3: float, f4: float) -> None:
        self._add(vertex_buffer, Attribute.FLOAT4, f1, f2, f3, f4)

    def vertex_ubyte4(self, vertex_buffer: int, x: int, y: int, z: int, w: int) -> None:
        self._add(vertex_buffer, Attribute.UBYTE4, x, y, z, w)
