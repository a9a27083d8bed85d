"""The engine's parts put together, and saving and loading all of them."""

from collections.abc import Sequence
from copy import copy
from datetime import datetime
from typing import cast

from oldbytes.core import InvalidValueError, limits
from oldbytes.debug import Answer, ScriptError, Setup

from ..._rlbabel import slots_in
from ..leaves import reads_store_after
from ..program import Program
from .clock import Clock
from .effects import Caller, FrozenCaller, Savepoint
from .host import Host
from .memory import INT_L, LOCAL_NAMES, NAMES, SAVED_BANKS, SHARED_BANKS, STR_K, Memory
from .state import State, System, check_savepoint
from .windows.console import Console
from .windows.fonts import Font
from .windows.rlbabel_dll import Babel


class Engine(Host[State]):
    """All that an opcode can see and change. Stepping is left to the machine, which derives from this."""

    def __init__(self, program: Program, setup: Setup) -> None:
        super().__init__(program, setup)
        self.stack: list[Caller] = []
        self.reply: Answer | None = None
        """The player's answer, while the opcode that waited for it is called again."""
        self.started = _start_time(setup.start_time)
        self.memory = Memory(self)
        self.clock = Clock(setup.seed)
        self.system = System()
        self.console = Console(self, self.memory)
        font = Font(str(program.workspace.options.get("font", "")) or None)
        self.babel = Babel(self, self.memory, self.console, font)
        self._uses_result: dict[int, bool] = {}
        self._apply_settings()

    def _apply_settings(self) -> None:
        gameexe = self.program.gameexe
        self.system.babel_slots = tuple(slot for slot, is_babel in slots_in(gameexe).items() if is_babel)
        for prefix, bank in (("NAME", NAMES), ("LOCALNAME", LOCAL_NAMES)):
            for setting in reversed(gameexe.under(prefix)):
                letters = [ord(letter) - ord("A") for letter in setting.key.rpartition(".")[2].upper()]
                if setting.strings and len(letters) in (1, 2) and all(0 <= each < 26 for each in letters):
                    index = letters[0] if len(letters) == 1 else 26 * (letters[0] + 1) + letters[1]
                    self.memory.cells[bank][index] = setting.strings[0]

    def halt(self) -> None:
        self.console.end_message()
        super().halt()

    def require_frames(self, more: int) -> None:
        if len(self.stack) + more >= limits.call_frames:
            raise ScriptError(
                f"the calls go deeper than the limit of {limits.call_frames:,} frames; "
                "if that is right, raise it with --limit call-frames=N",
                code="frame-limit",
            )

    def is_result_used(self) -> bool:
        """Whether the script reads ``store`` straight after this command."""
        if self.place not in self._uses_result:
            script = self.program.at(self.place)
            self._uses_result[self.place] = reads_store_after(script, script.index_of(self.place))
        return self._uses_result[self.place]

    def forget_code(self) -> None:
        """Drop whatever was worked out from the code, which may now run differently."""
        self._uses_result.clear()

    def mark_as_read(self, scenario: int, marker: int) -> None:
        flags = int.from_bytes(self.system.read_flags.get(scenario, b""), "little")
        if not flags >> marker & 1:
            flags |= 1 << marker
            stored = flags.to_bytes((flags.bit_length() + 7) // 8, "little")
            self.system.read_flags = self.system.read_flags | {scenario: stored}

    # Saving

    def savepoint(self, banks: Sequence[int] = SAVED_BANKS) -> Savepoint:
        stack, cells = self.stack, self.memory.cells
        for level, (place, is_far, ints, strings, arguments) in enumerate(stack):
            if isinstance(ints, list) or isinstance(strings, list):
                stack[level] = place, is_far, tuple(ints), tuple(strings), arguments
        frozen = cast("tuple[FrozenCaller, ...]", tuple(stack))
        cells[INT_L], cells[STR_K] = tuple(cells[INT_L]), tuple(cells[STR_K])
        return Savepoint(self.place, frozen, cells[INT_L], cells[STR_K], self.memory.save(banks))

    def go_back_to(self, point: Savepoint) -> None:
        self.program.at(point.place)
        self.place, self.stack[:] = point.place, point.stack
        self.memory.cells[INT_L], self.memory.cells[STR_K] = point.ints, point.strings

    def save(self) -> State:
        core, text = self.savepoint(SHARED_BANKS), self.console.state.copy()
        return State(core, self.system.copy(), copy(self.clock), text, copy(self.babel.state))

    def load(self, state: State) -> None:
        self.go_back_to(state.core)
        self.memory.load(state.core.banks)
        self.system, self.clock = state.system.copy(), copy(state.clock)
        self.console.state, self.babel.state = state.text.copy(), copy(state.babel)

    def check_state(self, state: State) -> None:
        for point in filter(None, (state.core, state.system.selection)):
            check_savepoint(point, self.program)
        if (
            not state.babel.at >= 0
            or state.babel.word_end > len(state.babel.units)
            or b"" in state.babel.units
        ):
            raise ValueError("rlBabel is outside its text")


def _start_time(text: str) -> datetime:
    try:
        started = datetime.fromisoformat(text)
    except ValueError:
        started = datetime.max
    if started.year > 9000:
        raise InvalidValueError(f"expected a date and time such as 2000-01-01T12:00, found {text!r}")
    return started
