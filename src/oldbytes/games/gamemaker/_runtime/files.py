"""The functions that save and load."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, TypeAlias

from oldbytes.core import (
    InvalidValueError,
    NotFoundError,
    Problem,
    StorageError,
    UnsupportedError,
    warn,
    write_file,
)

from .._buffers.buffer import Buffer, read_part
from .._buffers.dialects import Dialect
from .base import string
from .buffers import BufferFunctions
from .requests import AsyncEvent, Job, Requests
from .sandbox import locate

FileName: TypeAlias = str | os.PathLike[str]
_UNREADABLE = (NotFoundError, StorageError, UnsupportedError)
_GROUP_OPTIONS = ("subtitle", "slottitle", "showdialog", "savepadindex", "saveslotsize")


@dataclass
class _Group:
    request: int
    folder: str
    jobs: list[Job] = field(default_factory=list)


@contextmanager
def _warning_if_unreadable() -> Iterator[None]:
    """For the loads that have no result: the game goes on, and its author had better hear why."""
    try:
        yield
    except _UNREADABLE as error:
        warn(Problem.from_error(error, "warning"))


class FileFunctions(BufferFunctions):
    def __init__(self, dialect: Dialect = "gamemaker", directory: FileName = ".") -> None:
        super().__init__(dialect)
        self.directory = Path(os.path.realpath(directory))
        self._requests = Requests()
        self._group: _Group | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Finish the asynchronous requests that have started, and end their thread."""
        self._requests.close()

    def buffer_save(self, buffer: int, filename: FileName) -> None:
        """If this fails it raises, and the old file is whole."""
        self._buffers[buffer].save(locate(self.directory, filename), backup=False)

    def buffer_save_ext(self, buffer: int, filename: FileName, offset: float, size: float) -> None:
        data = self._buffers[buffer].get_bytes(self._int(offset), self._int(size))
        write_file(locate(self.directory, filename), data, backup=False)

    def buffer_load(self, filename: FileName) -> int:
        """-1 if the file cannot be read."""
        try:
            return self.adopt(Buffer.load(locate(self.directory, filename), dialect=self.dialect))
        except _UNREADABLE:
            return -1

    def buffer_load_ext(self, buffer: int, filename: FileName, offset: float) -> None:
        target = self._buffers[buffer]
        with _warning_if_unreadable():
            target.put_file(locate(self.directory, filename), self._destination(target, offset))

    def buffer_load_partial(
        self, buffer: int, filename: FileName, offset: float, src_len: float, dest_offset: float
    ) -> None:
        """``offset`` is in the file."""
        target, path = self._buffers[buffer], locate(self.directory, filename)
        with _warning_if_unreadable():
            target.put_file_part(
                path, self._int(offset), self._int(src_len), self._destination(target, dest_offset)
            )

    def buffer_save_async(self, buffer: int, filename: FileName, offset: float, size: float) -> int:
        """The bytes are taken at once, so the buffer may be changed or deleted. Returns the event's id."""
        path = self._async_path(filename)
        data = self._buffers[buffer].get_bytes(self._int(offset), self._int(size))
        return self._request(lambda: write_file(path(), data, backup=False))

    def buffer_load_async(self, buffer: int, filename: FileName, offset: float, size: float) -> int:
        """The bytes are in the buffer, at ``offset``, once the event has been collected."""
        path = self._async_path(filename)
        at, most = self._destination(self._buffers[buffer], offset), self._int(size)

        def load() -> Callable[[], None]:
            data = read_part(path(), 0, most) or b""
            return lambda: self._buffers[buffer].put_bytes(data, at)

        return self._request(load)

    def buffer_async_group_begin(self, groupname: str) -> None:
        self._rules.require("asynchronous calls")
        if self._group:
            raise InvalidValueError(f"the group {self._group.folder!r} is still open; end it first")
        locate(self.directory, string(groupname))
        self._group = _Group(self._requests.new_id(), groupname)

    def buffer_async_group_option(self, option: str, value: object) -> None:
        """The options matter only on consoles."""
        self._rules.require("asynchronous calls")
        if string(option).lower() not in _GROUP_OPTIONS:
            message = f"there is no group option {option!r}; there are {', '.join(_GROUP_OPTIONS)}"
            warn(Problem("group-option", "warning", message))

    def buffer_async_group_end(self) -> int:
        """Start the group's requests, and return the id of its one event."""
        self._rules.require("asynchronous calls")
        if self._group is None:
            raise InvalidValueError("no group is open; call buffer_async_group_begin first")
        group, self._group = self._group, None
        return self._requests.start(group.request, group.jobs)

    def events(self, *, wait: bool = False) -> list[AsyncEvent]:
        """Take the Save/Load events that are ready, oldest first; with ``wait``, those of all requests."""
        return self._requests.take_events(block=wait)

    async def completion(self, request: int) -> AsyncEvent:
        """Wait, in asyncio, for the event with this id, and take it."""
        return await self._requests.completion(request)

    def _async_path(self, filename: FileName) -> Callable[[], Path]:
        """A bad name is refused now. Its letter case is settled later, after the saves before it."""
        self._rules.require("asynchronous calls")
        folder = self._group.folder if self._group else "default"
        locate(self.directory, filename, folder)
        return lambda: locate(self.directory, filename, folder)

    def _request(self, job: Job) -> int:
        if self._group is None:
            return self._requests.start(self._requests.new_id(), [job])
        self._group.jobs.append(job)
        return self._group.request
