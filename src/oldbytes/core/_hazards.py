"""Refusing to write what would crash or garble the game, unless the user allows it."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

from ._errors import InvalidValueError, current_file
from ._problems import Problem
from ._reporting import warn

_allowed: ContextVar[frozenset[str]] = ContextVar("allowed", default=frozenset())

_LIKENESSES: list[Callable[[Problem], Hashable]] = [
    lambda problem: (problem.where, problem.message),
    lambda problem: problem.message,
    lambda problem: re.sub("[0-9]+", "", problem.message),
    lambda problem: problem.where or problem,
]
"""From strict to loose: an edit elsewhere may move an old fault, or renumber what its message names."""


class RefusedError(InvalidValueError):
    """The result would not work in the game. ``problems`` says why; allowing their codes lets it through."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        first = problems[0]
        super().__init__(
            first.message,
            file=first.file,
            where=first.where,
            offset=first.offset,
            line=first.line,
            column=first.column,
            code=first.code,
        )
        self.problems = list(problems)

    @property
    def codes(self) -> list[str]:
        return list(dict.fromkeys(problem.code for problem in self.problems))


@contextmanager
def allowing(codes: Iterable[str]) -> Iterator[None]:
    """Inside the block, `refuse` only warns of the problems with these codes."""
    token = _allowed.set(_allowed.get().union([codes] if isinstance(codes, str) else codes))
    try:
        yield
    finally:
        _allowed.reset(token)


def refuse(*problems: Problem) -> None:
    """Raise `RefusedError` for these problems. If all of them are allowed, warn of them instead."""
    refused = [
        replace(problem, severity="error", file=problem.file or current_file.get())
        for problem in problems
        if problem.code not in _allowed.get()
    ]
    if refused:
        raise RefusedError(refused)
    for problem in problems:
        warn(replace(problem, severity="warning"))


def introduced(after: Iterable[Problem], before: Iterable[Problem]) -> list[Problem]:
    """Those of ``after`` that are not one of ``before``. Each old problem excuses one new one."""
    new, old = list(after), list(before)
    for likeness in _LIKENESSES:
        new, old = _without(new, old, likeness), _without(old, new, likeness)
    return new


def _without(
    problems: list[Problem], others: list[Problem], likeness: Callable[[Problem], Hashable]
) -> list[Problem]:
    twins = Counter((other.code, other.file, likeness(other)) for other in others)
    unpaired = []
    for problem in problems:
        key = problem.code, problem.file, likeness(problem)
        twins[key] -= 1
        if twins[key] < 0:
            unpaired.append(problem)
    return unpaired
