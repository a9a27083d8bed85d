"""Reading a stopped machine's variables, by their own names or by those of the symbols."""

from contextlib import suppress
from dataclasses import dataclass

from oldbytes.core import Error, InvalidValueError, NotFoundError

from .._machine.opening import AnyMachine
from .._machine.program import Frame, Value
from .._symbols.source_map import Code
from .._symbols.watch_expressions import Reader, parse, variable_named


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    value: Value
    alias: str = ""
    """The name that the symbols give it."""


class Variables:
    def __init__(self, machine: AnyMachine, code: Code) -> None:
        self._machine, self._code = machine, code

    def read(self, name: str) -> Value:
        if name[0] != "$":
            return self._machine.read(self._code.variable_names.get(name, name))
        if name not in ("$step", "$depth"):
            raise NotFoundError(f"there is no {name}; there are $step and $depth")
        return self._machine.steps if name == "$step" else self._machine.depth

    def resolve(self, text: str) -> str:
        """The machine's name for the variable that someone typed."""
        name = variable_named(text, self.read)
        name = self._code.variable_names.get(name, name)
        self._machine.read(name)
        return name

    def try_out(self, expression: str) -> None:
        """Refuse a misspelt name now. Other errors may be gone by the time that it matters."""
        with suppress(InvalidValueError):
            parse(expression)(self.read)

    def frame(self, level: int) -> Frame:
        frames = self._machine.frames(max(level, 0) + 1)
        if not 0 <= level < len(frames):
            raise NotFoundError(f"there is no frame {level}; the frames are 0 to {self._machine.depth - 1}")
        return frames[level]

    def reader(self, level: int) -> Reader:
        if not level:
            return self.read
        outer, inner = self.frame(level).variables, self.frame(0).variables

        def read(name: str) -> Value:
            name = self._code.variable_names.get(name, name)
            value = self.read(name)
            cell = name if name[0] == "$" else self._machine.cell_of(name)
            # A frame leaves out what is blank, so a variable that only the innermost lists is blank here.
            return outer.get(cell, type(value)() if cell in inner else value)

        return read

    def scopes(self, level: int) -> dict[str, list[Variable]]:
        frame, read = self.frame(level), self.reader(level)
        aliases = {variable: name for name, variable in self._code.variable_names.items()}
        try:
            operands = self._machine.instruction(frame.address).operands
        except NotFoundError:
            operands = ()
        groups = {
            "Operands": _readable([each.text for each in operands if each.constant is None], read),
            "Locals": frame.variables,
            **({"Named": _readable(list(aliases), read)} if aliases else {}),
            **self._machine.scopes(),
        }
        return {
            title: [Variable(name, value, aliases.get(name, "")) for name, value in values.items()]
            for title, values in groups.items()
        }


def _readable(names: list[str], read: Reader) -> dict[str, Value]:
    values = {}
    for name in filter(None, names):
        try:
            values[name] = read(name)
        except Error:
            continue
    return values
