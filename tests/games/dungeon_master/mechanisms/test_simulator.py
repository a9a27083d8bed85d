"""Each rule, as a route through a corridor."""

import pytest

from oldbytes import Error
from oldbytes.core import allowing
from oldbytes.games.dungeon_master._textform.routes import read_action
from tests.games.dungeon_master.mechanisms.playing import fired, hall, walked

BUTTON = "side=south ornament=small_button"
BELOW = hall("......", settings="level 1\ncreatures mummy")
AT_PIT = "target=4,1"

RULES = {
    "a plate opens a door": ("forward 3; expect at 0:3,1", hall("..D.", "at 1,1; sensor party target=2,1")),
    "revert means on leaving": (
        "forward; expect open 0:4,1; forward; expect shut 0:4,1",
        hall("....O", f"at 1,1; sensor party {AT_PIT} effect=clear revert"),
    ),
    "an item holds a plate down": (
        "take; put apple ahead; expect open 0:3,1; forward 2; expect open 0:3,1; back; take; "
        "back; expect shut 0:3,1",
        hall("...D", "at 0,1; junk apple | at 1,1; sensor anything target=3,1 effect=hold"),
    ),
    "a plate wants one item": (
        "take; put apple ahead; expect shut 0:3,1; put corn ahead; expect open 0:3,1",
        hall("...D", "at 0,1; junk apple; junk corn | at 1,1; sensor item item=corn target=3,1"),
    ),
    "a plate wants a facing": (
        "forward; expect shut 0:3,1; turn left; expect open 0:3,1",
        hall("...D", "at 1,1; sensor party facing=north target=3,1"),
    ),
    "an item in a chest is carried": (
        "forward; expect shut 0:3,1; back; take; forward; expect open 0:3,1",
        hall("...D", "at 0,1; container; \tjunk corn | at 1,1; sensor party_carrying item=corn target=3,1"),
    ),
    "once": (
        "turn left; click; click; expect shut 0:4,1",
        hall("....O", f"at 0,0; sensor click {AT_PIT} effect=toggle once {BUTTON}"),
    ),
    "a delay": (
        "turn left; click; wait 2; expect open 0:4,1; wait; expect shut 0:4,1",
        hall("....O", f"at 0,0; sensor click {AT_PIT} effect=clear delay=3 {BUTTON}"),
    ),
    "two toggles of one tick make one": (
        "turn left; click; expect shut 0:4,1",
        hall("....O", "at 0,0" + f"; sensor click {AT_PIT} effect=toggle {BUTTON}" * 2),
    ),
    "a toggle reverses a moving door": (
        "turn left; click; expect open 0:1,1; click; expect shut 0:1,1",
        hall(".D", f"at 0,0; sensor click target=1,1 effect=toggle {BUTTON}"),
    ),
    "a door does not shut on the party": (
        "forward; wait 9; forward; wait 6; expect shut 0:1,1",
        hall(".D.", "at 1,1 state=open; sensor party target=1,1 effect=clear"),
    ),
    "a fake wall waits for the party to leave": (
        "forward; wait 3; expect open 0:1,1; forward; wait; expect shut 0:1,1",
        hall(".F.", "at 1,1 open; sensor party target=1,1 effect=clear"),
    ),
    "a gate needs both levers": (
        "turn left; click; expect shut 0:3,1; right; click; expect open 0:3,1; click; expect shut 0:3,1",
        hall(
            "...D",
            f"at 0,0; sensor click target=2,0 effect=toggle {BUTTON} | "
            f"at 1,0; sensor click target=2,0 target_cell=3 effect=toggle {BUTTON} | "
            "at 2,0; sensor gate wants=1001 target=3,1 effect=hold",
        ),
    ),
    "a countdown is dead at zero": (
        "turn left; click; expect open 0:4,1; click; expect shut 0:4,1; click; click; expect shut 0:4,1",
        hall(
            "....O",
            f"at 0,0; sensor click target=1,0 effect=clear {BUTTON} | "
            f"at 1,0; sensor countdown count=2 {AT_PIT} effect=toggle",
        ),
    ),
    "a rotation uncovers an alcove": (
        "turn left; click; take; expect holding apple",
        hall(
            ".",
            f"at 0,0; sensor disabled ornament=1 side=south; sensor click local=rotate {BUTTON}; "
            "junk apple side=south",
        ),
    ),
    "an alcove feels its item come and go": (
        "take; turn left; put apple ahead; expect shut 0:1,1; put corn ahead; expect open 0:1,1; "
        "take corn; expect shut 0:1,1",
        hall(
            ".D",
            "at 0,1; junk apple; junk corn | at 0,0; "
            "sensor item_inside item=corn target=1,1 effect=hold ornament=1 side=south",
        ),
    ),
    "a holder gives and takes": (
        "turn left; click; expect holding torch; expect shut 0:4,1; use torch; expect open 0:4,1",
        hall(
            "....O",
            f"at 0,0; sensor holder item=torch {AT_PIT} effect=hold {BUTTON}; weapon torch side=south",
        ),
    ),
    "an exchanger swaps": (
        "cast zokathra; turn left; use zokathra_spell; expect holding axe",
        hall(".", f"at 0,0; sensor exchanger item=zokathra_spell local=nothing {BUTTON}; weapon axe"),
    ),
    "a giver gives": (
        "turn left; click; expect apple",
        hall(".", f"at 0,0; sensor giver item=apple local=nothing {BUTTON}"),
    ),
    "a pit drops the party past a plate": (
        "forward; expect at 1:1,1; expect shut 0:2,1",
        hall(".OD", "at 1,1; sensor party target=2,1"),
        BELOW,
    ),
    "an imaginary pit does not": ("forward 2; expect at 0:2,1", hall(".O.", "at 1,1 imaginary"), BELOW),
    "a pit opens under the party": (
        "forward; expect at 1:1,1",
        hall(".O", "at 1,1 open=no; sensor party target=1,1"),
        BELOW,
    ),
    "a spinner turns once": (
        "forward; forward; expect at 0:0,1",
        hall(".T.", "at 1,1; teleporter target=1,1 rotation=2"),
    ),
    "a teleporter for items only": (
        "take; put apple ahead; expect open 0:3,1; forward; expect at 0:1,1",
        hall(
            ".T#D#.",
            "at 0,1; junk apple | at 1,1; teleporter target=5,1 scope=items | at 5,1; "
            "sensor anything target=3,1",
        ),
    ),
    "stairs are taken again by a turn": (
        "forward; expect at 1:1,1; turn left; expect at 0:1,1; forward; expect at 0:0,1",
        hall(".>#"),
        hall("#<.", settings="level 1"),
    ),
    "a thrown item passes a pit": (
        "take; throw apple 2; expect shut 0:1,1",
        hall(".O..", "at 0,1; junk apple | at 2,1; sensor anything target=1,1 effect=clear"),
        BELOW,
    ),
    "a death is a leaving": (
        "kill; expect shut 0:1,1; forward 2; take; expect corn",
        hall(
            ".O.", "at 2,1; sensor creature target=1,1 effect=clear revert; group mummy health=1; \tjunk corn"
        ),
        BELOW,
    ),
    "wood is broken": ("break; forward 2", hall(".D.", "at 1,1; door melee_breaks", "door_sets wood wood")),
    "the spell presses a far button": ("cast open_door; forward 4", hall("...D.", "at 3,1; door button")),
    "a launcher's item lands on a plate": (
        "forward; expect shut 0:4,1",
        hall(
            "..#.O",
            "at 1,1; sensor party target=3,0 target_cell=2 | at 3,0; "
            f"sensor item_launcher item=rock side=south | at 3,1; sensor anything {AT_PIT} effect=clear",
        ),
    ),
    "a generator's creature presses a plate": (
        "forward; expect shut 0:4,1",
        hall(
            "....O",
            "at 1,1; sensor party target=3,1 | at 3,1; sensor generator creature=mummy; "
            f"sensor creature {AT_PIT} effect=clear",
        ),
    ),
    "an ending": (
        "forward; expect ending",
        hall("..", "at 1,1; sensor party target=0,0 | at 0,0; sensor end_game"),
    ),
}


@pytest.mark.parametrize("case", RULES.values(), ids=RULES)
def test_a_rule(case):
    route, *maps = case
    assert len(walked(route, *maps).actions) == route.count(";") + 1


LOCK = hall(".D.", f"at 0,1; junk iron_key | at 0,0; sensor lock item=iron_key target=1,1 {BUTTON}")
PORTRAIT = hall(
    ".", 'at 0,0; sensor portrait ornament=mirror side=south | at 0,1; champion male; \t"ADA"; junk apple'
)
REFUSALS = {
    "the door at 0:1,1 is in the way": ("forward", LOCK),
    "the party has no iron key": ("take; turn left; use iron_key; use iron_key", LOCK),
    "expected open 0:1,1": ("turn left; click; expect open 0:1,1", LOCK),
    "the mummy at 0:1,1 is in the way": ("forward", hall("..", "at 1,1; group mummy health=1")),
    "cannot be broken": ("break", hall(".D.", "at 1,1; door melee_breaks", "door_sets iron iron")),
    "no item is in reach": ("take", hall("..", "at 1,1; junk apple cell=ne")),
    "no champion yet": ("take", PORTRAIT),
    "nothing that this click could work": (
        "turn left; click",
        hall(".", "at 0,0; sensor click target=0,1 side=south"),
    ),
}


@pytest.mark.parametrize(("said", "case"), REFUSALS.items(), ids=REFUSALS)
def test_a_refusal(said, case):
    with pytest.raises(Error, match=said):
        walked(*case)


def test_it_says_what_fired_and_why():
    assert fired(walked("take; turn left; use iron_key", LOCK)) == [
        "the lock (iron key) at 0:0,0 sends set to the door at 0:1,1, "
        "because it was clicked with the iron key"
    ]


def test_a_slow_party_misses_a_timed_pit():
    things = f"at 1,1; sensor party {AT_PIT} effect=clear; sensor party {AT_PIT} delay=9"
    assert walked("forward 5", hall("....O.", things), BELOW).simulator.state.party == (0, 5, 1)
    assert walked("pace 4; forward 5", hall("....O.", things), BELOW).simulator.state.party.map == 1


def ring(delay):
    gate = f"sensor gate target=1,0 effect=hold revert delay={delay}"
    return hall("..", f"at 1,1; sensor party target=1,0 | at 1,0; {gate}")


def test_a_ring_of_messages_is_reported_and_a_clock_is_not():
    with pytest.raises(Error, match=r"when this sensor .* fires, messages go round 0:1,0"):
        walked("", ring(0))
    with allowing(["message-ring"]):
        walk = walked("forward", ring(0))
    assert "messages go round 0:1,0 without end" in walk.simulator.state.freeze
    assert len(fired(walk)) < 20
    assert len(fired(walked("forward; wait 50", ring(5)))) == 12


def test_stepping_back_restores_every_moment_and_a_refusal_changes_nothing():
    walk, moments = walked("", LOCK), []
    for line in ["take", "turn left", "use iron_key", "right 2", "wait 3"]:
        moments.append(walk.simulator.state.copy())
        with pytest.raises(Error):
            walk.do(read_action("forward 9", walk.simulator.world.dungeon))
        assert walk.simulator.state == moments[-1]
        walk.do(read_action(line, walk.simulator.world.dungeon))
    while moments:
        walk.back()
        assert walk.simulator.state == moments.pop()
    assert not walk.actions
