"""Archives with an index as documents."""

from collections.abc import Iterator, Sequence

from oldbytes.core import InvalidValueError, Problem, Source, cached, operation
from oldbytes.layout import Record, read

from .._format.archives import LONGEST_NAME, MOST_ENTRIES, entry_name, refuse_misshapen, reshape_index
from .._format.layouts import NamedArchive, NamedIndex, UnnamedArchive, padded_archive
from .._format.recognise import misshapen_index
from .container import Container
from .saved_game import carry_over


class NamedArchiveDocument(Container[NamedArchive]):
    @cached
    def record(self) -> type[Record]:
        shape = misshapen_index(self.source)
        return padded_archive(shape.padding_bytes, shape.offset_bytes) if shape else NamedArchive

    def decode(self, data: bytes) -> NamedArchive:
        refuse_misshapen(Source.of(data))
        return NamedArchive.parse(data)

    @cached
    def _names(self) -> list[str]:
        refuse_misshapen(self.source)
        return [slot.name for slot in NamedIndex.parse(self.source, at=0).index[:-1]]

    def entry_names(self) -> Sequence[str]:
        return self._names

    def edited(self, before: Source) -> None:
        """A name that fills its slot can be read, but the game cannot find it, so none is written."""
        super().edited(before)
        former = self.decode_former(before)
        if former is None:
            return
        known = {slot.name for slot in former.index}
        for name in self._names:
            if len(name) > LONGEST_NAME and name not in known:
                entry_name(name)
        carry_over(self, before)

    def check(self) -> Iterator[Problem]:
        yield from self._index_faults()
        yield from super().check()

    def _index_faults(self) -> Iterator[Problem]:
        archive, index_end = self.content, read(NamedIndex, self.source)[1]
        if archive.count > MOST_ENTRIES:
            message = f"the game reads at most {MOST_ENTRIES:,} entries, and there are {archive.count:,}"
            yield Problem("too-many-entries", "error", message, where="count")
        if archive.index[0].offset != index_end:
            message = (
                f"expected the data to start where the index ends, at {index_end}, found "
                f"{archive.index[0].offset}; the game assumes no gap, so write the archive again without it"
            )
            yield Problem("index-gap", "error", message, where="index[0].offset")
        firsts: dict[str, int] = {}
        for position, name in enumerate(self._names):
            where = f"index[{position}].name"
            if name and firsts.setdefault(name, position) != position:
                message = (
                    f"duplicate name: entry {firsts[name]} is called {name} too, and the game only finds the "
                    "first; rename or remove one"
                )
                yield Problem("duplicate-name", "error", message, where=where)
            if len(name) > LONGEST_NAME:
                message = f"{name} has no closing NUL, so the game cannot find it; shorten it to 8 characters"
                yield Problem("bad-name", "error", message, where=where)

    def repair(self) -> Sequence[str]:
        shape = misshapen_index(self.source)
        if shape is None:
            return []
        self.replace(reshape_index(self.data, shape))
        return [f"rewrote the index with 13-byte entries in place of {shape.slot_bytes}-byte ones"]

    def _free_name(self, name: str) -> str:
        if (name := entry_name(name)) in self._names:
            raise InvalidValueError(f"there is an entry {name} already; use replace_entry, or another name")
        return name

    @operation
    def add_entry(self, name: str, file: bytes, position: int | None = None) -> None:
        """Add a picture file, a WAV file or other bytes as a new entry: at the end, unless told where."""
        name, position = self._free_name(name), self.checked_position(position)
        if len(self._names) >= MOST_ENTRIES:
            raise InvalidValueError(f"the game reads at most {MOST_ENTRIES:,} entries")
        self["entries"].insert(position, self.payload_from(file))
        self["index"][position]["name"].set(name)

    @operation
    def rename_entry(self, name: str, new_name: str) -> None:
        """Give an entry another name."""
        self["index"][self.position_of(name)]["name"].set(self._free_name(new_name))


class UnnamedArchiveDocument(Container[UnnamedArchive]):
    record = UnnamedArchive

    def decode(self, data: bytes) -> UnnamedArchive:
        return UnnamedArchive.parse(data)

    def entry_names(self) -> Sequence[str]:
        return [f"{position:04}" for position in range(len(self.content.entries))]

    @operation
    def add_entry(self, file: bytes, position: int | None = None) -> None:
        """Add a picture file: at the end, unless told where. The game knows these entries by position."""
        self["entries"].insert(self.checked_position(position), self.payload_from(file))
