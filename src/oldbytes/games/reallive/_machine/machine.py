"""The RealLive machine: the stepper, the one place that advances, and the debugger's view of the engine."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice

from oldbytes.core import InvalidValueError, LimitError, NotFoundError, limits
from oldbytes.debug import (
    Address,
    Answer,
    Frame,
    Instruction,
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
from . import tweaks
from .actions import Action, Actions
from .compiler.hot_code import LONGEST_TRACE, Entry, Region
from .engine import Engine
from .engine.effects import Call, Effect, Goto, Return, Savepoint, Stop
from .engine.memory import (
    ALL_BANKS,
    FRESH_INTS,
    FRESH_STRINGS,
    GLOBAL_BANKS,
    INT_L,
    LOCAL_NAMES,
    NAMES,
    SAVED_BANKS,
    STORE,
    STR_K,
    Cell,
    in_use,
    parse_name,
)
from .engine.windows.metrics import screen_size
from .listing import instruction_at, messages_in, routines_in, start_of_message
from .numbers import wrap
from .opcodes import MODULES
from .program import OFFSET_MASK, Program, address_of, place_of


class RealLiveMachine(Engine):
    registers = ("store",)
    hot_steps = 200
    """How often `run` steps over an element before it compiles from there."""

    def __init__(self, program: Program, setup: Setup) -> None:
        super().__init__(program, setup)
        self._prepare = Actions(self)
        self._actions: dict[int, Action] = {}
        self._following: dict[int, int] = {}
        """By place, for every element that has been reached: the place of the next one."""
        self._entries: dict[int, Entry] = {}
        self._heat: dict[int, int] = {}
        self._compiled_limits = (0, 0)

    # Stepping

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
            self.forget_code()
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
                region = Region(self, self._following, self.after)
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
            self.go_back_to(effect)
        else:
            self.halt()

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
        self.forget_code()

    def move_to(self, address: Address) -> None:
        self.place = place_of(address)

    def tweak(self, address: Address, operand: int, value: Value) -> None:
        script = self.program[self.instruction(address).address.unit]
        tweaks.tweak(script, script.code.index_at(address.offset), operand, value)
        self.forget_code()

    def store_tweaks(self) -> Sequence[str]:
        return tweaks.store_tweaks(self.program)

    def forget_code(self) -> None:
        super().forget_code()
        for cache in (self._actions, self._entries, self._heat):
            cache.clear()
