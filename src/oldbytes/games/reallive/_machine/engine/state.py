"""The state of a machine as one value."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from oldbytes.debug import Wait

from ..program import Program
from .clock import Clock
from .effects import Menu, Savepoint, Scenery, Sleep
from .memory import ALL_BANKS, FRESH_INTS, FRESH_STRINGS, INT_L, SHARED_BANKS, STR_K, fits, joined
from .mixer import Mixer
from .pointer import Pointer
from .stage.canvas import NOTHING
from .stage.stage import Stage
from .windows.console import TextState
from .windows.rlbabel_dll import BabelState


class Save(NamedTuple):
    point: Savepoint
    time: tuple[int, int, int, int, int, int, int, int]
    """Year, month, day, weekday, hour, minute, second and millisecond."""


class OpenMenu(NamedTuple):
    menu: Menu
    under: Wait | None
    """The wait that it interrupted; None if the script opened it."""


@dataclass(slots=True)
class System:
    """The engine's odds and ends. Only ``turns`` is changed in place."""

    babel_slots: tuple[int, ...] = ()
    title: bytes = b""
    read_flags: dict[int, bytes] = field(default_factory=dict)
    """For each scenario, a bit for each marker that has been passed."""
    selection: Savepoint | None = None
    savepoint: Savepoint | None = None
    """What a save would hold."""
    saves: dict[int, Save] = field(default_factory=dict)
    """By slot, the newest last."""
    takes_savepoints: bool = True
    modes: tuple[str, ...] = ()
    """Which of ``live`` and ``skip`` are on. ``auto`` is one of the player's settings."""
    sleep: Sleep | None = None
    menu: OpenMenu | None = None
    interruptions: tuple[tuple[int, TextState], ...] = ()
    """For each call that the player made from within a wait: the depth of the stack, and the windows."""
    pushed: tuple[Scenery, ...] = ()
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
    stage: Stage | None = None
    mixer: Mixer | None = None
    pointer: Pointer | None = None
    options: dict[str, int] | None = None
    """A dump of version 1 may lack these four."""


def check_savepoint(point: Savepoint, program: Program) -> None:
    """Raise `ValueError` unless a machine could be at this savepoint."""
    for place, _, ints, strings, _ in (*point.stack, (point.place, False, point.ints, point.strings, ())):
        if not program.holds(place):
            raise ValueError("it is at a place where this script has no instruction")
        if (len(ints), len(strings)) != (len(FRESH_INTS), len(FRESH_STRINGS)):
            raise ValueError("a frame has the wrong number of variables")
        if not (fits(INT_L, ints) and fits(STR_K, strings)):
            raise ValueError("a frame has a value that no variable can hold")
    if point.scenery:
        check_stage(point.scenery.stage)
    for bank, pages in point.banks.items():
        cells = joined(bank, pages) if bank in SHARED_BANKS else []
        if not cells or len(cells) != ALL_BANKS[bank].size or not fits(bank, cells):
            raise ValueError(f"bank {bank} is damaged")


def check_stage(stage: Stage) -> None:
    canvas = stage.canvas
    if not {*canvas.dcs.values(), *stage.backgrounds()} <= {NOTHING, *canvas.strokes}:
        raise ValueError("it shows a bitmap that it does not have")
    for number, stroke in canvas.strokes.items():
        is_in_order = max(NOTHING, stroke.base, stroke.source) < number <= canvas.last
        if not is_in_order or min(stroke.width, stroke.height) < 1:
            raise ValueError("one of its bitmaps is damaged")
