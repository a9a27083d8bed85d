"""The pools of records, one for each type of thing."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, TypeVar, overload

from oldbytes.core import InvalidValueError, NotFoundError
from oldbytes.layout import ByteOrder, describe

from .._format import records
from .._format.records import DISK_RECORDS, ThingRecord
from .._format.things import END, MAX_RECORDS, NONE, Thing, ThingType

R = TypeVar("R", bound=ThingRecord)


class Pool(Sequence[R], Generic[R]):
    """The records of one type, end to end in ``data``.

    Its items are views: assigning to a field changes the bytes.
    """

    def __init__(self, record: type[R], data: bytes = b"", *, byte_order: ByteOrder = "little") -> None:
        self.record = record
        self.record_bytes = describe(record).size_bytes or 0
        if len(data) % self.record_bytes:
            raise InvalidValueError(
                f"{len(data)} bytes do not divide into {record.__name__} records of {self.record_bytes}"
            )
        self._data = bytearray(data)
        self._byte_order: ByteOrder = byte_order
        self._views: dict[int, R] = {}

    @property
    def data(self) -> bytearray:
        return self._data

    @data.setter
    def data(self, data: bytes | bytearray) -> None:
        self._data[:] = data  # In place, since the views look at it.

    @property
    def byte_order(self) -> ByteOrder:
        return self._byte_order

    def __getstate__(self) -> dict[str, object]:
        """A copy makes views of its own bytes."""
        return {**vars(self), "_views": {}}

    def __iter__(self) -> Iterator[R]:
        return map(self._view, range(len(self)))

    def _view(self, index: int) -> R:
        view = self._views.get(index)
        if view is None:
            at = index * self.record_bytes
            view = self._views[index] = self.record.view(self._data, at, endian=self._byte_order)
        return view

    def __len__(self) -> int:
        return len(self._data) // self.record_bytes

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> list[R]: ...
    def __getitem__(self, index: int | slice) -> R | list[R]:
        chosen = range(len(self))[index]
        return list(map(self._view, chosen)) if isinstance(chosen, range) else self._view(chosen)

    def get(self, index: int) -> R | None:
        """The record with this number, free or not, if there is one."""
        return self._view(index) if 0 <= index < len(self) else None

    def __setitem__(self, index: int, record: R) -> None:
        self.data[_span(self, index)] = record.build(endian=self.byte_order)

    def grow(self, count: int) -> None:
        """Add free records."""
        self.data += NONE.to_bytes(2, self.byte_order).ljust(self.record_bytes, b"\0") * count

    def converted(
        self, record: type[ThingRecord] | None = None, *, byte_order: ByteOrder | None = None
    ) -> "Pool[ThingRecord]":
        """A copy in another byte order, or in another layout of the same fields, such as ScummVM's."""
        made: Pool[ThingRecord] = Pool(record or self.record, byte_order=byte_order or self.byte_order)
        for index in range(len(self)):
            copy: ThingRecord = copy_record(self, index)
            if made.record is not self.record:
                copy = _recast(copy, made.record)
            made.data += copy.build(endian=made.byte_order)
        return made


def _span(pool: Pool[R], index: int) -> slice:
    start = range(len(pool))[index] * pool.record_bytes
    return slice(start, start + pool.record_bytes)


def copy_record(pool: Pool[R], index: int) -> R:
    """A record of your own, with the unused bits of this one."""
    return pool.record.parse(bytes(pool.data[_span(pool, index)]), endian=pool.byte_order)


def clear_record(pool: Pool[R], index: int) -> None:
    """Zero a record and end its list, as the engine does with one that it allocates."""
    pool.data[_span(pool, index)] = bytes(pool.record_bytes)
    pool[index].next = END


def free_indices(pool: Pool[R]) -> list[int]:
    return [index for index, record in enumerate(pool) if record.next == NONE]


def _recast(record: ThingRecord, other: type[ThingRecord]) -> ThingRecord:
    """The same fields in another layout. Words of bit fields move whole, and so keep their unused bits."""
    old, new = describe(type(record)), describe(other)
    if [field.name for field in old.fields] != [field.name for field in new.fields]:
        raise InvalidValueError(f"{old.name} and {new.name} do not have the same fields")
    source, target = record.build(endian="little"), bytearray(new.size_bytes or 0)
    for was, now in zip(old.fields, new.fields, strict=True):
        if was.bits:
            start, size = was.offset_bytes or 0, was.size_bytes or 0
            target[now.offset_bytes or 0 : (now.offset_bytes or 0) + size] = source[start : start + size]
    made = other.parse(target, endian="little")
    for field in new.fields:
        value = getattr(record, field.name)
        # Of a free record only the first word means anything. The rest is whatever the memory held.
        is_junk = record.next == NONE and not field.bits
        setattr(made, field.name, value & (1 << 8 * (field.size_bytes or 0)) - 1 if is_junk else value)
    return made


class Things:
    """A dungeon's 13 pools: ``things.door[0]``, ``things.pool(ThingType.DOOR)`` or ``things[thing]``."""

    door: Pool[records.Door]
    teleporter: Pool[records.Teleporter]
    text: Pool[records.Text]
    sensor: Pool[records.Sensor]
    group: Pool[records.Group]
    weapon: Pool[records.Weapon]
    armour: Pool[records.Armour]
    scroll: Pool[records.Scroll]
    potion: Pool[records.Potion]
    container: Pool[records.Container]
    junk: Pool[records.Junk]
    projectile: Pool[records.Projectile]
    explosion: Pool[records.Explosion]

    def __init__(self, data: Mapping[ThingType, bytes], byte_order: ByteOrder) -> None:
        self._pools: dict[int, Pool[ThingRecord]] = {}
        for type, record in DISK_RECORDS.items():
            self._pools[type] = Pool(record, data.get(type, b""), byte_order=byte_order)
            setattr(self, str(type), self._pools[type])

    def pool(self, type: ThingType) -> Pool[ThingRecord]:
        return self._pools[type]

    def get(self, thing: int) -> ThingRecord | None:
        """The record that a reference names, free or not, if there is one."""
        pool, index = self._pools.get(thing >> 10 & 15), thing & 0x3FF
        return pool.get(index) if pool is not None and thing < END else None

    def __contains__(self, thing: int) -> bool:
        return self.get(thing) is not None

    def __getitem__(self, thing: Thing) -> ThingRecord:
        record = self.get(thing)
        if record is None:
            raise NotFoundError(f"there is no {thing}")
        return record

    def __iter__(self) -> Iterator[Thing]:
        """Every thing that is not free, in the order of the file."""
        for type in ThingType:
            for index, record in enumerate(self._pools[type][:MAX_RECORDS]):
                if record.next != NONE:
                    yield Thing(type << 10 | index)

    def holder(self, thing: Thing) -> records.Group | records.Container | records.Projectile:
        """The record of a thing that has a ``slot``."""
        record = self[thing]
        if not isinstance(record, records.Group | records.Container | records.Projectile):
            raise InvalidValueError(f"{thing} cannot hold anything; a container or a group can")
        return record
