"""Generating code that appends to ``out``, the buffer of ``writer``."""

from __future__ import annotations

import operator
from typing import Any

from .._engine.writer import OutputStream
from .._expr.scope import ByteOrder
from .._expr.terms import Constant, Path, Term
from .reading import RUN_START
from .source import Code, View


class WriteCode(Code):
    """``plan`` is that of the outermost record."""

    def __init__(self, view: View, plan: Any) -> None:
        super().__init__(view)
        self.plan = plan
        self.names |= {"OutputStream": OutputStream, "whole": operator.index}
        self._arguments: list[str] = []
        self._waiting: list[str] = []

    def slot(self, letters: str, argument: str, endian: ByteOrder | None = None) -> None:
        """One more value of the run."""
        self._join_run(letters, endian)
        self._arguments.append(argument)

    def then(self, *lines: str) -> None:
        """Statements that need the run to have been written."""
        if self._arguments:
            self._waiting += lines
        else:
            self.line(*lines)

    def flush(self) -> None:
        if not self._arguments:
            return
        packing, out, arguments = self._take_run(), self.view.out, ", ".join(self._arguments)
        if packing.format[1:] == "B":
            self.line(f"{out}.append({arguments})")
        else:
            self.line(f"{out} += {self.refer(packing.pack, 'pack')}({arguments})")
        self.line(*(line.replace(RUN_START, f"len({out}) - {packing.size}") for line in self._waiting))
        self._arguments, self._waiting = [], []

    def position(self) -> tuple[str, str]:
        return self.view.writer, f"len({self.view.out})" + f" + {self.run_bytes}" * bool(self._arguments)

    def mark(self, stem: str = "start") -> str:
        """A variable with the position of the next byte."""
        return self.if_used(stem, self.position()[1])

    def decline_if(self, test: str) -> None:
        self.line(f"if {test}: raise Declined")

    def demand(self, term: Term, wanted: str, *, polite: bool = False, at: str = "None") -> None:
        """`Writer.demand`, which is called only if the term does not come to ``wanted`` already."""
        if isinstance(term, Constant):
            self.decline_if(f"{wanted} != {term.emit(self)}")
            return
        self.flush()  # A field that is solved for has been written.
        scope = self.scope(rare=not term.is_placed)
        arguments = f"{scope}, {self.refer(term, 'term')}, {wanted}, polite={polite}, at={at}"
        call = f"{self.view.writer}.demand({arguments})"
        if term.is_placed:
            self.line(call)
        elif isinstance(term, Path) and term.is_own and len(term.steps) == 1:
            self.line(f"if {term.emit(self)} != {wanted}: {call}")
        else:
            self.line(f"try: is_met = {term.emit(self)} == {wanted}", "except Exception: is_met = False")
            self.line(f"if not is_met: {call}")

    def write(self, kind: Any, value: str, memo: str) -> None:
        """The code of a kind. Where blocks are nested too deeply, that is a function of its own."""
        if self.is_deep and kind.is_compound:
            self.plainly(kind.dump, value, memo)
        else:
            kind.emit_write(self, value, memo)

    def plainly(self, write: object, value: str, memo: str) -> None:
        """A call of ``write(writer, scope, value, memo)``."""
        self.add(f"{self.refer(write, 'write')}({self.view.writer}, {self.scope()}, {value}, {memo})")

    def parts_of(self, memo: str, *stems: str) -> list[str]:
        """Variables for the parts of a memo that is a named tuple or None."""
        if memo == "None":
            return [memo] * len(stems)
        names = [self.local(stem) for stem in stems]
        self.line(f"{', '.join(names)} = {memo} or {(None,) * len(stems)}")
        return names

    def define(self, title: str, parameters: str) -> Any:
        self.flush()
        self.lines[:0] = [(1, "out = writer.out", None), (1, "sites = writer.writing.sites", "sites")]
        return super().define(f"write {title}", parameters)
