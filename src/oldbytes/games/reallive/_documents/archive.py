"""SEEN.TXT as a document. Its scenarios are members, and none is read until it is asked for."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from oldbytes.core import (
    BYTES,
    GAP,
    RECORD,
    Branch,
    Error,
    Format,
    LazyList,
    Leaf,
    Location,
    Member,
    Node,
    Part,
    Problem,
    Source,
    Value,
    cached,
    operation,
    track,
)
from oldbytes.layout import record_part

from .._archive.headers import Slot
from .._archive.scenario import needs_key, read_header, transform_in
from .._archive.seen_txt import (
    INDEX_BYTES,
    body_in,
    gaps_in,
    overlapping,
    scenario_name,
    sound_slots,
)
from .._archive.stripping import strip_debug_data
from .._files import KEY_PROBLEMS, ArchiveFile
from .._game import Novel
from .._manifest import SCENARIO
from .base import RealLiveDocument


class ArchiveDocument(RealLiveDocument, ArchiveFile):
    @cached
    def _member_list(self) -> list[Member]:
        return [Member(name, f"scenarios.{name}") for name in map(scenario_name, self.slots)]

    def members(self) -> Sequence[Member]:
        return self._member_list

    def member_format(self, holder: Node) -> Format:
        return SCENARIO

    @operation
    def put_scenario(self, number: int, file: bytes) -> None:
        """Add or replace a scenario, from a loose scenario file."""
        read_header(file)
        self.store({number: file})

    @operation
    def remove_scenario(self, number: int) -> None:
        """Take a scenario out."""
        self.scenario_document(number)
        self.store({number: None})

    @operation
    def strip_debug_data(self) -> None:
        """Remove line markers, name tables and debug messages from every scenario."""
        scenarios = (
            (number, self.scenario_document(number).read()) for number in track(self.slots, "Stripping")
        )
        self.store({number: strip_debug_data(scenario).to_body() for number, scenario in scenarios})

    def describe(self) -> Part:
        source, numbers = self.source, self.numbers()

        def slot(number: int) -> Part:
            name = scenario_name(number)
            return record_part(Slot, source, 8 * number, name=name, where=f"index.{name}", write=self.splice)

        index = _ByNumber("index", numbers, slot, [Location.of_bytes(0, INDEX_BYTES)])
        index.placement = True
        bodies = [Location.of_bytes(INDEX_BYTES, len(source) - INDEX_BYTES)]
        scenarios = _ByNumber("scenarios", numbers, lambda number: _Body(self, number), bodies)
        gaps = [
            Leaf("unused", GAP, source.window(offset, size), [Location.of_bytes(offset, size)])
            for offset, size in gaps_in(sound_slots(self.slots, len(source)), len(source))
        ]
        return Branch("", RECORD, [index, scenarios, *gaps], [Location.of_bytes(0, len(source))])

    def summary(self) -> Mapping[str, object]:
        versions: Counter[int] = Counter()
        transforms: Counter[str] = Counter()
        damaged, enciphered, code_bytes = [], [], 0
        for number, slot in self.slots.items():
            try:
                body = body_in(self.source, number, slot)
                header = read_header(body)
            except Error:
                damaged.append(scenario_name(number))
                continue
            versions[header.compiler_version] += 1
            metadata = body[header.names.offset + header.names.size_bytes : header.code_offset]
            transforms[transform_in(metadata).name.lower()] += 1
            code_bytes += header.unpacked_size
            enciphered += [number] if needs_key(header) else []
        facts: dict[str, object] = {
            "scenarios": len(self.slots),
            "code_bytes": code_bytes,
            "compiler_versions": sorted(versions),
            "transforms": sorted(transforms),
            "needs_key": bool(enciphered),
        }
        if enciphered and "key" in self.workspace.options:
            facts["key"] = self._verified_key(enciphered)
        extras = {"loose_overrides": sorted(Novel.of(self).loose_files().values()), "damaged": damaged}
        return facts | {name: names for name, names in extras.items() if names}

    def _verified_key(self, enciphered: Sequence[int]) -> str | None:
        """From the first scenario that is not damaged."""
        for number in enciphered:
            try:
                return str(self.scenario_document(number).read().key)
            except Error as error:
                if error.code in KEY_PROBLEMS:
                    raise
        return None

    def check(self) -> Iterator[Problem]:
        for number in sorted(overlapping(sound_slots(self.slots, len(self.source)))):
            message = (
                "this scenario shares bytes with another; unless that is meant, its offset or length is wrong"
            )
            yield Problem(
                "overlap", "warning", message, where=f"index.{scenario_name(number)}", offset=8 * number
            )
        novel = Novel.of(self)
        for number, name in novel.loose_files().items():
            if number in self.slots:
                message = f"the engine reads {name} instead of this scenario"
                yield Problem("overridden", "note", message, where=f"scenarios.{scenario_name(number)}")
        key_reported = False
        for number in track(self.slots, "Checking scenarios"):
            for problem in self._scenario_problems(number):
                if not (key_reported and problem.code in KEY_PROBLEMS):
                    yield problem
                key_reported |= problem.code in KEY_PROBLEMS

    def _scenario_problems(self, number: int) -> Iterator[Problem]:
        try:
            body_in(self.source, number, self.slots[number])
        except Error as error:
            yield Problem.from_error(error)
        else:
            yield from self.scenario_document(number).problems()


class _ByNumber(Part):
    """A record with a field ``SEENnnnn`` for each scenario, made when it is asked for."""

    def __init__(
        self, name: str, numbers: list[int], make: Callable[[int], Part], locations: Sequence[Location]
    ) -> None:
        self.name = name
        self._numbers = numbers
        self._make = make
        self._locations = locations

    @property
    def locations(self) -> Sequence[Location]:
        return self._locations

    @cached_property
    def children(self) -> Sequence[Part]:
        return LazyList(len(self._numbers), lambda position: self._make(self._numbers[position]))

    def find(self, name: str) -> Sequence[int]:
        position = bisect_left(self._numbers, name, key=scenario_name)
        return (
            [position] if list(map(scenario_name, self._numbers[position : position + 1])) == [name] else []
        )


class _Body(Part):
    type = BYTES

    def __init__(self, archive: ArchiveDocument, number: int) -> None:
        self.name = scenario_name(number)
        self._archive = archive
        self._number = number
        self._slot = archive.slots[number]
        self._source = archive.source

    @cached_property
    def _window(self) -> Source:
        return body_in(self._source, self._number, self._slot)

    def content(self) -> Source:
        return self._window

    @property
    def value(self) -> Value:
        return bytes(self._window)

    @property
    def error(self) -> Error | None:
        try:
            self.content()
        except Error as error:
            return error
        return None

    @property
    def locations(self) -> Sequence[Location]:
        return () if self.error else [Location.of_bytes(*self._slot)]

    @property
    def writable(self) -> bool:
        return True

    def set(self, value: Value) -> None:
        assert isinstance(value, bytes)
        self._archive.store({self._number: value})
