"""Generating code that reads ``data`` from ``pos``.

``pos`` may run past ``end`` for a while; whatever sets a bound checks it when it is done.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from .._engine.reader import InputStream, Reader
from .._expr.scope import ByteOrder
from .._expr.terms import Constant, Term
from .source import NOTHING, Code, View

RUN_START = "RUN_START"
"""Stands for the position of the run, in a line that is given to `ReadCode.then`."""


class Got(NamedTuple):
    """Expressions for a value and its memo. They hold once the run has been unpacked."""

    value: str
    memo: str = NOTHING


class ReadCode(Code):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.names |= {"Reader": Reader, "InputStream": InputStream, "whole": operator.index}
        self.names["from_bytes"] = int.from_bytes
        self.starts_of: object = None  # The list whose items' positions go in the variable ``starts``.
        self._targets: list[str] = []
        self._waiting: list[str] = []
        self._runs = 0

    def slot(self, letters: str, endian: ByteOrder | None = None) -> str:
        """The variable for one more value of the run."""
        self._join_run(letters, endian)
        self._targets.append(self.local("raw"))
        return self._targets[-1]

    def then(self, *lines: str) -> None:
        """Statements that use the run's values, and neither use nor move ``pos``."""
        if self._targets:
            self._waiting += lines
        else:
            self.line(*lines)

    def named(self, expression: str, stem: str = "value") -> str:
        if expression.isidentifier() or expression.isdigit():
            return expression
        name = self.local(stem)
        self.then(f"{name} = {expression}")
        return name

    def flush(self) -> None:
        self._runs += 1
        if not self._targets:
            return
        packing, data = self._take_run(), self.view.data
        if packing.format[1:] == "B" * len(self._targets) and packing.size <= 2:
            self.line(*(f"{name} = {data}[pos{f' + {at}' * at}]" for at, name in enumerate(self._targets)))
        else:
            self.line(
                f"{', '.join(self._targets)}, = {self.refer(packing.unpack_from, 'unpack')}({data}, pos)"
            )
        self.line(*(line.replace(RUN_START, "pos") for line in self._waiting), f"pos += {packing.size}")
        self._targets, self._waiting = [], []

    @contextmanager
    def rows(self, header: str, size: int | None, count: str | None, done: str) -> Iterator[None]:
        """A loop over items, ``done`` of them so far. If each is one run, `struct` does the looping."""
        self.add(header + ":")
        first, runs = len(self.lines), self._runs
        self.indent += 1
        yield
        if (
            size
            and self._runs == runs
            and self.run_bytes == size
            and "pos" not in self.needed_lines(first)[1]
        ):
            rows, data, end = self.refer(self._take_run().iter_unpack, "rows"), self.view.data, self.view.end
            stop = end if count is None else f"pos + {count} * {size}"
            header = f"for {', '.join(self._targets)}, in {rows}(memoryview({data})[pos:{stop}]):"
            self.lines[first - 1] = (self.indent - 1, header, None)
            self.line(*(line.replace(RUN_START, f"pos + {done} * {size}") for line in self._waiting))
            self._targets, self._waiting = [], []
            self.indent -= 1
            self.add(f"pos += {done} * {size}")
        else:
            self.add("pass")
            self.indent -= 1

    def position(self) -> tuple[str, str]:
        return NOTHING, f"pos + {self.run_bytes}" if self._targets else "pos"

    def cursor(self) -> tuple[str, str] | None:
        return self.view.stream, f"({self.position()[1]})"

    def expression(self, term: Term) -> str:
        """For a line that is given to `add`."""
        self.flush()
        return term.emit(self)

    def number(self, term: Term) -> str:
        if isinstance(term, Constant) and type(term.value) is int:
            return str(term.value)
        text = self.expression(term)
        return text if self.type_of(term) is int else f"whole({text})"

    def fail_if(self, test: str) -> None:
        self.add(f"if {test}: raise ValueError")

    def check_bound(self) -> None:
        self.fail_if(f"pos > {self.view.end}")

    def spend(self, what: str, amount: str) -> None:
        """``what`` is an attribute of the `Budget`."""
        self.add(f"budget.{what} -= {amount}", f"if budget.{what} < 0: raise ValueError")

    def read(self, kind: Any) -> Got:
        """The code of a kind. Where blocks are nested too deeply, that is a function of its own."""
        got: Got = self.plainly(kind.load) if self.is_deep and kind.is_compound else kind.emit_read(self)
        return got

    def read_into(self, kind: Any, into: Got) -> None:
        got = self.read(kind)
        self.add(f"{into.value} = {got.value}", *[f"{into.memo} = {got.memo}"] * (into.memo != NOTHING))

    def variables(self, keeps: bool) -> Got:
        return Got(self.local("value"), self.local("memo") if keeps else NOTHING)

    def plainly(self, read: object) -> Got:
        """A call of ``read(reader, scope)``."""
        got, reader, view = self.variables(True), self.local("reader"), self.view
        self.check_bound()
        self.add(
            f"{reader} = Reader(reading, {view.stream}, pos, {view.end})",
            f"{got.value}, {got.memo} = {self.refer(read, 'read')}({reader}, {self.scope()})",
            f"pos = {reader}.pos",
        )
        return got

    def define(self, title: str, parameters: str) -> Any:
        self.lines.insert(0, (1, "budget = reading.budget", "budget"))
        return super().define(f"read {title}", parameters)
