"""Values that an expression decides on: whether they are there, their case, byte order and validity."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from oldbytes.core import Error, brief

from .._codegen.reading import Got, ReadCode
from .._codegen.source import NOTHING, Code
from .._codegen.writing import WriteCode
from .._engine.reader import Reader
from .._engine.writer import Writer
from .._errors import EvaluationError
from .._expr.operations import Operation
from .._expr.scope import Scope
from .._expr.terms import Term
from .base import ABSENT, Inside, Kind, Passage, Transparent, Wrapper

_WAS_ABSENT = "absent"


@dataclass(eq=False)
class Conditional(Wrapper):
    """A value or None. So may the value itself be, as that of a null pointer is."""

    condition: Term

    def __post_init__(self) -> None:
        # A condition that rests on places cannot say which None it is while the value is being written.
        self._notes_absence = self.condition.is_placed and self.inner.accepts(None)
        self.keeps, self.is_record = self.inner.keeps or self._notes_absence, self.inner.is_record
        self.size = 0 if self.inner.size == 0 else None
        self.truth = Operation("bool", (self.condition,))

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.condition,)

    def enter(self, reader: Reader, scope: Scope) -> Inside:
        return Inside(self.inner if reader.evaluate(self.condition, scope) else ABSENT, reader, scope)

    def leave(self, inside: Inside, value: Any, memo: Any) -> Any:
        return _WAS_ABSENT if self._notes_absence and inside.kind is ABSENT else memo

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        was_absent, present = self._notes_absence and memo == _WAS_ABSENT, value is not None
        if not present and self.inner.accepts(None):
            try:
                present = bool(self.condition.evaluate(scope.standing(writer, len(writer.out))))
            except EvaluationError:
                present = not was_absent
        writer.demand(scope, self.truth, present, "is None" if value is None else "has a value", polite=True)
        if present:
            self.inner.dump(writer, scope, value, None if was_absent else memo)

    def emit_read(self, code: ReadCode) -> Got:
        got = code.variables(self.keeps)
        with code.block(f"if {code.expression(self.condition)}"):
            code.read_into(self.inner, got)
        with code.block("else"):
            code.read_into(ABSENT, got)
            if self._notes_absence:
                code.add(f"{got.memo} = {_WAS_ABSENT!r}")
        return got

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        if self.inner.accepts(None):
            return super().emit_write(code, value, memo)
        value = code.named(value)
        code.demand(self.truth, f"({value} is not None)", polite=True)
        with code.block(f"if {value} is not None"):
            return code.write(self.inner, value, memo)

    def adapted(self, writer: Writer, scope: Scope, value: Any) -> Any:
        if self.condition.is_placed:
            return value
        if not writer.evaluate(self.condition, scope):
            return None
        return self.inner.blank() if value is None else self.inner.adapted(writer, scope, value)

    def blank(self) -> Any:
        return None

    @property
    def blank_bytes(self) -> int:
        return 0

    def accepts(self, value: object) -> bool:
        return value is None or self.inner.accepts(value)


class CaseAsRead(NamedTuple):
    position: int
    inner: Any


class _Positions(dict[Any, int]):
    """The position of each tag's case, which is -1 if there is none."""

    def __init__(self, keys: list[Any], default: int) -> None:
        self._default = default
        groups = [(key if isinstance(key, tuple) else (key,), position) for position, key in enumerate(keys)]
        tags = [(tag, position) for group, position in groups for tag in group]
        self._ranges = [(tag, position) for tag, position in tags if isinstance(tag, range)]
        self.update(pair for pair in reversed(tags) if not isinstance(pair[0], range))

    def __missing__(self, tag: object) -> int:
        ranges = self._ranges if isinstance(tag, int) else ()
        position = next((position for tags, position in ranges if int(tag) in tags), self._default)  # type: ignore[call-overload]
        if len(self) < 4096:
            self[tag] = position
        return position


@dataclass(eq=False)
class Choice(Passage):
    """A tagged union. A key of ``cases`` is a tag, a range of them, or a tuple of those."""

    tag: Term
    cases: dict[Any, Kind]
    default: Kind | None

    def __post_init__(self) -> None:
        self.kinds = (*self.cases.values(), *([self.default] if self.default else []))
        sizes = {case.size for case in self.kinds}
        self.size = sizes.pop() if len(sizes) == 1 else None
        self.keeps = self.tag.is_placed or any(case.keeps for case in self.kinds)
        self.is_record = any(case.is_record for case in self.kinds)
        self._positions = _Positions(list(self.cases), len(self.cases) if self.default else -1)

    @property
    def least_size(self) -> int:
        return min(case.least_size for case in self.kinds)

    def inner_kinds(self) -> tuple[Kind, ...]:
        return self.kinds

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.tag,)

    def position_for(self, tag: object) -> int:
        try:
            return self._positions[getattr(tag, "value", tag)]
        except TypeError:  # A list is no tag, not even of the default case.
            return -1

    def case_for(self, tag: object) -> Kind | None:
        position = self.position_for(tag)
        return self.kinds[position] if position >= 0 else None

    def enter(self, reader: Reader, scope: Scope) -> Inside:
        position = self.position_for(tag := reader.evaluate(self.tag, scope))
        if position < 0:
            known = ", ".join(map(brief, list(self.cases)[:12]))
            raise reader.error(f"{self.tag} is {brief(tag)}, and the known cases are {known}")
        return Inside(self.kinds[position], reader, scope, position)

    def leave(self, inside: Inside, value: Any, memo: Any) -> Any:
        # A tag that rests on places has no value when the case is written.
        is_needed = memo is not None or self.tag.is_placed
        return CaseAsRead(inside.memo, memo) if is_needed else None

    def choose(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> int:
        """The position of the case for ``value``. The tag has to lead to it."""
        try:
            position = self.position_for(tag := self.tag.evaluate(scope.standing(writer, len(writer.out))))
        except EvaluationError as error:
            if not self.tag.is_placed:
                raise writer.error(str(error)) from None
            fitting = [at for at, case in enumerate(self.kinds) if case.accepts(value)] or [0]
            position = memo[0] if memo and memo[0] in fitting else fitting[0]
            writer.demand(
                scope, _IsCase(self, position), True, f"holds a {type(value).__name__}", polite=True
            )
            return position
        if position >= 0 and self.kinds[position].accepts(value):
            return position
        writer.decline_if_adapting()
        for position, (key, case) in enumerate(self.cases.items()):
            if case.accepts(value):
                while isinstance(key, tuple | range):
                    key = key[0]  # noqa: PLW2901
                meaning = f"holds a {type(value).__name__}, which is the case {{}}"
                writer.demand(scope, self.tag, key, meaning, polite=True)
                return position
        raise writer.error(f"{brief(value)} does not suit the case for {self.tag} = {brief(tag)}")

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        position = self.choose(writer, scope, value, memo)
        self.kinds[position].dump(writer, scope, value, memo[1] if memo and memo[0] == position else None)

    def _branch(self, code: Code, case: str, emit: Callable[[int], None], positions: range) -> None:
        if len(positions) == 1:
            emit(positions[0])
            return
        half = len(positions) // 2
        with code.block(f"if {case} < {positions[half]}"):
            self._branch(code, case, emit, positions[:half])
        with code.block("else"):
            self._branch(code, case, emit, positions[half:])

    def emit_read(self, code: ReadCode) -> Got:
        got = code.variables(self.keeps)
        case = code.named(f"{code.refer(self._positions, 'positions')}[{code.expression(self.tag)}]", "case")
        if self.default is None:
            code.fail_if(f"{case} < 0")

        def emit(position: int) -> None:
            code.read_into(self.kinds[position], got)
            if self.kinds[position].keeps or self.tag.is_placed:
                memo = f"{got.memo} = make({code.refer(CaseAsRead, 'Memo')}, ({position}, {got.memo}))"
                code.add(memo if self.tag.is_placed else f"if {got.memo} is not None: {memo}")

        self._branch(code, case, emit, range(len(self.kinds)))
        return got

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        value, memo, case = code.named(value), code.named(memo, "memo"), code.local("case")
        scope = code.scope(rare=not self.tag.is_placed)
        choose = f"{case} = {code.refer(self.choose, 'choose')}({code.view.writer}, {scope}, {value}, {memo})"
        if self.tag.is_placed:
            code.add(choose)
        else:
            classes = code.refer((*(kind.bare.value_class for kind in self.kinds), None), "classes")
            code.add(f"{case} = {code.refer(self._positions, 'positions')}[{self.tag.emit(code)}]")
            code.add(f"if type({value}) is not {classes}[{case}]: {choose}")

        def emit(position: int) -> None:
            kind = self.kinds[position]
            own = f"({memo}[1] if {memo} and {memo}[0] == {position} else None)"
            code.write(kind, value, code.named(own, "memo") if kind.keeps and memo != NOTHING else NOTHING)

        self._branch(code, case, emit, range(len(self.kinds)))

    def adapted(self, writer: Writer, scope: Scope, value: Any) -> Any:
        case = None if self.tag.is_placed else self.case_for(writer.evaluate(self.tag, scope))
        if case is None or case.accepts(value):
            return value
        old = next((other for other in self.kinds if other.accepts(value)), None)
        if old is not None and old.size is not None and old.size == case.size:  # Read the same bytes anew.
            with contextlib.suppress(Error):
                reader = Reader.over(old.write_apart(scope, value, None))
                return case.read(reader, scope.within(reader.stream))[0]
        return case.blank()

    @property
    def _blank_case(self) -> Kind:
        return self.case_for(0) or self.kinds[0]

    def blank(self) -> Any:
        return self._blank_case.blank()

    @property
    def blank_bytes(self) -> int:
        return self._blank_case.blank_bytes

    def accepts(self, value: object) -> bool:
        return any(case.accepts(value) for case in self.kinds)


@dataclass(frozen=True)
class _IsCase(Term):
    choice: Choice
    position: int

    def evaluate(self, scope: Scope) -> bool:
        return self.choice.position_for(self.choice.tag.evaluate(scope)) == self.position

    def __str__(self) -> str:
        return f"whether {self.choice.tag} leads to that case"


@dataclass(eq=False)
class Ordered(Transparent):
    """A value in the byte order, "little" or "big", that ``order`` gives. Records inside it inherit that."""

    order: Term

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.order,)

    def _ordered(self, evaluator: Reader | Writer, scope: Scope) -> Scope:
        order = evaluator.evaluate(self.order, scope)
        if order not in ("little", "big"):
            raise evaluator.error(f'its byte order, {self.order}, is {brief(order)}, not "little" or "big"')
        return scope.but(order=order, endian=order)

    def enter(self, reader: Reader, scope: Scope) -> Inside:
        return Inside(self.inner, reader, self._ordered(reader, scope))

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        self.inner.dump(writer, self._ordered(writer, scope), value, memo)

    def _branch(self, code: Code, emit: Callable[[], None]) -> None:
        code.flush()
        order = code.named(self.order.emit(code), "order")
        for keyword, endian in (("if", "little"), ("elif", "big")):
            with code.block(f"{keyword} {order} == {endian!r}"), code.seeing(order=endian, endian=endian):
                emit()
        code.add("else: raise ValueError")

    def emit_read(self, code: ReadCode) -> Got:
        got = code.variables(self.keeps)
        self._branch(code, lambda: code.read_into(self.inner, got))
        return got

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        self._branch(code, lambda: code.write(self.inner, value, memo))


@dataclass(eq=False)
class Checked(Transparent):
    """A value for which ``test``, in which it is ``item``, has to hold."""

    test: Term
    constrains = True

    def other_terms(self) -> tuple[Term | None, ...]:
        return (self.test,)

    def read(self, reader: Reader, scope: Scope) -> tuple[Any, Any]:
        start = reader.pos
        value, memo = self.inner.load(reader, scope)
        if not reader.evaluate(self.test, scope.but(item=value)):
            raise reader.error(f"found {brief(value)}, but it has to be that {self.test}", start)
        return value, memo

    def emit_read(self, code: ReadCode) -> Got:
        got = code.variables(self.keeps)
        code.read_into(self.inner, got)
        with code.seeing(item=got.value):
            code.fail_if(f"not {code.expression(self.test)}")
        return got

    def write(self, writer: Writer, scope: Scope, value: Any, memo: Any) -> None:
        self.inner.dump(writer, scope, value, memo)
        writer.demand(
            scope.but(item=value), Operation("bool", (self.test,)), True, "has to be valid", polite=True
        )

    def emit_write(self, code: WriteCode, value: str, memo: str) -> None:
        code.write(self.inner, value := code.named(value), memo)
        with code.seeing(item=value):
            code.demand(Operation("bool", (self.test,)), "True", polite=True)
