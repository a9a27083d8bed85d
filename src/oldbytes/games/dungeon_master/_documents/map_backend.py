"""The backend of the studio's map. Its page is in ``_view/``."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from oldbytes.core import Error, InvalidValueError, NotFoundError, Problem, Transaction, warn
from oldbytes.layout import describe

from .._checks import find_faults
from .._drawing.plan import Plan, plan_of
from .._edit.editor import Editor
from .._format import text_codes
from .._format.records import Scroll, Sensor, Teleporter, Text
from .._format.structure import StairsSquare
from .._format.things import Element, Square, Thing, ThingType
from .._model import vocabulary
from .._model.dungeon import Script
from .._model.list_walk import Survey
from .._model.sensors import SensorReading
from .._textform import Fields, champion_words, read_champion
from .dungeon import DungeonDocument, ElementName

_REPAIRABLE = frozenset(
    {
        "bad-checksum",
        "column-index",
        "cycle",
        "dangling-ref",
        "door-missing",
        "empty-list",
        "free-in-list",
        "free-marker-in-list",
        "list-order",
        "scroll-text",
        "shared",
        "spare-slot-not-free",
        "table-overflow",
    }
)
_NEW_CREATURE_HEALTH = 100
_MAP_PATH = re.compile(r"maps\[(\d+)\](?:\.squares\[(\d+)\]\[(\d+)\])?")
_THING_PATH = re.compile(r"(?:things\.([a-z]+)|texts)\[(\d+)\]")


@dataclass(frozen=True)
class Entry:
    """Something that can be added. ``line`` is for `add_thing`, with ``{x}`` and ``{y}`` for its square."""

    name: str
    type: str
    line: str
    text: str | None = None
    on_wall: bool | None = None
    """Whether it needs a wall or a floor; None if either will do."""


@dataclass(frozen=True)
class Place:
    """What a path is about: a map, perhaps a square of it, and perhaps the path of a thing there."""

    map: int
    square: tuple[int, int] | None = None
    thing: str | None = None


@dataclass(frozen=True)
class MapSummary:
    level: int
    width: int
    height: int
    errors: int


@dataclass(frozen=True)
class Damage:
    """A fault that `repair` mends."""

    code: str
    path: str
    square: Square | None


@dataclass(frozen=True)
class Scene:
    """All that the page shows of one map."""

    plan: Plan
    maps: list[MapSummary]
    damage: list[Damage]
    words: dict[str, dict[str, str]]
    """By the name of a text or a scroll: its ``text`` and, for a champion, the numbers that it spells."""
    aimable: list[str]
    """The names of the things that can be given a target."""


def _entries() -> Iterator[Entry]:
    for type, kinds in vocabulary.KINDS.items():
        health = f" health={_NEW_CREATURE_HEALTH}" if type is ThingType.GROUP else ""
        on_wall = False if type is ThingType.GROUP else None
        for kind, name in kinds.items() if type is not ThingType.EXPLOSION else ():
            yield Entry(name, str(type), f"{type} {kind}{health}", on_wall=on_wall)
    yield Entry("scroll", "scroll", "scroll", "A NEW\nSCROLL")
    yield Entry("inscription", "text", "text", "NEW TEXT", on_wall=True)
    yield Entry("message", "text", "text", "NEW TEXT", on_wall=False)
    yield Entry("champion", "champion", "champion male", "NAME", on_wall=False)
    for on_wall, kinds in ((False, vocabulary.FLOOR_SENSORS), (True, vocabulary.WALL_SENSORS)):
        for kind, name in kinds.items():
            aims = SensorReading(Sensor(kind=kind), on_wall).role == "remote"
            yield Entry(name, "sensor", f"sensor {kind}" + " target={x},{y}" * aims, on_wall=on_wall)


@cache
def _catalogue() -> list[Entry]:
    return list(_entries())


def _is_aimable(survey: Survey, thing: Thing, square: Square) -> bool:
    record = survey.dungeon.things[thing]
    if isinstance(record, Sensor):
        on_wall = survey.dungeon.element(square) is Element.WALL
        return SensorReading(record, on_wall).role in ("remote", "local")
    return isinstance(record, Teleporter)


def _text_index(survey: Survey, thing: Thing) -> int | None:
    record = survey.dungeon.things[thing]
    if isinstance(record, Scroll) and record.text < len(survey.dungeon.things.text):
        return record.text
    return thing.index if isinstance(record, Text) else None


def _words(survey: Survey, script: Script, thing: Thing) -> dict[str, str]:
    if (index := _text_index(survey, thing)) is None:
        return {}
    text = script.read(index)
    if (champion := text_codes.as_champion(text)) is None:
        return {"text": text}
    _, gender, *numbers = champion_words(champion, Text())
    return {"text": champion.names.rstrip("\n"), "gender": gender, **dict(it.split("=") for it in numbers)}


def _place_of_thing(survey: Survey, thing: Thing) -> Place | None:
    if thing.type is ThingType.TEXT and not survey.home(thing):
        thing = survey.scroll_texts().get(thing.index, thing)
    home = survey.home(thing)
    return Place(home.square.map, (home.square.x, home.square.y), thing.path) if home else None


class MapBackend:
    """Moving, removing and wiring need nothing from here: the page runs the document's operations."""

    def __init__(self, document: DungeonDocument) -> None:
        self._document = document
        self._surveyed: tuple[bytes, Survey] | None = None

    @property
    def _survey(self) -> Survey:
        data = self._document.data
        if self._surveyed is None or self._surveyed[0] != data:
            self._surveyed = data, Survey(self._document.parse())
        return self._surveyed[1]

    def catalogue(self) -> list[Entry]:
        return _catalogue()

    def scene(self, map: int) -> Scene:
        """The last map stands in for one that is gone, as after undoing its addition."""
        survey = self._survey
        number = min(map, len(survey.dungeon.maps) - 1)
        script = Script(survey.dungeon)
        faults = list(find_faults(survey))
        errors = Counter(it.square.map for it in faults if it.square and it.severity == "error")
        chains = [chain for chain in survey.chains.values() if chain.square.map == number]
        things = [(thing, chain.square) for chain in chains for thing in chain.things]
        return Scene(
            plan_of(survey, number),
            [
                MapSummary(it.level, it.width, it.height, errors[n])
                for n, it in enumerate(survey.dungeon.maps)
            ],
            [Damage(it.code, it.where, it.square) for it in faults if it.code in _REPAIRABLE],
            {str(thing): words for thing, _ in things if (words := _words(survey, script, thing))},
            [str(thing) for thing, square in things if _is_aimable(survey, thing, square)],
        )

    def place(self, path: str) -> Place | None:
        """Where a node is on the maps, if it is."""
        survey = self._survey
        if found := _THING_PATH.match(path):
            try:
                return _place_of_thing(survey, Thing.named(f"{found[1] or 'text'} {found[2]}"))
            except InvalidValueError:
                return None
        if path.startswith("party_start"):
            start = survey.dungeon.party_start
            square = Square(0, start.x, start.y)
        elif (found := _MAP_PATH.match(path)) and int(found[1]) < len(survey.dungeon.maps):
            if found[2] is None:
                return Place(int(found[1]))
            square = Square(*(int(number) for number in found.groups()))
        else:
            return None
        return Place(square.map, (square.x, square.y) if survey.dungeon.contains(square) else None)

    def shows(self, path: str) -> bool:
        """Whether a problem at this path is better seen on the map than in the bytes."""
        try:
            place = self.place(path)
        except Error:
            return False
        return place is not None and place.square is not None

    def paint(
        self, map: int, squares: Sequence[tuple[int, int]], element: ElementName, up: bool = False
    ) -> Transaction:
        """One stroke. Squares that cannot take the element are passed over, unless that is all of them."""
        editor, refusals = Editor(self._document.parse()), []
        for x, y in squares:
            try:
                editor.paint(Square(map, x, y), Element[element.upper()])
            except InvalidValueError as refusal:
                refusals.append(refusal)
                continue
            if isinstance(record := editor.dungeon.maps[map].square(x, y), StairsSquare):
                record.up = up
        if refusals and len(refusals) == len(squares):
            raise refusals[0]
        if refusals:
            text = f"{len(refusals)} of {len(squares)} squares stayed as they were: {refusals[0]}"
            warn(Problem("not-painted", "warning", text))
        return self._store(f"Paint {element} on map {map}", editor)

    def set_square_field(self, map: int, x: int, y: int, name: str, value: int) -> Transaction:
        """Set one of the fields that a square's element gives its low bits."""
        editor = Editor(self._document.parse())
        record = editor.dungeon.map(map).square(x, y)
        if name not in {field.name for field in describe(type(record)).fields} - {"element", "has_things"}:
            raise NotFoundError(f"the square at {Square(map, x, y)} has no field {name!r}")
        setattr(record, name, value)
        return self._store(f"Set {name} at {Square(map, x, y)}", editor)

    def set_words(self, thing: str, name: str, value: str) -> Transaction:
        """Change one of the `Scene.words` of a text or a scroll."""
        survey, subject = self._survey, Thing.named(thing)
        words, index = _words(survey, Script(survey.dungeon), subject), _text_index(survey, subject)
        if index is None or name not in words:
            raise NotFoundError(f"{subject} has no {name}")
        words[name] = value
        text = words.pop("text")
        if words:
            numbers = (f"{key}={number}" for key, number in words.items() if key != "gender")
            fields = Fields(" ".join(["champion", words["gender"], *numbers]))
            text = read_champion(fields, text.upper().splitlines(), Text())
            fields.finish()
        editor = Editor(self._document.parse())
        editor.set_text(index, text)
        return self._store(f"Set the {name} of {subject}", editor)

    def start_party(self, map: int, x: int, y: int) -> Transaction:
        """Move the party's start. On the square where it is already, turn it clockwise."""
        editor = Editor(self._document.parse())
        if map != 0 or editor.dungeon.element(Square(map, x, y)) is Element.WALL:
            raise InvalidValueError("the party starts on map 0, on a square that is no wall")
        start = editor.dungeon.party_start
        if (start.x, start.y) == (x, y):
            start.direction = (start.direction + 1) % 4
        start.x, start.y = x, y
        return self._store("Set the party's start", editor)

    def add(self, entry: int, map: int, x: int, y: int, cell: int = 0, inside: str | None = None) -> str:
        """Add an entry of the catalogue to a square, or inside a thing there. Gives the new thing's path."""
        if not 0 <= entry < len(_catalogue()):
            raise NotFoundError(f"the catalogue has no entry {entry}")
        chosen, before = _catalogue()[entry], self._survey
        on_wall = before.dungeon.element(Square(map, x, y)) is Element.WALL
        if chosen.on_wall not in (None, on_wall):
            raise InvalidValueError(f"this {chosen.type} needs a {'floor' if on_wall else 'wall'}")
        line = chosen.line.format(x=x, y=y)
        with self._document.workspace.edit(f"Add {chosen.name}: {self._document.name}"):
            if inside is None:
                self._document.add_thing(f"{line} cell={cell}", map=map, x=x, y=y, text=chosen.text)
            else:
                self._document.add_thing(line, inside=inside, text=chosen.text)
        return Thing(min(self._survey.homes.keys() - before.homes.keys())).path

    def repair(self) -> Sequence[str]:
        """Do what ``check --fix`` does, and say what changed."""
        with self._document.workspace.edit(f"Repair lists: {self._document.name}"):
            return self._document.repair()

    def _store(self, label: str, editor: Editor) -> Transaction:
        with self._document.workspace.edit(f"{label}: {self._document.name}") as transaction:
            self._document.store(editor.dungeon)
        return transaction
