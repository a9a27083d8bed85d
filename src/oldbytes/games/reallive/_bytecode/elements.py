"""The elements that code is a run of. ``encode`` gives back the very bytes that were parsed."""

import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeAlias

from oldbytes.core import InvalidValueError

from .expressions import ASSIGNMENTS, Comma, Expression, Line, Parameter, Store, String, Tuple, Variable
from .opcodes import FUNCTIONS, Opcode, Shape, shape_of

END_TEXT = "ＳｅｅｎＥｎｄ".encode("cp932") + b"\xff" * 32
"""The text element that ends a debug build."""
EFFECTS = ("colour", "disable", "hide", "blank", "cursor")
"""What an option's effect does, by its digit."""


class Kind(IntEnum):
    """Which class an element has. `Code.kinds` knows this without parsing."""

    HALT = 0
    COMMA = 1
    LINE = 2
    MARKER = 3
    ASSIGNMENT = 4
    COMMAND = 5
    JUMP = 6
    SELECT = 7
    TEXT = 8


@dataclass(frozen=True, slots=True)
class Halt:
    """A zero byte. The original engine stops here, and rlvm goes on."""

    def encode(self) -> bytes:
        return b"\0"


@dataclass(frozen=True, slots=True)
class Marker:
    """An index into the kidoku table, whose value makes this a read flag or an entrypoint."""

    index: int
    sign: bytes = b"@"

    def encode(self) -> bytes:
        return struct.pack("<cH", self.sign, self.index)


@dataclass(frozen=True, slots=True)
class Text:
    """Text for the message window."""

    string: String

    def encode(self) -> bytes:
        return self.string.encode()


@dataclass(frozen=True, slots=True)
class Assignment:
    target: Variable | Store
    operator: str
    """``=``, ``+=`` and so on."""
    value: Expression

    def encode(self) -> bytes:
        return b"%b\\%c%b" % (self.target.encode(), ASSIGNMENTS[self.operator], self.value.encode())


@dataclass(frozen=True, slots=True)
class Call:
    """What commands, jumps and selections share."""

    opcode: Opcode
    overload: int
    argc: int
    """As stored. It often differs from the number of parameters."""
    parameters: Tuple | None

    @property
    def arguments(self) -> tuple[Parameter, ...]:
        """The parameters without their separators."""
        return self.parameters.values if self.parameters else ()

    def _start(self) -> bytes:
        head = struct.pack("<cBBHHB", b"#", *self.opcode, self.argc, self.overload)
        return head + self.parameters.encode() if self.parameters else head


@dataclass(frozen=True, slots=True)
class Command(Call):
    @classmethod
    def of(cls, name: str, *arguments: Parameter) -> "Command":
        """A call of a named function, with the overload, argc and commas that its arguments need."""
        function = FUNCTIONS[name]
        overload = function.overload_for(arguments)
        if overload is None:
            raise InvalidValueError(f"{name} does not take these arguments")
        argc = max(0, len(arguments) - function.uncounted)
        return cls(function.opcode, overload, argc, Tuple.of(*arguments) if arguments else None)

    def encode(self) -> bytes:
        return self._start()


@dataclass(frozen=True, slots=True)
class Jump(Call):
    """A goto or gosub. Its condition, or the value that it dispatches on, is its one argument."""

    targets: tuple[int, ...]
    """Offsets in the code."""
    cases: tuple[Expression | None, ...] = ()
    """For ``goto_case`` and ``gosub_case``, one for each target. None is the default."""

    def encode(self) -> bytes:
        targets = [struct.pack("<I", target) for target in self.targets]
        shape = shape_of(self.opcode)
        if shape is Shape.GOTO_CASE:
            pairs = zip(self.cases, targets, strict=True)
            targets = [b"(%b)%b" % (case.encode() if case else b"", target) for case, target in pairs]
        body = b"".join(targets)
        return self._start() + (b"{%b}" % body if shape in (Shape.GOTO_ON, Shape.GOTO_CASE) else body)


@dataclass(frozen=True, slots=True)
class Effect:
    """What happens to an option if ``condition`` is absent or not zero. ``digit`` indexes `EFFECTS`."""

    digit: int
    condition: Expression | None = None
    argument: Expression | None = None

    def encode(self) -> bytes:
        condition = b"(%b)" % self.condition.encode() if self.condition else b""
        return b"%b%d%b" % (condition, self.digit, self.argument.encode() if self.argument else b"")


@dataclass(frozen=True, slots=True)
class Choice:
    """One option of a selection."""

    string: String
    effects: tuple[Effect, ...] = ()
    line: int = 0
    commas: int = 0
    """How many separators stand before it."""

    def encode(self) -> bytes:
        effects = b"(%b)" % b"".join(effect.encode() for effect in self.effects) if self.effects else b""
        return b"," * self.commas + effects + self.string.encode() + Line(self.line).encode()


@dataclass(frozen=True, slots=True)
class Select(Call):
    """A selection. Its one argument, if it has any, is the window; ``argc`` counts the choices."""

    choices: tuple[Choice, ...]
    first_line: int | None = 0
    last_lines: tuple[int, ...] = ()

    def encode(self) -> bytes:
        first = () if self.first_line is None else (Line(self.first_line),)
        inside: list[Line | Choice] = [*first, *self.choices, *map(Line, self.last_lines)]
        return b"%b{%b}" % (self._start(), b"".join(item.encode() for item in inside))


Element: TypeAlias = Halt | Comma | Line | Marker | Text | Assignment | Command | Jump | Select
