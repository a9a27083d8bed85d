"""How a machine describes its code and its calls."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple, TypeAlias

from oldbytes.core import Error, Problem

Value: TypeAlias = int | str
"""What a variable holds."""


class Address(NamedTuple):
    """An instruction's place: a unit of code, such as a scenario, and an offset in it."""

    unit: int
    offset: int

    def __str__(self) -> str:
        return f"{self.unit}:0x{self.offset:X}"


@dataclass(frozen=True, slots=True)
class Unit:
    """A piece of code that is built and stored as a whole."""

    name: str
    hash: str
    """Hex digits that change whenever the code does."""
    labels: Mapping[int, str] = field(default_factory=dict)
    """By offset."""
    source: str | None = None
    """The workspace's name for the file that `Instruction.line` counts in, if that file is at hand."""


class Operand(NamedTuple):
    """A constant or a variable in an instruction. `Machine.read` takes a variable's ``text``."""

    text: str
    constant: Value | None = None


@dataclass(frozen=True, slots=True)
class Instruction:
    """One instruction, as a listing shows it."""

    address: Address
    text: str
    _: KW_ONLY
    opcode: str = ""
    module: str = ""
    """The group of opcodes that `Machine.switch_off` knows it by."""
    data: bytes = b""
    line: int | None = None
    operands: tuple[Operand, ...] = ()
    message: str | None = None
    """The words that it holds for the player to read."""
    is_marker: bool = False
    """Whether it is only debug data, which a stripped build would lack."""


@dataclass(frozen=True, slots=True)
class Frame:
    """A call in progress. ``address`` is the next instruction, or in a caller the call."""

    address: Address
    name: str = ""
    arguments: tuple[Value, ...] = ()
    variables: Mapping[str, Value] = field(default_factory=dict)
    """Those that belong to this call alone."""
    line: int | None = None


class ScriptError(Error):
    """Raised inside `Machine.execute` when the script does what cannot be done. It becomes a `Fault`."""

    code = "script-fault"


@dataclass(frozen=True, slots=True)
class Fault:
    """Why a machine stopped. The instruction at ``address`` did not finish."""

    code: str
    message: str
    address: Address
    unit_name: str
    line: int | None
    stack: tuple[Frame, ...]
    """The innermost frames, innermost first."""
    depth: int
    """How many frames there were in all."""

    def problem(self) -> Problem:
        """The same as an error with a place."""
        offset = self.address.offset
        return Problem(self.code, "error", self.message, file=self.unit_name, offset=offset, line=self.line)

    def __str__(self) -> str:
        line = "" if self.line is None else f", line {self.line}"
        return f"{self.unit_name} at 0x{self.address.offset:X}{line}: {self.message}"
