"""Every fault is found under its name, survives the text form, and is mended where that is safe."""

import random
import struct

import pytest

from oldbytes import Error
from oldbytes.games.dungeon_master import (
    END,
    NONE,
    Dungeon,
    Element,
    Pool,
    Projectile,
    ScummVMProjectile,
    Square,
    Thing,
    check,
    repair,
)
from oldbytes.games.dungeon_master._drawing.svg import draw
from oldbytes.games.dungeon_master._model.first_things import list_heads, set_list_heads
from oldbytes.games.dungeon_master._model.maps import MapData
from tests.games.dungeon_master.dungeons import (
    codes,
    from_text,
    opened,
    plan_in,
    small,
    small_bytes,
    through_text,
)


def ref(name):
    return int(Thing.named(name))


def setting(**changes):
    """``weapon_0_next=5`` sets that field of that record."""

    def change(dungeon):
        for path, value in changes.items():
            type, index, field = path.split("_", 2)
            setattr(getattr(dungeon.things, type)[int(index)], field, value)

    return change


def painting(map, x, y, element):
    return lambda dungeon: setattr(dungeon.maps[map].square(x, y), "element", element)


def heads(**changes):
    def change(dungeon):
        new = {Square(*map(int, name.split("_")[1:])): head for name, head in changes.items()}
        set_list_heads(
            dungeon, {at: head for at, head in (list_heads(dungeon) | new).items() if head is not None}
        )

    return change


def all_of(*changes):
    return lambda dungeon: [change(dungeon) for change in changes]


def second_group(dungeon):
    dungeon.things.group.grow(1)
    setting(group_1_next=END, group_1_slot=END, group_1_kind=10)(dungeon)


def respace(data_change, offset_change):
    def change(dungeon):
        first, (offset, size) = dungeon.stored.map_data.spans
        dungeon.stored.map_data = MapData(
            data_change(dungeon.stored.map_data.data), [first, (offset + offset_change, size)]
        )

    return change


MENDED = {
    "cycle": setting(projectile_0_next=0),
    "shared": setting(weapon_0_next=ref("armour 0")),
    "dangling-ref": setting(weapon_0_next=ref("junk 900")),
    "free-in-list": setting(potion_0_next=NONE),
    "free-marker-in-list": setting(group_0_slot=NONE, junk_0_next=NONE),
    "empty-list": heads(at_1_3_1=END),
    "spare-slot-not-free": lambda dungeon: dungeon.first_things.append(0),
    "column-index": lambda dungeon: dungeon.column_index.__setitem__(3, 0),
    "table-overflow": all_of(lambda dungeon: dungeon.first_things.pop(), setting(junk_1_next=NONE)),
    "leak": setting(container_0_next=END),
    "list-order": all_of(
        heads(at_0_3_2=ref("projectile 1")), setting(projectile_1_next=ref("text 2"), sensor_1_next=END)
    ),
    "door-missing": painting(1, 3, 1, Element.DOOR),
    "scroll-text": setting(text_3_next=NONE),
    "bad-checksum": lambda dungeon: setattr(dungeon.stored, "checksum", 1),
}
LEFT = {
    "teleporter-missing": painting(1, 3, 1, Element.TELEPORTER),
    "text-range": setting(text_0_offset=8000),
    "kind-range": setting(weapon_0_kind=46),
    "bad-element": painting(1, 3, 1, 7),
    "ornament-range": setting(sensor_0_ornament=3),
    "teleporter-target-outside": setting(teleporter_0_map=2),
    "sensor-target-outside": setting(sensor_1_action=7 << 2),
    "party-start": lambda dungeon: setattr(dungeon.party_start, "x", 0),
    "pool-overflow": lambda dungeon: dungeon.things.junk.grow(883),
    "creature-not-allowed": setting(group_0_kind=3),
    "wrong-square": painting(0, 3, 1, Element.CORRIDOR),
    "two-groups": all_of(second_group, setting(explosion_0_next=ref("group 1"))),
    "group-in-wall": painting(0, 4, 1, Element.WALL),
    "non-item-in-slot": all_of(second_group, setting(potion_0_next=ref("group 1"))),
    "stairs-unmatched": painting(1, 5, 1, Element.CORRIDOR),
    "pit-no-landing": painting(1, 2, 2, Element.WALL),
    "teleporter-target-wall": setting(teleporter_0_y=0),
    "map-gap": respace(lambda data: data + b"gap", 3),
}
WARNINGS = "leak creature-not-allowed wrong-square two-groups group-in-wall non-item-in-slot"
WARNINGS += " stairs-unmatched pit-no-landing map-gap"


def own_problems(document):
    """Without what a fault does to the dungeon's puzzles."""
    puzzles = ("item-missing", "never-fires", "dead-wire", "buried-item")
    return [problem for problem in document.problems() if problem.code not in puzzles]


def test_a_sound_dungeon_is_left_alone():
    dungeon = small()
    assert check(dungeon) == repair(dungeon) == []
    assert dungeon.build() == small_bytes()


@pytest.mark.parametrize(("code", "spoil"), (MENDED | LEFT).items())
def test_a_fault(code, spoil):
    spoil(dungeon := small())
    data = dungeon.build()
    document = opened(data)
    (problem,) = own_problems(document)
    severity = (
        "note" if code == "teleporter-target-wall" else "warning" if code in WARNINGS.split() else "error"
    )
    assert (problem.code, problem.severity) == (code, severity)
    assert document[problem.where].value is not None
    assert through_text(data) == data
    assert bool(document.repair()) == (code in MENDED)
    assert [problem.code for problem in own_problems(document)] == [code] * (code in LEFT)


@pytest.mark.parametrize("spoil", [respace(lambda data: data, -1), respace(lambda data: data[:-1], 0)])
def test_maps_that_overlap_or_overrun_are_an_error(spoil):
    dungeon = small()
    dungeon.maps[0].wall_ornaments[-1] = 0
    dungeon.build()
    spoil(dungeon)
    data = dungeon.build()
    assert ("map-gap", "error") in [(problem.code, problem.severity) for problem in opened(data).problems()]
    assert through_text(data) == data


def test_a_list_fault_names_map_square_and_chain():
    MENDED["cycle"](dungeon := small())
    (problem,) = check(dungeon)
    assert problem.message.startswith("map 0, x 3, y 1: ")
    assert "door 0 -> projectile 0 -> door 0" in problem.message
    assert problem.where == "things.projectile[0].next"


def test_a_stray_zero_before_door_0_does_not_take_the_door_away():
    setting(weapon_0_next=0)(dungeon := small())
    assert "shared" in codes(dungeon)
    (change,) = repair(dungeon)
    assert "map 0, x 2, y 1: ended the list after weapon 0" in change
    assert dungeon.build() == small_bytes()


def test_a_door_square_gets_its_leaked_door_back():
    heads(at_0_3_1=ref("door 77"))(dungeon := small())
    repair(dungeon)
    assert codes(dungeon) == []
    assert [door.button for door in dungeon.things.door] == [True]


def test_a_chest_inside_itself():
    setting(potion_0_next=ref("container 0"))(dungeon := small())
    assert codes(dungeon) == ["shared"]
    repair(dungeon)
    assert dungeon.build() == small_bytes()


def test_a_leaked_scroll_is_freed_with_its_text():
    setting(container_0_slot=ref("potion 0"))(dungeon := small())
    assert codes(dungeon) == ["leak"]
    assert repair(dungeon) == ["freed scroll 0, which was on no list", "freed text 3, which was on no list"]


def test_lost_items_can_be_put_back():
    heads(at_0_2_1=ref("junk 900"))(dungeon := small())
    assert repair(dungeon, put_back=True)[1:] == [
        f"put {thing} back at map 0, x 2, y 1, whose list broke"
        for thing in ("weapon 0 (sword)", "container 0 (chest)")
    ]
    assert codes(dungeon) == []
    assert [it.label for it in plan_in(opened(dungeon.build()), 0).things if it.inside == "container 0"] == [
        "scroll",
        "vi",
    ]


def test_what_champions_may_carry_is_not_freed_in_a_saved_game():
    MENDED["leak"](dungeon := small())
    dungeon.things.junk.grow(1000)
    saved = Dungeon.parse(b"\xaa" * 600 + dungeon.build())
    assert [(problem.code, problem.severity) for problem in check(saved)] == [("leak", "note")]
    assert repair(saved) == []


def test_chests_nested_deeper_than_pythons_stack():
    lines = "".join(f"{' ' * depth}container\n" for depth in range(1, 1021))
    data = from_text("squares\n| . .\n| . .\nat 0,0\n" + lines).build()
    assert not list(opened(data).problems())
    assert through_text(data) == data


def allocate_with_stride(words, stride):
    """The engine's allocator, where ``stride`` is both the step of the scan and the words cleared."""
    for index in range(60):
        if words[index * stride] == 0xFFFF:
            words[index * stride : (index + 1) * stride] = [0xFFFE] + [0] * (stride - 1)
            return index
    raise AssertionError("the pool is full")


def fire_six_times(stride):
    """ScummVM's projectiles of five words, five of them linked behind door 0, then one more allocated."""
    dungeon = from_text("squares\n| . . . D\n| . . . .\n")
    words, indices = [0xFFFF] * (60 * 5), []
    for _ in range(5):
        index = allocate_with_stride(words, stride)
        words[5 * index : 5 * index + 5] = [0xFFFE, 0xFF80, 20, 20, 1]
        if indices:
            words[5 * indices[-1]] = 14 << 10 | index
        else:
            dungeon.things.door[0].next = 14 << 10 | index
        indices.append(index)
    indices.append(allocate_with_stride(words, stride))
    # Uninitialised words do not fit the disk layout's single bytes.
    narrowed = [word & 0xFF if at % 5 in (2, 3) else word for at, word in enumerate(words)]
    memory = Pool(ScummVMProjectile, struct.pack("<300H", *narrowed))
    dungeon.things.projectile.data[:] = memory.converted(Projectile).data
    return indices, check(Dungeon.parse(dungeon.build()))


def test_a_halved_stride_makes_the_cycle_through_door_0():
    indices, problems = fire_six_times(stride=5 >> 1)
    assert indices == [0, 3, 4, 5, 6, 7]
    (cycle,) = (problem for problem in problems if problem.severity == "error")
    assert cycle.code == "cycle"
    assert "map 0, x 3, y 0" in cycle.message
    assert "door 0 -> projectile 0 -> projectile 3 -> door 0" in cycle.message
    leaked = {problem.where for problem in problems if problem.code == "leak"}
    assert leaked >= {f"things.projectile[{index}]" for index in (4, 5, 6)}


def test_the_whole_stride_does_not():
    indices, problems = fire_six_times(stride=5)
    assert indices == [0, 1, 2, 3, 4, 5]
    assert [problem.where for problem in problems] == ["things.projectile[5]"]


@pytest.mark.parametrize("seed", range(4))
def test_random_damage_is_refused_or_kept_exactly_and_mended(seed):
    rng, readable = random.Random(seed), 0
    for _ in range(30):
        data = bytearray(small_bytes())
        for _ in range(rng.choice([1, 2, 8])):
            at = rng.randrange(len(data) - 1)
            data[at : at + 2] = rng.choice([bytes(2), b"\xff\xff", b"\xfe\xff", rng.randbytes(2)])
        try:
            dungeon = Dungeon.parse(data)
        except Error:
            continue
        readable += 1
        assert dungeon.build() == through_text(data) == data
        assert draw(plan_in(opened(bytes(data)), 0)).endswith("</svg>\n")
        repair(dungeon)
        assert not (MENDED.keys() - {"door-missing"}) & set(codes(dungeon))
    assert readable > 10
