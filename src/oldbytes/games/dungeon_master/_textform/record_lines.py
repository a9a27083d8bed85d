"""Each record as a line of words, and back. What a line does not say is the record's *spare* part."""

import copy
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from oldbytes.core import FormatError, brief, fold_name, suggestion
from oldbytes.layout import Record, describe

from .._format.records import (
    CENTRED,
    Door,
    Group,
    Projectile,
    Scroll,
    Sensor,
    Teleporter,
    Text,
    ThingRecord,
    kind_of,
    type_of,
)
from .._format.structure import DoorSquare, SquareRecord, StairsSquare, usual_square
from .._format.text_codes import Champion
from .._format.things import END, FIRST_SPELL, Element, Square
from .._model import vocabulary
from .._model.maps import MAX_LISTED, MAX_SIDE, Map, listed_as
from .._model.sensors import DATA_NAMES, InAlcove, SensorReading, Target, spell_bits
from .syntax import Fields, spelled, to_number

_PAIR = range(2, 3)
_CELLS = {**vocabulary.CORNERS, **{4 + number: name for number, name in vocabulary.DIRECTIONS.items()}}
_WALL_SENSORS = {
    **vocabulary.WALL_SENSORS,
    **{128 + kind: vocabulary.ALCOVE_SENSORS[kind] for kind in InAlcove},
}
"""With the second names of three kinds, beyond the bits that a kind has."""
_PASSAGES = {0: "east west", 1: "north south"}
_NAMED: Mapping[str, vocabulary.Names] = {
    "scope": vocabulary.SCOPES,
    "behaviour": vocabulary.BEHAVIOURS,
    "direction": vocabulary.DIRECTIONS,
    "effect": vocabulary.EFFECTS,
    "state": vocabulary.DOOR_STATES,
}
_SPECIAL = frozenset(
    """next slot kind ornament unused x y map offset text closed data value local action cells count_minus_1
    health0 health1 health2 health3 element has_things up north_south random_west random_south random_east
    random_north""".split()  # noqa: SIM905 - a list of 26 short words reads better this way
)
"""The fields that are not written as plain ``name=value``."""
_VITALS = ("health", "stamina", "mana")
_STATISTICS = ("luck", "strength", "dexterity", "wisdom", "vitality", "anti_magic", "anti_fire")


@dataclass(frozen=True)
class Setting:
    """Where a thing lies, which decides what some of its numbers mean."""

    square: Square
    map: Map
    map_names: Sequence[str]
    alcoves: Collection[int] = ()
    """The sides of a wall that have one. Only writing needs them."""

    @property
    def on_wall(self) -> bool:
        return self.map.element(self.square.x, self.square.y) is Element.WALL

    def ornaments(self, record: Door | Sensor) -> list[int]:
        on_door = isinstance(record, Door)
        return self.map.door_ornaments if on_door else self.map.ornaments_at(self.square.x, self.square.y)

    def ornament_names(self, record: Door | Sensor) -> vocabulary.Names:
        if isinstance(record, Door):
            return vocabulary.DOOR_ORNAMENTS
        return vocabulary.WALL_ORNAMENTS if self.on_wall else vocabulary.FLOOR_ORNAMENTS

    def map_number(self, name: str) -> int:
        """A map by its file's name, or by the digits that start it. ``@7`` is a map that may not exist."""
        if name.startswith("@"):
            return to_number(name[1:], "map", 255)
        name, spellings = _one_word(name), [_one_word(known) for known in self.map_names]
        found = [number for number, known in enumerate(spellings) if known == name] or [
            number for number, known in enumerate(spellings) if map_key(known) == map_key(name)
        ]
        if len(found) != 1:
            raise FormatError(f"there is no map called {name!r}; {suggestion(name, spellings)}")
        return found[0]


def _one_word(name: str) -> str:
    """A file's name as a line can give it: ``Old Crypt`` is ``old_crypt``."""
    return "_".join(fold_name(name).split())


def map_key(name: str) -> str:
    """What stays of a map's name when its file is renamed from ``01`` to ``01-cellar``."""
    digits = name[: len(name) - len(name.lstrip("0123456789"))]
    is_numbered = digits and not name[len(digits) :][:1].isalpha()
    return digits.lstrip("0") or "0" if is_numbered else _one_word(name)


class _Plain(NamedTuple):
    name: str
    is_flag: bool
    most: int


@cache
def _limits(record: type[Record]) -> dict[str, _Plain]:
    fields = {}
    for field in describe(record).fields:
        width = field.bits[1] - field.bits[0] + 1 if field.bits else 8 * (field.size_bytes or 0)
        fields[field.name] = _Plain(field.name, field.kind == "bool", (1 << width) - 1)
    return fields


def most_of(record: Record, name: str) -> int:
    """The greatest number that a field can hold."""
    return _limits(type(record))[name].most


def _plain_fields(record: Record) -> Iterable[_Plain]:
    if isinstance(record, Text) or getattr(record, "element", None) == Element.CORRIDOR:
        return ()
    return (field for field in _limits(type(record)).values() if field.name not in _SPECIAL)


def _plain_words(record: Record, usual: Record | None = None) -> Iterator[str]:
    """Fields that are zero are left out, unless they are not in the ``usual`` record."""
    for name, is_flag, _ in _plain_fields(record):
        value = getattr(record, name)
        if value or name in ("scope", "state") or (usual and getattr(usual, name)):
            yield (
                (name if value else f"{name}=no") if is_flag else f"{name}={spelled(value, _NAMED.get(name))}"
            )


def _read_plain(fields: Fields, record: Record, usual: Record | None = None) -> None:
    for name, is_flag, most in _plain_fields(record):
        default = getattr(usual, name) if usual else 0
        value = (
            fields.flag(name, bool(default))
            if is_flag
            else fields.number(name, most, default, _NAMED.get(name))
        )
        setattr(record, name, value)


def _given(**values: int) -> Iterator[str]:
    return (f"{name}={value}" for name, value in values.items() if value)


def square_words(record: SquareRecord) -> list[str]:
    """What the grids do not say of a square."""
    words = list(_plain_words(record, usual_square(Element(record.element), north_south=False)))
    if isinstance(record, DoorSquare | StairsSquare):
        words.append(f"passage={spelled(record.north_south, _PASSAGES)}")
    return words


def read_square(fields: Fields, record: SquareRecord, usual: SquareRecord) -> None:
    """Fields that are not given take their values from ``usual``."""
    _read_plain(fields, record, usual)
    if isinstance(record, DoorSquare | StairsSquare) and isinstance(usual, DoorSquare | StairsSquare):
        record.north_south = bool(fields.number("passage", 1, usual.north_south, _PASSAGES))


def thing_words(record: ThingRecord, cell: int, setting: Setting) -> list[str]:
    type = type_of(record)
    words = [str(type)]
    if (kind := kind_of(record)) is not None:
        words.append(spelled(kind, vocabulary.KINDS[type]))
    if isinstance(record, Sensor):
        ornament = dict(enumerate(setting.ornaments(record), 1)).get(record.ornament)
        words += _sensor_words(SensorReading(record, setting.on_wall, cell in setting.alcoves, ornament))
    elif isinstance(record, Teleporter):
        there = setting.map_names[record.map] if record.map < len(setting.map_names) else f"@{record.map}"
        words.append(f"target={record.x},{record.y}")
        words += [f"map={there}"] if record.map != setting.square.map else []
    elif isinstance(record, Group):
        words += _group_words(record)
    elif isinstance(record, Text) and not record.visible:
        words.append("hidden")
    elif isinstance(record, Scroll) and record.closed != 1:
        words.append(f"closed={record.closed}")
    elif isinstance(record, Projectile) and FIRST_SPELL <= record.slot < END:
        words.append(f"spell={spelled(record.slot - FIRST_SPELL, vocabulary.EXPLOSIONS)}")
    if isinstance(record, Door | Sensor) and record.ornament:
        words.append(f"ornament={_ornament_word(record.ornament, setting.ornaments(record))}")
    return [*words, *_plain_words(record), *cell_words(cell, setting)]


def cell_words(cell: int, setting: Setting) -> list[str]:
    if setting.on_wall:
        return [f"side={vocabulary.DIRECTIONS[cell]}"]
    return [f"cell={vocabulary.CORNERS[cell]}"] if cell else []


def read_cell(fields: Fields) -> int:
    return (fields.number("side", 3, 0, _CELLS) or fields.number("cell", 3, 0, _CELLS)) % 4


def read_thing(fields: Fields, record: ThingRecord, setting: Setting) -> None:
    """Set in ``record`` all that a line says, or says by silence. Ornaments are added to the map's lists."""
    if kind_of(record) is not None:
        setattr(record, "kind", fields.kind(most_of(record, "kind"), vocabulary.KINDS[type_of(record)]))  # noqa: B010
    if isinstance(record, Sensor):
        _read_sensor(fields, SensorReading(record, setting.on_wall))
    elif isinstance(record, Teleporter):
        record.x, record.y = _read_target(fields)
        name = fields.take("map")
        record.map = setting.square.map if name is None else setting.map_number(name)
    elif isinstance(record, Group):
        _read_group(fields, record)
    elif isinstance(record, Text):
        record.visible = not fields.flag("hidden")
    elif isinstance(record, Scroll):
        record.closed = fields.number("closed", most_of(record, "closed"), 1, {0: "no", 1: "yes"})
    elif isinstance(record, Projectile):
        none = END - FIRST_SPELL
        record.slot = FIRST_SPELL + fields.number("spell", none - 1, none, vocabulary.EXPLOSIONS)
    if isinstance(record, Door | Sensor):
        record.ornament = _read_ornament(
            fields.take("ornament"), setting.ornaments(record), setting.ornament_names(record)
        )
    _read_plain(fields, record, Teleporter(scope=3) if isinstance(record, Teleporter) else None)


def _ornament_word(ordinal: int, listed: list[int]) -> str:
    """The ornament's own number. ``@2`` is a place in the list that the number would not lead back to."""
    if ordinal <= len(listed) and listed.index(listed[ordinal - 1]) == ordinal - 1:
        return str(listed[ordinal - 1])
    return f"@{ordinal}"


def _read_ornament(word: str | None, listed: list[int], names: vocabulary.Names) -> int:
    if word is None:
        return 0
    if word.startswith("@"):
        return to_number(word[1:], "a place in the list of ornaments", MAX_LISTED)
    return listed_as(listed, to_number(word, "ornament", 255, names), "ornaments")


def _read_target(fields: Fields) -> list[int]:
    target = fields.numbers("target", MAX_SIDE - 1, _PAIR)
    if target is None:
        raise FormatError(f"this {fields.keyword} needs a square to act on, as in target=3,1")
    return target


def _sensor_words(reading: SensorReading) -> Iterator[str]:
    sensor, role, meaning = reading.sensor, reading.role, reading.data_meaning
    yield spelled(sensor.kind, reading.kinds)
    if reading.is_gate and sensor.data <= 0xFF:
        yield from (f"bits={spell_bits(sensor.data)}", f"wants={spell_bits(sensor.data >> 4)}")
    elif sensor.data or meaning not in ("data", "facing"):
        yield f"{meaning}={spelled(sensor.data, DATA_NAMES.get(meaning))}"
    if target := reading.target:
        yield f"target={target.x},{target.y}"
        yield from _given(target_cell=target.cell)
    elif role == "local":
        yield f"local={spelled(sensor.action, vocabulary.LOCAL_ACTIONS)}"
    elif role == "launcher":
        yield from _given(energy=sensor.action & 0xFF, loss=sensor.action >> 8)
    elif role == "generator":
        yield f"count={sensor.value & 7}"
        yield from ["random_count"] * (sensor.value >> 3)
        yield from _given(health=sensor.action & 15, pause=sensor.action >> 4)
    else:
        yield from _given(action=sensor.action)
    if role != "generator":
        yield from _given(delay=sensor.value)
    if sensor.local and role != "local":
        yield "local"


def _read_data(fields: Fields, reading: SensorReading) -> int:
    meaning, most = reading.data_meaning, most_of(reading.sensor, "data")
    data = fields.number(meaning, most, 0, DATA_NAMES.get(meaning))
    if reading.on_wall and reading.sensor.kind == InAlcove.ITEM:
        return fields.number("item", most, data, vocabulary.ICONS)
    if reading.is_gate:
        return (
            data & ~0xFF
            | _read_bits(fields, "bits", data & 15)
            | _read_bits(fields, "wants", data >> 4 & 15) << 4
        )
    return data


def _read_bits(fields: Fields, name: str, default: int) -> int:
    bits = fields.take(name)
    if bits is not None and (len(bits) != 4 or bits.strip("01")):
        raise FormatError(
            f"{name} is four bits, for the cells 0 to 3, as in {name}=1100; found {brief(bits)}"
        )
    return default if bits is None else int(bits[::-1], 2)


def _read_sensor(fields: Fields, reading: SensorReading) -> None:
    sensor = reading.sensor
    most_kind = most_of(sensor, "kind")
    sensor.kind = fields.kind(most_kind, _WALL_SENSORS if reading.on_wall else reading.kinds) & most_kind
    sensor.data = _read_data(fields, reading)
    role, most_action = reading.role, most_of(sensor, "action")
    if role in ("local", "remote"):
        local = fields.take("local")
        sensor.local = local is not None
        if local is None:
            x, y = _read_target(fields)
            sensor.action = Target(x, y, fields.number("target_cell", 3, 0, _CELLS) % 4).action
        else:
            sensor.action = to_number(local, "local", most_action, vocabulary.LOCAL_ACTIONS)
    else:
        sensor.local = fields.flag("local")
    if role == "launcher":
        sensor.action = fields.number("energy", 0xFF) | fields.number("loss", 15) << 8
    elif role == "passive":
        sensor.action = fields.number("action", most_action)
    if role == "generator":
        sensor.value = fields.number("count", 7, 1) | fields.flag("random_count") << 3
        sensor.action = fields.number("health", 15) | fields.number("pause", 0xFF) << 4
    else:
        sensor.value = fields.number("delay", most_of(sensor, "value"))


def _group_words(group: Group) -> Iterator[str]:
    members = range(group.count_minus_1 + 1)
    yield "health=" + ",".join(str(getattr(group, f"health{member}")) for member in members)
    corners = ",".join(vocabulary.CORNERS[group.cells >> 2 * member & 3] for member in members)
    yield "centred" if group.cells == CENTRED else f"cells={corners}"


def _read_group(fields: Fields, group: Group) -> None:
    healths = fields.numbers("health", 0xFFFF, range(1, 5))
    if healths is None:
        raise FormatError("a group needs the health of each creature, as in health=40,35")
    count = len(healths)
    group.count_minus_1 = count - 1
    for member, health in enumerate(healths):
        setattr(group, f"health{member}", health)
    cells = fields.numbers("cells", 3, range(count, count + 1), vocabulary.CORNERS)
    if fields.flag("centred", count == 1 and cells is None):
        group.cells = CENTRED
    else:
        absent = 0 if group.cells == CENTRED else group.cells >> 2 * count << 2 * count
        group.cells = absent | sum(cell << 2 * member for member, cell in enumerate(cells or range(count)))


def champion_words(champion: Champion, record: Text) -> list[str]:
    numbers = zip((*_VITALS, *_STATISTICS), (*champion.vitals, *champion.statistics), strict=True)
    return [
        "champion",
        "male" if champion.gender == "M" else "female",
        *(f"{name}={number}" for name, number in numbers),
        f"skills={','.join(map(str, champion.skills))}",
        *["visible"] * record.visible,
    ]


def read_champion(fields: Fields, lines: Sequence[str], record: Text) -> str:
    """The text that stores a champion, whose name and title are ``lines``."""
    if not 1 <= len(lines) <= 3:
        raise FormatError('a champion needs a name and may have a title, each on a line of its own: "ADA"')
    record.visible = fields.flag("visible")
    champion = Champion(
        "\n".join([*lines, "", ""][:3]),
        "MF"[fields.kind(1, {0: "male", 1: "female"})],
        [fields.number(name, 0xFFFF, usual) for name, usual in zip(_VITALS, (50, 500, 10), strict=True)],
        [fields.number(name, 0xFF, 40) for name in _STATISTICS],
        fields.numbers("skills", 15, range(16, 17)) or [0] * 16,
    )
    return champion.stored()


def spare_part(record: ThingRecord, *, listed: bool) -> ThingRecord:
    """A copy with all that lines say blanked. If it is ``listed``, its link follows from their order."""
    spare, blank = copy.copy(record), type(copy.copy(record))()
    unsaid = {"unused", "offset", "text", *([] if listed else ["next"])}
    if isinstance(record, Text) and not listed:
        unsaid.add("visible")
    if isinstance(record, Group):
        unsaid |= {f"health{member}" for member in range(record.count_minus_1 + 1, 4)}
    for name in _limits(type(spare)).keys() - unsaid:
        setattr(spare, name, getattr(blank, name))
    if isinstance(record, Group) and isinstance(spare, Group) and record.cells != CENTRED:
        shift = 2 * (record.count_minus_1 + 1)
        spare.cells = record.cells >> shift << shift or CENTRED
    return spare
