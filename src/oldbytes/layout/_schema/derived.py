"""Stored fields that follow from others: checksums and ``derived(expression)``."""

from __future__ import annotations

import contextlib
import hashlib
import operator
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, ClassVar

from oldbytes.core import Problem, brief

from .._engine.reader import Reading
from .._engine.remainder import digest
from .._engine.solver import are_same
from .._errors import EvaluationError, path_text
from .._expr.places import Measure, span_of
from .._expr.scope import WHOLE_RECORD, Scope
from .._expr.terms import Path, Term
from .._kinds.numbers import Integer

ALGORITHMS: dict[str, Callable[[bytes], int | bytes]] = {
    "crc32": zlib.crc32,
    "adler32": zlib.adler32,
    "sum": sum,
    "xor": lambda data: reduce(operator.xor, data, 0),
    "md5": lambda data: hashlib.md5(data, usedforsecurity=False).digest(),
    "sha1": lambda data: hashlib.sha1(data, usedforsecurity=False).digest(),
    "sha256": lambda data: hashlib.sha256(data).digest(),
}
DIGEST_BYTES = {"md5": 16, "sha1": 20, "sha256": 32}
DECODED = " decoded"
"""After a field's name, the name of the span of its decoded bytes."""


@dataclass
class AsRead:
    """A derived field as it was read, right or wrong, and a fingerprint of what it came from."""

    stored: Any
    inputs: Any = None
    rewritten: Any = None  # What a build last put in its place.


@dataclass(frozen=True)
class Derivation:
    """How the field ``name`` is worked out."""

    name: str
    is_checksum: ClassVar[bool] = False

    def compute(self, scope: Scope) -> Any:
        raise NotImplementedError

    def terms(self) -> tuple[Term, ...]:
        raise NotImplementedError

    def inputs(self, scope: Scope) -> Any:
        """Something small that changes whenever the inputs do."""
        return self.compute(scope)

    def note(self, reading: Reading, scope: Scope) -> AsRead:
        """The memo, for a record that has just been read."""
        as_read = AsRead(getattr(scope.record, self.name))
        reading.finishers.append(partial(self._note_inputs, as_read, scope))
        reading.audits.append(partial(self._audit, as_read, scope, reading.trail[0]))
        return as_read

    def _note_inputs(self, as_read: AsRead, scope: Scope) -> None:
        with contextlib.suppress(EvaluationError):
            as_read.inputs = self.inputs(scope)

    def _audit(self, as_read: AsRead, scope: Scope, outermost: str | int) -> Problem | None:
        try:
            right = self.compute(scope)
        except EvaluationError:
            return None
        if are_same(right, as_read.stored):
            return None
        summed, span = self.is_checksum, scope.spans[self.name]
        found, wanted = (
            hex(value) if summed and isinstance(value, int) else brief(value)
            for value in (as_read.stored, right)
        )
        return Problem(
            "bad-checksum" if summed else "stale-value",
            "error" if summed else "warning",
            f"it is {found}, and the data gives {wanted}; if the data is right, set it to that",
            where=path_text([outermost, *scope.trail(), self.name]),
            offset=None if span.stream.space.title else span.start,
        )

    def refreshed(self, scope: Scope, as_read: AsRead | None) -> Any:
        """The value to store: worked out anew only if the inputs have changed."""
        current = getattr(scope.record, self.name)
        if as_read is None:
            return self.compute(scope)
        try:
            inputs = self.inputs(scope)
        except EvaluationError:
            if as_read.inputs is None:
                return current  # It could not be worked out when it was read, either.
            raise
        if not are_same(as_read.inputs, inputs):
            as_read.rewritten = self.compute(scope)
            return as_read.rewritten
        rewritten, as_read.rewritten = as_read.rewritten, None
        return as_read.stored if rewritten is not None and are_same(rewritten, current) else current


@dataclass(frozen=True)
class FromTerm(Derivation):
    term: Term

    def compute(self, scope: Scope) -> Any:
        own = scope.spans[self.name]
        value = self.term.evaluate(scope.standing(own.chunk, own.start))
        if not (value is None or isinstance(value, int | float | str | bytes)):
            raise EvaluationError(f"{self.term} is not a single value")
        return value

    def terms(self) -> tuple[Term, ...]:
        return self.term, Measure("start", Path("this", 0, (self.name,)))


@dataclass(frozen=True)
class Summed(Derivation):
    """A checksum from the start of ``first`` to the end of ``last``, or over ``first`` once ``decoded``.

    Without those, the run goes from the record's start to the checksum, or is the rest ``after`` it.
    """

    function: Callable[[bytes], int | bytes]
    integer: Integer | None  # The field, if it is one. The sum is cut down to fit.
    first: Path | None = None
    last: Path | None = None
    after: bool = False
    decoded: bool = False
    is_checksum = True

    def covered(self, scope: Scope) -> bytes:
        if self.first is None or self.last is None:
            (start, end), own = scope.spans[WHOLE_RECORD].offsets(), scope.spans[self.name].offsets()
            return scope.stream.slice(own[1], end) if self.after else scope.stream.slice(start, own[0])
        first, last = (span_of(path, scope, DECODED * self.decoded) for path in (self.first, self.last))
        if first.stream is not last.stream:
            raise EvaluationError(f"{self.first} and {self.last} are in different streams")
        return first.stream.slice(first.offsets()[0], last.offsets()[1])

    def inputs(self, scope: Scope) -> bytes:
        return digest(self.covered(scope))

    def compute(self, scope: Scope) -> int | bytes:
        value = self.function(self.covered(scope))
        if isinstance(value, int) and self.integer:
            return (value - self.integer.low & self.integer.mask) + self.integer.low
        return value

    def terms(self) -> tuple[Term, ...]:
        paths = (self.first or Path("this"), self.last or Path("this"), Path("this", 0, (self.name,)))
        return tuple(Measure("start", path) for path in paths)
