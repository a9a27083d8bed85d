"""Installing rlBabel in a game: the line in Gameexe.ini, and the display routine for each scenario.

The routine is display.rlasm, and `spare_variables` finds variables for it that the game leaves alone.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from string import Template
from typing import NamedTuple, Self

from oldbytes.core import InvalidValueError, Problem

from .._archive.relocation import Replacement, relocate
from .._archive.scenario import Scenario
from .._assembly import Assembled, assemble, format_expression
from .._bytecode import END_TEXT, Command, Constant, Halt, Kind, Store, Variable, constant_value
from .._game import Novel
from .._gameexe import Gameexe
from .spare_variables import Usage, Use

__all__ = ["Installation", "is_babel", "keeps_a_result", "slot_for_babel", "slots_in"]

_SLOTS = 16
_STR_S, _STR_M = 0x12, 0x0C
_INTEGER_BANKS = (0x02, 0x05, 0x04, 0x03, 0x01, 0x00)
_MESSAGE_MODULE = (0, 3)
_STORE = Store().encode()


def is_babel(name: bytes) -> bool:
    return name.lower().startswith(b"rlbabel")


def slots_in(gameexe: Gameexe) -> dict[int, bool]:
    """The slots that have a DLL, and whether it is rlBabel."""
    numbered = ((setting.key.rpartition(".")[2], setting) for setting in reversed(gameexe.under("DLL")))
    return {
        int(slot): any(map(is_babel, each.strings))
        for slot, each in numbered
        if slot.isdecimal() and len(slot) < 10
    }


class Routine(NamedTuple):
    scenario: Scenario
    show_buffer: int
    show: int
    """These are the offsets of the labels in display.rlasm."""


def slot_for_babel(gameexe: Gameexe) -> int:
    slots = slots_in(gameexe)
    usable = [slot for slot in slots if slots[slot]] or [n for n in range(_SLOTS) if n not in slots]
    if not usable:
        raise InvalidValueError(f"rlBabel needs a DLL slot, and Gameexe.ini fills all {_SLOTS}")
    return min(usable)


@dataclass(frozen=True)
class Installation:
    slot: int
    addresses: tuple[int, ...]
    """Of the buffer, an empty string and an integer: each a bank times 65,536 plus an index."""
    use: Use
    """The most that the game may do with any of them."""

    @classmethod
    def plan(cls, novel: Novel, reserved: Collection[int] = ()) -> Self:
        """``reserved`` holds indices of strS that are wanted for something else."""
        usage = Usage(novel.readable_scenarios().values())
        usage.mark(_STR_S, list(reserved), Use.NAMED)
        taken = [usage.take(banks) for banks in ((_STR_S, _STR_M), (_STR_S, _STR_M), _INTEGER_BANKS)]
        variables, uses = zip(*taken, strict=True)
        if max(uses) is Use.NAMED:
            message = "rlBabel needs two string variables and one integer, and the game leaves none spare"
            raise InvalidValueError(message, code="no-scratch")
        return cls(slot_for_babel(novel.gameexe()), tuple(map(_address, variables)), max(uses))

    @cached_property
    def _variables(self) -> list[Variable]:
        return [Variable(address >> 16, Constant(address & 0xFFFF)) for address in self.addresses]

    @property
    def buffer(self) -> Variable:
        return self._variables[0]

    @cached_property
    def message_start(self) -> bytes:
        """The engine sets its read flag and its savepoint only when it is given text, so it is given none."""
        return Command.of("strout", self._variables[1]).encode()

    @cached_property
    def _routine(self) -> Assembled:
        words = {"slot": str(self.slot)}
        for name, variable in (("buffer", self.buffer), ("next_x", self._variables[2])):
            words |= {name: format_expression(variable), f"{name}_at": str(_address(variable))}
        source = (files(__name__) / "display.rlasm").read_text("utf-8")
        return assemble(Template(source).safe_substitute(words))

    def with_routine(self, scenario: Scenario) -> Routine:
        """The routine goes last, before any end text, so that every other element keeps its place."""
        routine, code = self._routine, scenario.code
        end = code.kinds.rfind(Kind.TEXT)
        is_last = end >= 0 and code.raw(end).startswith(END_TEXT) and not code.kinds[end + 1 :].strip(b"\0")
        at = end if is_last else len(code)
        data = routine.scenario.data.removesuffix(Halt().encode() * is_last)
        changed = relocate(scenario, [Replacement(at, at, data, local=True)])
        return Routine(
            changed, *(code.offsets[at] + routine.labels[name] for name in ("show_buffer", "show"))
        )

    def finish(self, novel: Novel) -> Iterator[Problem]:
        """Name the DLL in Gameexe.ini, if that was opened too, and say what is left for the user."""
        variables = ", ".join(map(format_expression, self._variables))
        message = f"messages now go through rlBabel, which uses {variables}; ship rlBabel.dll with the game"
        yield Problem("rlbabel-installed", "note", message)
        if self.use is not Use.NONE:
            message = "the game names none of rlBabel's variables, but may reach them by a range or an index"
            yield Problem("rlbabel-scratch", "note", f"{message}; compare --ignore-text shows if it does")
        if self.slot in slots_in(novel.gameexe()):
            return
        key, document = f"DLL.{self.slot:03}", novel.gameexe_document()
        if document and novel.workspace.is_folder:
            document.store(document.gameexe.with_setting(key, b'"rlBabel"'))
        else:
            yield Problem("needs-rlbabel", "warning", f'add the line #{key}="rlBabel" to Gameexe.ini')


def _address(variable: Variable) -> int:
    return variable.bank << 16 | (constant_value(variable.index) or 0)


def keeps_a_result(scenario: Scenario, index: int) -> bool:
    """Whether ``store`` is read from here on before it can have changed. Calling the DLL would spoil it."""
    code = scenario.code
    for later in range(index, len(code)):
        opcode = code.opcode(later)
        if (opcode or code.kinds[later] == Kind.ASSIGNMENT) and _STORE in code.raw(later)[2:]:
            return True
        if (opcode and opcode[:2] != _MESSAGE_MODULE) or later > index + 50:
            break
    return False
