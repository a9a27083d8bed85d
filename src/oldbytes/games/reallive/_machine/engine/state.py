"""The state of a machine as one value."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from ..program import Program
from .clock import Clock
from .effects import Savepoint
from .memory import ALL_BANKS, FRESH_INTS, FRESH_STRINGS, INT_L, SHARED_BANKS, STR_K, fits, joined
from .windows.console import TextState
from .windows.rlbabel_dll import BabelState


@dataclass(slots=True)
class System:
    """The engine's odds and ends. Only ``turns`` is changed in place."""

    babel_slots: tuple[int, ...] = ()
    title: bytes = b""
    read_flags: dict[int, bytes] = field(default_factory=dict)
    """For each scenario, a bit for each marker that has been passed."""
    selection: Savepoint | None = None
    buttons: dict[int, tuple[int, int]] = field(default_factory=dict)
    """The group and number of each object that is a button."""
    mouse: tuple[int, int] = (0, 0)
    mouse_polls: int = 0
    turns: dict[int, tuple[int, int]] = field(default_factory=dict)
    """By place: an unknown command's turns since the last wait for the player, and the messages by then."""

    def copy(self) -> Self:
        return replace(self, turns=self.turns.copy())


class State(NamedTuple):
    core: Savepoint
    system: System
    clock: Clock
    text: TextState
    babel: BabelState


def check_savepoint(point: Savepoint, program: Program) -> None:
    """Raise `ValueError` unless a machine could be at this savepoint."""
    for place, _, ints, strings, _ in (*point.stack, (point.place, False, point.ints, point.strings, ())):
        if not program.holds(place):
            raise ValueError("it is at a place where this script has no instruction")
        if (len(ints), len(strings)) != (len(FRESH_INTS), len(FRESH_STRINGS)):
            raise ValueError("a frame has the wrong number of variables")
        if not (fits(INT_L, ints) and fits(STR_K, strings)):
            raise ValueError("a frame has a value that no variable can hold")
    for bank, pages in point.banks.items():
        cells = joined(bank, pages) if bank in SHARED_BANKS else []
        if not cells or len(cells) != ALL_BANKS[bank].size or not fits(bank, cells):
            raise ValueError(f"bank {bank} is damaged")
