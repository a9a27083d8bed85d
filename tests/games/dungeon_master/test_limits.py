"""Each limit of the format, just under and just over."""

import pytest

from oldbytes import Error
from oldbytes.core import listening
from oldbytes.games.dungeon_master import Dungeon, Editor, Junk, Square, Thing
from tests.games.dungeon_master.dungeons import codes, from_text, through_text

ROOM = "squares\n| . .\n| . .\n"


def grid(width, height):
    return "squares\n" + f"|{' .' * width}\n" * height


def things(line, count):
    return f"{ROOM}at 0,0\n" + f"  {line}\n" * count


def texts(*lengths):
    """Texts of so many words: three letters fill one, and the end takes a letter's place."""
    return f"{ROOM}at 0,0\n" + "".join(f'  text\n    "{"A" * (3 * words - 1)}"\n' for words in lengths)


def listing(name, count):
    return f"{name} {' '.join(map(str, range(count)))}\n{ROOM}"


LIMITS = {
    "width": (lambda count: [grid(count, 2)], 32, "1 to 32 squares"),
    "height": (lambda count: [grid(2, count)], 32, "at most 32 rows"),
    "maps": (lambda count: [ROOM] * count, 255, "1 to 255 maps"),
    "map data": (lambda count: [grid(32, 32)] * 63 + [grid(32, 31), grid(count, 1)], 31, "room for 65,535"),
    "creatures": (lambda count: [listing("creatures", count)], 15, "at most 15 creatures"),
    "ornaments": (lambda count: [listing("wall_ornaments", count)], 15, "at most 15 wall_ornaments"),
    "junk": (lambda count: [things("junk apple", count)], 1024 - 140, "884"),
    "explosions": (lambda count: [things("explosion smoke", count)], 768 - 50, "718"),
    "one text": (lambda count: [texts(count)], 512, "can have 512"),
    "last text": (lambda count: [texts(*[512] * 15, count, 1)], 511, "8,191"),
}


@pytest.mark.parametrize(("maps", "most", "said"), LIMITS.values(), ids=LIMITS)
def test_the_most_packs_and_one_more_is_refused(maps, most, said):
    with listening(lambda problem: None):
        assert codes(from_text(*maps(most))) == []
        with pytest.raises(Error, match=said):
            from_text(*maps(most + 1))


def chest(items):
    return f"{ROOM}at 0,0\n  container chest\n" + "    junk apple\n" * items


def test_a_ninth_item_in_a_chest_is_warned_of_and_kept():
    heard = []
    with listening(heard.append):
        assert codes(from_text(chest(8))) == []
        overfull = from_text(chest(9))
    assert [(problem.code, problem.severity, problem.line) for problem in heard] == [
        ("chest-overfull", "warning", 5)
    ]
    assert codes(overfull) == ["chest-overfull"]
    assert through_text(overfull.build()) == overfull.build()


def test_the_editor_fills_a_chest_and_no_more():
    editor, box = Editor(Dungeon.parse(from_text(chest(7)).build())), Thing.named("container 0")
    editor.move(editor.add(Junk(), box), box)
    ninth = editor.add(Junk(), Square(0, 1, 1))
    before = editor.dungeon.build()
    for edit in (lambda: editor.add(Junk(), box), lambda: editor.move(ninth, box)):
        with pytest.raises(Error, match="holds 8 items"):
            edit()
    assert editor.dungeon.build() == before
