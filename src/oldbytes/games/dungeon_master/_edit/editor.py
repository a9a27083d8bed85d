"""Changing a dungeon as an author does."""

import copy
from dataclasses import replace

from oldbytes.core import InvalidValueError, NotFoundError, Problem, warn

from .._checks import record_faults, severity_of
from .._format import text_codes
from .._format.records import (
    CENTRED,
    Container,
    Door,
    Group,
    Projectile,
    Scroll,
    Sensor,
    Teleporter,
    Text,
    ThingRecord,
    type_of,
)
from .._format.structure import usual_square
from .._format.things import (
    CHEST_SLOTS,
    END,
    FIRST_SPELL,
    HOLDERS,
    ITEMS,
    NONE,
    OWN_RECORD,
    Element,
    Square,
    Thing,
    ThingType,
)
from .._model.creatures import creature
from .._model.database import ThingDatabase
from .._model.dungeon import MAX_MAPS, Dungeon, Script, most_records, stored_text
from .._model.first_things import computed_column_index, flagged_squares
from .._model.list_walk import Chain, Owner, Survey, in_order
from .._model.maps import LISTS, MAX_LISTED, Map, listed_as
from .._model.pools import free_indices
from .._model.sensors import SensorReading, Target, reading_of
from .messages import Passage, Use, passages, unsure_letters
from .text_data import replace_texts


def make_room(dungeon: Dungeon, type: ThingType) -> int:
    """The index of a free record, for which the pool grows if it must."""
    pool = dungeon.things.pool(type)
    most = most_records(dungeon, type)
    free = [index for index in free_indices(pool) if index < type.cap]
    if not free and len(pool) >= most:
        raise InvalidValueError(
            f"the dungeon has {len(pool)} {type} records, and can have {most}; remove one first",
            code="pool-overflow",
        )
    if not free:
        pool.grow(1)
    return free[0] if free else len(pool) - 1


def _require_fit(passage: Passage, text: str, stored: str) -> None:
    """Hold a text to the rules that a translation of ``passage`` must keep."""
    champion = text_codes.as_champion(text)
    shown = champion.shown if champion else text
    for code, severity, sentence in (
        *replace(passage, champion=champion).objections(shown),
        *unsure_letters(stored),
    ):
        if severity == "error":
            raise InvalidValueError(sentence, code=code)
        warn(Problem(code, severity, sentence))


class _GrowingDatabase(ThingDatabase):
    """Grows the table, keeps lists in order, and does not trust the column index."""

    def link(self, thing: Thing, owner: Owner) -> None:
        self._relink(owner, self._ordered([*self._list_without(thing, owner), thing], owner))

    def place(self, thing: Thing, owner: Owner, position: int) -> None:
        """Put a thing of a list at a position in it, and in the cell of this reference."""
        things = [listed for listed in self.walk(owner) if listed.identity != thing.identity]
        things.insert(position, thing)
        self._relink(owner, self._ordered(things, owner))

    def _ordered(self, things: list[Thing], owner: Owner) -> list[Thing]:
        return in_order(things, self.dungeon.element(owner)) if isinstance(owner, Square) else things

    def _slot(self, square: Square) -> int:
        map = self.dungeon.map(square.map)
        before = sum(earlier.flags().count(1) for earlier in self.dungeon.maps[: square.map])
        return before + map.flags().count(1, 0, map.position(square.x, square.y))

    def _shift_columns(self, square: Square, change: int) -> None:
        self.dungeon.column_index = computed_column_index(self.dungeon)

    def _table_is_full(self, square: Square) -> None:
        self.dungeon.first_things.append(NONE)


class Editor:
    """Edits that grow pools and tables, keep lists in order, and refuse what `check` would call an error.

    An *owner* is a `Square`, or the container or group that holds a thing.
    """

    def __init__(self, dungeon: Dungeon) -> None:
        self.dungeon = dungeon
        self._lists = _GrowingDatabase(dungeon)

    def add(self, record: ThingRecord, owner: Owner, *, cell: int = 0, text: str | None = None) -> Thing:
        """Put a copy of ``record`` in the dungeon. A text or a scroll needs ``text``."""
        type, record = type_of(record), copy.copy(record)
        if (text is None) == isinstance(record, Text | Scroll):
            raise InvalidValueError(f"a {type} {'needs a' if text is None else 'has no'} text")
        stored = None if text is None else Script(self.dungeon).spell(text)
        # Whatever can be refused is tried before anything changes.
        text_codes.encode(stored or "")
        record.build()
        square = self._accepting(Survey(self.dungeon), owner, type, record)
        if text is not None and stored is not None:
            on_wall = self.dungeon.element(square) is Element.WALL
            use: Use = "scroll" if type is ThingType.SCROLL else "inscription" if on_wall else "message"
            _require_fit(Passage(0, use, square, "", None, False), text, stored)
        placed = Thing.of(type, 0, cell)
        record.next = END
        if isinstance(record, Group | Container | Projectile) and not FIRST_SPELL <= record.slot < END:
            record.slot = END
        self._list_creature(record, square)
        placed = Thing.of(type, make_room(self.dungeon, type), placed.cell)
        if stored is not None and isinstance(record, Scroll):
            record.text = self._add_text(Text(visible=True), stored)
        if stored is not None and isinstance(record, Text):
            self._add_text(record, stored)
        else:
            self.dungeon.things.pool(type)[placed.index] = record
        self._lists.link(placed, owner)
        return placed

    def adopt(self, thing: Thing, square: Square) -> None:
        """Put a thing that is on no list on a square, in the cell of this reference."""
        self._lists.link(thing, square)

    def _add_text(self, record: Text, stored: str) -> int:
        index = make_room(self.dungeon, ThingType.TEXT)
        replace_texts(self.dungeon, {index: stored}, new=[index])
        record.offset = self.dungeon.things.text[index].offset
        self.dungeon.things.text[index] = record
        return index

    def move(self, thing: Thing, owner: Owner, *, cell: int | None = None) -> Thing:
        """Move a thing with all that it holds. It keeps its cell on a square unless another is given.

        A sensor reaches only its own map, so one that leaves it is wired to nothing, with a warning.
        """
        survey = Survey(self.dungeon)
        home, record = self._movable(survey, thing), self.dungeon.things[thing]
        if isinstance(owner, Thing) and owner.identity in (
            it.identity for it in (thing, *survey.below(thing))
        ):
            raise InvalidValueError(f"{thing} cannot go inside itself")
        listed = next(it for it in home.things if it.identity == thing.identity)
        moved = listed.in_cell(cell if cell is not None else listed.cell if isinstance(owner, Square) else 0)
        trial = copy.copy(record)
        if isinstance(trial, Sensor) and isinstance(owner, Square):
            self._require_same_reading(thing, home.square, self.dungeon.element(owner))
            trial.ornament = 0
            if owner.map != home.square.map and reading_of(survey, thing).target:
                trial.local, trial.action = True, 0
        square = self._accepting(survey, owner, thing.type, trial, moving=thing)
        self._list_creature(record, square)
        if isinstance(record, Sensor) and record.ornament:
            ornaments = self.dungeon.maps[home.square.map].ornaments_at(*home.square[1:])
            for ornament in ornaments[record.ornament - 1 : record.ornament]:
                there = self.dungeon.maps[square.map].ornaments_at(square.x, square.y)
                record.ornament = listed_as(there, ornament, "ornaments")
        if isinstance(record, Sensor) and isinstance(trial, Sensor) and trial.local != record.local:
            record.local, record.action = trial.local, trial.action
            text = f"{thing} cannot reach its target on map {home.square.map} from here; give it a new one"
            warn(Problem("dead-wire", "warning", text, where=thing.path))
        if isinstance(owner, Square) and owner == home.owner:
            self._lists.place(moved, owner, home.things.index(listed))
        else:
            self._lists.unlink(thing, home.owner)
            self._lists.link(moved, owner)
        return moved

    def reorder(self, thing: Thing, places: int) -> None:
        """Move a thing so many places later in its list, or earlier. Sensors and texts stay before items."""
        home = self._movable(Survey(self.dungeon), thing)
        listed = thing.in_cell(home.cell_of(thing))
        self._lists.place(listed, home.owner, max(0, home.things.index(listed) + places))

    def set_count(self, group: Thing, count: int) -> None:
        """Change how many creatures a group has. New ones get the health of the first, and a cell each."""
        record = self.dungeon.things[group]
        if not isinstance(record, Group):
            raise InvalidValueError(f"{group} is no group of creatures")
        if not 1 <= count <= (most := creature(record.kind).most_in_a_group):
            raise InvalidValueError(
                f"a square has room for 1 to {most} of these, found {count}", code="group-too-large"
            )
        kept = min(count, record.count_minus_1 + 1)
        for member in range(kept, count):
            setattr(record, f"health{member}", record.health0)
        cells = [] if record.cells == CENTRED else [record.cells >> 2 * member & 3 for member in range(kept)]
        # Two large creatures stand side by side, as they face.
        free = ((record.direction + turn) % 4 for turn in range(4))
        cells = [*cells, *(cell for cell in free if cell not in cells)][:count]
        record.cells = CENTRED if count == 1 else sum(cell << 2 * member for member, cell in enumerate(cells))
        record.count_minus_1 = count - 1

    def set_ornament(self, thing: Thing, ornament: int | None) -> None:
        """Give a door or a sensor an ornament by its own number, which the map then lists."""
        record, square = self.dungeon.things[thing], self._home(Survey(self.dungeon), thing).square
        if not isinstance(record, Door | Sensor):
            raise InvalidValueError(f"{thing} has no ornament; a door or a sensor has")
        map = self.dungeon.maps[square.map]
        listed = map.door_ornaments if isinstance(record, Door) else map.ornaments_at(square.x, square.y)
        record.ornament = 0 if ornament is None else listed_as(listed, ornament, "ornaments")

    def remove(self, thing: Thing) -> None:
        """Unlink and free a thing, with all that it holds and its text."""
        survey = Survey(self.dungeon)
        self._remove(survey, thing, self._movable(survey, thing).owner)

    def _remove(self, survey: Survey, thing: Thing, owner: Owner) -> None:
        things = self.dungeon.things
        going = [thing, *survey.below(thing)]
        texts = {it.index for it in going if it.type is ThingType.TEXT}
        owned = {things.scroll[it.index].text for it in going if it.type is ThingType.SCROLL}
        texts |= {index for index in owned if not survey.home(Thing.of(ThingType.TEXT, index))}
        self._lists.unlink(thing, owner)
        for gone in going:
            if gone.type is not ThingType.TEXT:
                self._lists.free(gone)
        texts -= survey.scroll_texts().keys()
        texts = {index for index in texts if index < len(things.text) and things.text[index].next != NONE}
        if texts:
            replace_texts(self.dungeon, dict.fromkeys(texts))
        for index in texts:
            things.text[index].next = NONE

    def paint(self, square: Square, element: Element) -> None:
        """Change what a square is. A door or a teleporter gets its record, and a former one loses it.

        A new door is shut, a pit open, stairs lead down, and a teleporter leads to itself until it is wired.
        """
        map, old = self.dungeon.map(square.map), self.dungeon.element(square)
        if element is old:
            return
        things = self._lists.walk(square)
        self._require_paintable(square, element, things)
        if element in OWN_RECORD:
            make_room(self.dungeon, OWN_RECORD[element])
        for thing in things:
            if thing.type is OWN_RECORD.get(old):
                self._remove(Survey(self.dungeon), thing, square)
        painted = usual_square(element, north_south=map.runs_north_south(square.x, square.y))
        painted.has_things = map.square(square.x, square.y).has_things
        map.squares[map.position(square.x, square.y)] = painted.build()[0]
        if element is Element.DOOR:
            self.add(Door(), square)
        elif element is Element.TELEPORTER:
            self.add(Teleporter(map=square.map, x=square.x, y=square.y, scope=3), square)

    def _require_paintable(self, square: Square, element: Element, things: list[Thing]) -> None:
        start = self.dungeon.party_start
        if element is Element.INVALID:
            raise InvalidValueError("element 7 is no kind of square")
        if element is Element.WALL and square == (0, start.x, start.y):
            raise InvalidValueError(f"the party starts at {square}, so it cannot be a wall; move the start")
        for thing in things:
            if thing.type is ThingType.SENSOR:
                self._require_same_reading(thing, square, element)
            if thing.type is ThingType.GROUP and element is Element.WALL:
                raise InvalidValueError(f"{thing} stands at {square}, so it cannot be a wall; move it first")

    def _require_same_reading(self, sensor: Thing, square: Square, element: Element) -> None:
        if (self.dungeon.element(square) is Element.WALL) != (element is Element.WALL):
            raise InvalidValueError(
                f"{sensor} at {square} would become another kind of sensor, since walls and floors have "
                "kinds of their own; remove it and add a new one"
            )

    def wire(self, thing: Thing, target: Square, *, cell: int = 0) -> None:
        """Aim a teleporter at a square, or a sensor at a cell of a square on its own map."""
        record, square = self.dungeon.things[thing], self._home(Survey(self.dungeon), thing).square
        self.dungeon.element(target)
        if isinstance(record, Teleporter):
            record.map, record.x, record.y = target
            return
        if not isinstance(record, Sensor):
            raise InvalidValueError(f"{thing} has no target; a sensor or a teleporter has")
        reading = SensorReading(record, self.dungeon.element(square) is Element.WALL)
        if reading.role not in ("remote", "local"):
            raise InvalidValueError(f"{thing} ({reading.label}) is of a kind that has no target")
        if target.map != square.map:
            raise InvalidValueError(f"{thing} can reach only its own map, {square.map}")
        record.action = Target(target.x, target.y, thing.in_cell(cell).cell).action
        record.local = False

    def set_text(self, index: int, text: str) -> None:
        """Change what a text record says, within the limits that a translation has."""
        if not 0 <= index < len(self.dungeon.things.text) or self.dungeon.things.text[index].next == NONE:
            raise NotFoundError(f"there is no text {index} in use")
        stored = Script(self.dungeon).spell(text, index)
        old = stored_text(self.dungeon, index)
        if old.text != stored or not old.complete:
            text_codes.encode(stored)
            _require_fit(passages(Survey(self.dungeon))[f"texts[{index}]"], text, stored)
            replace_texts(self.dungeon, {index: stored})

    def add_map(self, width: int, height: int, *, level: int = 0) -> int:
        """Add a map of solid rock, and return its number."""
        if len(self.dungeon.maps) >= MAX_MAPS:
            raise InvalidValueError(f"a dungeon has at most {MAX_MAPS} maps")
        map = Map.solid(width, height)
        map.descriptor.level = level
        map.descriptor.build()
        self.dungeon.maps.append(map)
        self.dungeon.column_index = computed_column_index(self.dungeon)
        return len(self.dungeon.maps) - 1

    def remove_map(self, number: int) -> None:
        """Remove a map with all its things. Later maps move up, and teleporters follow them."""
        dungeon, survey = self.dungeon, Survey(self.dungeon)
        self._require_removable(survey, number)
        for square in [it for it in survey.chains if isinstance(it, Square) and it.map == number]:
            for thing in survey.on(square):
                self._remove(survey, thing, square)
        del dungeon.maps[number]
        dungeon.column_index = computed_column_index(dungeon)
        for teleporter in dungeon.things.teleporter:
            if teleporter.next != NONE and teleporter.map > number:
                teleporter.map -= 1

    def _require_removable(self, survey: Survey, number: int) -> None:
        dungeon, start = self.dungeon, self.dungeon.party_start
        dungeon.map(number)
        if dungeon.saved_game:
            raise InvalidValueError("a saved game's party and timeline name maps by number, so none can go")
        if number == 0 and not (dungeon.contains(at := Square(1, start.x, start.y)) and dungeon.element(at)):
            raise InvalidValueError("the party starts on the first map, and would have no floor to start on")
        for chain in survey.chains.values():
            if chain.square.map == number:
                self._require_sound(survey, chain.owner)
                continue
            for thing in chain.things:
                if isinstance(record := dungeon.things[thing], Teleporter) and record.map == number:
                    raise InvalidValueError(f"{thing} at {chain.square} leads to this map; rewire it first")

    def resize_map(self, number: int, width: int, height: int) -> None:
        """Add rock to the east and south of a map, or cut off squares there that have no things."""
        map, resized = self.dungeon.map(number), Map.solid(width, height)
        for square in flagged_squares(self.dungeon):
            if square.map == number and not resized.contains(square.x, square.y):
                raise InvalidValueError(
                    f"that would cut off the things at {square}; move or remove them first"
                )
        for x, y, _ in map.elements():
            if resized.contains(x, y):
                resized.squares[resized.position(x, y)] = map.squares[map.position(x, y)]
        map.squares, map.descriptor.width, map.descriptor.height = resized.squares, width, height
        self.dungeon.column_index = computed_column_index(self.dungeon)

    def _home(self, survey: Survey, thing: Thing) -> Chain:
        home = survey.home(thing)
        if home is None:
            raise NotFoundError(f"{thing} is on no square and inside nothing")
        return home

    def _movable(self, survey: Survey, thing: Thing) -> Chain:
        home = self._home(survey, thing)
        self._require_sound(survey, home.owner)
        own = OWN_RECORD.get(self.dungeon.element(home.square))
        if not home.depth and thing.type is own and [it.type for it in home.things].count(thing.type) == 1:
            raise InvalidValueError(f"{thing} is part of the square at {home.square}; paint that instead")
        return home

    def _require_sound(self, survey: Survey, owner: Owner) -> None:
        chain = survey.chains.get(owner.identity if isinstance(owner, Thing) else owner)
        if chain and chain.fault:
            raise InvalidValueError(
                f"the list at {chain.place} is broken: {chain.spelled()}; mend it first with check --fix",
                code=chain.fault,
            )

    def _accepting(
        self, survey: Survey, owner: Owner, type: ThingType, record: ThingRecord, moving: Thing | None = None
    ) -> Square:
        """The square of ``owner``, if such a record may go there."""
        square = owner if isinstance(owner, Square) else self._home(survey, owner).square
        element = self.dungeon.element(square)
        self._require_sound(survey, owner)
        others = [it.type for it in survey.on(owner) if moving is None or it.identity != moving.identity]
        if isinstance(owner, Thing):
            if owner.type not in HOLDERS or type not in ITEMS:
                raise InvalidValueError(
                    f"a {type} cannot go inside {owner}; items go in containers and groups"
                )
            if owner.type is ThingType.PROJECTILE and self.dungeon.things.holder(owner).slot != END:
                raise InvalidValueError(f"{owner} carries something already, and can carry only one thing")
            if owner.type is ThingType.CONTAINER and len(others) >= CHEST_SLOTS:
                raise InvalidValueError(
                    f"{owner} holds {len(others)} items, which fill a chest; take one out first",
                    code="chest-overfull",
                )
        elif type in OWN_RECORD.values() and (OWN_RECORD.get(element) is not type or type in others):
            raise InvalidValueError(f"a {type} comes with its square; paint {square} as a {type} instead")
        elif type is ThingType.GROUP and (element is Element.WALL or type in others):
            raise InvalidValueError(f"creatures need a square of their own that is no wall, unlike {square}")
        for code, _, text in record_faults(self.dungeon, type, record, square):
            if severity_of(code) == "error":
                raise InvalidValueError(f"at {square}, the {type} {text}", code=code)
        return square

    def _list_creature(self, record: ThingRecord, square: Square) -> None:
        creatures = self.dungeon.maps[square.map].creatures
        if isinstance(record, Group):
            listed_as(creatures, record.kind, "creatures")
        elif isinstance(record, Sensor):
            reading = SensorReading(record, self.dungeon.element(square) is Element.WALL)
            if reading.role == "generator":
                listed_as(creatures, record.data, "creatures")


def replace_map_list(dungeon: Dungeon, number: int, name: str, listed: list[int]) -> None:
    """Replace one of a map's lists, such as ``wall_ornaments``. Doors and sensors keep their looks."""
    map = dungeon.map(number)
    if name not in LISTS or len(listed) > MAX_LISTED:
        raise InvalidValueError(f"a map has up to {MAX_LISTED} each of {', '.join(LISTS)}")
    old, ordinals = getattr(map, name), []
    for chain in Survey(dungeon).chains.values():
        for thing in chain.things if chain.square.map == number else ():
            record = dungeon.things[thing]
            if isinstance(record, Door | Sensor) and 0 < record.ornament <= len(old):
                uses = map.door_ornaments if isinstance(record, Door) else map.ornaments_at(*chain.square[1:])
                if uses is old and old[record.ornament - 1] not in listed:
                    raise InvalidValueError(f"{thing} at {chain.square} shows that ornament; change it first")
                ordinals += [(record, listed.index(old[record.ornament - 1]) + 1)] if uses is old else []
    for record, ordinal in ordinals:
        record.ornament = ordinal
    setattr(map, name, listed)
