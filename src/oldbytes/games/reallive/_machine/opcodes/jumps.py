"""Module Jmp, and the opcodes of Sys that work on the call stack."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from oldbytes.core import Error
from oldbytes.debug import ScriptError

from ..engine import Engine
from ..engine.effects import Call, Effect, Goto, Return
from ..engine.memory import INT_L, STR_K, Cell
from ..operands import Datum
from .declaring import opcode


class Targets(NamedTuple):
    places: Sequence[int]
    cases: Sequence[Callable[[], int] | None]
    """What gives each case's value. None is the default."""


def _declare_branches(verb: str, go: Callable[[int], Effect]) -> None:
    @opcode(verb)
    def always(engine: Engine, targets: Targets) -> Effect:
        return go(targets.places[0])

    @opcode(f"{verb}_if", "i")
    def when(engine: Engine, targets: Targets, condition: int) -> Effect:
        return go(targets.places[0]) if condition else None

    @opcode(f"{verb}_unless", "i")
    def unless(engine: Engine, targets: Targets, condition: int) -> Effect:
        return None if condition else go(targets.places[0])

    @opcode(f"{verb}_on", "i")
    def on(engine: Engine, targets: Targets, index: int) -> Effect:
        return go(targets.places[index]) if 0 <= index < len(targets.places) else None

    @opcode(f"{verb}_case", "i")
    def case(engine: Engine, targets: Targets, value: int) -> Effect:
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


def _entry(engine: Engine, scene: int, entrypoint: int) -> int:
    try:
        return engine.program.entry(scene, entrypoint)
    except Error as error:
        raise ScriptError(str(error), code="bad-jump") from None


@opcode("gosub_with", "v*")
def gosub_with(engine: Engine, targets: Targets, *specials: Datum) -> Effect:
    return Call(targets.places[0], False, _passed(specials))


@opcode("jump", "i", "i i")
def jump(engine: Engine, scene: int, entrypoint: int = 0) -> Goto:
    """Nothing comes after a jump, so if its scenario is missing, the repair is to leave that part out."""
    program = engine.program
    if scene not in program and (later := [each for each in program.numbers if each > scene]):
        engine.complain("bad-jump", f"there is no scenario {scene}", f"went on in scenario {later[0]}")
        scene, entrypoint = later[0], 0
    return Goto(_entry(engine, scene, entrypoint))


@opcode("farcall", "i", "i i")
@opcode("farcall_with", "i i v*")
def farcall(engine: Engine, scene: int, entrypoint: int = 0, *specials: Datum) -> Effect:
    return Call(_entry(engine, scene, entrypoint), True, _passed(specials))


@opcode("ret")
@opcode("ret_with", "i", "")
def ret(engine: Engine, value: int | None = None) -> Effect:
    return Return(False, value)


@opcode("rtl")
@opcode("rtl_with", "i", "")
def rtl(engine: Engine, value: int | None = None) -> Effect:
    return Return(True, value)


@opcode("pushStringValueUp", "i s")
def push_string_up(engine: Engine, index: int, text: bytes) -> None:
    if not engine.stack:
        raise ScriptError("there is no caller to give the string to", code="bad-return")
    place, is_far, ints, strings, arguments = engine.stack[-1]
    if not 0 <= index < len(strings):
        raise ScriptError(f"there is no strK[{index}]: the indices are 0 to 2", code="bad-index")
    engine.stack[-1] = place, is_far, ints, (*strings[:index], text, *strings[index + 1 :]), arguments


@opcode("CallStackSize")
def call_stack_size(engine: Engine) -> int:
    return len(engine.stack)


@opcode("CallStackClear")
@opcode("CallStackTrunc", "i")
def truncate_call_stack(engine: Engine, size: int = 0) -> None:
    del engine.stack[max(0, size) :]


@opcode("CallStackPop", "i", "")
def pop_call_stack(engine: Engine, count: int = 1) -> None:
    truncate_call_stack(engine, len(engine.stack) - count)


@opcode("CallStackNop", "i", "")
def pad_call_stack(engine: Engine, count: int = 1) -> None:
    engine.require_frames(count)
    cells = engine.memory.cells
    engine.stack += [(engine.place, False, tuple(cells[INT_L]), tuple(cells[STR_K]), ())] * count
