"""Writing Python source. Only checked field names and whole numbers are ever put in it as text."""

from __future__ import annotations

import itertools
import linecache
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from .._expr.terms import Constant, Operation, Path, Term
from .._kinds.numbers import Integer, Real
from .._schema.specs import ByteOrder

_serials = itertools.count(1)


class Code:
    """A function being written, and the objects that it refers to."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.names: dict[str, Any] = {}
        self.indent = 0
        self._numbers = itertools.count()

    def add(self, *lines: str) -> None:
        self.lines += ["    " * self.indent + line for line in lines]

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.add(header + ":")
        self.indent += 1
        before = len(self.lines)
        yield
        if len(self.lines) == before:
            self.add("pass")
        self.indent -= 1

    def local(self, stem: str) -> str:
        return f"{stem}_{next(self._numbers)}"

    def refer(self, value: object, stem: str) -> str:
        name = self.local(stem)
        self.names[name] = value
        return name

    def expression(self, term: Term, record: str) -> str:
        if isinstance(term, Path):
            return ".".join([record, *map(str, term.steps)])
        if isinstance(term, Constant):
            return str(term.value) if type(term.value) is int else self.refer(term.value, "constant")
        assert isinstance(term, Operation)
        first, *rest = (self.expression(operand, record) for operand in term.operands)
        return (
            f"({first} in [{', '.join(rest)}])"
            if term.symbol == "one_of"
            else f"({first} {term.symbol} {rest[0]})"
        )

    def run(self, title: str) -> dict[str, Any]:
        """Define what was written, under a file name by which tracebacks and debuggers find it."""
        source, file = "\n".join(self.lines) + "\n", f"<oldbytes {title} {next(_serials)}>"
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        exec(compile(source, file, "exec"), self.names)
        return self.names


def struct_code(kind: Integer | Real, endian: ByteOrder, in_force: ByteOrder) -> str | None:
    """The `struct` letter for a number stored in ``endian``, in a format whose order is ``in_force``."""
    return kind.letter if kind.size == 1 or (kind.pin or endian) == in_force else None


def bits_of(kind: Integer, word: str) -> str:
    """The number in a bit field, or for a plain truth value its bits as they lie."""
    if kind.meaning is bool:
        return f"{word} & {kind.mask << kind.shift}"
    text = f"{word} >> {kind.shift}" if kind.shift else word
    if kind.shift + kind.width < 8 * kind.size:
        text = f"{text} & {kind.mask}"
    if kind.signed:
        text = f"(({text}) ^ {1 << kind.width - 1}) - {1 << kind.width - 1}"
    return f"({text}) + {kind.bias:d}" if kind.bias else text


def meaning_of(code: Code, kind: Integer, number: str) -> str:
    if kind.meaning is bool:
        return f"({number}) != 0"
    if kind.enum is None:
        return number
    return f"{code.refer(_Members(kind), 'members')}[{number}]"


class ByCount(dict[int, Callable[..., Any]]):
    """One method of the `struct.Struct` for so many numbers, which saves spelling its format each time."""

    def __init__(self, letters: str, method: str) -> None:
        self._letters, self._method = letters, method

    def __missing__(self, count: int) -> Callable[..., Any]:
        function: Callable[..., Any] = getattr(struct.Struct(self._letters % count), self._method)
        if count < 1024:
            self[count] = function
        return function


class _Members(dict[int, Any]):
    """An enumeration's values by number, which is quicker than calling the class."""

    def __init__(self, kind: Integer) -> None:
        self._kind = kind

    def __missing__(self, number: int) -> Any:
        value = self._kind.interpret(number)
        if len(self) < 4096:
            self[number] = value
        return value
