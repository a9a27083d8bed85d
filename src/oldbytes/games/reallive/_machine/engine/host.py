"""What the engine's parts may ask of the machine that holds them."""

from functools import cache
from typing import TypeVar

from oldbytes.debug import Address, Machine, Media, Noted, Setup, Value

from ..._transforms import Transform
from ..program import OFFSET_MASK, UNIT_SHIFT, Program

S = TypeVar("S")


class Host(Machine[S]):
    """The program, the place in it, and the ways to report events and faults. It knows none of the parts."""

    def __init__(self, program: Program, setup: Setup) -> None:
        super().__init__(setup)
        self.program = program
        self.numbers_of = cache(program.gameexe.numbers)
        self.place = program.entry(program.first if setup.scene is None else setup.scene, setup.entry)

    @property
    def address(self) -> Address:
        return Address(self.place >> UNIT_SHIFT, self.place & OFFSET_MASK)

    @property
    def transform(self) -> Transform:
        return self.program.loaded[self.place >> UNIT_SHIFT].transform

    def setting(self, key: str, *defaults: int) -> list[int]:
        """As many of a key's numbers in Gameexe.ini as there are defaults; or those, if it has fewer."""
        stated = self.numbers_of(key)
        return stated[: len(defaults)] if len(stated) >= len(defaults) else list(defaults)

    def decode(self, raw: bytes) -> str:
        """Text as the player sees it."""
        return self.program.letters.shown(self.transform.decode(raw))

    def shown(self, cell: int | bytes) -> Value:
        return cell if isinstance(cell, int) else self.decode(cell)

    def note(self, code: str, message: str) -> None:
        self.emit(Noted(self.address, code, "warning", message))

    def perform(self, command: Media) -> int | None:
        self.emit(command)
        return None if self.renderer is None else self.renderer.perform(command)
