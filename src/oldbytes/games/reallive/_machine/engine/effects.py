"""What an opcode may ask for. It returns one of these, and the machine's ``advance`` carries it out."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from oldbytes.debug import Wait

from .memory import Cell, Pages


class Goto(NamedTuple):
    place: int


class Call(NamedTuple):
    place: int
    is_far: bool = False
    arguments: tuple[Cell, ...] = ()


class Return(NamedTuple):
    is_far: bool
    value: int | None = None


class Stop(NamedTuple):
    pass


Caller: TypeAlias = tuple[int, bool, Sequence[int], Sequence[bytes], tuple[Cell, ...]]
"""On the call stack: the call's place, whether it is far, the caller's intL and strK, and the arguments.

It is a plain tuple because compiled code makes one for every call.
"""
FrozenCaller: TypeAlias = tuple[int, bool, tuple[int, ...], tuple[bytes, ...], tuple[Cell, ...]]


class Savepoint(NamedTuple):
    """Where a saved game would be. As an effect: go back there."""

    place: int
    stack: tuple[FrozenCaller, ...]
    ints: tuple[int, ...]
    strings: tuple[bytes, ...]
    banks: dict[int, Pages]


Effect: TypeAlias = int | Goto | Call | Return | Stop | Savepoint | Wait | None
"""None goes on to the next element, and so does a number, which is the result for ``store``.

After a `Wait` the opcode is called again, with the player's answer in the engine's ``reply``.
"""
