"""The windows that are connected, their requests, and the news that all of them get."""

import asyncio
from collections.abc import Callable, Coroutine, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import NamedTuple, TypeVar

from oldbytes.core import (
    Error,
    InvalidValueError,
    NotFoundError,
    Problem,
    RefusedError,
    allowing,
    bind_arguments,
    convert_json,
    dump_json,
    limits,
    listening,
)

from .._api import Api
from .._session.session import Session
from .._wire import Json, as_problem, decode, placed
from .worker import Worker

T = TypeVar("T")

_POLL_SECONDS = 0.5
_MOST_WAITING = 2000
_CHANGING_STATE = frozenset({"save", "revert", "restore", "discard_leftover"})
_NEVER_STOPPED = _CHANGING_STATE | {
    "undo",
    "redo",
    "set_option",
    "make_field",
    "make_picture",
    "declare_directory",
}

Outbox = asyncio.Queue[str | None]
"""What is to be sent to one window. None closes it."""


class _Finished(NamedTuple):
    result: object


class Hub:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._worker = Worker()
        self._api = Api(session, self._announce)
        self._outboxes: set[Outbox] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._state = session.state()
        self._told_revision = session.revision

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._spawn(self._watch_disk())

    def _spawn(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _watch_disk(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if self._outboxes:
                # A file that is half written, or a folder that is gone, is looked at again next time.
                with suppress(Error, OSError):
                    await self._worker.run(partial(self._step, self._session.notice_disk, "revert"))

    @contextmanager
    def window(self) -> Iterator[Outbox]:
        outbox = Outbox()
        outbox.put_nowait(
            dump_json(
                {"event": "hello", "state": self._state, "uploadBytes": limits.upload_bytes}, compact=True
            )
        )
        self._outboxes.add(outbox)
        try:
            yield outbox
        finally:
            self._outboxes.discard(outbox)

    def _announce(self, news: Json) -> None:
        """Tell every window. Any thread may call this."""
        if self._loop:
            with suppress(RuntimeError):  # The server is shutting down.
                self._loop.call_soon_threadsafe(self._deliver, dump_json(news, compact=True))

    def _deliver(self, text: str) -> None:
        for outbox in list(self._outboxes):
            if outbox.qsize() < _MOST_WAITING:
                outbox.put_nowait(text)
            else:  # A window that has fallen this far behind does better to connect again.
                self._outboxes.discard(outbox)
                outbox.put_nowait(None)

    def receive(self, text: str, outbox: Outbox) -> None:
        """Answer a request in the background: it goes on even if its window closes."""
        self._spawn(self._answer(text, outbox))

    async def _answer(self, text: str, outbox: Outbox) -> None:
        number: object = None
        try:
            match decode(text):
                case {"id": number, "method": str(method), "arguments": dict(arguments), **rest}:
                    result = await self.request(
                        method, arguments, convert_json(rest.get("allow", []), list[str])
                    )
                    reply = dump_json({"id": number, "result": result}, compact=True)
                case _:
                    raise InvalidValueError("a request needs an id, a method and arguments")
        except Exception as error:
            hazards = list(map(placed, error.problems)) if isinstance(error, RefusedError) else None
            reply = dump_json(
                {"id": number, "error": placed(as_problem(error)), "hazards": hazards}, compact=True
            )
        outbox.put_nowait(reply)

    async def request(
        self, method: str, arguments: Mapping[str, object], allow: Sequence[str] = ()
    ) -> object:
        """``allow`` has the codes of the hazards that the user has let through, for this request alone."""
        if method == "stop":
            self._worker.interrupt()
            return None
        work = None if method.startswith("_") else getattr(self._api, method, None)
        if work is None:
            raise NotFoundError(f"there is no request {method!r}")
        self._check_sizes(arguments)
        result = await self.run(bind_arguments(work, arguments), method, allow)
        if isinstance(result, Generator):
            origin = {name: arguments.get(name) for name in ("asset", "view")}
            while not isinstance(step := await self.run(partial(_advance, result), allow=allow), _Finished):
                if step is not None:
                    self._announce({"event": "backend", **origin, "news": step})
            return step.result
        return result

    def _check_sizes(self, value: object, depth: int = 0) -> None:
        limits.require("nesting", depth, "the depth of the request")
        if isinstance(value, bytes):
            limits.require("upload_bytes", len(value), "the file's size in bytes")
        for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            self._check_sizes(item, depth + 1)

    async def run(self, work: Callable[[], T], method: str = "", allow: Sequence[str] = ()) -> T:
        """Do something with the workspace. Edits are journalled, and announced, before this returns."""
        return await self._worker.run(partial(self._step, work, method, allow))

    def _step(self, work: Callable[[], T], method: str, allow: Sequence[str] = ()) -> T:
        try:
            with (
                listening(self._warn),
                allowing(allow),
                nullcontext() if method in _NEVER_STOPPED else self._worker.stoppable(),
            ):
                return work()
        finally:
            self._session.notice_edits()
            self._session.at_stake = self._api.at_stake()
            if method in _CHANGING_STATE or self._session.revision != self._told_revision:
                self._announce_state()

    def _warn(self, problem: Problem) -> None:
        self._announce({"event": "warning", "problem": placed(problem)})

    def _announce_state(self) -> None:
        state = self._session.state()
        if state != self._state:
            touched = self._session.touched_since(self._told_revision)
            self._state, self._told_revision = state, self._session.revision
            self._announce({"event": "state", "state": state, "files": touched})


def _advance(job: Generator[object, None, object]) -> object:
    try:
        return next(job)
    except StopIteration as end:
        return _Finished(end.value)
