"""The nodes of expression trees: `Term`, constants, and the ways to a field."""

from __future__ import annotations

import keyword
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, Protocol

from oldbytes.core import brief

from .._errors import EvaluationError
from .scope import Scope

TypeOf = Callable[["Path"], type | None]


class Emitter(Protocol):
    """What a term needs of the code that is being generated. All but `refer` give Python expressions."""

    def refer(self, value: object, stem: str) -> str: ...
    def local(self, stem: str) -> str: ...
    def scope(self, *, here: bool = False) -> str: ...
    def start_of(self, path: Path) -> str | None: ...
    def list_index(self) -> str: ...
    def cursor(self) -> tuple[str, str] | None: ...
    def type_of(self, term: Term) -> type | None: ...


class Solver(Protocol):
    """What a term may do when it is run backwards."""

    def set(self, path: Path, scope: Scope, value: Any) -> None: ...
    def resize(self, path: Path, scope: Scope, length: int) -> None: ...
    def readiness(self, path: Path, scope: Scope) -> int: ...


class Term:
    """A node of an expression tree. A new one is a frozen dataclass with `evaluate` and ``__str__``."""

    uses_place: ClassVar[bool] = False
    """Whether it looks at the stream, and not only at values."""

    def evaluate(self, scope: Scope) -> Any:
        """The value; raises EvaluationError."""
        raise NotImplementedError

    def children(self) -> tuple[Term, ...]:
        return ()

    def emit(self, code: Emitter) -> str:
        """Python that gives what `evaluate` gives, and raises anything where that raises."""
        return f"{code.refer(self.evaluate, 'evaluate')}({code.scope(here=self.is_placed)})"

    def solve(self, wanted: Any, scope: Scope, solver: Solver) -> None:
        """Change a field so that the term comes to ``wanted``, if there is one way to."""

    def unknowns(self) -> list[Path]:
        """The fields that `solve` could change."""
        return []

    def type_in(self, type_of: TypeOf) -> type | None:
        """The type of the value, if it is bool, int, float, str or bytes and that is plain to see."""
        return None

    def walk(self) -> Iterator[Term]:
        yield self
        for child in self.children():
            yield from child.walk()

    def paths(self) -> Iterator[Path]:
        return (node for node in self.walk() if isinstance(node, Path))

    def value_paths(self) -> Iterator[Path]:
        """The fields whose values it uses, and not just their places or lengths."""
        for child in self.children():
            yield from child.value_paths()

    def ranged_list(self) -> Path | None:
        """The list that the first free ``.each`` ranges over."""
        return next(filter(None, (child.ranged_list() for child in self.children())), None)

    @cached_property
    def is_placed(self) -> bool:
        return any(node.uses_place for node in self.walk())

    @property
    def is_local(self) -> bool:
        """Whether it needs nothing but the values in its own record."""
        return not self.uses_place and all(child.is_local for child in self.children())

    def number(self, scope: Scope) -> int:
        value = self.evaluate(scope)
        if not isinstance(value, int):
            raise EvaluationError(f"{self} is {brief(value)}, not a whole number")
        return value


@dataclass(frozen=True)
class Constant(Term):
    value: int | float | str | bytes | None

    def evaluate(self, scope: Scope) -> Any:
        return self.value

    def emit(self, code: Emitter) -> str:
        return f"({self.value})" if type(self.value) is int else code.refer(self.value, "constant")

    def type_in(self, type_of: TypeOf) -> type | None:
        return type(self.value) if type(self.value) in (bool, int, float, str, bytes) else None

    def __str__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Position(Term):
    """The position of the current item in the nearest enclosing list."""

    def evaluate(self, scope: Scope) -> int:
        if scope.index is None:
            raise EvaluationError("item_index and .each have no meaning outside a list")
        return scope.index

    def emit(self, code: Emitter) -> str:
        return f"(+{code.list_index()})"

    def type_in(self, type_of: TypeOf) -> type | None:
        return int

    @property
    def is_local(self) -> bool:
        return False

    def __str__(self) -> str:
        return "item_index"


@dataclass(frozen=True)
class Path(Term):
    """A field, reached from ``this`` (after ``up`` steps to a parent), ``root``, ``item`` or ``previous``."""

    base: Literal["this", "root", "item", "previous"]
    up: int = 0
    steps: tuple[str | Term, ...] = ()

    def children(self) -> tuple[Term, ...]:
        return tuple(step for step in self.steps if isinstance(step, Term))

    @property
    def is_own(self) -> bool:
        """Whether it starts at ``this``."""
        return self.base == "this" and not self.up

    @property
    def is_local(self) -> bool:
        return self.is_own and super().is_local

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(step for step in self.steps if isinstance(step, str))

    def start(self, scope: Scope) -> Scope:
        """The scope of the record that the path starts from."""
        if self.base == "root":
            return scope.root
        for _ in range(self.up):
            if scope.parent is None:
                raise EvaluationError(f"{self} has no meaning here, as the record has no parent")
            scope = scope.parent
        return scope

    def evaluate(self, scope: Scope) -> Any:
        return self.follow(scope, self.steps)

    def slot(self, scope: Scope) -> tuple[Any, str | int]:
        """The record or list that holds the value, and its name or position there."""
        last = self.steps[-1]
        return self.follow(scope, self.steps[:-1]), last if isinstance(last, str) else last.number(scope)

    def follow(self, scope: Scope, steps: tuple[str | Term, ...]) -> Any:
        if self.base == "previous":
            value = scope.items[scope.index - 1] if scope.index and scope.items is not None else None
        else:
            value = scope.item if self.base == "item" else self.start(scope).record
        for step in steps:
            value = inside(value, step, scope, self)
        return value

    def emit(self, code: Emitter) -> str:
        text = code.start_of(self)
        if text is None or not all(
            name.isidentifier() and not keyword.iskeyword(name) for name in self.names
        ):
            return super().emit(code)
        return text + "".join(
            f".{step}" if isinstance(step, str) else f"[{step.emit(code)}]" for step in self.steps
        )

    def solve(self, wanted: Any, scope: Scope, solver: Solver) -> None:
        solver.set(self, scope, wanted)

    def unknowns(self) -> list[Path]:
        return [self]

    def type_in(self, type_of: TypeOf) -> type | None:
        return type_of(self)

    def value_paths(self) -> Iterator[Path]:
        yield self
        yield from super().value_paths()

    def ranged_list(self) -> Path | None:
        for at, step in enumerate(self.steps):
            if isinstance(step, Position):
                return Path(self.base, self.up, self.steps[:at])
        return None

    def __str__(self) -> str:
        text = ".".join(["parent"] * self.up) or self.base
        for step in self.steps:
            if isinstance(step, Position):
                text += ".each"
            else:
                text += f".{step}" if isinstance(step, str) else f"[{step}]"
        return text


def inside(value: Any, step: str | Term, scope: Scope, whole: Term) -> Any:
    """The field or item ``step`` of ``value``. ``whole`` is the expression that errors name."""
    if value is None:
        raise EvaluationError(f"{whole} goes through a field that is absent")
    if isinstance(step, str):
        try:
            return getattr(value, step)
        except AttributeError:
            raise EvaluationError(f"{whole} needs {step}, which is not known here") from None
    position = step.number(scope)
    if not hasattr(value, "__len__"):
        raise EvaluationError(f"{whole} needs an item of something that is not a list")
    if not -len(value) <= position < len(value):
        raise EvaluationError(f"{whole} needs item {position} of only {len(value)}")
    return value[position]


@dataclass(frozen=True)
class Inside(Term):
    """A field or an item of what another term gives."""

    holder: Term
    step: str | Term

    def children(self) -> tuple[Term, ...]:
        return (self.holder,) if isinstance(self.step, str) else (self.holder, self.step)

    def evaluate(self, scope: Scope) -> Any:
        return inside(self.holder.evaluate(scope), self.step, scope, self)

    def emit(self, code: Emitter) -> str:
        if isinstance(self.step, str):
            return f"getattr({self.holder.emit(code)}, {code.refer(self.step, 'name')})"
        return f"{self.holder.emit(code)}[{self.step.emit(code)}]"

    def value_paths(self) -> Iterator[Path]:
        if isinstance(self.step, str):
            yield Path("root", 0, (self.step,))  # Some field of that name, in any record.
        yield from super().value_paths()

    def __str__(self) -> str:
        return f"{self.holder}.{self.step}" if isinstance(self.step, str) else f"{self.holder}[{self.step}]"
