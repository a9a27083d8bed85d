"""The faults that a dungeon can have."""

from collections.abc import Iterator
from dataclasses import dataclass

from oldbytes.core import Problem, Severity

from ._format import text_codes
from ._format.records import Door, Sensor, Teleporter, ThingRecord, kind_of
from ._format.structure import PitSquare, StairsSquare
from ._format.things import (
    CHEST_SLOTS,
    END,
    FIRST_SPELL,
    FIXTURES,
    ITEMS,
    MAX_RECORDS,
    NONE,
    OWN_RECORD,
    Element,
    Square,
    Thing,
    ThingType,
)
from ._model import vocabulary as names
from ._model.dungeon import Dungeon
from ._model.list_walk import Chain, Survey
from ._model.sensors import SensorReading

_FIX = "check --fix"
_WARNINGS = frozenset(
    {
        "chest-overfull",
        "creature-not-allowed",
        "group-in-wall",
        "leak",
        "non-item-in-slot",
        "pit-no-landing",
        "stairs-unmatched",
        "two-groups",
        "wrong-square",
    }
)
_ANYWHERE = frozenset(ThingType) - {*OWN_RECORD.values(), ThingType.GROUP}
_LIST_FAULTS = {
    "cycle": "the list never ends, which freezes the game",
    "shared": "the list runs into one that belongs elsewhere",
    "dangling-ref": "the list names a record beyond the end of its pool",
    "free-in-list": "the list reaches a free record",
    "free-marker-in-list": "the list has 0xFFFF where its end, 0xFFFE, should be",
}


def severity_of(code: str) -> Severity:
    return "note" if code == "teleporter-target-wall" else "warning" if code in _WARNINGS else "error"


@dataclass(frozen=True, slots=True)
class Fault:
    """A problem, with the square and the thing that it is about."""

    code: str
    where: str
    text: str
    square: Square | None = None
    thing: Thing | None = None
    lowered_to: Severity | None = None

    @property
    def severity(self) -> Severity:
        return self.lowered_to or severity_of(self.code)

    def problem(self) -> Problem:
        message = f"{self.square}: {self.text}" if self.square else self.text
        return Problem(self.code, self.severity, message, where=self.where)


def check(dungeon: Dungeon) -> list[Problem]:
    """Everything that is wrong with a dungeon."""
    return [fault.problem() for fault in find_faults(Survey(dungeon))]


def find_faults(survey: Survey) -> Iterator[Fault]:
    dungeon = survey.dungeon
    yield from _file_faults(dungeon)
    yield from _table_faults(dungeon)
    yield from _map_data_faults(dungeon)
    for chain in survey.chains.values():
        yield from _list_faults(survey, chain)
        for thing in chain.things:
            yield from _thing_faults(dungeon, thing.identity, chain.square)
    yield from _square_faults(survey)
    yield from _text_faults(survey)
    for thing in survey.leaks():
        yield _leak(dungeon, thing)


def may_be_carried(dungeon: Dungeon, thing: Thing) -> bool:
    """In a saved game, the champions' things are on no list, nor are creatures on their way to a square."""
    return bool(dungeon.saved_game) and (thing.type in ITEMS or thing.type is ThingType.GROUP)


def _leak(dungeon: Dungeon, thing: Thing) -> Fault:
    if may_be_carried(dungeon, thing):
        text = f"{thing} is on no list; the party or the timeline of this saved game may have it"
        return Fault("leak", thing.path, text, thing=thing, lowered_to="note")
    text = f"{thing} is on no list and is not free, so its record is wasted; {_FIX} frees it"
    return Fault("leak", thing.path, text, thing=thing)


def _file_faults(dungeon: Dungeon) -> Iterator[Fault]:
    stored, computed = dungeon._stored_checksum, dungeon._computed_checksum
    if dungeon.has_checksum and stored != computed:
        yield Fault(
            "bad-checksum", "checksum", f"it is {stored}, but the bytes add up to {computed}; {_FIX} sets it"
        )
    for type in ThingType:
        count, extra = len(dungeon.things.pool(type)), 0 if dungeon.saved_game else type.extra
        if count + extra > type.cap:
            yield Fault(
                "pool-overflow",
                f"things.{type}",
                f"{count} {type} records and the {extra} that a new game adds are more than {type.cap}; "
                f"keep to {type.cap - extra}",
            )
    start = Square(0, dungeon.party_start.x, dungeon.party_start.y)
    if not dungeon.contains(start):
        yield Fault("party-start", "party_start", f"the party starts at {start}, outside the map; move it")
    elif dungeon.element(start) is Element.WALL:
        yield Fault("party-start", "party_start", "the party starts in this wall; move it", start)


def _table_faults(dungeon: Dungeon) -> Iterator[Fault]:
    pairs = enumerate(zip(dungeon.column_index, dungeon._computed_column_index(), strict=True))
    if wrong := [(column, *pair) for column, pair in pairs if pair[0] != pair[1]]:
        column, stored, computed = wrong[0]
        more = f", and {len(wrong) - 1} later columns are wrong too" if len(wrong) > 1 else ""
        yield Fault(
            "column-index",
            f"column_index[{column}]",
            f"it is {stored}, but {computed} squares before this column have things{more}; {_FIX} sets it",
        )
    flagged = list(dungeon._flagged_squares())
    if len(flagged) > len(dungeon.first_things):
        yield Fault(
            "table-overflow",
            "first_things",
            f"{len(flagged)} squares have things, but the table ends after {len(dungeon.first_things)}, "
            f"before this one; {_FIX} clears their marks",
            flagged[len(dungeon.first_things)],
        )
    for slot in range(len(flagged), len(dungeon.first_things)):
        if (word := dungeon.first_things[slot]) != NONE:
            text = f"no square uses this slot, yet it holds 0x{word:04X} and not 0xFFFF; {_FIX} frees it"
            yield Fault("spare-slot-not-free", f"first_things[{slot}]", text)


def _map_data_faults(dungeon: Dungeon) -> Iterator[Fault]:
    size, end = len(dungeon._map_data.data), 0
    for (offset, length), number in sorted((span, n) for n, span in enumerate(dungeon._map_data.spans)):
        where = f"maps[{number}].offset"
        if offset + length > size:
            yield Fault("map-gap", where, f"map {number} ends at byte {offset + length} of only {size}")
        elif offset < end:
            yield Fault("map-gap", where, f"map {number} starts at byte {offset}, inside another map")
        elif offset > end:
            text = f"no map uses the {offset - end} bytes before map {number}"
            yield Fault("map-gap", where, text, lowered_to="warning")
        end = max(end, offset + length)
    if end < size:
        text = f"no map uses the last {size - end} bytes of the map data"
        yield Fault("map-gap", "map_data_size", text, lowered_to="warning")


def _link_path(chain: Chain) -> str:
    """The word that follows the sound part of a list."""
    if chain.things:
        return f"{chain.things[-1].path}.next"
    return f"{chain.owner.path}.slot" if isinstance(chain.owner, Thing) else chain.owner.path


def _list_faults(survey: Survey, chain: Chain) -> Iterator[Fault]:
    if chain.fault:
        inside = f"inside {chain.owner}, " if chain.depth else ""
        other = survey.home(chain.end) if chain.fault == "shared" else None
        elsewhere = f" ({chain.end} is at {other.place})" if other else ""
        text = f"{inside}{_LIST_FAULTS[chain.fault]}: {chain.spelled()}{elsewhere}; {_FIX} ends it there"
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
    if chain.is_single and FIRST_SPELL <= chain.end < END and chain.end - FIRST_SPELL not in names.EXPLOSIONS:
        text = f"{owner} is {chain.end}, which the game does not have; choose another"
        yield Fault("kind-range", f"{owner.path}.slot", text, chain.square, owner)


def _square_list_faults(dungeon: Dungeon, chain: Chain) -> Iterator[Fault]:
    square, element = chain.square, dungeon.element(chain.square)
    if not chain.things and not chain.fault:
        text = f"the square is marked as having things, but its list is empty; {_FIX} clears the mark"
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
        "list-order", thing.path, f"{text}: {chain.spelled()}; {_FIX} sorts it", chain.square, thing.identity
    )


def _thing_faults(dungeon: Dungeon, thing: Thing, square: Square) -> Iterator[Fault]:
    for code, field, text in record_faults(dungeon, thing.type, dungeon.things[thing], square):
        yield Fault(code, thing.path + field, f"{thing} {text}", square, thing)


def record_faults(
    dungeon: Dungeon, type: ThingType, record: ThingRecord, square: Square
) -> Iterator[tuple[str, str, str]]:
    """What is wrong with a record if it lies on ``square``: a code, a field and half a sentence."""
    map = dungeon.maps[square.map]
    if (kind := kind_of(record)) is not None:
        allowed = map.creatures if type is ThingType.GROUP else None
        yield from _kind_faults("kind", kind, names.KINDS[type], allowed)
    elif isinstance(record, Door):
        yield from _ornament_faults(record.ornament, map.door_ornaments)
    elif isinstance(record, Teleporter):
        yield from _teleporter_faults(dungeon, Square(record.map, record.x, record.y))
    elif isinstance(record, Sensor):
        reading = SensorReading(record, dungeon.element(square) is Element.WALL)
        yield from _ornament_faults(record.ornament, map.ornaments_at(square.x, square.y))
        if reading.role == "generator":
            yield from _kind_faults("data", record.data, names.CREATURES, map.creatures)
        if (target := reading.target) and not map.contains(target.x, target.y):
            text = (
                f"aims at x {target.x}, y {target.y}, but the map is {map.width} by {map.height}; rewire it"
            )
            yield "sensor-target-outside", ".action", text


def _kind_faults(
    field: str, kind: int, kinds: names.Names, allowed: list[int] | None
) -> Iterator[tuple[str, str, str]]:
    if kind not in kinds:
        text = f"has kind {kind}, which the game does not have (the last is {max(kinds)}); choose another"
        yield "kind-range", f".{field}", text
    elif allowed is not None and kind not in allowed:
        text = (
            f"needs the {kinds[kind]}, whose pictures this map does not load; add it to the map's creatures"
        )
        yield "creature-not-allowed", f".{field}", text


def _ornament_faults(ordinal: int, listed: list[int]) -> Iterator[tuple[str, str, str]]:
    if ordinal > len(listed):
        yield (
            "ornament-range",
            ".ornament",
            f"has ornament {ordinal} of the map's {len(listed)}; choose another",
        )


def _teleporter_faults(dungeon: Dungeon, target: Square) -> Iterator[tuple[str, str, str]]:
    if not dungeon.contains(target):
        yield "teleporter-target-outside", "", f"leads to {target}, which does not exist; rewire it"
    elif dungeon.element(target) is Element.WALL:
        yield "teleporter-target-wall", "", f"leads into the wall at {target}"


def _square_faults(survey: Survey) -> Iterator[Fault]:
    for number, map in enumerate(survey.dungeon.maps):
        for position, kind in enumerate(map.creatures):
            if kind not in names.CREATURES:
                text = f"map {number} lists creature {kind}, which the game does not have; take it out"
                yield Fault("kind-range", f"maps[{number}].creatures[{position}]", text)
        for x, y, element in map.features():
            square = Square(number, x, y)
            if found := _element_fault(survey, square, element):
                yield Fault(found[0], square.path, found[1], square)


def _element_fault(survey: Survey, square: Square, element: Element) -> tuple[str, str] | None:
    dungeon = survey.dungeon
    if element is Element.INVALID:
        return "bad-element", "element 7 is no kind of square; paint another over it"
    if element in OWN_RECORD:
        own = OWN_RECORD[element]
        things = survey.on(square)
        if things and things[0].type is own:
            return None
        found = survey.chains[square].spelled() if things else "nothing"
        return f"{own}-missing", f"a {own} square's list must start with its {own}, and has {found}"
    record = dungeon.maps[square.map].square(square.x, square.y)
    if isinstance(record, StairsSquare):
        end = dungeon._across_levels(square, -1 if record.up else 1)
        if end is None or dungeon.element(end) is not Element.STAIRS:
            way = "up" if record.up else "down"
            return "stairs-unmatched", f"the stairs lead {way} to {_landing(dungeon, end)}; put stairs there"
    if isinstance(record, PitSquare) and not record.imaginary:
        end = dungeon._across_levels(square, 1)
        if end is None or dungeon.element(end) is Element.WALL:
            return "pit-no-landing", f"the pit drops to {_landing(dungeon, end)}; put a floor there"
    return None


def _landing(dungeon: Dungeon, square: Square | None) -> str:
    return f"a {dungeon.element(square)} at {square}" if square else "a place that no map covers"


def _text_faults(survey: Survey) -> Iterator[Fault]:
    dungeon = survey.dungeon
    texts, size = dungeon.things.text, len(dungeon.text_words)
    for index, record in enumerate(texts[:MAX_RECORDS]):
        if record.next != NONE and not text_codes.decode(dungeon.text_words, record.offset).complete:
            thing = Thing.of(ThingType.TEXT, index)
            text = f"{thing} starts at word {record.offset} of {size} and has no end; set it anew"
            yield _placed(survey, "text-range", thing, "offset", text)
    for index, scroll in enumerate(dungeon.things.scroll[:MAX_RECORDS]):
        if scroll.next != NONE and (scroll.text >= len(texts) or texts[scroll.text].next == NONE):
            thing = Thing.of(ThingType.SCROLL, index)
            state = "does not exist" if scroll.text >= len(texts) else "is free"
            text = f"{thing} names text {scroll.text}, which {state}; {_FIX} makes it blank"
            yield _placed(survey, "scroll-text", thing, "text", text)


def _placed(survey: Survey, code: str, thing: Thing, field: str, text: str) -> Fault:
    home = survey.home(thing)
    return Fault(code, f"{thing.path}.{field}", text, home.square if home else None, thing)
