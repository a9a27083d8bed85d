"""Stored fields that follow from others: checksums and ``derived(expression)``."""

from __future__ import annotations

import hashlib
import operator
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

from .._engine.gaps import digest
from .._expr.scope import WHOLE_RECORD, Scope
from .._expr.terms import EvaluationError, Path, Term
from .numbers import Integer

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


@dataclass
class AsRead:
    """A derived field as it was read, right or wrong, and a fingerprint of what it came from."""

    stored: Any
    inputs: Any = None
    rewritten: Any = None  # What a build last put in its place.


class Derivation:
    def inputs(self, scope: Scope) -> Any:
        """Something small that changes whenever the inputs do."""
        return self.compute(scope)

    def compute(self, scope: Scope) -> Any:
        raise NotImplementedError

    def terms(self) -> tuple[Term, ...]:
        raise NotImplementedError

    def refreshed(self, scope: Scope, current: Any, as_read: AsRead | None) -> Any:
        """The value to store: worked out anew only if the inputs have changed."""
        if as_read is None:
            return self.compute(scope)
        if as_read.inputs != self.inputs(scope):
            as_read.rewritten = self.compute(scope)
            return as_read.rewritten
        rewritten, as_read.rewritten = as_read.rewritten, None
        return as_read.stored if rewritten is not None and rewritten == current else current


@dataclass(frozen=True)
class Formula(Derivation):
    term: Term

    def compute(self, scope: Scope) -> Any:
        value = self.term.evaluate(scope)
        if not (value is None or isinstance(value, int | float | str | bytes)):
            raise EvaluationError(f"{self.term} is not a single value")
        return value

    def terms(self) -> tuple[Term, ...]:
        return (self.term,)


@dataclass(frozen=True)
class Summed(Derivation):
    """A checksum from the start of ``first`` to the end of ``last``.

    Where one is None, the run stops at the checksum field ``name`` or at the record's edge.
    """

    name: str
    function: Callable[[bytes], int | bytes]
    integer: Integer | None  # The field, if it is one. The sum is cut down to fit.
    first: Path | None
    last: Path | None
    after: bool = False

    def covered(self, scope: Scope) -> bytes:
        if self.first is None or self.last is None:
            stream, start, end = scope.spans[WHOLE_RECORD]
            _, own_start, own_end = scope.spans[self.name]
            return stream.slice(own_end, end) if self.after else stream.slice(start, own_start)
        (stream, start, _), (other, _, end) = scope.span(self.first), scope.span(self.last)
        if stream is not other:
            raise EvaluationError(f"{self.first} and {self.last} are in different streams")
        return stream.slice(start, end)

    def inputs(self, scope: Scope) -> bytes:
        return digest(self.covered(scope))

    def compute(self, scope: Scope) -> int | bytes:
        value = self.function(self.covered(scope))
        if isinstance(value, int) and self.integer:
            return (value - self.integer.low & self.integer.mask) + self.integer.low
        return value

    def terms(self) -> tuple[Path, ...]:
        return tuple(filter(None, (self.first, self.last)))
