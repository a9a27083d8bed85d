"""What a simulation may have besides its core: code, variables, text and a screen."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence, Set
from typing import TYPE_CHECKING

from oldbytes.core import NotFoundError, UnsupportedError

from .events import Said
from .program import Address, Frame, Instruction, Unit, Value
from .screen import Playing, SavedGame, ScreenObject

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class HasCode(ABC):
    """A machine whose steps are instructions, which a debugger can list, stop at and change."""

    @property
    @abstractmethod
    def address(self) -> Address:
        """The next instruction; or the one that waits, halted or is at fault."""

    @abstractmethod
    def instructions(self, unit: int) -> Sequence[Instruction]:
        """In the order of their addresses."""

    def units(self) -> Sequence[int]:
        """The numbers of the units of code."""
        return [self.address.unit]

    def unit(self, unit: int) -> Unit:
        """A unit's name, hash, labels and source."""
        listing = "\n".join(f"{each.data.hex()} {each.text}" for each in self.instructions(unit))
        return Unit(f"unit {unit}", hashlib.sha256(listing.encode()).hexdigest())

    def instruction(self, address: Address) -> Instruction:
        """The one that starts here, or `NotFoundError`."""
        for instruction in self.instructions(address.unit):
            if instruction.address == address:
                return instruction
        raise NotFoundError(f"no instruction starts at {address}")

    def addresses(self, unit: int) -> Iterable[Address]:
        """Of the instructions that coverage counts: all but the markers."""
        return [each.address for each in self.instructions(unit) if not each.is_marker]

    def entries(self, unit: int) -> Mapping[int, Address]:
        """Where a unit can be started, by `Setup.entry`."""
        return dict(enumerate(each.address for each in self.instructions(unit)[:1]))

    def routines(self, unit: int) -> Iterable[int]:
        """The offsets that calls go to, as far as the code shows."""
        return ()

    def modules(self) -> Sequence[str]:
        """The groups of opcodes that `switch_off` takes."""
        return sorted({each.module for unit in self.units() for each in self.instructions(unit)} - {""})

    @property
    def position(self) -> Hashable:
        """Stands for `address`, one to one. A debugger asks after every step, so make it cheap."""
        return self.address

    @property
    def depth(self) -> int:
        """How many frames there are. Stepping over a call asks this after every step."""
        return len(self.frames())

    def frames(self, most: int | None = None) -> Sequence[Frame]:
        """The call stack, innermost first. Frames after the first ``most`` may be left out."""
        try:
            return [Frame(self.address, line=self.instruction(self.address).line)]
        except NotFoundError:
            return [Frame(self.address)]

    def move_to(self, address: Address) -> None:
        """Set `address`, for `jump`."""
        raise UnsupportedError("this machine cannot set the next instruction")

    def tweak(self, address: Address, operand: int, value: Value) -> None:
        """Change a constant, by its position in `Instruction.operands`. Snapshots do not undo this."""
        raise UnsupportedError("this machine cannot change its constants")

    def store_tweaks(self) -> Sequence[str]:
        """Put the tweaks into the workspace's files, unsaved, and name those files."""
        raise UnsupportedError("this machine cannot write constants back to its source")


class HasVariables(ABC):
    """A machine with named variables, which a debugger can read and set."""

    registers: Collection[str] = ()
    """Variables that only carry a value from one instruction to the next, and so are not behaviour."""

    @abstractmethod
    def variables(self) -> Mapping[str, Value]:
        """The script's memory by name, leaving out what is zero or empty."""

    @abstractmethod
    def write(self, name: str, value: Value) -> None:
        """Set a variable from outside the script."""

    def read(self, name: str) -> Value:
        """A variable's value. Looking changes nothing, and calls no hook."""
        return self.variables().get(name, 0)

    def cell_of(self, name: str) -> str:
        """The name that `on_write` hears when this variable is written."""
        return name

    def scopes(self) -> Mapping[str, Mapping[str, Value]]:
        """For a debugger's list: `variables` in titled groups, and any registers. Frames have the rest."""
        return {"Memory": self.variables()}


class HasText(HasCode):
    """A machine whose code shows messages."""

    def messages(self, unit: int) -> Iterable[Said]:
        """What the code could show, each with the address of an instruction that runs when it does."""
        return [Said(each.address, "", each.message) for each in self.instructions(unit) if each.message]

    def find_message(self, id: str) -> Address | None:
        """Where to `jump` to see the message that has this id in the document's `HasMessages`."""
        return None

    def message_id(self, address: Address) -> str | None:
        """The reverse of `find_message`: the id of the text that this instruction is a part of."""
        return None

    def unfinished_message(self) -> Said | None:
        """Text that is on the screen and has not yet been reported as `Said`."""
        return None

    @property
    def is_typesetting(self) -> bool:
        """Whether the script is in a routine that lays out text, so that its writes depend on the words."""
        return False


class HasScreen(ABC):
    """A machine that shows pictures, plays sounds and takes each `Control` as an input.

    All of this is a pure function of the state. ``after_ms`` looks that far ahead, as if nothing were to
    happen but time, so an animation is watched without changing the run.
    """

    @abstractmethod
    def picture(self, after_ms: int = 0, *, with_text: bool = True) -> NDArray[np.uint8]:
        """The frame, as rows of red, green and blue, to be read only."""

    @abstractmethod
    def next_change(self, after_ms: int = 0) -> int | None:
        """How many milliseconds later than that the picture changes by itself. None is never."""

    @abstractmethod
    def objects(self) -> Sequence[ScreenObject]:
        """What the picture is made of, from back to front, and what is loaded but hidden."""

    @abstractmethod
    def object_at(self, x: int, y: int) -> ScreenObject | None:
        """The frontmost object that shows in a pixel."""

    @abstractmethod
    def sounds(self, after_ms: int = 0) -> Sequence[Playing]:
        """What can be heard."""

    @abstractmethod
    def sound_data(self, key: str) -> bytes | None:
        """A `Playing.key` as a WAV, Ogg or MP3 file. None if the game lacks it."""

    @abstractmethod
    def backlog(self) -> Sequence[Said]:
        """The latest messages, oldest first."""

    @abstractmethod
    def saves(self) -> Sequence[SavedGame]:
        """The games that the player has saved, by slot."""

    @abstractmethod
    def modes(self) -> Set[str]:
        """Which of ``live``, ``skip`` and ``auto`` are on."""
