"""Module Mem. Stepping through a packed view moves by fields."""

from collections.abc import Iterable, Sequence
from itertools import repeat

from oldbytes.debug import ScriptError

from ..engine import Engine
from ..engine.memory import ALL_BANKS, Reference
from ..numbers import wrap
from .declaring import opcode


def series(engine: Engine, first: Reference, count: int, step: int = 1) -> list[Reference]:
    """The variables are checked before any is used, so that a huge count costs nothing."""
    size = ALL_BANKS[first.bank].size
    count = min(count, 1) if step == 0 and count > size else count
    last = first.moved(step * (count - 1))
    if count > 0 and not (0 <= first.position < size and 0 <= last.position < size):
        message = f"{first} to {last} is out of range: the indices are 0 to {size - 1}"
        engine.complain("bad-index", message, "stopped at the edge")
    moved = (first.moved(step * at) for at in range(min(count, size) * (0 <= first.position < size)))
    return [reference for reference in moved if 0 <= reference.position < size]


def between(engine: Engine, first: Reference, last: Reference) -> list[Reference]:
    if first.bank != last.bank:
        raise ScriptError(f"a range cannot go from {first} to {last}, in another bank", code="bad-index")
    return series(engine, first, last.position - first.position + 1)


def fill(engine: Engine, references: Sequence[Reference], values: Iterable[int]) -> None:
    for reference, value in zip(references, values, strict=False):
        engine.memory.write_int(*reference, value)


def _values(engine: Engine, references: Iterable[Reference]) -> list[int]:
    return [engine.memory.read_int(*reference) for reference in references]


@opcode("setarray", "I i*")
def setarray(engine: Engine, first: Reference, *values: int) -> None:
    fill(engine, series(engine, first, len(values)), values)


@opcode("setrng", "I I", "I I i")
def setrng(engine: Engine, first: Reference, last: Reference, value: int = 0) -> None:
    fill(engine, between(engine, first, last), repeat(value))


@opcode("cpyrng", "I I i")
def cpyrng(engine: Engine, source: Reference, target: Reference, count: int) -> None:
    fill(engine, series(engine, target, count), _values(engine, series(engine, source, count)))


@opcode("setarray_stepped", "I i i*")
def setarray_stepped(engine: Engine, first: Reference, step: int, *values: int) -> None:
    fill(engine, series(engine, first, len(values), step), values)


@opcode("setrng_stepped", "I i i", "I i i i")
def setrng_stepped(engine: Engine, first: Reference, step: int, count: int, value: int = 0) -> None:
    fill(engine, series(engine, first, count, step), repeat(value))


@opcode("cpyvars", "I i I*")
def cpyvars(engine: Engine, first: Reference, offset: int, *sources: Reference) -> None:
    values = (engine.memory.read_int(*source.moved(offset)) for source in sources)
    fill(engine, series(engine, first, len(sources)), values)


@opcode("sum", "I I")
def sum_range(engine: Engine, first: Reference, last: Reference) -> int:
    return wrap(sum(_values(engine, between(engine, first, last))))


@opcode("sums", "(II)*")
def sum_ranges(engine: Engine, *ranges: tuple[Reference, Reference]) -> int:
    return wrap(sum(sum_range(engine, *ends) for ends in ranges))
