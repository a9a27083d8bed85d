"""What a format implements: a lazy description of a document's bytes as they are now.

A `Part` is thrown away at the next edit, so it may cache freely and never has to update itself.
Users hold `Node` objects instead, which find their current part again after every edit.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar, overload

from .._errors import Error, UnsupportedError
from .._storage.sources import Source
from .types import Type, Value

T = TypeVar("T")

RECORD = Type("record")
LIST = Type("list")
BYTES = Type("bytes")
GAP = Type("gap")


@dataclass(frozen=True, eq=False, slots=True)
class Stream:
    """Decoded bytes that are not in the file as such: decompressed, deciphered."""

    name: str
    source: Source


@dataclass(frozen=True, slots=True)
class Location:
    """A range of bits in a document, or in ``stream``.

    Bit ``8 * n`` is the least significant of byte ``n``, so a field of a big-endian word may need two.
    """

    bit_offset: int
    bit_count: int
    stream: Stream | None = None

    @classmethod
    def of_bytes(cls, offset: int, size: int, stream: Stream | None = None) -> Self:
        return cls(offset * 8, size * 8, stream)

    @property
    def start(self) -> int:
        """The offset of the first byte touched."""
        return self.bit_offset // 8

    @property
    def stop(self) -> int:
        """The offset after the last byte touched."""
        return (self.bit_offset + self.bit_count + 7) // 8


class Part:
    """One field, record or list. Subclass it, or use `Leaf` and `Branch`."""

    name: str = ""
    """Items of a list may have none."""
    type: Type = RECORD
    inherited: bool = False
    """The value comes from another file or a default, so it is no difference between two documents."""
    placement: bool = False
    """It is worked out from other parts, as an offset, a count or a checksum is. ``diff`` compares those."""

    @property
    def locations(self) -> Sequence[Location]:
        """Where the value is stored. A computed or inherited value has no location."""
        return ()

    @property
    def children(self) -> Sequence["Part"]:
        """Use `LazyList` where there can be many."""
        return ()

    @property
    def value(self) -> Value:
        """Only asked of parts that are not records or lists."""
        return None

    def value_at_once(self) -> Value:
        """A record's or list's whole value, where that is quicker than asking each child; else None.

        Only for a part with no gap, error or inherited value inside it.
        """
        return None

    def child_keys(self) -> "Sequence[Hashable] | None":
        """Something for each child that is equal in two parts only if those children are; or None.

        It saves ``diff`` from visiting them all. A record may give None for a field that has to be visited.
        """
        return None

    def even_items(self) -> "tuple[int, Sequence[Value]] | None":
        """The bytes from one item of a list to the next, and the items' values; or None.

        Only for a list whose items all have the shape of the first, with no gap or error.
        """
        return None

    @property
    def label(self) -> str | None:
        """Words to show beside the value, such as the name of an item kind."""
        return self.type.label(self.value) if self.type.choices else None

    @property
    def error(self) -> Error | None:
        """Why reading stopped in this part. Its children are then those read so far."""
        return None

    @property
    def writable(self) -> bool:
        return False

    @property
    def resizable(self) -> bool:
        """Whether `insert` and `remove` work."""
        return False

    def content(self) -> Source:
        """The value of a ``bytes`` part. Override this to give a window that reads nothing yet."""
        value = self.value
        if not isinstance(value, bytes):
            raise UnsupportedError(f"it holds {self.type.expectation}, not bytes")
        return Source.of(value)

    def find(self, name: str) -> Sequence[int]:
        """The positions of the children called ``name``. Override this where a scan is slow."""
        return self._positions.get(name, ())

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, child in enumerate(self.children):
            positions.setdefault(child.name, []).append(position)
        return positions

    def set(self, value: Value) -> None:
        """Store a value that ``type`` accepted, through `Document.splice` or `Document.replace`."""
        raise UnsupportedError("it cannot be set")

    def insert(self, index: int, value: Value) -> None:
        raise UnsupportedError("items cannot be added to it")

    def remove(self, index: int) -> None:
        raise UnsupportedError("items cannot be removed from it")


class Leaf(Part):
    """A ready-made `Part` for one value, which ``store`` makes writable.

    Bytes may be given as a `Source`, to stay unread.
    """

    def __init__(
        self,
        name: str,
        type: Type,
        value: "Value | Source",
        locations: Sequence[Location] = (),
        *,
        store: Callable[[Value], object] | None = None,
        label: str | None = None,
    ) -> None:
        self.name = name
        self.type = type
        self._value = value
        self._locations = locations
        self._store = store
        self._label = label

    @property
    def locations(self) -> Sequence[Location]:
        return self._locations

    @property
    def value(self) -> Value:
        return bytes(self._value) if isinstance(self._value, Source) else self._value

    @property
    def label(self) -> str | None:
        return self._label or super().label

    @property
    def writable(self) -> bool:
        return self._store is not None

    def content(self) -> Source:
        return self._value if isinstance(self._value, Source) else super().content()

    def set(self, value: Value) -> None:
        (self._store or super().set)(value)


class Branch(Part):
    """A ready-made `Part` for a record or a list.

    ``children`` may be a function, which is called when they are first needed.
    """

    def __init__(
        self,
        name: str,
        type: Type,
        children: Sequence[Part] | Callable[[], Sequence[Part]],
        locations: Sequence[Location] = (),
        *,
        insert: Callable[[int, Value], object] | None = None,
        remove: Callable[[int], object] | None = None,
        label: str | None = None,
        error: Error | None = None,
    ) -> None:
        self.name = name
        self.type = type
        self._children = children
        self._locations = locations
        self._insert = insert
        self._remove = remove
        self._label = label
        self._error = error

    @property
    def locations(self) -> Sequence[Location]:
        return self._locations

    @property
    def children(self) -> Sequence[Part]:
        if callable(self._children):
            try:
                self._children = self._children()
            except Error as error:
                self._children, self._error = (), error
        return self._children

    @property
    def label(self) -> str | None:
        return self._label

    @property
    def error(self) -> Error | None:
        """Known only once the children have been asked for."""
        return self._error

    @property
    def resizable(self) -> bool:
        return self._insert is not None

    def insert(self, index: int, value: Value) -> None:
        (self._insert or super().insert)(index, value)

    def remove(self, index: int) -> None:
        (self._remove or super().remove)(index)


class LazyList(Sequence[T]):
    """A sequence whose items are made when they are asked for, and not kept."""

    def __init__(self, length: int, make: Callable[[int], T]) -> None:
        self._indices = range(length)
        self._make = make

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return [self._make(position) for position in self._indices[index]]
        return self._make(self._indices[index])


def uncovered(claims: Iterable[tuple[int, int]], start: int, stop: int) -> Iterator[tuple[int, int]]:
    """The gaps: the ranges from ``start`` to ``stop`` that no claim covers, split at empty claims."""
    for claim_start, claim_stop in sorted(claims):
        if claim_start >= stop:
            break
        if claim_start > start:
            yield start, claim_start
        start = max(start, claim_stop)
    if start < stop:
        yield start, stop
