"""The engine's parts put together, and saving and loading all of them."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, cast

from oldbytes.core import InvalidValueError, limits
from oldbytes.debug import Answer, ScriptError, Setup

from ..._rlbabel import slots_in
from ..leaves import reads_store_after
from ..program import Program
from .assets import Assets
from .clock import Clock
from .effects import Caller, FrozenCaller, Savepoint, Scenery
from .host import Host
from .memory import INT_L, LOCAL_NAMES, NAMES, SAVED_BANKS, SHARED_BANKS, STR_K, Memory
from .mixer import MUSIC, Mixer
from .options import Options, defaults_in
from .pointer import Pointer
from .stage.stage import Stage
from .state import State, System, check_savepoint, check_stage
from .windows.console import Console, TextState
from .windows.fonts import Font
from .windows.metrics import screen_size
from .windows.rlbabel_dll import Babel

if TYPE_CHECKING:
    from .stage.bitmaps import Bitmaps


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
        self.assets = Assets(self)
        self.font = Font.of(program)
        self.size = screen_size(program.gameexe)
        self.options = Options(defaults_in(program.gameexe))
        self.stage, self.mixer, self.pointer = Stage(), Mixer(), Pointer()
        self.console = Console(self, self.memory, self.assets)
        self.babel = Babel(self, self.memory, self.console, self.font)
        self.wants_frame = False
        """Whether the instruction that is running has polled in live mode, and time must pass after it."""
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

    @cached_property
    def bitmaps(self) -> "Bitmaps":
        from .stage.bitmaps import Bitmaps  # NumPy is slow to import, and most runs draw nothing.

        return Bitmaps(self.assets, self.font)

    @property
    def is_live(self) -> bool:
        return "live" in self.system.modes

    @property
    def is_skipping(self) -> bool:
        return "skip" in self.system.modes or (
            "control" in self.pointer.keys and bool(self.options.get("CtrlKeySkip"))
        )

    def set_mode(self, mode: str, is_on: bool) -> None:
        if mode == "auto":
            self.options.set("AutoMode", int(is_on))
        else:
            self.system.modes = tuple(sorted({*self.system.modes} - {mode} | ({mode} if is_on else set())))

    def poll(self) -> int:
        """The time, for an instruction that may be in a loop which waits for it to change."""
        if not self.is_live:
            return self.clock.poll(self.place)
        if self.place in self.clock.pollers:
            self.wants_frame = True
        else:
            self.clock.pollers += (self.place,)
        return self.clock.now_ms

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

    def pass_marker(self, scenario: int, marker: int) -> None:
        if not self.console.state.words and self.allows_savepoint(0, "SAVEPOINT_MESSAGE"):
            self.system.savepoint = self.savepoint()
        flags = int.from_bytes(self.system.read_flags.get(scenario, b""), "little")
        if not flags >> marker & 1:
            flags |= 1 << marker
            stored = flags.to_bytes((flags.bit_length() + 7) // 8, "little")
            self.system.read_flags = self.system.read_flags | {scenario: stored}

    # Saving

    def allows_savepoint(self, position: int, key: str) -> bool:
        """The scenario's header says 1 for yes, 2 for no, and 0 to leave it to Gameexe.ini."""
        policy = self.program.at(self.place).scenario.savepoints[position]
        return self.system.takes_savepoints and (policy == 1 if policy else self.setting(key, 1) != [0])

    def scenery(self) -> Scenery:
        music = self.mixer.playing(MUSIC, self.clock.now_ms)
        return Scenery(self.stage.copy(), self.console.state.copy(), music, self.system.title)

    def show_scenery(self, scenery: Scenery | None) -> None:
        """Music that loops starts again, unless it is still playing. None is an empty screen."""
        stage, text, music, self.system.title = scenery or (Stage(), TextState(), None, self.system.title)
        self.stage = replace(stage.copy(), transition=None, flash=None)
        self.console.state = replace(text.copy(), messages=self.console.state.messages)
        mixer, is_kept = self.mixer, music and music == self.mixer.tracks.get(MUSIC)
        mixer.tracks = {MUSIC: music} if music and is_kept else {}
        if music and not is_kept and music.end_ms is None:
            mixer.started += 1
            mixer.put(MUSIC, music._replace(serial=mixer.started, start_ms=self.clock.now_ms, paused_ms=None))

    def savepoint(self) -> Savepoint:
        return self._core((*SAVED_BANKS, LOCAL_NAMES), self.scenery())

    def _core(self, banks: Sequence[int], scenery: Scenery | None = None) -> Savepoint:
        stack, cells = self.stack, self.memory.cells
        for level, (place, is_far, ints, strings, arguments) in enumerate(stack):
            if isinstance(ints, list) or isinstance(strings, list):
                stack[level] = place, is_far, tuple(ints), tuple(strings), arguments
        frozen = cast("tuple[FrozenCaller, ...]", tuple(stack))
        cells[INT_L], cells[STR_K] = tuple(cells[INT_L]), tuple(cells[STR_K])
        return Savepoint(self.place, frozen, cells[INT_L], cells[STR_K], self.memory.save(banks), scenery)

    def go_back_to(self, point: Savepoint) -> None:
        self.program.at(point.place)
        self.place, self.stack[:] = point.place, point.stack
        self.memory.cells[INT_L], self.memory.cells[STR_K] = point.ints, point.strings

    def save(self) -> State:
        core, text = self._core(SHARED_BANKS), self.console.state.copy()
        parts = self.stage.copy(), copy(self.mixer), copy(self.pointer), self.options.changed
        return State(core, self.system.copy(), copy(self.clock), text, copy(self.babel.state), *parts)

    def load(self, state: State) -> None:
        self.go_back_to(state.core)
        self.memory.load(state.core.banks)
        self.system, self.clock = state.system.copy(), copy(state.clock)
        self.console.state, self.babel.state = state.text.copy(), copy(state.babel)
        self.stage, self.options.changed = (state.stage or Stage()).copy(), state.options or {}
        self.mixer, self.pointer = copy(state.mixer or Mixer()), copy(state.pointer or Pointer())

    def check_state(self, state: State) -> None:
        system = state.system
        saved = (save.point for save in system.saves.values())
        for point in filter(None, (state.core, system.selection, system.savepoint, *saved)):
            check_savepoint(point, self.program)
        for stage in filter(None, (state.stage, *(each.stage for each in system.pushed))):
            check_stage(stage)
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
