"""The one thread that touches the workspace, so that the server itself never waits."""

import asyncio
import contextvars
import ctypes
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

from oldbytes.core import Error

T = TypeVar("T")


class _Interrupted(BaseException):
    """Not an `Exception`, so that the code being stopped does not take it for a fault of its own."""


class Worker:
    """Runs tasks one at a time, in the order given and in the context that the worker was made in."""

    def __init__(self) -> None:
        self._tasks: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._stoppable = False
        context = contextvars.copy_context()
        # A daemon, so that a task which never ends cannot keep the process alive.
        self._thread = threading.Thread(target=context.run, args=[self._serve], name="workspace", daemon=True)
        self._thread.start()

    def _serve(self) -> None:
        while True:
            self._tasks.get()()

    async def run(self, work: Callable[[], T]) -> T:
        future: Future[T] = Future()

        def task() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except Exception as error:
                    future.set_exception(error)
                except BaseException as error:  # Such as a plug-in's sys.exit().
                    future.set_exception(RuntimeError(repr(error)))

        self._tasks.put(task)
        return await asyncio.wrap_future(future)

    @contextmanager
    def stoppable(self) -> Iterator[None]:
        """Let `interrupt` end the block. An edit in progress is taken back, as after any error."""
        try:
            try:
                self._stoppable = True
                yield
            finally:
                with self._lock:
                    self._stoppable = False
        except _Interrupted:
            raise Error("it was stopped before it had finished", code="stopped") from None

    def interrupt(self) -> None:
        """Stop what runs in a `stoppable` block, even if it is a loop that never looks up."""
        with self._lock:
            if self._stoppable:
                self._stoppable = False
                thread = ctypes.c_ulong(self._thread.ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Interrupted))
