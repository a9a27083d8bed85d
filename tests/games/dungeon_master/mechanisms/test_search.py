"""The search never rules out what the simulator can do, and says why it rules out the rest."""

import random
from contextlib import suppress

import pytest

from oldbytes import Error
from oldbytes.core import allowing
from oldbytes.games.dungeon_master._mechanisms.search import Search
from oldbytes.games.dungeon_master._mechanisms.walk import Walk
from oldbytes.games.dungeon_master._mechanisms.world import OPEN, SHUT
from oldbytes.games.dungeon_master._textform.routes import read_action
from tests.games.dungeon_master.mechanisms.playing import hall, searched, world_of

SIDE = 5
ITEMS = {"apple": "junk", "iron_key": "junk", "torch": "weapon"}
BREAKS = ["melee_breaks", "magic_breaks"]
EFFECTS = ["set", "clear", "toggle", "hold"]


def random_sensor(rng, on_wall):
    item, spot = rng.choice([*ITEMS]), f"{rng.randrange(SIDE)},{rng.randrange(SIDE)}"
    wire = rng.choice([f"target={spot} target_cell={rng.randrange(4)}"] * 5 + ["local=rotate"])
    wire += f" effect={rng.choice(EFFECTS)} delay={rng.randrange(3)}" + rng.choice(
        ["", "", " revert", " once"]
    )
    if not on_wall:
        kinds = [1, 2, 3, "3 facing=south", f"4 item={item}", 5, 7, f"8 item={item}", 9]
        return rng.choice([f"{kind} {wire}" for kind in kinds] + ["generator creature=mummy"])
    kinds = [1, 1, 2, f"gate data={rng.randrange(256)}", f"countdown count={rng.randrange(3)}"]
    kinds += [f"{kind} item={item}" for kind in (2, 3, 4, 11, 12, 13, 16, 17)]
    others = [f"item_launcher item={item}", "spell_launcher spell=open_door", "8 spell=fireball", "14", "18"]
    look = rng.choice(["", "ornament=1", "ornament=7", "ornament=7"])
    return f"{rng.choice([f'{kind} {wire}' for kind in kinds] + others)} {look} side={rng.randrange(4)}"


def random_map(rng, level):
    rows = [rng.choices("#.DOTF" + "><"[level], [6, 8, 2, 1, 2, 1, 1], k=SIDE) for _ in range(SIDE)]
    rows[1][0] = "."
    lines = [f"level {level}", "door_sets portcullis wood", "creatures mummy ghost", "squares"]
    lines += ["|" + "".join(row) for row in rows]
    for x, y, letter in ((x, y, letter) for y, row in enumerate(rows) for x, letter in enumerate(row)):
        flags = {
            "O": ["open=no", "imaginary"],
            "T": ["active=no"],
            "F": ["open", "imaginary"],
            "D": ["state=open"],
        }
        lines.append(f"at {x},{y} {rng.choice(['', *flags.get(letter, [])])}")
        if letter == "D":
            lines.append(f"  door door_set={rng.randrange(2)} {rng.choice(['', 'button', *BREAKS])}")
        if letter == "T":
            x_y, turn = f"{rng.randrange(SIDE)},{rng.randrange(SIDE)}", rng.randrange(4)
            lines.append(
                f"  teleporter target={x_y} map={rng.randrange(2)} scope={rng.randrange(4)} rotation={turn}"
            )
        lines += [
            f"  sensor {random_sensor(rng, letter == '#')}"
            for _ in range(rng.randrange(6 if letter == "#" else 2))
        ]
        if rng.random() < 0.15:
            name = rng.choice([*ITEMS])
            lines.append(f"  {ITEMS[name]} {name} cell={rng.randrange(4)}")
        if letter not in "#><" and (x, y) != (0, 1) and rng.random() < 0.06:
            lines += [f"  group {rng.choice(['mummy', 'ghost'])} health=1", "    junk corn"]
    return "\n".join(lines)


LINES = ["forward", "back", "left", "right", "turn left", "turn right", "click", "take"] * 3
LINES += ["wait 2", "kill", "break", "cast open_door"]
LINES += [line.format(item) for item in ITEMS for line in ("use {}", "put {}", "put {} ahead", "throw {}")]


def wander(seed, actions=120):
    """Check one random game, and say how many sensors it fired."""
    rng = random.Random(seed)
    with allowing(["launcher-off-map", "launcher-empty", "message-ring"]):
        world = world_of(random_map(rng, 0), random_map(rng, 1))
    search, walk = Search(world), Walk(world)
    game, sensors = walk.simulator, {sensor.thing: sensor for sensor in world.sensors}
    for _ in range(actions):
        # Not through `Walk.do`, which would take back, and so hide, the first half of a refused action.
        with suppress(Error):
            walk.player.do(read_action(rng.choice(LINES), world.dungeon))
        assert search.stands_on(game.here)
        assert all(search.holds(item.icon) for item in game.state.pack)
        for square in game.state.states:
            assert all(search.has_state(square, it) for it in (OPEN, SHUT) if game.has_state(square, it))
        if game.has_won or game.state.freeze:
            break
    assert search.has_won or not game.has_won
    wires = {event.sensor for event in walk.events[0] if event.sensor and sensors[event.sensor].target}
    assert not [str(sensors[thing]) for thing in wires if not search.sends(sensors[thing])]
    return len(wires)


@pytest.mark.parametrize("batch", range(4))
def test_whatever_a_random_walk_reaches_the_search_reaches_too(batch):
    assert sum(wander(seed) for seed in range(25 * batch, 25 * batch + 25)) > 25


LOCKED = "at 0,0; sensor lock item=iron_key target=1,1 ornament=iron_keyhole side=south"


def test_a_key_behind_its_own_door():
    found = searched(hall(".D.", f"{LOCKED} | at 2,1; junk iron_key"), goal=["0:2,1"])
    assert (found.verdict, found.squares_reached, found.squares) == ("impossible", 1, 3)
    (area,) = found.unreached_areas
    assert area.missing == [
        "the door at 0:1,1 stays shut: "
        "the keyhole (iron key) at 0:0,0 needs the iron key, which the party never holds"
    ]
    assert [(it.name, it.square) for it in found.unreached_items] == [("iron key", (0, 2, 1))]


def test_one_key_for_two_locks_is_not_ruled_out():
    things = f"{LOCKED} | at 0,1; junk iron_key | " + LOCKED.replace("0,0", "2,0").replace("1,1", "3,1")
    assert searched(hall(".D.D.", things), goal=["0:4,1"]).verdict == "not ruled out"
    assert searched(hall(".D.D.", things), goal=["0:4,1"], without=["iron key"]).verdict == "impossible"
    assert searched(hall(".D.D.", things)).verdict is None


BEYOND_A_PIT = "target=1,1 effect=clear"
NEEDS = {
    "breaking": hall(".D..", "at 1,1; door melee_breaks", "door_sets wood wood"),
    "throwing": hall(".O..", f"at 2,1; sensor anything {BEYOND_A_PIT}"),
    "open_door": hall(
        ".OD.", f"at 2,1; door button | at 3,1; sensor anything {BEYOND_A_PIT}", "door_sets iron iron"
    ),
    "zokathra": hall(".D..", LOCKED.replace("iron_key ", "zokathra_spell ")),
    "wandering": hall(".O...", f"at 3,1; sensor creature {BEYOND_A_PIT} | at 4,1; group mummy health=1"),
    "killing": hall(".O..", f"at 2,1; sensor creature {BEYOND_A_PIT} revert; group mummy health=1"),
}


@pytest.mark.parametrize(("ability", "map"), NEEDS.items(), ids=NEEDS)
def test_an_ability_is_needed(ability, map):
    maps, others = (map, hall("#.#", settings="level 1")), ["wandering"] * (ability == "killing")
    assert searched(*maps, goal=["0:3,1"], without=others).verdict == "not ruled out"
    assert searched(*maps, goal=["0:3,1"], without=[ability, *others]).verdict == "impossible"


def test_a_launcher_works_the_door_beside_it():
    things = "at 0,1; sensor party target=2,0 target_cell=2 | at 2,1 state=open; door button | "
    map = hall(".#D", things + "at 2,0; sensor spell_launcher spell=open_door side=south")
    assert searched(map, goal=["shut 0:2,1"]).verdict == "not ruled out"


def test_a_gate_names_the_lever_that_it_lacks():
    things = (
        "at 0,0; sensor click target=1,0 ornament=lever_up side=south | "
        "at 2,0; sensor click target=1,0 target_cell=1 ornament=lever_up side=south | "
        "at 1,0; sensor gate wants=1100 target=1,1"
    )
    assert searched(hall(".D.", things)).unreached_areas[0].missing == [
        "the door at 0:1,1 stays shut: "
        "the gate (0000, wants 1100) at 0:1,0 never fires (the lever at 0:2,0 is out of reach)"
    ]


def test_what_creatures_drop_and_flasks_become_is_not_ruled_out():
    things = "at 0,1; potion empty_flask | at 1,1; group screamer health=1"
    found = searched(
        hall("..", things, "creatures screamer"), goal=["screamer slice", "vi", "screamer", "apple"]
    )
    assert found.unmet == ["holding apple"]
