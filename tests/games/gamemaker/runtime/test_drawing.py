"""Surfaces and vertex buffers."""

import struct

import numpy as np
import pytest
from PIL import Image

from oldbytes import FormatError, InvalidValueError, LimitError, NotFoundError
from oldbytes.games.gamemaker import Attribute, Buffer, Kind, Runtime, VertexBuffer, VertexFormat

PIXEL_BYTES = {
    "rgba8unorm": 4, "r8unorm": 1, "rg8unorm": 2, "rgba4unorm": 2,
    "r16float": 2, "rgba16float": 8, "r32float": 4, "rgba32float": 16,
}  # fmt: skip


@pytest.fixture
def gm():
    return Runtime()


def round_trip(gm, surface, size):
    data = bytes(range(1, size + 1))
    gm.buffer_set_surface(gm.adopt(Buffer.from_bytes(b"??" + data)), surface, 2)
    b = gm.buffer_create(0, gm.buffer_grow, 1)
    gm.buffer_get_surface(b, surface, 1)
    assert (gm.buffer(b).getvalue(), gm.buffer_get_size(b), gm.buffer_tell(b)) == (b"\0" + data, size + 1, 0)


@pytest.mark.parametrize(("format", "size"), PIXEL_BYTES.items())
def test_each_format_as_an_array(gm, format, size):
    round_trip(gm, gm.surface_create(3, 2, getattr(gm, f"surface_{format}")), 6 * size)


@pytest.mark.parametrize(("mode", "size"), [("RGBA", 4), ("L", 1), ("LA", 2), ("I;16", 2), ("F", 4)])
def test_each_format_as_an_image(gm, mode, size):
    round_trip(gm, Image.new(mode, (3, 2)), 6 * size)


def test_rows_go_from_the_top_as_rgba():
    image, buffer = Image.new("RGB", (2, 2)), Buffer()
    image.putpixel((0, 1), (1, 2, 3))
    for surface in (image, np.asarray(image), image.quantize()):
        buffer.put_surface(surface)
        assert bytes(buffer).hex(" ", 4) == "000000ff 000000ff 010203ff 000000ff"
    flipped = np.zeros((2, 2, 3), np.uint8)
    assert buffer.paint_surface(flipped[::-1])
    assert flipped[0, 0].tolist() == [1, 2, 3]


def test_a_buffer_that_is_too_small_paints_nothing():
    image = Image.new("RGBA", (2, 2), "blue")
    assert not Buffer(16).paint_surface(image, 1)
    assert image.getpixel((0, 0)) == (0, 0, 255, 255)


@pytest.mark.parametrize(
    "surface",
    [
        3,
        np.zeros((2, 2)),
        np.zeros(4, np.uint8),
        Image.new("P", (1, 1)),
        np.broadcast_to(np.uint8(0), (1, 1)),
    ],
)
def test_what_cannot_be_painted(surface):
    with pytest.raises(InvalidValueError):
        Buffer(64).paint_surface(surface)


def test_depth_goes_until_either_side_ends(gm):
    depth, b = np.array([[0.25, 0.5, 1.0]], np.float32), gm.buffer_create(11, gm.buffer_grow, 1)
    assert gm.buffer_get_surface_depth(b, depth, 1)
    assert bytes(gm.buffer(b)) == struct.pack("<x2f2x", 0.25, 0.5)
    assert gm.buffer_set_surface_depth(b, depth, 5)
    assert depth.tolist() == [[0.5, 0.5, 1.0]]
    assert not gm.buffer_get_surface_depth(b, gm.surface_create(1, 1), 0)


def vertex(x):
    return struct.pack("<3f3f2f4B", x, 2, 3, 0, 0, 1, 0.5, 0.25, 0x11, 0x22, 0x33, 255)


@pytest.fixture
def triangle(gm):
    gm.vertex_format_begin()
    for name in ("position_3d", "normal", "texcoord", "color"):
        getattr(gm, f"vertex_format_add_{name}")()
    format, vb = gm.vertex_format_end(), gm.vertex_create_buffer()
    gm.vertex_begin(vb, format)
    for x in range(3):
        gm.vertex_position_3d(vb, x, 2, 3)
        gm.vertex_normal(vb, 0, 0, 1)
        gm.vertex_texcoord(vb, 0.5, 0.25)
        gm.vertex_colour(vb, 0x332211, 1)
    gm.vertex_end(vb)
    return vb


def test_from_vertices_to_a_buffer_and_back(gm, triangle):
    whole = gm.buffer_create_from_vertex_buffer(triangle, gm.buffer_wrap, 4)
    assert gm.buffer(whole).getvalue() == vertex(0) + vertex(1) + vertex(2)
    assert (gm.buffer(whole).kind, gm.buffer(whole).alignment) == (Kind.WRAP, 4)
    middle = gm.buffer_create_from_vertex_buffer_ext(triangle, gm.buffer_grow, 1, 1, 1)
    gm.buffer_copy_from_vertex_buffer(triangle, 2, 99, middle, 36)
    assert bytes(gm.buffer(middle)) == vertex(1) + vertex(2)
    assert gm.vertex_get_number(gm.vertex_create_buffer_from_buffer(middle, 0)) == 2
    assert gm.vertex_create_buffer_from_buffer_ext(middle, 0, 4, 2) == -1


def test_when_no_buffer_can_be_made(gm, triangle):
    def create(vb, alignment=1):
        return gm.buffer_create_from_vertex_buffer(vb, gm.buffer_fixed, alignment)

    assert [create(99), create(gm.vertex_create_buffer()), create(triangle, 0), create(triangle, 2048)] == [
        -1
    ] * 4
    gm.vertex_freeze(triangle)
    assert create(triangle) == -1


def test_attributes_must_follow_the_format(gm, triangle):
    with pytest.raises(InvalidValueError, match="vertex_begin"):
        gm.vertex_position_3d(triangle, 0, 0, 0)
    gm.vertex_begin(triangle, 0)
    with pytest.raises(InvalidValueError, match="has a position_3d next, found a colour"):
        gm.vertex_colour(triangle, 0, 1)
    gm.vertex_position_3d(triangle, 0, 0, 0)
    with pytest.raises(InvalidValueError, match="lacks its normal"):
        gm.vertex_end(triangle)


def test_a_vertex_buffer_in_python():
    mesh = VertexBuffer(VertexFormat(Attribute.POSITION, Attribute.FLOAT1, Attribute.UBYTE4))
    mesh.append((1, 2), [0.5], b"\1\2\3\4")
    with pytest.raises(InvalidValueError, match="expected 1 numbers for a float1, found 2"):
        mesh.append((1, 2), (1, 2), b"\1\2\3\4")
    assert list(mesh) == [((1, 2), (0.5,), (1, 2, 3, 4))]
    with pytest.raises(FormatError, match="at 0x10: expected whole vertices of 16 bytes"):
        VertexBuffer.from_bytes(bytes(mesh) + b"x", mesh.format)


def test_flat_and_custom_attributes_are_packed_in_order(gm):
    gm.vertex_format_begin()
    gm.vertex_format_add_position()
    for name in ("float1", "float2", "float3", "float4", "ubyte4"):
        gm.vertex_format_add_custom(getattr(gm, f"vertex_type_{name}"), gm.vertex_usage_texcoord)
    format, vb = gm.vertex_format_end(), gm.vertex_create_buffer()
    gm.vertex_begin(vb, format)
    gm.vertex_position(vb, 1, 2)
    gm.vertex_float1(vb, 3)
    gm.vertex_float2(vb, 4, 5)
    gm.vertex_float3(vb, 6, 7, 8)
    gm.vertex_float4(vb, 9, 10, 11, 12)
    gm.vertex_ubyte4(vb, 13, 14, 15, 255)
    gm.vertex_end(vb)
    buffer = gm.buffer_create_from_vertex_buffer(vb, gm.buffer_fixed, 1)
    assert bytes(gm.buffer_get_address(buffer)) == struct.pack("<12f4B", *range(1, 16), 255)
    gm.vertex_format_delete(format)
    with pytest.raises(NotFoundError):
        gm.vertex_begin(vb, format)


def test_a_bad_value_is_refused_by_its_own_call_and_loses_no_vertex():
    gm = Runtime()
    gm.vertex_format_begin()
    gm.vertex_format_add_position()
    gm.vertex_format_add_colour()
    gm.vertex_begin(mesh := gm.vertex_create_buffer(), gm.vertex_format_end())
    with pytest.raises(InvalidValueError, match="takes a number"):
        gm.vertex_position(mesh, 1, "2")
    gm.vertex_position(mesh, 1, 2)
    with pytest.raises(InvalidValueError, match="takes a number"):
        gm.vertex_colour(mesh, 0, "opaque")
    gm.vertex_colour(mesh, 0, 1)
    assert gm.vertex_get_number(mesh) == 1


def test_a_surface_past_the_limit_is_refused_before_it_is_made(gm):
    with pytest.raises(LimitError):
        gm.surface_create(1 << 31, 1 << 31)
