"""The editor, and the document's operations on top of it."""

import copy
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldbytes import Error
from oldbytes.core import listening
from oldbytes.games import dungeon_master as dm
from oldbytes.games.dungeon_master import Editor, Element, Square, Thing, ThingDatabase
from oldbytes.games.dungeon_master._model.pools import free_indices
from tests.games.dungeon_master.dungeons import codes, opened, plan_in, small, small_bytes, through_text

OF_DESIGN = {"teleporter-target-wall", "teleporter-loop", "buried-item", "dead-wire", "door-lengthwise"}
OF_DESIGN |= {"item-missing", "never-fires", "launcher-off-map", "launcher-empty"}
"""What depends on several squares, and so is for `check` and for saving to find."""


def names(dungeon, owner):
    return [str(thing) for thing in ThingDatabase(dungeon).walk(owner)]


def random_edit(rng, editor):
    dungeon = editor.dungeon
    number = rng.randrange(len(dungeon.maps))
    map = dungeon.maps[number]
    square = Square(number, rng.randrange(map.width), rng.randrange(map.height))
    thing, holder = (rng.choice([*dungeon.things, Thing(0)]) for _ in range(2))
    owner = rng.choice([square, square, holder])
    words = "".join(rng.choices(["THE ", "A", "B ", "?", "\n"], k=rng.randrange(9)))
    record = rng.choice(list(dm.DISK_RECORDS.values()))()
    if hasattr(record, "kind"):
        record.kind = rng.randrange(4 if isinstance(record, dm.Container) else 30)
    text = words if isinstance(record, dm.Text | dm.Scroll) else None
    # Where stairs and pits lead is the author's business, so these edits leave them alone.
    paintable = Element.STAIRS is not dungeon.element(square) and square != (1, 2, 2)
    element = rng.choice([Element.WALL, Element.CORRIDOR, Element.DOOR, Element.TELEPORTER, Element.FAKEWALL])
    edits = {
        "add": lambda: editor.add(record, owner, cell=rng.randrange(4), text=text),
        "move": lambda: editor.move(thing, owner),
        "remove": lambda: editor.remove(thing),
        "paint": lambda: paintable and editor.paint(square, element),
        "wire": lambda: editor.wire(thing, square),
        "text": lambda: editor.set_text(thing.index, words),
        "map": lambda: editor.add_map(rng.randint(1, 4), rng.randint(1, 4), level=5),
        "grow": lambda: editor.resize_map(number, map.width + 1, map.height + 1),
    }
    (name,) = rng.choices(list(edits), [10, 8, 3, 5, 4, 2, 1, 1])
    before = dungeon.build()
    try:
        edits[name]()
    except Error:
        assert dungeon.build() == before, f"a refused {name} changed something"
        return "refused"
    return name


@settings(max_examples=15)
@given(st.integers(0, 1 << 32), st.sampled_from(["little", "big"]))
def test_random_edits_keep_check_clean(seed, order):
    rng, editor, done = random.Random(seed), Editor(small()), Counter()
    editor.dungeon.byte_order = order
    for _ in range(60):
        done[random_edit(rng, editor)] += 1
        assert set(codes(editor.dungeon)) <= OF_DESIGN
    assert done["refused"] < 45
    assert through_text(editor.dungeon.build()) == editor.dungeon.build()


def test_a_deep_copy_is_independent():
    dungeon = small()
    assert dungeon.things.door[0].button
    other = copy.deepcopy(dungeon)
    other.things.door[0].button = False
    assert (dungeon.build() == small_bytes(), other.build() == small_bytes()) == (True, False)


def test_fixtures_go_before_items_and_the_door_first():
    editor, square = Editor(small()), Square(0, 2, 1)
    editor.add(dm.Sensor(), square)
    editor.paint(square, Element.DOOR)
    assert names(editor.dungeon, square) == ["door 1", "sensor 2", "container 0", "weapon 0"]


def test_a_wrong_column_index_does_not_mislead_an_edit():
    editor = Editor(small())
    editor.dungeon.column_index[5] = 0xFFFF
    editor.add(dm.Junk(), Square(0, 5, 2))
    assert codes(editor.dungeon) == []


def test_removing_a_chest_frees_all_that_is_in_it():
    editor = Editor(small())
    texts = [editor.dungeon.text(index) for index in (0, 1, 2)]
    editor.remove(Thing.named("container 0"))
    things = editor.dungeon.things
    assert [free_indices(pool) for pool in (things.scroll, things.potion, things.text)] == [[0], [0], [3]]
    assert [editor.dungeon.text(index) for index in (0, 1, 2)] == texts
    assert len(editor.dungeon.text_words) == len(small().text_words) - 4
    assert editor.add(dm.Potion(), Square(0, 5, 2)) == Thing.named("potion 0")


def test_a_pool_grows_only_as_far_as_a_new_game_allows():
    editor = Editor(small())
    junk = editor.dungeon.things.junk
    junk.data += dm.Junk().build() * (883 - len(junk))
    editor.add(dm.Junk(), Square(0, 5, 2))
    with pytest.raises(Error, match="can have 884"):
        editor.add(dm.Junk(), Square(0, 5, 2))


def test_a_text_that_shares_its_words_gets_its_own():
    editor = Editor(small())
    editor.dungeon.things.text[3].offset = editor.dungeon.things.text[0].offset
    editor.set_text(0, "COME IN")
    assert [editor.dungeon.text(index) for index in (0, 3)] == ["COME IN", "KEEP OUT"]


def test_operations_are_edits_that_can_be_undone():
    document = opened(small_bytes())
    run = document.operations()
    run["add_map"]({"width": 3, "height": 3, "level": 4})
    run["paint_square"]({"map": 2, "x": 1, "y": 1, "element": "teleporter", "fields": "visible"})
    run["wire"]({"thing": "teleporter 1", "map": 0, "x": 4, "y": 1})
    run["add_thing"]({"thing": "group giggler health=9", "map": 2, "x": 1, "y": 1})
    run["add_thing"]({"thing": "scroll", "inside": "group:1", "text": "TEE|HEE"})
    run["add_thing"]({"thing": "sensor click target=1,1 ornament=9 side=east", "map": 2, "x": 0, "y": 1})
    run["move_thing"]({"thing": "container 0", "map": 2, "x": 1, "y": 1, "cell": "sw"})
    run["remove_thing"]({"thing": "potion 0"})
    plan = plan_in(document, 2)
    assert [(thing.words, thing.inside, thing.text) for thing in plan.things] == [
        ("sensor click target=1,1 ornament=9 side=east", None, None),
        ("teleporter target=4,1 map=0 scope=all", None, None),
        ("group giggler health=9 centred", None, None),
        ("scroll", "group 1", "TEE\nHEE"),
        ("container chest cell=sw", None, None),
        ("scroll", "container 0", "TWO\nLINES"),
    ]
    assert plan.rows[1][1].words == "visible active"
    assert not list(document.problems())
    while document.workspace.undo():
        pass
    assert document.data == small_bytes()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("move_thing thing=container:0 inside=container:0", "inside itself"),
        ("move_thing thing=weapon:0 inside=weapon:1", "items go in containers"),
        ("move_thing thing=weapon:0 map=0 x=9 y=0", "outside the map"),
        ("move_thing thing=weapon:0 map=0", "say where"),
        ("move_thing thing=sensor:0 map=0 x=1 y=1", "another kind of sensor"),
        ("remove_thing thing=door:0", "paint that instead"),
        ("remove_thing thing=weapon:77", "on no square"),
        ("paint_square map=0 x=1 y=1 element=wall", "party starts"),
        ("paint_square map=5 x=1 y=1 element=pit", "no map 5"),
        ("add_thing thing=torch map=0 x=1 y=1", "write weapon torch"),
        ("add_thing thing=scroll map=0 x=1 y=1", "needs a text"),
        ("wire thing=sensor:0 map=1 x=1 y=1", "only its own map"),
        ("add_map width=33 height=1", "1 to 32"),
        ("add_map width=3 height=1 level=64", "0 to 63"),
    ],
)
def test_refusals(cli, tmp_path, arguments, words):
    (file := tmp_path / "d").write_bytes(small_bytes())
    assert words in cli("do", file, *arguments.split(), status=2).stderr
    assert file.read_bytes() == small_bytes()


def test_a_sensor_that_leaves_its_map_is_wired_to_nothing():
    editor, heard = Editor(small()), []
    with listening(heard.append):
        editor.move(Thing.named("sensor 1"), Square(1, 3, 1))
    assert [problem.code for problem in heard] == codes(editor.dungeon) == ["dead-wire"]
    assert [wire.thing for wire in plan_in(opened(editor.dungeon.build()), 1).wires] == ["teleporter 0"]


def test_another_side_and_back_changes_nothing_but_reordering_does():
    editor, text, wall = Editor(small()), Thing.named("text 0"), Square(0, 2, 0)
    editor.move(text, wall, cell=1)
    editor.move(text, wall, cell=2)
    assert editor.dungeon.build() == small_bytes()
    editor.reorder(text, 1)
    assert names(editor.dungeon, wall) == ["sensor 0", "text 0"]
    editor.reorder(Thing.named("sensor 1"), 5)
    assert names(editor.dungeon, Square(0, 3, 2)) == ["text 2", "sensor 1", "projectile 1"]


def test_added_creatures_have_health_and_cells():
    document = opened(small_bytes())
    document.set_count("group 0", 4)
    assert "group mummy health=30,40,30,30 cells=nw,ne,se,sw" in [
        it.words for it in plan_in(document, 0).things
    ]
    document.set_count("group 0", 1)
    assert "group mummy health=30 centred" in [it.words for it in plan_in(document, 0).things]
    with pytest.raises(Error, match="room for 1 to 4"):
        document.set_count("group 0", 5)


def test_a_map_is_removed_with_its_things_and_teleporters_follow():
    document = opened(small_bytes())
    with pytest.raises(Error, match="teleporter 0 at map 0, x 1, y 2 leads to this map"):
        document.remove_map(1)
    document.add_map(6, 3, level=1)
    document.paint_square(2, 2, 2, "corridor")
    document.paint_square(2, 5, 1, "stairs", fields="up")
    document.wire("teleporter 0", 2, 2, map=2)
    document.remove_map(1)
    dungeon = document.parse()
    assert (len(dungeon.maps), dungeon.things.teleporter[0].map, dungeon.things.junk[1].next) == (
        2,
        1,
        dm.NONE,
    )
    assert codes(dungeon) == []
