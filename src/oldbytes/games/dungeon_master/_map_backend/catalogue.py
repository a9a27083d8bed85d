"""What can be added on the Map: a designer's parts by name, then every item, creature and kind of sensor."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from .._format.records import Sensor
from .._format.things import Thing, ThingType
from .._model import vocabulary
from .._model.creatures import creature
from .._model.list_walk import Survey
from .._model.sensors import CLICKED, ROTATIONS, OnWall, SensorReading, reading_of
from .._textform.syntax import slug

_UNWIRED = "local=nothing"
_KEYHOLES = {
    "iron key": "iron keyhole",
    "key of B": "onyx keyhole",
    "solid key": "stone keyhole",
    "sapphire key": "double keyhole",
    **{
        f"{name} key": f"{name} keyhole"
        for name in "square tourquoise cross onyx skeleton gold winged topaz emerald ruby Ra master".split()  # noqa: SIM905
    },
}
_CHARGES = {
    "torch": 15,
    "waterskin": 3,
    "eye of time": 5,
    "stormring": 4,
    "flamitt": 7,
    "bolt blade": 14,
    "fury": 8,
    "vorpal blade": 14,
    "wand": 15,
    "teowand": 15,
    "yew staff": 12,
    "staff of manar": 15,
    "snake staff": 15,
    "dragon spit": 10,
    "sceptre of lyf": 15,
}
"""As such items have them in Dungeon Master."""
_POTION_POWER = 128


@dataclass(frozen=True)
class Entry:
    """``lines`` are for `add_thing`. The last is the one that a designer means."""

    name: str
    type: str
    lines: tuple[str, ...]
    text: str | None = None
    on_wall: bool | None = None
    """Whether it needs a wall or a floor; None if either will do."""
    needs_target: bool = False


def _sensor(name: str, *lines: str, on_wall: bool = True) -> Entry:
    return Entry(
        name, "sensor", tuple(f"sensor {line}" for line in lines), None, on_wall, _UNWIRED in lines[-1]
    )


def _parts() -> Iterator[Entry]:
    # As in the originals, a second sensor makes the lever flip: the last of a side decides the ornament.
    flip = "click local=rotate ornament=lever_down"
    yield _sensor("lever", flip, f"click {_UNWIRED} effect=toggle ornament=lever_up audible")
    yield _sensor("button", f"click {_UNWIRED} effect=toggle ornament=small_button audible")
    plate = f"{_UNWIRED} ornament=square_plate audible"
    yield _sensor("pressure plate", f"party {plate}", on_wall=False)
    yield _sensor("pressure plate to weigh down", f"anything effect=hold {plate}", on_wall=False)
    for key, keyhole in _KEYHOLES.items():
        yield _sensor(
            f"keyhole: {key}", f"lock item={slug(key)} {_UNWIRED} ornament={slug(keyhole)} once audible"
        )
    for coin in ("copper coin", "silver coin", "gold coin"):
        yield _sensor(
            f"coin slot: {coin}", f"lock item={slug(coin)} {_UNWIRED} ornament=coin_slot once audible"
        )
    yield _sensor("alcove", "disabled ornament=square_alcove")
    yield _sensor(
        "alcove that feels any item", f"any_item_inside {_UNWIRED} effect=hold ornament=square_alcove"
    )
    wanting = f"item_inside item=gold_coin {_UNWIRED} effect=hold ornament=square_alcove"
    yield _sensor("alcove that wants one item", wanting)
    yield _sensor("altar", "disabled ornament=vi_altar")
    yield _sensor("fountain", "disabled ornament=fountain")


def _items_and_creatures() -> Iterator[Entry]:
    for type, kinds in vocabulary.KINDS.items():
        for kind, name in kinds.items() if type is not ThingType.EXPLOSION else ():
            line = f"{type} {kind}"
            if type is ThingType.GROUP:
                line += f" health={creature(kind).base_health}"
            elif type is ThingType.POTION and name != "empty flask":
                line += f" power={_POTION_POWER}"
            elif name in _CHARGES:
                line += f" charges={_CHARGES[name]}"
            yield Entry(name, str(type), (line,), on_wall=False if type is ThingType.GROUP else None)
    yield Entry("scroll", "scroll", ("scroll",), "A NEW\nSCROLL")
    yield Entry("inscription", "text", ("text",), "NEW TEXT", on_wall=True)
    yield Entry("message", "text", ("text",), "NEW TEXT", on_wall=False)
    yield Entry("champion", "champion", ("champion male",), "NAME", on_wall=False)


def _bare_sensors() -> Iterator[Entry]:
    for on_wall, kinds in ((False, vocabulary.FLOOR_SENSORS), (True, vocabulary.WALL_SENSORS)):
        for kind, name in kinds.items():
            role = SensorReading(Sensor(kind=kind), on_wall).role
            words = [str(kind), {"remote": _UNWIRED, "launcher": "energy=100 loss=4"}.get(role, "")]
            if on_wall and kind in CLICKED:
                words.append(f"ornament={'mirror' if kind == OnWall.PORTRAIT else 'small_button'}")
            if on_wall and kind == OnWall.COUNTDOWN:
                words.append("count=2")
            yield _sensor(name, " ".join(words), on_wall=on_wall)


@cache
def catalogue() -> list[Entry]:
    return [*_parts(), *_items_and_creatures(), *_bare_sensors()]


def whole_part(survey: Survey, thing: Thing) -> list[Thing]:
    """A thing; and if it is a lever or a button of two sensors, the one that only changes its look."""
    home = survey.home(thing)
    if thing.type is not ThingType.SENSOR or home is None or not reading_of(survey, thing).on_wall:
        return [thing]
    side = [it for it in home.things if it.type is ThingType.SENSOR and it.cell == home.cell_of(thing)]
    records = [survey.dungeon.things.sensor[it.index] for it in side]
    flips = any(record.local and record.action in ROTATIONS for record in records)
    is_pair = len(side) == 2 and flips and all(record.kind == OnWall.CLICK for record in records)
    return side if is_pair else [thing]
