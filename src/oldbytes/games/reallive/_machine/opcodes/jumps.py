"""Module Jmp, and the opcodes of Sys that work on the call stack."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from oldbytes.core import Error
from oldbytes.debug import ScriptError

from ..effects import Call, Effect, Goto, Return
from ..memory import INT_L, STR_K, Cell
from .declaring import opcode

if TYPE_CHECKING:
    from ..machine import RealLiveMachine
    from ..operands import Datum


class Targets(NamedTuple):
    places: Sequence[int]
    cases: Sequence[Callable[[], int] | None]
    """What gives each case's value. None is the default."""


def _declare_branches(verb: str, go: Callable[[int], Effect]) -> None:
    @opcode(verb)
    def always(machine: RealLiveMachine, targets: Targets) -> Effect:
        return go(targets.places[0])

    @opcode(f"{verb}_if", "i")
    def when(machine: RealLiveMachine, targets: Targets, condition: int) -> Effect:
        return go(targets.places[0]) if condition else None

    @opcode(f"{verb}_unless", "i")
    def unless(machine: RealLiveMachine, targets: Targets, condition: int) -> Effect:
        return None if condition else go(targets.places[0])

    @opcode(f"{verb}_on", "i")
    def on(machine: RealLiveMachine, targets: Targets, index: int) -> Effect:
        return go(targets.places[index]) if 0 <= index < len(targets.places) else None

    @opcode(f"{verb}_case", "i")
    def case(machine: RealLiveMachine, targets: Targets, value: int) -> Effect:
        for place, case_value in zip(*targets, strict=True):
            if case_value is None or case_value() == value:
                return go(place)
        raise ScriptError(f"no case is {value}, and there is no default", code="bad-jump")


_declare_branches("goto", Goto)
_declare_branches("gosub", Call)


def _passed(specials: Sequence[Datum]) -> tuple[Cell, ...]:
    """The values of a call's specials, each of which may be in brackets."""
    values: list[Cell] = []
    for special in specials:
        values += _passed(special[1:]) if isinstance(special, tuple) else [special]
    return tuple(values)


def _entry(machine: RealLiveMachine, scene: int, entrypoint: int) -> int:
    try:
        return machine.program.entry(scene, entrypoint)
    except Error as error:
        raise ScriptError(str(error), code="bad-jump") from None


@opcode("gosub_with", "v*")
def gosub_with(machine: RealLiveMachine, targets: Targets, *specials: Datum) -> Effect:
    return Call(targets.places[0], False, _passed(specials))


@opcode("jump", "i", "i i")
def jump(machine: RealLiveMachine, scene: int, entrypoint: int = 0) -> Goto:
    return Goto(_entry(machine, scene, entrypoint))


@opcode("farcall", "i", "i i")
@opcode("farcall_with", "i i v*")
def farcall(machine: RealLiveMachine, scene: int, entrypoint: int = 0, *specials: Datum) -> Effect:
    return Call(_entry(machine, scene, entrypoint), True, _passed(specials))


@opcode("ret")
@opcode("ret_with", "i", "")
def ret(machine: RealLiveMachine, value: int | None = None) -> Effect:
    return Return(False, value)


@opcode("rtl")
@opcode("rtl_with", "i", "")
def rtl(machine: RealLiveMachine, value: int | None = None) -> Effect:
    return Return(True, value)


@opcode("pushStringValueUp", "i s")
def push_string_up(machine: RealLiveMachine, index: int, text: bytes) -> None:
    if not machine.stack:
        raise ScriptError("there is no caller to give the string to", code="bad-return")
    place, is_far, ints, strings, arguments = machine.stack[-1]
    if not 0 <= index < len(strings):
        raise ScriptError(f"there is no strK[{index}]: the indices are 0 to 2", code="bad-index")
    machine.stack[-1] = place, is_far, ints, (*strings[:index], text, *strings[index + 1 :]), arguments


@opcode("CallStackSize")
def call_stack_size(machine: RealLiveMachine) -> int:
    return len(machine.stack)


@opcode("CallStackClear")
@opcode("CallStackTrunc", "i")
def truncate_call_stack(machine: RealLiveMachine, size: int = 0) -> None:
    del machine.stack[max(0, size) :]


@opcode("CallStackPop", "i", "")
def pop_call_stack(machine: RealLiveMachine, count: int = 1) -> None:
    truncate_call_stack(machine, len(machine.stack) - count)


@opcode("CallStackNop", "i", "")
def pad_call_stack(machine: RealLiveMachine, count: int = 1) -> None:
    machine.require_frames(count)
    cells = machine.memory.cells
    machine.stack += [(machine.place, False, tuple(cells[INT_L]), tuple(cells[STR_K]), ())] * count
