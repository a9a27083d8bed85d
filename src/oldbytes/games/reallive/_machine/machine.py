"""The RealLive machine: the stepper with a player, and the debugger's view of it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from oldbytes.core import InvalidValueError, NotFoundError
from oldbytes.debug import (
    Address,
    Answer,
    Click,
    Control,
    Frame,
    HasScreen,
    Instruction,
    Playing,
    Said,
    SavedGame,
    Screen,
    ScreenObject,
    Unit,
    Value,
    Wait,
)

from .._archive.seen_txt import loose_number
from .._bytecode import Kind
from . import controls, menus, tweaks
from .engine.effects import Menu
from .engine.memory import (
    ALL_BANKS,
    GLOBAL_BANKS,
    INT_L,
    LOCAL_NAMES,
    NAMES,
    SAVED_BANKS,
    STR_K,
    Cell,
    in_use,
    parse_name,
)
from .listing import instruction_at, message_at, messages_in, routines_in, start_of_message
from .numbers import wrap
from .opcodes import MODULES
from .opcodes.media.sound import audible
from .program import OFFSET_MASK, address_of, place_of
from .screen.frame import every_part, next_change_ms
from .stepper import Stepper

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .probing import Prober
    from .screen.painter import Painter

T = TypeVar("T")


class _Addresses(Set[Address]):
    """A view of some places."""

    def __init__(self, places: Collection[int]) -> None:
        self._places = places

    def __contains__(self, address: object) -> bool:
        return isinstance(address, Address) and place_of(address) in self._places

    def __iter__(self) -> Iterator[Address]:
        return map(address_of, self._places)

    def __len__(self) -> int:
        return len(self._places)

    @classmethod
    def _from_iterable(cls, addresses: Iterable[T]) -> set[T]:
        return set(addresses)


class RealLiveMachine(Stepper, HasScreen):
    version = "2"
    registers = ("store",)

    # The player

    def take(self, given: Control, /) -> None:
        controls.take(self, given)

    def resume(self, answer: Answer) -> None:
        if self.system.menu:
            menus.choose(self, answer)
        else:
            super().resume(answer)

    def open_menu(self, menu: Menu) -> None:
        menus.open_menu(self, menu)

    def wait(self, wait: Wait) -> None:
        super().wait(controls.timed(self, wait))

    def clicks(self) -> Sequence[Click]:
        return self._prober.clicks(self.snapshot())

    @cached_property
    def _prober(self) -> Prober:
        from .probing import Prober

        return Prober(RealLiveMachine(self.program, self.setup))

    # The screen

    @cached_property
    def _painter(self) -> Painter:
        from .screen.painter import Painter  # Pillow and NumPy are slow to import.

        return Painter(self)

    def picture(self, after_ms: int = 0, *, with_text: bool = True) -> NDArray[np.uint8]:
        return self._painter.frame(self.clock.now_ms + after_ms, with_text=with_text)

    def next_change(self, after_ms: int = 0) -> int | None:
        now_ms = self.clock.now_ms + after_ms
        return None if (at_ms := next_change_ms(self, now_ms)) is None else max(1, at_ms - now_ms)

    def objects(self) -> Sequence[ScreenObject]:
        return [part.described() for part in every_part(self)]

    def object_at(self, x: int, y: int) -> ScreenObject | None:
        return part.described() if (part := self._painter.part_at(x, y)) else None

    def sounds(self, after_ms: int = 0) -> Sequence[Playing]:
        return audible(self, self.clock.now_ms + after_ms)

    def sound_data(self, key: str) -> bytes | None:
        kind, _, name = key.partition(":")
        sound = self.assets.voice(name) if kind == "voice" else self.assets.sound(name)
        return sound.playable() if sound else None

    def backlog(self) -> Sequence[Said]:
        return self.console.state.backlog

    def saves(self) -> Sequence[SavedGame]:
        return menus.saved_games(self)

    def modes(self) -> Set[str]:
        return {*self.system.modes, *["auto"] * bool(self.options.get("AutoMode"))}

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
        return messages_in(self.program[unit], self.program.letters)

    def find_message(self, id: str) -> Address | None:
        name, _, own = id.rpartition("/")[2].partition(".")
        number = loose_number(f"{name}.TXT")
        return (
            start_of_message(self.program[number], own)
            if number is not None and number in self.program
            else None
        )

    def message_id(self, address: Address) -> str | None:
        script = self.program[address.unit]
        own = message_at(script, script.code.index_at(address.offset))
        return own and f"{script.name}.{own}"

    def entries(self, unit: int) -> Mapping[int, Address]:
        offsets = {0: 0} | dict(self.program[unit].scenario.entrypoints)
        return {number: Address(unit, offset) for number, offset in sorted(offsets.items())}

    def visited(self) -> Set[Address]:
        return _Addresses(self._following)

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
        cell = (
            wrap(value)
            if isinstance(value, int)
            else self.transform.encode(self.program.letters.stored(value))
        )
        self.memory.poke(reference, cell)

    def screen(self) -> Screen:
        hot_areas = (*(self.waiting.choices if self.waiting else ()), *self.babel.links())
        title = self.decode(self.system.title)
        return Screen(*self.size, title, tuple(self.console.windows()), hot_areas)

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
        self.system.sleep = self.system.menu = None

    def tweak(self, address: Address, operand: int, value: Value) -> None:
        script = self.program[self.instruction(address).address.unit]
        tweaks.tweak(script, script.code.index_at(address.offset), operand, value)
        self.forget_code()

    def store_tweaks(self) -> Sequence[str]:
        return tweaks.store_tweaks(self.program)
