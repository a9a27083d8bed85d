"""Faults of the lists of things: broken links, what lies where it should not, and things on no list."""

from collections.abc import Iterator

from .._format.things import (
    CHEST_SLOTS,
    END,
    FIRST_SPELL,
    FIXTURES,
    ITEMS,
    OWN_RECORD,
    Element,
    Thing,
    ThingType,
)
from .._model import vocabulary
from .._model.dungeon import Dungeon
from .._model.list_walk import Chain, Survey
from .faults import FIX, Fault

_ANYWHERE = frozenset(ThingType) - {*OWN_RECORD.values(), ThingType.GROUP}
_LIST_FAULTS = {
    "cycle": "the list never ends, which freezes the game",
    "shared": "the list runs into one that belongs elsewhere",
    "dangling-ref": "the list names a record beyond the end of its pool",
    "free-in-list": "the list reaches a free record",
    "free-marker-in-list": "the list has 0xFFFF where its end, 0xFFFE, should be",
}


def _link_path(chain: Chain) -> str:
    """The word that follows the sound part of a list."""
    if chain.things:
        return f"{chain.things[-1].path}.next"
    return f"{chain.owner.path}.slot" if isinstance(chain.owner, Thing) else chain.owner.path


def list_faults(survey: Survey, chain: Chain) -> Iterator[Fault]:
    if chain.fault:
        inside = f"inside {chain.owner}, " if chain.depth else ""
        other = survey.home(chain.end) if chain.fault == "shared" else None
        elsewhere = f" ({chain.end} is at {other.place})" if other else ""
        text = f"{inside}{_LIST_FAULTS[chain.fault]}: {chain.spelled()}{elsewhere}; {FIX} ends it there"
        yield Fault(chain.fault, _link_path(chain), text, chain.square, chain.end.identity)
    if isinstance(chain.owner, Thing):
        yield from _slot_faults(chain, chain.owner)
    else:
        yield from _square_list_faults(survey.dungeon, chain)


def _slot_faults(chain: Chain, owner: Thing) -> Iterator[Fault]:
    for thing in chain.things:
        if thing.type not in ITEMS:
            text = f"{owner} holds {thing}, which is not an item: {chain.spelled()}; take it out"
            yield Fault("non-item-in-slot", thing.path, text, chain.square, thing.identity)
    if owner.type is ThingType.CONTAINER and len(chain.things) > CHEST_SLOTS:
        text = (
            f"{owner} holds {len(chain.things)} items, and the game loses those after the first "
            f"{CHEST_SLOTS} when it is opened; take some out"
        )
        yield Fault("chest-overfull", f"{owner.path}.slot", text, chain.square, owner)
    if (
        chain.is_single
        and FIRST_SPELL <= chain.end < END
        and chain.end - FIRST_SPELL not in vocabulary.EXPLOSIONS
    ):
        text = f"{owner} is {chain.end}, which the game does not have; choose another"
        yield Fault("kind-range", f"{owner.path}.slot", text, chain.square, owner)


def _square_list_faults(dungeon: Dungeon, chain: Chain) -> Iterator[Fault]:
    square, element = chain.square, dungeon.element(chain.square)
    if not chain.things and not chain.fault:
        text = f"the square is marked as having things, but its list is empty; {FIX} clears the mark"
        yield Fault("empty-list", square.path, text, square)
    if len(chain.things) == 1 and chain.things[0].type in _ANYWHERE:
        return
    fixtures = sum(thing.type in FIXTURES for thing in chain.things)
    if late := [thing for thing in chain.things[fixtures:] if thing.type in FIXTURES]:
        yield _late(chain, late[0])
    for thing in chain.things:
        if thing.type in OWN_RECORD.values() and OWN_RECORD.get(element) is not thing.type:
            text = f"{thing} is on a {element} square, where it does nothing; remove it"
            yield Fault("wrong-square", thing.path, text, square, thing.identity)
    groups = [thing.identity for thing in chain.things if thing.type is ThingType.GROUP]
    if len(groups) > 1:
        text = f"the square has {len(groups)} groups of creatures: {chain.spelled()}; keep one"
        yield Fault("two-groups", groups[1].path, text, square, groups[1])
    if groups and element is Element.WALL:
        yield Fault("group-in-wall", groups[0].path, f"{groups[0]} is in a wall; move it", square, groups[0])


def _late(chain: Chain, thing: Thing) -> Fault:
    text = f"{thing} comes after an item or a group, where the game no longer looks for it"
    return Fault(
        "list-order", thing.path, f"{text}: {chain.spelled()}; {FIX} sorts it", chain.square, thing.identity
    )


def may_be_carried(dungeon: Dungeon, thing: Thing) -> bool:
    """In a saved game, the champions' things are on no list, nor are creatures on their way to a square."""
    return bool(dungeon.saved_game) and (thing.type in ITEMS or thing.type is ThingType.GROUP)


def leak_fault(dungeon: Dungeon, thing: Thing) -> Fault:
    if may_be_carried(dungeon, thing):
        text = f"{thing} is on no list; the party or the timeline of this saved game may have it"
        return Fault("leak", thing.path, text, thing=thing, lowered_to="note")
    text = f"{thing} is on no list and is not free, so its record is wasted; {FIX} frees it"
    return Fault("leak", thing.path, text, thing=thing)
