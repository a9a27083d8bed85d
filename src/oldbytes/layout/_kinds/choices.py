"""Values that may be absent, or of one of several kinds."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from typing import Any

from oldbytes.core import Error, brief

from .._engine.reader import Reader
from .._engine.writer import Writer
from .._errors import ParseError
from .._expr.scope import Scope
from .._expr.terms import Operation, Term
from .base import Kind
from .sized import Sized, Wrapper


@dataclass(eq=False)
class Conditional(Wrapper):
    """A value or None."""

    condition: Term

    def __post_init__(self) -> None:
        self.keeps = self.inner.keeps
        self.size = 0 if self.inner.size == 0 else None

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.condition,)

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        return self.inner.read(reader, scope) if reader.evaluate(self.condition, scope) else (None, None)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        if value is None and self.inner.accepts(None) and writer.evaluate(self.condition, scope):
            return self.inner.write(writer, scope, value, memo)  # A null pointer.
        present = value is not None
        meaning = "has a value" if present else "is None"
        writer.demand(scope, Operation("bool", (self.condition,)), lambda: present, meaning, polite=True)
        return self.inner.write(writer, scope, value, memo) if present else None

    def blank(self) -> Any:
        return None

    def accepts(self, value: object) -> bool:
        return value is None or self.inner.accepts(value)


@dataclass(eq=False)
class Choice(Kind):
    """A tagged union. The memo is the position of the case that was read, and that case's memo."""

    tag: Term
    cases: dict[Any, Kind]
    default: Kind | None

    def __post_init__(self) -> None:
        sizes = {case.size for case in self.inner_kinds()}
        self.size = sizes.pop() if len(sizes) == 1 else None
        self.positions = {id(case): position for position, case in enumerate(self.inner_kinds())}

    @property
    def least_size(self) -> int:
        return min(case.least_size for case in self.inner_kinds())

    def inner_kinds(self) -> tuple[Kind, ...]:
        return (*self.cases.values(), *([self.default] if self.default else []))

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.tag,)

    def case_for(self, tag: object) -> Kind | None:
        try:
            return self.cases.get(getattr(tag, "value", tag), self.default)
        except TypeError:
            return self.default

    def choose(self, reader: Reader, scope: Scope) -> Kind:
        tag = reader.evaluate(self.tag, scope)
        case = self.case_for(tag)
        if case is None:
            raise self.unknown(reader, tag)
        return case

    def unknown(self, reader: Reader, tag: object) -> ParseError:
        known = ", ".join(map(brief, list(self.cases)[:12]))
        return reader.error(f"{self.tag} is {brief(tag)}, and the known cases are {known}")

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        case = self.choose(reader, scope)
        value, memo = case.read(reader, scope)
        return value, None if memo is None else (self.positions[id(case)], memo)

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        tag = writer.evaluate(self.tag, scope)
        case = self.case_for(tag)
        if case is None or not case.accepts(value):
            fitting = [key for key, other in self.cases.items() if other.accepts(value)]
            if not fitting:
                raise writer.error(f"{brief(value)} does not suit the case for {self.tag} = {brief(tag)}")
            tag, case = fitting[0], self.cases[fitting[0]]
        meaning = f"holds a {type(value).__name__}, which is the case {{}}"
        writer.demand(scope, self.tag, lambda: tag, meaning, polite=True)
        same_case = memo is not None and memo[0] == self.positions[id(case)]
        case.write(writer, scope, value, memo[1] if same_case else None)

    @property
    def blank_case(self) -> Kind:
        return self.case_for(0) or self.inner_kinds()[0]

    def blank(self) -> Any:
        return self.blank_case.blank()

    def accepts(self, value: object) -> bool:
        return any(case.accepts(value) for case in self.inner_kinds())


@dataclass(eq=False)
class Nothing(Kind):
    """The case of a union that has no bytes."""

    size = 0
    keeps = False

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        return None, None

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        """There is nothing to write."""

    def blank(self) -> None:
        return None

    def accepts(self, value: object) -> bool:
        return value is None


def adapted(kind: Kind, writer: Writer, scope: Scope, value: Any) -> Any:
    """``value``, or what takes its place now that a flag or a tag was changed in an editor."""
    if isinstance(kind, Conditional):
        if not writer.evaluate(kind.condition, scope):
            return None
        return kind.inner.blank() if value is None else adapted(kind.inner, writer, scope, value)
    if isinstance(kind, Sized):
        return adapted(kind.inner, writer, scope, value)
    case = kind.case_for(writer.evaluate(kind.tag, scope)) if isinstance(kind, Choice) else None
    if case is None or case.accepts(value):
        return value
    old = next((other for other in kind.inner_kinds() if other.accepts(value)), None)
    if old is not None and old.size is not None and old.size == case.size:  # Read the same bytes anew.
        with contextlib.suppress(Error):
            reader = Reader.over(old.write_apart(scope, value, None))
            return case.read(reader, scope.within(reader.stream))[0]
    return case.blank()
