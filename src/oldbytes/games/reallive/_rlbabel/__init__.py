"""Installing rlBabel in a game: the line in Gameexe.ini, and the display routine for each scenario.

The routine is display.rlasm, and `spare_variables` finds variables for it that the game leaves alone.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from importlib.resources import files
from string import Template
from typing import NamedTuple

from oldbytes.core import Error, InvalidValueError, Problem

from .._archive.relocation import Replacement, relocate
from .._archive.scenario import Scenario
from .._assembly import assemble, format_expression
from .._bytecode import END_TEXT, Command, Halt, Kind, Store, Variable, constant_value
from .._game import Novel
from .._gameexe import Gameexe
from .spare_variables import Usage, Use

__all__ = ["Installation", "is_babel", "keeps_a_result", "slots_in"]

_SLOTS = 16
_STR_S, _STR_M = 0x12, 0x0C
_INTEGER_BANKS = (0x02, 0x05, 0x04, 0x03, 0x01, 0x00)
_MESSAGE_MODULE = (0, 3)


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


class Installation:
    """``reserved`` holds indices of strS that are wanted for something else."""

    def __init__(self, novel: Novel, reserved: Collection[int] = ()) -> None:
        self._novel = novel
        slots = slots_in(novel.gameexe())
        usable = [slot for slot in slots if slots[slot]] or [n for n in range(_SLOTS) if n not in slots]
        if not usable:
            raise InvalidValueError(f"rlBabel needs a DLL slot, and Gameexe.ini fills all {_SLOTS}")
        self.slot = min(usable)
        usage = Usage(self._scenarios())
        usage.mark(_STR_S, list(reserved), Use.NAMED)
        taken = [usage.take(banks) for banks in ((_STR_S, _STR_M), (_STR_S, _STR_M), _INTEGER_BANKS)]
        (self.buffer, self._empty, self._next_x), uses = zip(*taken, strict=True)
        self._use = max(uses)
        if self._use is Use.NAMED:
            message = "rlBabel needs two string variables and one integer, and the game leaves none spare"
            raise InvalidValueError(message, code="no-scratch")

    def _scenarios(self) -> Iterator[Scenario]:
        for number in self._novel.numbers():
            with suppress(Error):
                if len((scenario := self._novel.scenario(number)).code):
                    yield scenario

    @property
    def message_start(self) -> bytes:
        """The engine sets its read flag and its savepoint only when it is given text, so it is given none."""
        return Command.of("strout", self._empty).encode()

    def with_routine(self, scenario: Scenario) -> Routine:
        """The routine goes last, before any end text, so that every other element keeps its place."""
        words = {"slot": str(self.slot)}
        for name, variable in (("buffer", self.buffer), ("next_x", self._next_x)):
            words |= {name: format_expression(variable), f"{name}_at": str(_address(variable))}
        source = (files(__name__) / "display.rlasm").read_text("utf-8")
        routine, code = assemble(Template(source).safe_substitute(words)), scenario.code
        end = code.kinds.rfind(Kind.TEXT)
        is_last = end >= 0 and code.raw(end).startswith(END_TEXT) and not code.kinds[end + 1 :].strip(b"\0")
        at = end if is_last else len(code)
        data = routine.scenario.data.removesuffix(Halt().encode() * is_last)
        changed = relocate(scenario, [Replacement(at, at, data, local=True)])
        return Routine(
            changed, *(code.offsets[at] + routine.labels[name] for name in ("show_buffer", "show"))
        )

    def finish(self) -> Iterator[Problem]:
        """Name the DLL in Gameexe.ini, if that was opened too, and say what is left for the user."""
        variables = ", ".join(map(format_expression, (self.buffer, self._empty, self._next_x)))
        message = f"messages now go through rlBabel, which uses {variables}; ship rlBabel.dll with the game"
        yield Problem("rlbabel-installed", "note", message)
        if self._use is not Use.NONE:
            message = "the game names none of rlBabel's variables, but may reach them by a range or an index"
            yield Problem("rlbabel-scratch", "note", f"{message}; compare --ignore-text shows if it does")
        if self.slot in slots_in(self._novel.gameexe()):
            return
        key, document = f"DLL.{self.slot:03}", self._novel.gameexe_document()
        if document and self._novel.workspace.is_folder:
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
        if (opcode or code.kinds[later] == Kind.ASSIGNMENT) and Store().encode() in code.raw(later)[2:]:
            return True
        if (opcode and opcode[:2] != _MESSAGE_MODULE) or later > index + 50:
            break
    return False
