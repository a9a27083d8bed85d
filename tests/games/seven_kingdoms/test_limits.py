"""Each limit of the formats and of the engine, just under and just over."""

import pytest

from oldbytes import Error
from oldbytes.core import Picture, Workspace, limits, to_png
from oldbytes.games.seven_kingdoms._format.bitmaps import GREYS
from oldbytes.games.seven_kingdoms._manifest import GAME
from tests.games.seven_kingdoms import plain

DOT = plain.make_bitmap(1, 1, b"\1")


def opened(name, data):
    return Workspace.in_memory({name: data}, GAME.formats).document()


def png(width, height):
    return to_png(Picture(width, height, b"\1" * (width * height), GREYS, transparent=255))


def test_an_archive_takes_32767_entries():
    archive = opened("MANY.RES", plain.make_archive([(str(number), b"") for number in range(32_766)]))
    archive.add_entry("LAST", b"x")
    with pytest.raises(Error, match="at most 32,767 entries"):
        archive.add_entry("MORE", b"x")
    assert plain.archive(archive.data)[32_766:] == [("LAST", b"x")]


def test_a_name_has_8_characters():
    archive = opened("I_IF.RES", plain.make_archive([("A", DOT)]))
    archive.add_entry("ABCDEFGH", DOT)
    with pytest.raises(Error, match="1 to 8 ASCII"):
        archive.add_entry("ABCDEFGHI", DOT)
    assert [name for name, _ in plain.archive(archive.data)] == ["A", "ABCDEFGH"]


@pytest.mark.parametrize(("most", "more"), [((65_535, 1), (65_536, 1)), ((1, 65_535), (1, 65_536))])
def test_a_side_has_65535_pixels(most, more):
    picture = opened("A.ICN", DOT)
    picture.replace_picture(png(*most))
    with pytest.raises(Error, match="65,535 pixels"):
        picture.replace_picture(png(*more))
    assert plain.bitmap(picture.data)[:2] == most


@pytest.mark.parametrize(("width", "codes"), [(65_532, []), (65_533, ["picture-too-large"])])
def test_a_picture_of_a_destruction_has_64_kib(width, codes):
    payload = plain.make_bitmap(width, 1, b"\1" * width)
    pictures = opened("I_FIRMDI.RES", len(payload).to_bytes(4, "little") + payload)
    assert [problem.code for problem in pictures.workspace.check()] == codes


def test_a_compressed_picture_expands_up_to_the_limit():
    archive = plain.make_archive([("A", plain.make_bitmap(200, 10, b"\xf8\xc8" * 10))])
    with limits.changed(member_bytes=2000):
        assert opened("I_BUTTON.RES", archive).member("A").picture().pixels == b"\xff" * 2000
    with limits.changed(member_bytes=1999), pytest.raises(Error, match="member-bytes"):
        opened("I_BUTTON.RES", archive).member("A").picture()


@pytest.mark.parametrize(
    ("most", "more"),
    [
        ((255, (1, 1), 0), (256, (1, 1), 0)),
        ((65, (255, 1), 0), (65, (256, 1), 0)),
        ((65, (1, 255), 0), (65, (1, 256), 0)),
        ((65, (1, 1), 127), (65, (1, 1), 128)),
        ((65, (1, 1), -128), (65, (1, 1), -129)),
    ],
)
def test_a_glyphs_numbers_are_bytes(sample, most, more):
    font = opened("FNT_STD.RES", (sample / "RESOURCE/FNT_STD.RES").read_bytes())
    font.set_glyph(most[0], png(*most[1]), most[2])
    before = font.data
    with pytest.raises(Error, match=r"255|127"):
        font.set_glyph(more[0], png(*more[1]), more[2])
    assert font.data == before
    stored = font.get(f"glyphs[{most[0] - 33}]")
    assert ((stored["width"], stored["height"]), stored["y_offset"]) == most[1:]


@pytest.mark.parametrize(
    ("column", "most", "more"), [("NAME", "abc", "abcd"), ("SIZE", 99, 100), ("SIZE", -9, -10)]
)
def test_a_cell_fills_its_column(column, most, more):
    table = opened("A.RES", plain.make_table([("NAME", "C", 3), ("SIZE", "N", 2)], [b" a   1"]))
    table.set(f"rows[0].{column}", most)
    with pytest.raises(Error):
        table.set(f"rows[0].{column}", more)
    assert str(plain.table(table.data)[0][column]) == str(most)


@pytest.mark.parametrize(("count", "is_reported"), [(32_767, False), (32_768, True)])
def test_check_reports_an_archive_of_too_many_entries(count, is_reported):
    archive = opened("MANY.RES", plain.make_archive([(str(number), b"") for number in range(count)]))
    assert ("too-many-entries" in [each.code for each in archive._index_faults()]) == is_reported


def test_the_first_44_units_cannot_move():
    rows = [b" " + b"%-3d%-3d" % (number, number) for number in range(1, 47)]
    table = plain.make_table([("NAME", "C", 3), ("SPRITE", "C", 3)], rows)
    units = opened("STD.SET", plain.make_archive([("UNIT", table)])).member("UNIT")
    with pytest.raises(Error, match="row 44 of UNIT"):
        units.add_row({"NAME": "new"}, position=43)
    units.add_row({"NAME": "new"}, position=44)
    assert [row["NAME"] for row in plain.table(units.data)[43:]] == ["44", "new", "45", "46"]
