import io
import random

import pytest
from PIL import Image

from oldbytes import FormatError, InvalidValueError, LimitError, limits
from oldbytes.core import (
    Frame,
    Picture,
    from_image,
    listening,
    located,
    palette_mark,
    read_palette,
    restore_image,
    to_gif,
    to_png,
    twin_indices,
    write_palette,
)

# Indices 0, 200 and 250 to 255 are all black, and 7 and 100 are both one red.
COLOURS = [(i, 255 - i, i // 2) for i in range(256)]
for twin in (0, 200, *range(250, 256)):
    COLOURS[twin] = (0, 0, 0)
COLOURS[7] = COLOURS[100] = (200, 0, 0)
PALETTE = bytes(channel for colour in COLOURS for channel in colour)
PICTURE = Picture(16, 16, bytes(range(256)), PALETTE, transparent=255)


def saved(image, kind="PNG", **settings):
    file = io.BytesIO()
    image.save(file, kind, **settings)
    return file.getvalue()


def opened(picture=PICTURE):
    return Image.open(io.BytesIO(to_png(picture)))


def reordered(image):
    return image.remap_palette(random.Random(1).sample(range(256), 256))


RESAVES = {
    "as is": saved,
    "RGB": lambda image: saved(image.convert("RGB")),
    "RGBA": lambda image: saved(image.convert("RGBA")),
    "reordered": lambda image: saved(reordered(image)),
    "BMP": lambda image: saved(image.convert("RGB"), "BMP"),
    "GIF": lambda image: saved(image, "GIF"),
}


@pytest.mark.parametrize("resave", RESAVES.values(), ids=RESAVES)
@pytest.mark.parametrize("avoid", [(), (0, 7)])
@pytest.mark.parametrize("knowing", ["original", "twins"])
def test_a_resaved_picture_keeps_every_index(resave, avoid, knowing):
    known = PICTURE if knowing == "original" else twin_indices(PICTURE, avoid)
    back = restore_image(resave(opened()), PALETTE, transparent=255, avoid=avoid, **{knowing: known})
    assert back.pixels == PICTURE.pixels


def test_only_repainted_pixels_change():
    image = opened().convert("RGBA")
    image.putpixel((1, 0), (200, 0, 0, 255))
    image.putpixel((2, 0), (9, 9, 9, 0))
    image.putpixel((8, 12), (*COLOURS[3], 255))
    back = restore_image(saved(image), PALETTE, transparent=255, twins=twin_indices(PICTURE, [7]), avoid=[7])
    assert {at: index for at, index in enumerate(back.pixels) if at != index} == {1: 100, 2: 255, 200: 3}


def test_a_picture_without_twins_needs_no_record():
    assert twin_indices(Picture(3, 1, bytes([0, 7, 255]), PALETTE, transparent=255)) == b""


def test_a_colour_outside_the_palette_is_named_with_its_place():
    image = opened().convert("RGB")
    image.putpixel((3, 2), (201, 1, 1))
    with pytest.raises(InvalidValueError, match=r"#c90101 at x 3, y 2 \(nearest is #c80000\)"):
        from_image(saved(image), PALETTE, transparent=255)


def test_transparency_that_the_game_cannot_draw_is_reported():
    image = Image.new("RGBA", (2, 1), (0, 0, 0, 200))
    heard = []
    with listening(heard.append), located(file="a.png"):
        assert from_image(saved(image), PALETTE).pixels == b"\0\0"
    assert [(problem.code, problem.file) for problem in heard] == [("partial-transparency", "a.png")]
    image.putpixel((1, 0), (0, 0, 0, 0))
    with pytest.raises(InvalidValueError, match="x 1, y 0, but the game draws this picture solid"):
        from_image(saved(image), PALETTE)


def test_indices_survive_an_edit_to_the_palette():
    mark = palette_mark(PALETTE, 255)
    assert (
        restore_image(to_png(PICTURE), PALETTE[::-1], transparent=255, former_palette=mark).pixels
        == PICTURE.pixels
    )


@pytest.mark.parametrize("data", [b"", b"not a picture", to_png(PICTURE)[:-40]])
def test_a_damaged_picture_is_refused(data):
    with pytest.raises(FormatError, match="not a readable picture"):
        from_image(data, PALETTE)


def test_a_huge_picture_is_refused_before_it_is_decoded():
    with limits.changed(member_bytes=1023), pytest.raises(LimitError):
        from_image(to_png(PICTURE), PALETTE)


def test_a_gif_places_its_frames_and_applies_a_variant():
    swap = bytes.maketrans(b"\x01", b"\x07")
    dot = Picture(1, 1, b"\x01", PALETTE, transparent=255, variants={"red": swap})
    gif = Image.open(io.BytesIO(to_gif([Frame(dot, -1, 0, 50), Frame(dot, 1, 0, 50)], "red")))
    assert (gif.size, gif.n_frames) == ((3, 1), 2)
    gif.seek(1)
    last = gif.convert("RGBA")
    assert (last.getpixel((0, 0))[3], last.getpixel((2, 0))) == (0, (200, 0, 0, 255))


JASC = "JASC-PAL\r\n0100\r\n256\r\n" + "".join(f"{r} {g} {b}\r\n" for r, g, b in COLOURS)


@pytest.mark.parametrize(
    "file",
    [
        write_palette(PALETTE),
        write_palette(PALETTE).decode().replace("\n", "\r\n").encode("utf-16"),
        JASC.encode(),
        PALETTE,
        to_png(Picture(1, 1, b"\0", PALETTE)),
    ],
    ids=["gpl", "gpl in UTF-16", "JASC", "act", "PNG"],
)
def test_palette_files(file):
    assert read_palette(file) == PALETTE


def test_a_bad_palette_line_is_named():
    with pytest.raises(FormatError, match="line 3: expected three numbers"):
        read_palette(b"GIMP Palette\n1 2 3\n1 2 300\n")


GLASS = Picture(3, 1, bytes([1, 2, 3, 255, 4, 5, 6, 128, 7, 8, 9, 0]))


def test_direct_colour_survives_a_file_and_a_paint_program_that_blanks_clear_pixels():
    assert from_image(to_png(GLASS)) == GLASS
    blanked = Image.frombytes("RGBA", (3, 1), GLASS.pixels[:8] + bytes(4))
    assert from_image(saved(blanked), original=GLASS) == GLASS
    assert Picture(2, 1, b"\1\0", b"abcdef", transparent=0).rgba() == b"def\xffabc\0"


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_a_flattened_picture_is_refused(mode):
    for original, palette in ((GLASS, None), (PICTURE, PALETTE)):
        flat = saved(Image.new(mode, (3, 1), (*PALETTE[:3], 255)))
        with pytest.raises(InvalidValueError, match="lost its transparency"):
            from_image(flat, palette, transparent=original.transparent, original=original)


@pytest.mark.parametrize("mode", ["P", "RGBA"])
@pytest.mark.parametrize("look", ["red", "blue", None])
def test_a_picture_exported_in_a_look_comes_back_without_it(mode, look):
    greys = bytes(level for level in range(256) for _ in "rgb")
    # 10 and 11 are the team's shades, and 12 an outline that no look draws. 20 is also used as a fixed red.
    teams = {
        "red": bytes.maketrans(b"\n\v\f", b"\x14\x15\xff"),
        "blue": bytes.maketrans(b"\n\v\f", b"\x1e\x1f\xff"),
    }
    original = Picture(6, 1, bytes([10, 11, 12, 20, 1, 255]), greys, transparent=255, variants=teams)
    image = Image.open(io.BytesIO(to_png(original, look))).convert(mode)

    def dropped():
        return list(from_image(saved(image), greys, transparent=255, original=original).pixels)

    assert dropped() == [10, 11, 12, 20, 1, 255]
    image.putpixel((4, 0), image.getpixel((1, 0)))
    assert dropped() == [10, 11, 12, 20, 11, 255]
    image = image.crop((0, 0, 3, 1)).resize((6, 2), Image.Resampling.NEAREST)
    image.putpixel((5, 1), 255 if mode == "P" else (0, 0, 0, 0))
    assert dropped()[:4] == [10, 10, 11, 11]
