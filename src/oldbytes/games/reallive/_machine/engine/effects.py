"""What an opcode may ask for. It returns one of these, and the machine's ``advance`` carries it out."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from oldbytes.debug import Wait

from .memory import Cell, Pages
from .mixer import Track
from .stage.stage import Stage
from .windows.console import TextState


class Goto(NamedTuple):
    place: int


class Call(NamedTuple):
    place: int
    is_far: bool = False
    arguments: tuple[Cell, ...] = ()


class Return(NamedTuple):
    is_far: bool
    value: int | None = None
    resumes: bool = False
    """Whether to go back to the caller's own instruction, whose wait the call interrupted."""


class Sleep(NamedTuple):
    """Let time pass, and go on with ``result``. Only in live mode does the machine really wait."""

    milliseconds: int
    result: int | None = None
    until: Literal["time", "click", "input"] = "time"
    """What else ends it. After a click, a result is 1 for the left button and -1 for the right."""
    is_before: bool = False
    """Whether the instruction is then run again, having done nothing yet."""


class Menu(NamedTuple):
    """Open one of the engine's own menus."""

    kind: Literal["system", "save", "load"]


class Stop(NamedTuple):
    pass


Caller: TypeAlias = tuple[int, bool, Sequence[int], Sequence[bytes], tuple[Cell, ...]]
"""On the call stack: the call's place, whether it is far, the caller's intL and strK, and the arguments.

It is a plain tuple because compiled code makes one for every call.
"""
FrozenCaller: TypeAlias = tuple[int, bool, tuple[int, ...], tuple[bytes, ...], tuple[Cell, ...]]


class Scenery(NamedTuple):
    """What a saved game shows and plays."""

    stage: Stage
    text: TextState
    music: Track | None
    title: bytes


class Savepoint(NamedTuple):
    """Where a saved game would be. As an effect: go back there."""

    place: int
    stack: tuple[FrozenCaller, ...]
    ints: tuple[int, ...]
    strings: tuple[bytes, ...]
    banks: dict[int, Pages]
    scenery: Scenery | None = None


Effect: TypeAlias = int | Goto | Call | Return | Stop | Savepoint | Sleep | Menu | Wait | None
"""None goes on to the next element, and so does a number, which is the result for ``store``.

After a `Wait` the opcode is called again, with the player's answer in the engine's ``reply``.
"""
