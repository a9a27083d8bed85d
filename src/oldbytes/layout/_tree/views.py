"""Records that read and write a buffer in place."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from mmap import mmap
from typing import Any, NoReturn

from .._engine.reader import Windowed
from .._errors import BuildError
from .._expr.scope import ByteOrder
from .._schema import running
from .._schema.layout import Layout
from .edits import Mount, Steps, descend
from .list_bodies import ListBody
from .spots import RecordBody


def as_bytes(buffer: Any) -> Any:
    """The buffer, indexed by byte. A mapping is not exported, which would stop it from being closed."""
    return buffer if isinstance(buffer, bytes | bytearray | mmap) else memoryview(buffer).cast("B")


def write_into(buffer: Any, offset: int, data: bytes, where: str) -> None:
    try:
        buffer[offset : offset + len(data)] = data
    except TypeError:
        raise BuildError("the buffer is read-only; view a bytearray to make changes", where=where) from None


@dataclass(frozen=True)
class Place:
    """An outermost record in a buffer. Its fields are found afresh at each use, as they may move."""

    layout: Layout
    buffer: Any
    at: int
    endian: ByteOrder | None

    def mount(self, steps: Steps = ()) -> Mount:
        def splice(offset: int, size: int, data: bytes) -> None:
            if len(data) != size:
                raise BuildError(
                    f"this changes the size by {len(data) - size:+} bytes, which a view cannot do; "
                    "parse the record, change it and build it",
                    where=mount.where(steps),
                )
            write_into(self.buffer, offset, data, mount.where(steps))

        mount = Mount(
            self.layout,
            Windowed(self.buffer),
            self.at,
            self.endian,
            self.layout.name,
            splice,
            unshare=False,
        )
        return mount

    def get(self, steps: Steps) -> Any:
        spot = self.mount().find(steps)
        if not steps and self.layout.size is not None:
            _ = spot.after
        body = spot.body
        if isinstance(body, RecordBody):
            view = object.__new__(_view_class(body.kind.layout))
            view._place_, view._steps_ = self, steps
            return view
        if isinstance(body, ListBody):
            return ListView(
                lambda: self._length(steps),
                lambda at: self.get((*steps, at)),
                lambda at, value: self.set((*steps, at), value),
            )
        return spot.lazy_value()

    def _length(self, steps: Steps) -> int:
        return len(self.mount().find(steps).lazy_value())

    def set(self, steps: Steps, value: object) -> None:
        mount = self.mount(steps)
        mount.assign(mount.find(steps), lambda old: detached(value))

    def detach(self, steps: Steps) -> Any:
        return descend(running.parse(self.layout, self.buffer, self.at, self.endian)[0], steps)


def detached(value: Any) -> Any:
    """``value`` with views replaced by what they show now."""
    if isinstance(value, ListView | list | tuple):
        return [detached(item) for item in value]
    return value._detach_() if getattr(value, "_is_view_", False) else value


class ListView(Sequence[Any]):
    """A list in a view. Its items can be replaced, but not added or removed."""

    def __init__(
        self, length: Callable[[], int], get: Callable[[int], Any], put: Callable[[int, Any], None]
    ) -> None:
        self._length, self._get, self._put = length, get, put

    def __len__(self) -> int:
        return self._length()

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        return self._get(chosen) if isinstance(chosen, int) else [self._get(at) for at in chosen]

    def __setitem__(self, index: int, value: object) -> None:
        self._put(range(len(self))[operator.index(index)], value)

    def _refuse(self, *arguments: object) -> NoReturn:
        raise BuildError("a view cannot add or remove items; parse the record, change it and build it")

    append = extend = insert = pop = remove = clear = __delitem__ = __iadd__ = _refuse

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, ListView | list) else NotImplemented

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return repr(list(self))


def subclass_for_view(layout: Layout, slots: tuple[str, ...], members: dict[str, Any]) -> Any:
    """A subclass of the record, so that its methods work on a view too."""
    namespace = {"__slots__": slots, "_is_view_": True, "__module__": layout.record.__module__, **members}
    namespace["__reduce_ex__"] = lambda view, protocol: (_same, (view._detach_(),))  # A copy is no view.
    return type(layout.record)(layout.name, (layout.record,), namespace)


def _same(record: Any) -> Any:
    return record


def _view_class(layout: Layout) -> Any:
    if "view" not in layout.generated:
        members: dict[str, Any] = {name: _accessor(name) for name in layout.fields}
        members["_detach_"] = lambda view: view._place_.detach(view._steps_)
        layout.generated["view"] = subclass_for_view(layout, ("_place_", "_steps_"), members)
    return layout.generated["view"]


def _accessor(name: str) -> property:
    return property(
        lambda view: view._place_.get((*view._steps_, name)),
        lambda view, value: view._place_.set((*view._steps_, name), value),
    )
