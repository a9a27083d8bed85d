"""One game at one moment: the party, the messages on their way, and what differs from the world."""

import copy
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from .._format.things import Square, Thing
from .world import Creatures, Effect, Item, Mechanism


class Slot(NamedTuple):
    """A place in the queue of events. A later message for the same one overwrites the earlier."""

    tick: int
    rank: int
    """Within a tick, lower ranks go first."""
    square: Square
    cell: int


@dataclass
class State:
    party: Square
    facing: int
    champions: int
    pack: tuple[Item, ...] = ()
    """All that the party carries, with chests unpacked."""
    clock: int = 0
    pace_ticks: int = 2
    next_step_tick: int = 0
    queue: dict[Slot, Effect] = field(default_factory=dict)
    """In the order of making."""
    states: dict[Square, int] = field(default_factory=dict)
    sensors: dict[Square, tuple[Mechanism, ...]] = field(default_factory=dict)
    items: dict[Square, tuple[Item, ...]] = field(default_factory=dict)
    groups: dict[Square, Creatures | None] = field(default_factory=dict)
    visible: dict[Thing, bool] = field(default_factory=dict)
    rested_at: dict[Thing, int] = field(default_factory=dict)
    """The tick from which a generator works again."""
    has_won: bool = False
    freeze: str | None = None
    """Why the game would have frozen."""

    def moment(self) -> Hashable:
        """Equal at two points of a tick only if the same must follow from both."""
        changes = (self.queue, self.states, self.sensors, self.items, self.groups)
        return self.party, self.facing, *(tuple(each.items()) for each in changes)

    def copy(self) -> Self:
        made = copy.copy(self)
        vars(made).update(
            {name: dict(value) for name, value in vars(self).items() if isinstance(value, dict)}
        )
        return made
