"""The RealLive machine: the stepper, the one place that advances, and the protocol's view of its state."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from copy import copy
from datetime import datetime
from itertools import islice
from typing import cast

from oldbytes.core import InvalidValueError, LimitError, NotFoundError, limits
from oldbytes.debug import (
    Address,
    Answer,
    Frame,
    Instruction,
    Machine,
    Media,
    Noted,
    Said,
    Screen,
    ScriptError,
    Setup,
    Unit,
    Value,
    Wait,
)

from .._archive.seen_txt import loose_number
from .._bytecode import Kind
from .._rlbabel import slots_in
from .._transforms import Transform
from . import tweaks
from .actions import Action, Actions
from .clock import Clock
from .compiler.hot_code import LONGEST_TRACE, Entry, Region
from .effects import Call, Caller, Effect, FrozenCaller, Goto, Return, Savepoint, Stop
from .listing import instruction_at, messages_in, reads_store_after, routines_in, start_of_message
from .memory import (
    ALL_BANKS,
    FRESH_INTS,
    FRESH_STRINGS,
    GLOBAL_BANKS,
    INT_L,
    LOCAL_NAMES,
    NAMES,
    SAVED_BANKS,
    SHARED_BANKS,
    STORE,
    STR_K,
    Cell,
    Memory,
    in_use,
    parse_name,
)
from .numbers import wrap
from .opcodes import MODULES
from .program import OFFSET_MASK, UNIT_SHIFT, Program, address_of, place_of
from .state import State, System, check_savepoint
from .windows.babel import Babel
from .windows.console import Console
from .windows.fonts import Font
from .windows.metrics import screen_size


class RealLiveMachine(Machine[State]):
    registers = ("store",)
    hot_steps = 200
    """How often `run` steps over an element before it compiles from there."""

    def __init__(self, program: Program, setup: Setup) -> None:
        super().__init__(setup)
        self.program = program
        self.place = program.entry(program.first if setup.scene is None else setup.scene, setup.entry)
        self.stack: list[Caller] = []
        self.reply: Answer | None = None
        """The player's answer, while the opcode that waited for it is called again."""
        self.started = _start_time(setup.start_time)
        self.memory = Memory(self)
        self.clock = Clock(setup.seed)
        self.system = System()
        self.console = Console(self)
        self.babel = Babel(self, Font(str(program.workspace.options.get("font", "")) or None))
        self._prepare = Actions(self)
        self._actions: dict[int, Action] = {}
        self._following: dict[int, int] = {}
        """By place, for every element that has been reached: the place of the next one."""
        self._uses_result: dict[int, bool] = {}
        self._entries: dict[int, Entry] = {}
        self._heat: dict[int, int] = {}
        self._compiled_limits = (0, 0)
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

    # Stepping

    @property
    def address(self) -> Address:
        return Address(self.place >> UNIT_SHIFT, self.place & OFFSET_MASK)

    @property
    def position(self) -> int:
        return self.place

    def execute(self) -> None:
        try:
            self.advance((self._actions.get(self.place) or self._action())())
        except ScriptError as error:
            if error.code == "stuck":
                raise
            self.complain(error.code, error.message, "skipped")
            self.advance(None)

    def run(self, steps: int) -> None:
        stop = self.steps + steps
        if not (self.on_read or self.on_write):
            self._run_compiled(stop - LONGEST_TRACE, stop)
        while self.status == "ready" and self.steps < stop:
            self.step()

    def _run_compiled(self, last_start: int, stop: int) -> None:
        if self._compiled_limits != (current := (limits.call_frames, limits.string_bytes)):
            self._forget_code()
            self._compiled_limits = current
        entries, heat, hot_steps = self._entries, self._heat, self.hot_steps
        while self.status == "ready" and self.steps <= last_start:
            if entry := entries.get(place := self.place):
                self.place, left = entry(stop - self.steps)
                if self.steps < stop - left:
                    self.steps = stop - left
                    continue
            heat[place] = count = heat.get(place, 0) + 1
            self.step()
            if count == hot_steps:
                region = Region(self, self._following)
                entries |= region.compile(place)
                # A run that starts in the middle of a trace is no reason to compile all of it again.
                heat |= dict.fromkeys(region.places, -10 * hot_steps)

    def resume(self, answer: Answer) -> None:
        self.reply = answer
        try:
            self.execute()
        finally:
            self.reply = None

    def _action(self) -> Action:
        script = self.program.at(self.place)
        index = script.index_of(self.place)
        if index == len(script.code):
            return Stop
        self._following[self.place] = script.start + script.code.offsets[index + 1]
        try:
            action = self._actions[self.place] = self._prepare.of(script.element(index), script)
        except (RecursionError, LimitError):
            raise ScriptError("this element is nested too deeply to be run", code="limit") from None
        return action

    def advance(self, effect: Effect) -> None:
        """The one place where the position changes."""
        if effect is None:
            self.place = self.after(self.place)
        elif isinstance(effect, int):
            self.memory.write_int(STORE, 0, effect)
            self.place = self.after(self.place)
        elif isinstance(effect, Goto):
            self.place = self._landing(effect.place)
        elif isinstance(effect, Call):
            self.place = self._enter(effect)
        elif isinstance(effect, Return):
            self.place = self._leave(effect)
        elif isinstance(effect, Wait):
            self.system.turns.clear()
            self.system.mouse_polls *= effect.kind == "click"
            self.wait(effect)
        elif isinstance(effect, Savepoint):
            self.console.end_message()
            self.console.clear(self.console.state.window)
            self.memory.overwrite(effect.banks)
            self._go_back_to(effect)
        else:
            self.halt()

    def halt(self) -> None:
        self.console.end_message()
        super().halt()

    def after(self, place: int) -> int:
        if following := self._following.get(place):
            return following
        script = self.program.at(place)
        return script.start + script.code.offsets[min(script.index_of(place) + 1, len(script.code))]

    def _landing(self, place: int) -> int:
        if place not in self._following and not self.program.holds(place):
            size = len(self.program.at(place).code.data)
            where = "past the end of the code" if place & OFFSET_MASK > size else "inside an instruction"
            raise ScriptError(f"the jump goes to 0x{place & OFFSET_MASK:X}, {where}", code="bad-jump")
        return place

    def require_frames(self, more: int) -> None:
        if len(self.stack) + more >= limits.call_frames:
            raise ScriptError(
                f"the calls go deeper than the limit of {limits.call_frames:,} frames; "
                "if that is right, raise it with --limit call-frames=N",
                code="frame-limit",
            )

    def _enter(self, call: Call) -> int:
        self.require_frames(1)
        target, cells = self._landing(call.place), self.memory.cells
        ints = [value for value in call.arguments if isinstance(value, int)]
        strings = [value for value in call.arguments if isinstance(value, bytes)]
        if len(ints) > len(FRESH_INTS) or len(strings) > len(FRESH_STRINGS):
            message = f"a call can pass 40 integers and 3 strings, not {len(ints)} and {len(strings)}"
            self.complain("bad-index", message, "the rest were dropped")
        self.stack.append((self.place, call.is_far, cells[INT_L], cells[STR_K], call.arguments))
        cells[INT_L], cells[STR_K] = FRESH_INTS, FRESH_STRINGS
        for index, number in enumerate(ints[: len(FRESH_INTS)]):
            self.memory.write_int(INT_L, index, number)
        for index, text in enumerate(strings[: len(FRESH_STRINGS)]):
            self.memory.write_string(STR_K, index, text)
        return target

    def _leave(self, effect: Return) -> int:
        word = "rtl" if effect.is_far else "ret"
        if not self.stack:
            self.complain("bad-return", f"{word} has no call to return from", "halted")
            self.halt()
            return self.place
        if self.stack[-1][1] != effect.is_far:
            message = f"{word} cannot return from a {'gosub' if effect.is_far else 'farcall'}"
            self.complain("bad-return", message, "returned all the same")
        place, _, self.memory.cells[INT_L], self.memory.cells[STR_K], _ = self.stack.pop()
        if effect.value is not None:
            self.memory.write_int(STORE, 0, effect.value)
        return self.after(place)

    # For the opcodes

    @property
    def transform(self) -> Transform:
        return self.program.loaded[self.place >> UNIT_SHIFT].transform

    def shown(self, cell: Cell) -> Value:
        return cell if isinstance(cell, int) else self.transform.decode(cell)

    def note(self, code: str, message: str) -> None:
        self.emit(Noted(self.address, code, "warning", message))

    def perform(self, command: Media) -> int | None:
        self.emit(command)
        return None if self.renderer is None else self.renderer.perform(command)

    def is_result_used(self) -> bool:
        """Whether the script reads ``store`` straight after this command."""
        if self.place not in self._uses_result:
            script = self.program.at(self.place)
            self._uses_result[self.place] = reads_store_after(script, script.index_of(self.place))
        return self._uses_result[self.place]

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

    def _go_back_to(self, point: Savepoint) -> None:
        self.program.at(point.place)
        self.place, self.stack[:] = point.place, point.stack
        self.memory.cells[INT_L], self.memory.cells[STR_K] = point.ints, point.strings

    def save(self) -> State:
        core, text = self.savepoint(SHARED_BANKS), self.console.state.copy()
        return State(core, self.system.copy(), copy(self.clock), text, copy(self.babel.state))

    def load(self, state: State) -> None:
        self._go_back_to(state.core)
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

    # Looking at the code

    def units(self) -> Sequence[int]:
        return self.program.numbers

    def unit(self, unit: int) -> Unit:
        return self.program[unit].unit

    def instructions(self, unit: int) -> Sequence[Instruction]:
        script = self.program[unit]
        return [instruction_at(script, index) for index in range(len(script.code))]

    def instruction(self, address: Address) -> Instruction:
        script = self.program[address.unit]
        if address.offset < 0 or not script.code.is_boundary(address.offset):
            raise NotFoundError(f"no instruction starts at {address}")
        return instruction_at(script, script.code.index_at(address.offset))

    def addresses(self, unit: int) -> Iterable[Address]:
        code = self.program[unit].code
        kinds = zip(code.offsets, code.kinds, strict=False)
        counted = [Address(unit, at) for at, kind in kinds if kind not in (Kind.LINE, Kind.COMMA, Kind.HALT)]
        return counted[:-1] if counted and self.instruction(counted[-1]).opcode == "halt" else counted

    def routines(self, unit: int) -> Iterable[int]:
        return routines_in(self.program[unit])

    def messages(self, unit: int) -> Iterable[Said]:
        return messages_in(self.program[unit])

    def find_message(self, id: str) -> Address | None:
        name, _, own = id.rpartition("/")[2].partition(".")
        number = loose_number(f"{name}.TXT")
        return (
            start_of_message(self.program[number], own)
            if number is not None and number in self.program
            else None
        )

    def visited(self) -> Set[Address]:
        return set(map(address_of, self._following))

    def modules(self) -> Sequence[str]:
        return MODULES

    # Looking at the state

    @property
    def depth(self) -> int:
        return len(self.stack) + 1

    def frames(self, most: int | None = None) -> Sequence[Frame]:
        return list(islice(self._frames(), most))

    def _frames(self) -> Iterator[Frame]:
        place, ints, strings = self.place, self.memory.cells[INT_L], self.memory.cells[STR_K]
        for call, _, caller_ints, caller_strings, arguments in reversed(
            [(0, False, (), (), ()), *self.stack]
        ):
            script = self.program.at(place)
            starts = script.label_offsets[: bisect_right(script.label_offsets, place & OFFSET_MASK)]
            name = f"{script.name}.{script.labels[starts[-1]]}" if starts else script.name
            variables = self._named([(INT_L, ints), (STR_K, strings)])
            line = script.line_of(script.index_of(place))
            yield Frame(address_of(place), name, tuple(map(self.shown, arguments)), variables, line)
            place, ints, strings = call, caller_ints, caller_strings

    def _named(self, banks: Iterable[tuple[int, Sequence[Cell]]]) -> dict[str, Value]:
        return {name: self.shown(cell) for bank, cells in banks for name, cell in in_use(bank, cells)}

    def _in_banks(self, *banks: int) -> dict[str, Value]:
        return self._named((bank, self.memory.cells[bank]) for bank in banks)

    def variables(self) -> Mapping[str, Value]:
        return self._in_banks(*sorted([*SAVED_BANKS, *GLOBAL_BANKS, INT_L, STR_K], key=ALL_BANKS.__getitem__))

    def scopes(self) -> Mapping[str, Mapping[str, Value]]:
        return {
            "Saved game": self._in_banks(*SAVED_BANKS),
            "Global": self._in_banks(*GLOBAL_BANKS),
            "Names": self._in_banks(NAMES, LOCAL_NAMES),
            "Registers": {"store": self.read("store")},
        }

    def read(self, name: str) -> Value:
        return self.shown(self.memory.peek(parse_name(name)))

    def cell_of(self, name: str) -> str:
        return str(parse_name(name).cell)

    def write(self, name: str, value: Value) -> None:
        reference = parse_name(name)
        if isinstance(value, str) == bool(ALL_BANKS[reference.bank].bits):
            expected = "a whole number" if isinstance(value, str) else "a string"
            raise InvalidValueError(f"{reference} holds {expected}, not {value!r}")
        if isinstance(value, int) and not -(1 << 31) <= value < 1 << 32:
            raise InvalidValueError(f"{reference} holds 32 bits, and {value:,} needs more")
        self.memory.poke(reference, wrap(value) if isinstance(value, int) else self.transform.encode(value))

    def screen(self) -> Screen:
        hot_areas = (*(self.waiting.choices if self.waiting else ()), *self.babel.links())
        title = self.transform.decode(self.system.title)
        return Screen(*screen_size(self.program.gameexe), title, tuple(self.console.windows()), hot_areas)

    def unfinished_message(self) -> Said | None:
        return self.console.message()

    @property
    def is_typesetting(self) -> bool:
        return self.babel.state.is_showing

    # Experiments

    def switch_off(self, modules: Collection[str]) -> None:
        super().switch_off(modules)
        self._forget_code()

    def move_to(self, address: Address) -> None:
        self.place = place_of(address)

    def tweak(self, address: Address, operand: int, value: Value) -> None:
        script = self.program[self.instruction(address).address.unit]
        tweaks.tweak(script, script.code.index_at(address.offset), operand, value)
        self._forget_code()

    def store_tweaks(self) -> Sequence[str]:
        return tweaks.store_tweaks(self.program)

    def _forget_code(self) -> None:
        for cache in (self._actions, self._entries, self._heat, self._uses_result):
            cache.clear()


def _start_time(text: str) -> datetime:
    try:
        started = datetime.fromisoformat(text)
    except ValueError:
        started = datetime.max
    if started.year > 9000:
        raise InvalidValueError(f"expected a date and time such as 2000-01-01T12:00, found {text!r}")
    return started
