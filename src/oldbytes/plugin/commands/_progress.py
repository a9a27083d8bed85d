"""Progress bars, for work that turns out to be long."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_QUIET_SECONDS = 0.4


class ProgressBars:
    """A listener for `oldbytes.core.listening`. Draws on standard error, if that is a terminal."""

    def __init__(self) -> None:
        self._enabled = sys.stderr.isatty()
        self._show_from = time.monotonic() + _QUIET_SECONDS
        self._display: Progress | None = None
        self._tasks: dict[str, TaskID] = {}

    def __call__(self, label: str, done: int, total: int | None) -> None:
        if done == total:
            self._finish(label)
        elif self._enabled and time.monotonic() >= self._show_from:
            display = self._display or self._start()
            if label not in self._tasks:
                self._tasks[label] = display.add_task(label)
            display.update(self._tasks[label], completed=done, total=total)

    def _start(self) -> Progress:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
        self._display = Progress(
            *columns,
            TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._display.start()
        return self._display

    def _finish(self, label: str) -> None:
        if self._display and label in self._tasks:
            self._display.remove_task(self._tasks.pop(label))
        if not self._tasks:
            self.clear()

    def clear(self) -> None:
        """Take the bars off the screen. They come back with the next report."""
        if self._display:
            self._display.stop()
        self._display = None
        self._tasks.clear()
