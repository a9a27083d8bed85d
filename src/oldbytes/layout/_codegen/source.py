"""A Python function being written, and what expressions can see at the line that has been reached."""

from __future__ import annotations

import itertools
import linecache
import re
import struct
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from oldbytes.core import limits

from .._errors import DeclinedError
from .._expr.scope import ByteOrder, Scope, Span
from .._expr.terms import Path, Term, TypeOf

PREFIXES = {"little": "<", "big": ">"}
NOTHING = "None"
"""The expression for a value or memo that is known to be None."""
_MOST_BLOCKS = 12  # Python allows 20 loops inside each other.
_NAME = re.compile(r"(?<![.\w])[a-z_]\w*")
_serials = itertools.count(1)


@dataclass
class Holder:
    """One record in generated code. Its `Scope` is made only if something asks for it."""

    record: str
    scope: str  # The variable of its scope.
    make: Callable[[bool], str] | None  # An expression for that, given ``rare``; None if the variable is set.
    parent: Callable[[bool], str]  # Likewise for its parent's.
    around: Holder | None = None  # The parent, if that is in the same function.
    type_of: TypeOf = lambda path: None
    start: str = NOTHING
    buffers: tuple[str, str] | None = None  # The ``data`` and ``out`` in which it starts there.
    as_parent: str | None = None  # Where that is not simply its scope.


@dataclass(frozen=True)
class View:
    """The expressions that stand for a scope's parts, and for the reader's or writer's."""

    holder: Holder
    order: ByteOrder | None
    endian: ByteOrder
    stream: str = "stream"
    index: str = "index"
    items: str = "items"
    item: str = NOTHING
    depth: int = 0  # Added to the variable ``depth``.
    is_own: bool = True  # Whether it is the record's own scope, with nothing changed.
    data: str = "data"
    end: str = "end"
    writer: str = "writer"
    out: str = "out"

    @property
    def record_start(self) -> str | None:
        """The holder's start, unless a pointer has led to other bytes than those it is a position in."""
        return self.holder.start if self.holder.buffers == (self.data, self.out) else None


class Code:
    """Values of a fixed size gather in a run, which takes one `struct` call."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.lines: list[tuple[int, str, str | None]] = []  # Indent, text, and what it is only needed for.
        self.names: dict[str, Any] = {
            "Scope": Scope,
            "Span": Span,
            "Declined": DeclinedError,
            "limits": limits,
        }
        self.names |= {"new": object.__new__, "make": tuple.__new__}
        self.indent = 1
        self.inlined: list[object] = []  # The records that are open in this function.
        self.deepest = 0
        self._run_order: ByteOrder | None = None
        self._letters = ""
        self._numbers = itertools.count()

    def local(self, stem: str) -> str:
        return f"{stem}_{next(self._numbers)}"

    def refer(self, value: object, stem: str) -> str:
        name = self.local(stem)
        self.names[name] = value
        return name

    def line(self, *lines: str) -> None:
        """Statements that do not wait for the run."""
        self.lines += [(self.indent, line, None) for line in lines]

    def add(self, *lines: str) -> None:
        self.flush()
        self.line(*lines)

    def if_used(self, stem: str, expression: str) -> str:
        """A variable that is set here only if a later line turns out to use it."""
        name = self.local(stem)
        self.lines.append((self.indent, f"{name} = {expression}", name))
        return name

    def named(self, expression: str, stem: str = "value") -> str:
        if expression.isidentifier() or expression.isdigit():
            return expression
        name = self.local(stem)
        self.line(f"{name} = {expression}")
        return name

    def flush(self) -> None:
        """End the run."""

    @property
    def run_bytes(self) -> int:
        return struct.calcsize("<" + self._letters)

    def _join_run(self, letters: str, endian: ByteOrder | None) -> None:
        if endian and self._run_order not in (None, endian):
            self.flush()
        self._run_order = endian or self._run_order
        self._letters += letters

    def _take_run(self) -> struct.Struct:
        packing = struct.Struct(PREFIXES[self._run_order or "little"] + self._letters)
        self._run_order, self._letters = None, ""
        return packing

    @property
    def is_deep(self) -> bool:
        blocks, level = 0, self.indent
        for indent, text, _ in reversed(self.lines) if level > _MOST_BLOCKS else ():
            if indent < level:
                blocks, level = blocks + text.startswith(("for ", "while ", "try:")), indent
        return blocks > _MOST_BLOCKS or self.indent > 4 * _MOST_BLOCKS

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.add(header + ":")
        self.indent += 1
        yield
        self.add("pass")
        self.indent -= 1

    @contextmanager
    def seeing(self, **changes: Any) -> Iterator[None]:
        is_own = self.view.is_own and changes.keys() <= {"data", "end", "writer", "out"}
        outer, self.view = self.view, replace(self.view, **{"is_own": is_own, **changes})
        yield
        self.view = outer

    def position(self) -> tuple[str, str]:
        """The chunk and position of the next byte, for a line that does not wait for the run."""
        return NOTHING, NOTHING

    def own_scope(self, holder: Holder, rare: bool) -> str:
        return holder.make(True) if rare and holder.make else holder.scope

    def as_parent(self, holder: Holder, rare: bool) -> str:
        return holder.as_parent or self.own_scope(holder, rare)

    def scope(self, *, here: bool = False, rare: bool = False) -> str:
        """The current `Scope`. One for a line that is ``rare`` costs nothing until that line runs."""
        view = self.view
        text = self.own_scope(view.holder, rare)
        if not view.is_own:
            parts = f"stream={view.stream}, index={view.index}, items={view.items}, item={view.item}"
            text += f".but({parts}, order={view.order!r}, endian={view.endian!r})"
        return text + (".standing({}, {})".format(*self.position()) if here else "")

    def start_of(self, path: Path) -> str | None:
        view, holder, up = self.view, self.view.holder, path.up
        if path.base == "item":
            return view.item
        if path.base == "previous":
            return f"({view.items}[{view.index} - 1] if {view.index} else None)"
        while holder.around and (up or path.base == "root"):
            holder, up = holder.around, up - 1
        if path.base == "root":
            return f"({holder.parent(False)}.root.record if {holder.parent(False)} else {holder.record})"
        return f"{holder.parent(False)}{'.parent' * (up - 1)}.record" if up else holder.record

    def list_index(self) -> str:
        return self.view.index

    def cursor(self) -> tuple[str, str] | None:
        """When reading, the stream and the position in its data."""
        return None

    def type_of(self, term: Term) -> type | None:
        return term.type_in(self._type_of_path)

    def _type_of_path(self, path: Path) -> type | None:
        holder: Holder | None = self.view.holder
        for _ in range(path.up):
            holder = holder and holder.around
        return holder.type_of(replace(path, up=0)) if holder and path.base == "this" else None

    def needed_lines(self, since: int = 0) -> tuple[list[str], set[str]]:
        """The lines from ``since`` on, without those that nothing needs, and the names in them."""
        lines: list[str] = []
        used: set[str] = set()
        for indent, text, needed_for in reversed(self.lines[since:]):
            if needed_for is None or needed_for in used:
                lines.append("    " * indent + text)
                used.update(_NAME.findall(text))
        return lines[::-1], used

    def define(self, title: str, parameters: str) -> Any:
        """The function, under a file name by which tracebacks and debuggers find it.

        Its attribute ``uses`` has the names that it mentions.
        """
        if self.deepest:
            self.lines.insert(0, (1, f"if depth + {self.deepest} > limits.nesting: raise Declined", None))
        lines, used = self.needed_lines()
        source = "\n".join([f"def generated({parameters}):", *lines, ""])
        file = f"<oldbytes {title} {next(_serials)}>"
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        exec(compile(source, file, "exec"), self.names)
        function = self.names["generated"]
        weakref.finalize(function, linecache.cache.pop, file, None)
        function.uses = used
        return function

    def on_first_call(self, make: Callable[[], Callable[..., Any]], stem: str) -> str:
        """The name of a function that is generated only when it is needed, and so may call itself."""

        def first(*arguments: object) -> object:
            self.names[name] = function = make()
            return function(*arguments)

        name = self.refer(first, stem)
        return name

    def memo(self, sort: type, *parts: str) -> str:
        """A named tuple of memos, or None if they all are."""
        present = [part for part in parts if part != NOTHING]
        if not present:
            return NOTHING
        test = " and ".join(f"{part} is None" for part in present)
        return f"(None if {test} else make({self.refer(sort, 'Memo')}, ({', '.join(parts)},)))"


def entry_view(order: ByteOrder | None, endian: ByteOrder) -> View:
    """For a function that is given the variable ``scope``."""
    holder = Holder("scope.record", "scope", None, lambda rare: "scope.parent", as_parent="scope.own")
    return View(holder, order, endian, "scope.stream", "scope.index", "scope.items", "scope.item")


class _TermCode(Code):
    def scope(self, *, here: bool = False, rare: bool = False) -> str:
        return self.view.holder.scope  # It has been told where it stands.


def compile_term(term: Term, type_of: TypeOf) -> Callable[[Any, Callable[[Any], Scope]], Any]:
    """A function of a record, and of another that gives the record's scope if that is needed."""
    code = _TermCode(entry_view(None, "little"))
    scope = code.if_used("scope", "scope_of(record)")
    holder = Holder("record", scope, None, lambda rare: f"{scope}.parent", type_of=type_of)
    code.view = View(holder, None, "little", f"{scope}.stream", f"{scope}.index", f"{scope}.items")
    code.line(f"return {term.emit(code)}")
    function: Callable[[Any, Callable[[Any], Scope]], Any] = code.define("computed", "record, scope_of")
    return function


class ByCount(dict[int, Callable[..., Any]]):
    """One method of the `struct.Struct` for so many numbers, which saves spelling its format each time."""

    def __init__(self, letters: str, method: str) -> None:
        self._letters, self._method = letters, method

    def __missing__(self, count: int) -> Callable[..., Any]:
        function: Callable[..., Any] = getattr(struct.Struct(self._letters % count), self._method)
        if count < 1024:
            self[count] = function
        return function
