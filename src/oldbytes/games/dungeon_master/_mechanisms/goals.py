"""What a route expects, and what finishing a dungeon means."""

from typing import Literal, NamedTuple, Protocol

from .._format.things import Square
from .._model import vocabulary
from .._model.sensors import OnWall
from .world import OPEN, SHUT, World, place

_LORD_CHAOS = 23
_COMPLETE_FIRESTAFF = vocabulary.ICON_OF["the firestaff (complete)"]


class Outcome(Protocol):
    """What is so in one game, or what may be so in any."""

    def is_at(self, square: Square) -> bool: ...
    def has_state(self, square: Square, state: int) -> bool: ...
    def holds(self, icon: int) -> bool: ...
    def meets(self, kind: int) -> bool: ...
    @property
    def has_won(self) -> bool: ...


class Goal(NamedTuple):
    """``number`` is an item's icon or a kind of creature."""

    kind: Literal["ending", "at", "open", "shut", "holding", "meeting"]
    square: Square = Square(0, 0, 0)
    number: int = 0

    def is_met(self, outcome: Outcome) -> bool:
        match self.kind:
            case "ending":
                return outcome.has_won
            case "at":
                return outcome.is_at(self.square)
            case "holding":
                return outcome.holds(self.number)
            case "meeting":
                return outcome.meets(self.number)
        return outcome.has_state(self.square, OPEN if self.kind == "open" else SHUT)

    def __str__(self) -> str:
        names = {"holding": vocabulary.ICONS, "meeting": vocabulary.CREATURES}.get(self.kind)
        if names:
            return f"{self.kind} {names.get(self.number, self.number)}"
        return self.kind if self.kind == "ending" else f"{self.kind} {place(self.square)}"


def usual_goal(world: World) -> list[Goal]:
    """The dungeon's ending. Dungeon Master has no such sensor: its engine ends it at Lord Chaos."""
    if any(sensor.is_a(OnWall.END_GAME) for sensor in world.sensors):
        return [Goal("ending")]
    if any(site.group and site.group.kind == _LORD_CHAOS for site in world.furnished):
        return [Goal("holding", number=_COMPLETE_FIRESTAFF), Goal("meeting", number=_LORD_CHAOS)]
    return []
