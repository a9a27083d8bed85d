"""Module Mem. Stepping through a packed view moves by fields."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import TYPE_CHECKING

from oldbytes.debug import ScriptError

from ..memory import ALL_BANKS, Reference
from ..numbers import wrap
from .declaring import opcode

if TYPE_CHECKING:
    from ..machine import RealLiveMachine


def _series(machine: RealLiveMachine, first: Reference, count: int, step: int = 1) -> list[Reference]:
    """The variables are checked before any is used, so that a huge count costs nothing."""
    size = ALL_BANKS[first.bank].size
    count = min(count, 1) if step == 0 and count > size else count
    last = first.moved(step * (count - 1))
    if count > 0 and not (0 <= first.position < size and 0 <= last.position < size):
        message = f"{first} to {last} is out of range: the indices are 0 to {size - 1}"
        machine.complain("bad-index", message, "stopped at the edge")
    series = (first.moved(step * at) for at in range(min(count, size) * (0 <= first.position < size)))
    return [reference for reference in series if 0 <= reference.position < size]


def between(machine: RealLiveMachine, first: Reference, last: Reference) -> list[Reference]:
    if first.bank != last.bank:
        raise ScriptError(f"a range cannot go from {first} to {last}, in another bank", code="bad-index")
    return _series(machine, first, last.position - first.position + 1)


def fill(machine: RealLiveMachine, references: Sequence[Reference], values: Iterable[int]) -> None:
    for reference, value in zip(references, values, strict=False):
        machine.memory.write_int(*reference, value)


def _values(machine: RealLiveMachine, references: Iterable[Reference]) -> list[int]:
    return [machine.memory.read_int(*reference) for reference in references]


@opcode("setarray", "I i*")
def setarray(machine: RealLiveMachine, first: Reference, *values: int) -> None:
    fill(machine, _series(machine, first, len(values)), values)


@opcode("setrng", "I I", "I I i")
def setrng(machine: RealLiveMachine, first: Reference, last: Reference, value: int = 0) -> None:
    fill(machine, between(machine, first, last), repeat(value))


@opcode("cpyrng", "I I i")
def cpyrng(machine: RealLiveMachine, source: Reference, target: Reference, count: int) -> None:
    fill(machine, _series(machine, target, count), _values(machine, _series(machine, source, count)))


@opcode("setarray_stepped", "I i i*")
def setarray_stepped(machine: RealLiveMachine, first: Reference, step: int, *values: int) -> None:
    fill(machine, _series(machine, first, len(values), step), values)


@opcode("setrng_stepped", "I i i", "I i i i")
def setrng_stepped(machine: RealLiveMachine, first: Reference, step: int, count: int, value: int = 0) -> None:
    fill(machine, _series(machine, first, count, step), repeat(value))


@opcode("cpyvars", "I i I*")
def cpyvars(machine: RealLiveMachine, first: Reference, offset: int, *sources: Reference) -> None:
    values = (machine.memory.read_int(*source.moved(offset)) for source in sources)
    fill(machine, _series(machine, first, len(sources)), values)


@opcode("sum", "I I")
def sum_range(machine: RealLiveMachine, first: Reference, last: Reference) -> int:
    return wrap(sum(_values(machine, between(machine, first, last))))


@opcode("sums", "(II)*")
def sum_ranges(machine: RealLiveMachine, *ranges: tuple[Reference, Reference]) -> int:
    return wrap(sum(sum_range(machine, *ends) for ends in ranges))
