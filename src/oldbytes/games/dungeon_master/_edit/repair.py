"""Mending the faults that have one safe cure."""

from collections.abc import Iterator
from itertools import takewhile

from .._checks import may_be_carried
from .._format.records import Door, Text, kind_of
from .._format.things import END, ITEMS, NONE, OWN_RECORD, Element, Square, Thing, ThingType
from .._model import vocabulary
from .._model.dungeon import Dungeon, start_square
from .._model.first_things import computed_column_index, flagged_squares, list_heads, set_list_heads
from .._model.list_walk import Chain, Survey, follow, in_order
from .editor import Editor, make_room
from .text_data import replace_texts

_CAUSES = {
    "cycle": "it looped",
    "shared": "it ran into another list",
    "dangling-ref": "it named a record that does not exist",
    "free-in-list": "it reached a free record",
    "free-marker-in-list": "it ended with 0xFFFF",
}


def repair(dungeon: Dungeon, *, put_back: bool = False) -> list[str]:
    """Cut broken lists at their fault, put lists and tables in order and free leaks. Say what changed.

    With ``put_back``, items that are on no list return to a square instead of being freed.
    """
    broken = {chain.square for chain in Survey(dungeon, _claims(dungeon)).chains.values() if chain.fault}
    changes = [*_table_changes(dungeon), *_mend_lists(dungeon), *_restore_own_records(dungeon)]
    changes += _put_back(dungeon, broken) if put_back else ()
    changes += [*_free_leaks(dungeon), *_blank_scrolls(dungeon)]
    if dungeon.has_checksum and dungeon.stored.checksum != dungeon.stored.computed_checksum:
        changes.append(f"replaced the wrong checksum {dungeon.stored.checksum}")
        dungeon.stored.checksum = None
    return changes


def _table_changes(dungeon: Dungeon) -> Iterator[str]:
    """What `set_list_heads` is about to put right."""
    flagged = list(flagged_squares(dungeon))
    if dungeon.column_index != computed_column_index(dungeon):
        yield "worked out the column index anew"
    if spare := sum(word != NONE for word in dungeon.first_things[len(flagged) :]):
        yield f"freed {spare} of the first-thing table's spare slots"
    for square in flagged[len(dungeon.first_things) :]:
        yield f"{square}: cleared the mark of a list for which the table has no slot"


def _claims(dungeon: Dungeon) -> dict[int, Square]:
    """A thing that heads a square's list belongs there, even if a stray link reaches it earlier.

    A zeroed link names door 0, so this is what keeps that door on its own square.
    """
    claims: dict[int, Square] = {}
    heads = [(square, Thing(head)) for square, head in list_heads(dungeon).items() if head in dungeon.things]
    for square, head in sorted(
        heads, key=lambda it: it[1].type is not OWN_RECORD.get(dungeon.element(it[0]))
    ):
        claims.setdefault(head.identity, square)
    return claims


def _mend_lists(dungeon: Dungeon) -> Iterator[str]:
    heads: dict[Square, int] = {}
    for chain in Survey(dungeon, _claims(dungeon)).chains.values():
        things = chain.things
        if chain.fault:
            cut = f"ended the list after {things[-1]}" if things else "emptied the list"
            yield f"{chain.place}: {cut}, because {_CAUSES[chain.fault]}: {chain.spelled()}"
        if isinstance(chain.owner, Square):
            things = in_order(things, dungeon.element(chain.owner))
            if things != chain.things:
                yield f"{chain.place}: put the list in order: {' -> '.join(map(str, things))}"
            if things:
                heads[chain.owner] = int(things[0])
            elif not chain.fault:
                yield f"{chain.place}: cleared the mark of an empty list"
        if chain.fault or things != chain.things:
            _rewrite(dungeon, chain, things)
    set_list_heads(dungeon, heads)


def _rewrite(dungeon: Dungeon, chain: Chain, things: list[Thing]) -> None:
    for thing, following in zip(things, [*things[1:], END], strict=False):
        dungeon.things[thing].next = int(following)
    if isinstance(chain.owner, Thing) and not things:
        dungeon.things.holder(chain.owner).slot = END


def _restore_own_records(dungeon: Dungeon) -> Iterator[str]:
    """A door square without its door takes the one leaked door, or else a plain one. So can a teleporter."""
    survey = Survey(dungeon)
    for element, type in OWN_RECORD.items():
        squares = [
            Square(number, x, y)
            for number, map in enumerate(dungeon.maps)
            for x, y, found in map.features()
            if found is element
        ]
        bare = [square for square in squares if all(it.type is not type for it in survey.on(square))]
        lost = [thing for thing in survey.leaks() if thing.type is type]
        if len(bare) == len(lost) == 1:
            heads = list_heads(dungeon)
            dungeon.things[lost[0]].next = heads.get(bare[0], END)
            set_list_heads(dungeon, heads | {bare[0]: int(lost[0])})
            yield f"{bare[0]}: gave the square {lost[0]}, the only one that was on no list"
        elif element is Element.DOOR:
            for square in bare[: type.cap - len(dungeon.things.door)]:
                yield f"{square}: gave the square a plain door, {Editor(dungeon).add(Door(), square)}"


def lost_items(survey: Survey) -> list[Thing]:
    return [it for it in survey.leaks() if it.type in ITEMS and not may_be_carried(survey.dungeon, it)]


def _put_back(dungeon: Dungeon, broken: set[Square]) -> Iterator[str]:
    """Where an item lay is known only if a single list broke. Otherwise it goes where the party starts."""
    start = start_square(dungeon)
    square, survey = next(iter(broken)) if len(broken) == 1 else start, Survey(dungeon)
    if not dungeon.contains(square):
        return
    lost = dict.fromkeys(lost_items(survey))
    for chest in [thing for thing in lost if thing.type is ThingType.CONTAINER]:
        chain = follow(dungeon, chest, dungeon.things.holder(chest).slot)
        inside = list(
            takewhile(lambda it: it.identity in lost and it.type is not ThingType.CONTAINER, chain.things)
        )
        _rewrite(dungeon, chain, inside)
        for thing in inside:
            del lost[thing.identity]
    cell = survey.on(square)[-1].cell if survey.on(square) else 0
    for thing in lost:
        Editor(dungeon).adopt(thing.in_cell(cell), square)
        why = "whose list broke" if len(broken) == 1 else "where the party starts"
        yield f"put {_named(dungeon, thing)} back at {square}, {why}"


def _named(dungeon: Dungeon, thing: Thing) -> str:
    kind = kind_of(dungeon.things[thing])
    name = None if kind is None else vocabulary.KINDS[thing.type].get(kind)
    return f"{thing} ({name})" if name else str(thing)


def _free_leaks(dungeon: Dungeon) -> Iterator[str]:
    # A freed scroll leaves its text without an owner, hence the second round.
    for _ in range(2):
        for thing in Survey(dungeon).leaks():
            if not may_be_carried(dungeon, thing):
                dungeon.things[thing].next = NONE
                yield f"freed {_named(dungeon, thing)}, which was on no list"


def _blank_scrolls(dungeon: Dungeon) -> Iterator[str]:
    texts = dungeon.things.text
    lost = [
        (index, scroll)
        for index, scroll in enumerate(dungeon.things.scroll)
        if scroll.next != NONE and (scroll.text >= len(texts) or texts[scroll.text].next == NONE)
    ]
    for index, scroll in lost:
        missing, blank = scroll.text, make_room(dungeon, ThingType.TEXT)
        texts[blank] = Text(visible=True)
        replace_texts(dungeon, {blank: " \n "}, new=[blank])
        scroll.text = blank
        yield f"made scroll {index} blank, because its text {missing} was missing"
