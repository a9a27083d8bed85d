"""What a sensor's ``data`` and ``action`` mean, which depends on its kind and on whether it is on a wall."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from .._format.records import Sensor
from . import vocabulary

Role = Literal["remote", "local", "launcher", "generator", "passive"]
DataMeaning = Literal["item", "spell", "creature", "facing", "portrait", "count", "data"]

PORTRAIT = 127
_GENERATOR = 6
_LAUNCHERS = frozenset({7, 8, 9, 10, 14, 15})
_PASSIVE_ON_WALLS = frozenset({18, PORTRAIT})
_FLOOR_DATA: Mapping[int, DataMeaning] = {3: "facing", 4: "item", _GENERATOR: "creature", 8: "item"}
_WALL_DATA: Mapping[int, DataMeaning] = {6: "count", 8: "spell", 10: "spell", PORTRAIT: "portrait"}
_WALL_ITEM_KINDS = frozenset({3, 4, 7, 9, 11, 12, 13, 16, 17})
DATA_NAMES: Mapping[DataMeaning, vocabulary.Names] = {
    "item": vocabulary.ICONS,
    "spell": vocabulary.EXPLOSIONS,
    "creature": vocabulary.CREATURES,
    "facing": {0: "any", **{number + 1: name for number, name in vocabulary.DIRECTIONS.items()}},
}


class Target(NamedTuple):
    """Where a remote sensor sends its message, on its own map."""

    x: int
    y: int
    cell: int

    @classmethod
    def of(cls, action: int) -> "Target":
        return cls(action >> 2 & 31, action >> 7, action & 3)

    @property
    def action(self) -> int:
        return self.cell | self.x << 2 | self.y << 7


@dataclass(frozen=True, slots=True)
class SensorReading:
    """A sensor, read for the square that it is on."""

    sensor: Sensor
    on_wall: bool

    @property
    def kinds(self) -> vocabulary.Names:
        return vocabulary.WALL_SENSORS if self.on_wall else vocabulary.FLOOR_SENSORS

    @property
    def role(self) -> Role:
        """Which reading ``action`` has. A passive sensor has no use for it."""
        kind = self.sensor.kind
        if kind == 0 or (self.on_wall and kind in _PASSIVE_ON_WALLS):
            return "passive"
        if self.on_wall and kind in _LAUNCHERS:
            return "launcher"
        if not self.on_wall and kind == _GENERATOR:
            return "generator"
        return "local" if self.sensor.local else "remote"

    @property
    def data_meaning(self) -> DataMeaning:
        kind = self.sensor.kind
        if self.on_wall and kind in _WALL_ITEM_KINDS:
            return "item"
        return (_WALL_DATA if self.on_wall else _FLOOR_DATA).get(kind, "data")

    @property
    def target(self) -> Target | None:
        return Target.of(self.sensor.action) if self.role == "remote" else None

    @property
    def label(self) -> str:
        kind = self.kinds.get(self.sensor.kind, f"kind {self.sensor.kind}")
        subject = DATA_NAMES.get(self.data_meaning, {}).get(self.sensor.data)
        return f"{kind}: {subject}" if subject not in (None, "any") else kind
