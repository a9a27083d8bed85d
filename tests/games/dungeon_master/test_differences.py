"""``diff`` speaks by square and thing."""

import pytest

from oldbytes.games.dungeon_master import Dungeon
from oldbytes.games.dungeon_master._textform import assemble
from tests.games.dungeon_master.dungeons import as_text, opened, small_bytes

EDITS = {
    "added": (
        lambda it: it.add_thing("junk apple", map=0, x=1, y=1),
        ["things.junk[2]: map 0, x 1, y 1: added junk apple"],
    ),
    "removed with its contents": (
        lambda it: it.remove_thing("group 0"),
        [
            "things.group[0]: map 0, x 4, y 1: removed group mummy health=30,40 cells=nw,ne",
            "things.junk[0]: map 0, x 4, y 1: removed junk iron_key inside the group",
        ],
    ),
    "a chest moved": (
        lambda it: it.move_thing("container 0", map=1, x=1, y=1),
        ["things.container[0]: map 1, x 1, y 1: moved container chest here from map 0, x 2, y 1"],
    ),
    "a field": (
        lambda it: it.set("things.potion[0].power", 9),
        [
            "things.potion[0].power: map 0, x 2, y 1: "
            "potion vi power=200 inside the container -> potion vi power=9 inside the container"
        ],
    ),
    "a text": (
        lambda it: it.set("texts[0]", "GO"),
        ['texts[0]: map 0, x 2, y 0: text "KEEP OUT" side=south -> text "GO" side=south'],
    ),
    "a square": (
        lambda it: it.paint_square(1, 3, 2, "fakewall", fields="open"),
        ["maps[1].squares[3][2]: map 1, x 3, y 2: wall -> fakewall open"],
    ),
    "a wider map": (lambda it: it.set("maps[0].width", 9), ["maps[0].width: 7 -> 9"]),
    "a new map": (lambda it: it.add_map(2, 3, level=4), ["maps[2]: added a map of level 4, 2 by 3"]),
    "a broken list": (
        lambda it: it.set("things.projectile[0].next", 0),
        ["maps[0].squares[3][1]: map 0, x 3, y 1: the list is broken (cycle)"],
    ),
}


@pytest.fixture
def lines(cli, tmp_path):
    def lines(old, new):
        (tmp_path / "old").write_bytes(old)
        (tmp_path / "new").write_bytes(new)
        return cli("diff", tmp_path / "old", tmp_path / "new", status=1).stdout.splitlines()

    return lines


@pytest.mark.parametrize(("edit", "expected"), EDITS.values(), ids=EDITS)
def test_an_edit_is_told_as_it_was_made(lines, edit, expected):
    edit(document := opened(small_bytes()))
    assert lines(small_bytes(), document.data) == expected


def test_new_numbers_are_no_change_of_any_thing(lines):
    document = opened(small_bytes())
    document.add_thing("junk corn", map=0, x=1, y=1)
    renumbered = assemble(as_text(Dungeon.parse(document.data))).build()
    (line,) = lines(document.data, renumbered)
    assert "only numbering" in line
    assert lines(small_bytes(), renumbered) == ["things.junk[0]: map 0, x 1, y 1: added junk corn"]
