"""What differs between two dungeons, by square and thing. Links, tables and counts follow from those."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from oldbytes.core import Difference, Value
from oldbytes.layout import Record, describe

from .._drawing.plan import text_index
from .._format import text_codes
from .._format.records import Text
from .._format.structure import SQUARE_RECORDS, StairsSquare
from .._format.things import Element, Square, Thing
from .._model import vocabulary
from .._model.dungeon import Dungeon, Script
from .._model.list_walk import Survey
from .._model.maps import LISTS, Map
from .._model.sensors import alcove_sides
from .._textform import Setting, champion_words, square_words, thing_words
from .._textform.syntax import quoted, spelled

_DERIVED = frozenset({"next", "slot", "offset", "text", "has_things", *LISTS.values()})


@dataclass(frozen=True)
class _Entry:
    """A thing as a line of the text form. Two are equal if they read the same, whatever their numbers."""

    words: str
    cell: str
    inside: str
    thing: Thing = field(compare=False)
    square: Square | None = field(compare=False)

    def __str__(self) -> str:
        return " ".join(filter(None, [self.words, self.cell, self.inside]))

    @property
    def place(self) -> str:
        return str(self.square or "on no list")


class _Side:
    """One of the two dungeons. ``numbers`` gives each of its maps the number that it has in the newer one."""

    def __init__(self, survey: Survey, numbers: list[int | None]) -> None:
        self.survey, self.dungeon, self._script = survey, survey.dungeon, Script(survey.dungeon)
        self._names = ["removed" if number is None else str(number) for number in numbers]
        self.entries: dict[Square | None, list[_Entry]] = {}
        for square in survey.chains:
            if isinstance(square, Square) and (number := numbers[square.map]) is not None:
                self.entries[square._replace(map=number)] = list(self._entries(square))
        self.entries[None] = [_Entry(str(thing), "", "", thing, None) for thing in survey.leaks()]

    def text(self, thing: Thing) -> str | None:
        index = text_index(self.survey, thing)
        return None if index is None else self._script.read(index)

    def _entries(self, square: Square) -> Iterator[_Entry]:
        survey = self.survey
        setting = Setting(square, self.dungeon.maps[square.map], self._names, alcove_sides(survey, square))
        for thing in survey.below(square):
            record, home, text = self.dungeon.things[thing], survey.homes[thing.identity], self.text(thing)
            words = thing_words(record, thing.cell, setting)
            cell = words.pop() if words[-1].startswith(("cell=", "side=")) else ""
            if isinstance(record, Text) and text and (champion := text_codes.as_champion(text)):
                words, text = champion_words(champion, record), champion.shown
            words += [] if text is None else [quoted(text)]
            inside = f"inside the {home.owner.type}" if isinstance(home.owner, Thing) else ""
            yield _Entry(" ".join(words), "" if inside else cell, inside, thing.identity, square)


def differences(old: Survey, new: Survey) -> Iterator[Difference]:
    numbers = _map_numbers(old.dungeon.maps, new.dungeon.maps)
    yield from _setting_differences(old, new)
    for was, now in enumerate(numbers):
        if now is None:
            yield Difference(
                "", f"maps[{was}]", "removed", detail=f"removed {_map_words(old.dungeon.maps[was])}"
            )
        else:
            yield from _map_differences(old.dungeon.maps[was], new.dungeon.maps[now], now)
    for now, map in enumerate(new.dungeon.maps):
        if now not in numbers:
            yield Difference("", f"maps[{now}]", "added", detail=f"added {_map_words(map)}")
    yield from _thing_differences(_Side(old, numbers), _Side(new, list(range(len(new.dungeon.maps)))))
    yield from _list_differences(old, new, numbers)


def _map_numbers(old: list[Map], new: list[Map]) -> list[int | None]:
    """What became of each old map. When maps came or went, the others are known by their squares."""
    if len(old) == len(new):
        return list(range(len(new)))
    before, after = ([bytes(it[2] for it in map.elements()) for map in maps] for maps in (old, new))
    numbers: list[int | None] = [None] * len(old)
    for _, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        for was, now in zip(range(a, b), range(c, d), strict=False):
            numbers[was] = now
    return numbers


def _map_words(map: Map) -> str:
    return f"a map of level {map.level}, {map.width} by {map.height}"


def _field_changes(old: Record, new: Record) -> Iterator[tuple[str, Value, Value]]:
    for name in (it.name for it in describe(type(new)).fields):
        if name not in _DERIVED and getattr(old, name) != getattr(new, name):
            yield name, getattr(old, name), getattr(new, name)


def _checksum_word(dungeon: Dungeon) -> str | None:
    if not dungeon.has_checksum:
        return None
    return "right" if dungeon.stored.checksum == dungeon.stored.computed_checksum else "wrong"


def _setting_differences(*surveys: Survey) -> Iterator[Difference]:
    old, new = (
        {
            "byte_order": it.byte_order,
            "compression": f"dungeon id {it.compression.dungeon_id}" if it.compression else None,
            "checksum": _checksum_word(it),
            "seed": it.header.seed,
        }
        for it in (survey.dungeon for survey in surveys)
    )
    yield from (
        Difference("", name, "changed", old[name], new[name]) for name in new if old[name] != new[name]
    )
    before, after = (survey.dungeon for survey in surveys)
    for name, was, now in _field_changes(before.party_start, after.party_start):
        yield Difference("", f"party_start.{name}", "changed", was, now)
    if before.saved_game != after.saved_game:
        yield Difference("", "saved_game", "changed", detail="the party or its timeline differs")


def _map_differences(old: Map, new: Map, number: int) -> Iterator[Difference]:
    for name, was, now in _field_changes(old.descriptor, new.descriptor):
        yield Difference("", f"maps[{number}].{name}", "changed", was, now)
    for name in LISTS:
        names = vocabulary.LISTED[name]
        before, after = (" ".join(spelled(it, names) for it in getattr(map, name)) for map in (old, new))
        if before != after:
            yield Difference("", f"maps[{number}].{name}", "changed", before, after)
    for x, y, _ in new.elements() if old.squares != new.squares or old.height != new.height else ():
        was_byte = old.squares[old.position(x, y)] if old.contains(x, y) else 0
        if was_byte != new.squares[new.position(x, y)]:
            before, after = _square_line(old, x, y) if old.contains(x, y) else "wall", _square_line(new, x, y)
            if before != after:
                square = Square(number, x, y)
                yield Difference("", square.path, "changed", before, after, f"{square}: {before} -> {after}")


def _square_line(map: Map, x: int, y: int) -> str:
    record, element = map.square(x, y), map.element(x, y)
    if element > Element.CORRIDOR:
        words = ["up"] * (isinstance(record, StairsSquare) and record.up) + square_words(record)
    else:
        words = [name for name, _, _ in _field_changes(SQUARE_RECORDS[element](element=element), record)]
    return " ".join([str(element), *words])


def _thing_differences(old: _Side, new: _Side) -> Iterator[Difference]:
    gone: list[tuple[Square | None, _Entry]] = []
    come: list[tuple[Square | None, _Entry]] = []
    for key in sorted(old.entries.keys() | new.entries.keys(), key=lambda key: (key is None, key)):
        before, after = old.entries.get(key, []), new.entries.get(key, [])
        runs = SequenceMatcher(None, before, after, autojunk=False).get_opcodes() if before != after else []
        for tag, a, b, c, d in runs:
            if tag != "equal":
                gone += [(key, entry) for entry in before[a:b]]
                come += [(key, entry) for entry in after[c:d]]
    pairs = _paired(gone, come)
    for key, now in come:
        was_key, was = pairs.get(now.thing, (None, None))
        if was is None:
            yield Difference("", now.thing.path, "added", new=str(now), detail=f"{now.place}: added {now}")
        elif was.words != now.words and was_key == key:
            yield _change(old, new, was, now)
        elif not (was == now and now.inside and _holder_moved(pairs, old, new, was, now)):
            whence = (
                "to another place in the list" if (was_key, was) == (key, now) else f"here from {was.place}"
            )
            spot = " ".join(filter(None, [was.cell, was.inside])) if was != now else ""
            detail = f"{now.place}: moved {now} {whence}" + (f" ({spot})" if spot else "")
            yield Difference(
                "", now.thing.path, "changed", f"{was.place}: {was}", f"{now.place}: {now}", detail
            )
    kept = {was.thing for _, was in pairs.values()}
    for _, was in gone:
        if was.thing not in kept:
            yield Difference(
                "", was.thing.path, "removed", old=str(was), detail=f"{was.place}: removed {was}"
            )


_Placed = tuple[Square | None, _Entry]


def _paired(gone: list[_Placed], come: list[_Placed]) -> dict[Thing, _Placed]:
    """By a thing that came, the one that it was: the surest likeness first."""
    pairs: dict[Thing, _Placed] = {}
    for likeness in (
        lambda key, entry: (entry.words, entry.thing),
        lambda key, entry: (key, entry.thing),
        lambda key, entry: (key, entry.words),
        lambda key, entry: entry.words,
    ):
        taken, waiting = {was.thing for _, was in pairs.values()}, defaultdict[object, list[_Placed]](list)
        for placed in reversed(gone):
            if placed[1].thing not in taken:
                waiting[likeness(*placed)].append(placed)
        for key, entry in come:
            if entry.thing not in pairs and (alike := waiting[likeness(key, entry)]):
                pairs[entry.thing] = alike.pop()
    return pairs


def _holder_moved(pairs: dict[Thing, _Placed], old: _Side, new: _Side, was: _Entry, now: _Entry) -> bool:
    """Whether a thing only went along with what it is in."""
    before, after = old.survey.homes[was.thing].owner, new.survey.homes[now.thing].owner
    return isinstance(after, Thing) and after in pairs and pairs[after][1].thing == before


def _change(old: _Side, new: _Side, was: _Entry, now: _Entry) -> Difference:
    """A change of a single field has that field's path and values."""
    record = new.dungeon.things[now.thing]
    whole = Difference("", now.thing.path, "changed", str(was), str(now), f"{now.place}: {was} -> {now}")
    changes = [
        (f"{now.thing.path}.{name}", before, after)
        for name, before, after in _field_changes(old.dungeon.things[was.thing], record)
    ]
    if old.text(was.thing) != new.text(now.thing):
        changes.append(
            (f"texts[{text_index(new.survey, now.thing)}]", old.text(was.thing), new.text(now.thing))
        )
    return (
        replace(whole, where=changes[0][0], old=changes[0][1], new=changes[0][2])
        if len(changes) == 1
        else whole
    )


def _list_differences(old: Survey, new: Survey, numbers: list[int | None]) -> Iterator[Difference]:
    """A broken list is no derived value, but a fault."""
    before = {
        it.square._replace(map=number): it.fault
        for it in old.chains.values()
        if it.fault and (number := numbers[it.square.map]) is not None
    }
    after = {it.square: it.fault for it in new.chains.values() if it.fault}
    for square in sorted(before.keys() | after.keys()):
        if (was := before.get(square)) != (now := after.get(square)):
            detail = f"{square}: the list is broken ({now})" if now else f"{square}: the list is mended"
            yield Difference("", square.path, "changed", was, now, detail)
