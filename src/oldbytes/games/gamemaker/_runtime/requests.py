"""Asynchronous requests. Files are read and written on one thread, in order; buffers never are."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import TypeAlias

from oldbytes.core import Error, NotFoundError

Job: TypeAlias = Callable[[], Callable[[], None] | None]
"""Runs on the worker. What it returns is run by whoever collects the event."""


@dataclass(frozen=True, slots=True)
class AsyncEvent:
    """A Save/Load event: what GML finds in ``async_load``, and the first error if there was one."""

    id: int
    status: bool
    error: Error | None = None


@dataclass
class _Outcome:
    endings: list[Callable[[], None]]
    errors: list[Error]


def _work(jobs: Sequence[Job]) -> _Outcome:
    outcome = _Outcome([], [])
    for job in jobs:
        try:
            if ending := job():
                outcome.endings.append(ending)
        except Error as error:
            outcome.errors.append(error)
    return outcome


class Requests:
    def __init__(self) -> None:
        self._count = 0
        self._worker: ThreadPoolExecutor | None = None
        self._running: dict[int, Future[_Outcome]] = {}
        self._events: dict[int, AsyncEvent] = {}

    def new_id(self) -> int:
        self._count += 1
        return self._count - 1

    def start(self, request: int, jobs: Sequence[Job]) -> int:
        self._worker = self._worker or ThreadPoolExecutor(1, "gamemaker-files")
        self._running[request] = self._worker.submit(_work, jobs)
        return request

    def _collect(self) -> None:
        """Turn finished requests into events, oldest first, so that loads land in the order asked for."""
        while self._running and self._running[request := next(iter(self._running))].done():
            outcome = self._running.pop(request).result()
            for ending in outcome.endings:
                try:
                    ending()
                except Error as error:
                    outcome.errors.append(error)
            self._events[request] = AsyncEvent(request, not outcome.errors, next(iter(outcome.errors), None))

    def take_events(self, *, block: bool) -> list[AsyncEvent]:
        if block:
            wait(self._running.values())
        self._collect()
        events, self._events = list(self._events.values()), {}
        return events

    async def completion(self, request: int) -> AsyncEvent:
        import asyncio

        if request in self._running:
            # Cancelling the wait must not cancel a save.
            await asyncio.shield(asyncio.wrap_future(self._running[request]))
        self._collect()
        if request not in self._events:
            raise NotFoundError(
                f"there is no event to wait for with the id {request}: it was taken already, "
                "or its group has not been ended"
            )
        return self._events.pop(request)

    def close(self) -> None:
        if self._worker:
            self._worker.shutdown()
            self._worker = None
        self._collect()
