"""How long work tells whoever started it about its progress and its warnings."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import TypeVar

from ._errors import current_file
from ._problems import Problem

T = TypeVar("T")
ProblemListener = Callable[[Problem], None]
ProgressListener = Callable[[str, int, int | None], None]


def _log(problem: Problem) -> None:
    level = logging.INFO if problem.severity == "note" else logging.WARNING
    logging.getLogger("oldbytes").log(level, "%s", problem)


_on_problem: ContextVar[ProblemListener] = ContextVar("on_problem", default=_log)
_on_progress: ContextVar[ProgressListener | None] = ContextVar("on_progress", default=None)


@contextmanager
def listening(
    on_problem: ProblemListener | None = None, on_progress: ProgressListener | None = None
) -> Iterator[None]:
    """Hear the warnings, and the ``(label, done, total)`` progress, of the work inside the block.

    With no listener, warnings go to the ``oldbytes`` logger.
    """
    problems = _on_problem.set(on_problem or _on_problem.get())
    progress = _on_progress.set(on_progress or _on_progress.get())
    try:
        yield
    finally:
        _on_problem.reset(problems)
        _on_progress.reset(progress)


def warn(problem: Problem) -> None:
    """Report something that the user should know and that does not stop the work."""
    _on_problem.get()(replace(problem, file=problem.file or current_file.get()))


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield ``items``, reporting progress under ``label``."""
    listener = _on_progress.get()
    if listener is None:
        yield from items
        return
    if total is None and isinstance(items, Sized):
        total = len(items)
    done = 0
    for item in items:
        listener(label, done, total)
        yield item
        done += 1
    listener(label, done, done)
