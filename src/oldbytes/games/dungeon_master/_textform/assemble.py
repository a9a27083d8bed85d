"""From the text form to a dungeon: numbers, links, offsets and tables are all worked out here."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from oldbytes.core import (
    Error,
    FormatError,
    Problem,
    decode_text,
    load_json,
    located,
    natural_order,
    refuse,
    unix_lines,
    warn,
)
from oldbytes.layout import Record

from .._checks import Fault, find_faults
from .._edit.messages import passages, unsure_letters
from .._format.records import Text
from .._format.things import END, HOLDERS, OWN_RECORD, TYPES_BY_NAME, Element, Square, Thing, ThingType
from .._model.dungeon import MAX_MAPS, Dungeon, build_plain, stored_text
from .._model.first_things import set_list_heads
from .._model.list_walk import Owner, Survey, in_order
from .._model.maps import MapData
from . import file_names, record_lines
from .exact_records import DAMAGED, ExactRecords, Keys, long_hash
from .numbering import Allocator, recognise, release
from .read import Draft, MapDraft, Place, read_map, read_settings
from .syntax import Fields, Line, split_lines
from .text_placement import TextPlacer

R = TypeVar("R", bound=Record)

_NOT_THE_AUTHORS = frozenset(
    {
        "cycle",
        "shared",
        "dangling-ref",
        "free-in-list",
        "free-marker-in-list",
        "leak",
        "scroll-text",
        "map-gap",
    }
)
"""Faults that no line can cause. They come from the exact records, so the dungeon had them in some form."""
_LATER_CHECKS = frozenset(
    {
        "buried-item",
        "champion-missing",
        "dead-wire",
        "door-lengthwise",
        "graphics-set",
        "group-incomplete",
        "group-too-large",
        "item-missing",
        "launcher-empty",
        "launcher-off-map",
        "message-ring",
        "never-fires",
        "teleporter-loop",
        "too-few-lines",
    }
)
"""Faults that the first release did not look for, so that its folders do not say if the dungeon had them."""


def assemble(files: Mapping[str, bytes], folder: str = "") -> Dungeon:
    """The dungeon that these files describe. ``folder`` starts their names in errors.

    A new error is refused, with its line. A new warning is reported with `oldbytes.core.warn`.
    """
    return _Assembly(files, folder).dungeon


def _numbers_first(name: str) -> tuple[bool, list[tuple[int, str]]]:
    return not "0" <= name[0] <= "9", natural_order(name)


class _Assembly:
    def __init__(self, files: Mapping[str, bytes], folder: str) -> None:
        self._files, self._folder = files, folder
        self._exact = ExactRecords()
        if file_names.EXACT_RECORDS in files:
            with located(file=folder + file_names.EXACT_RECORDS):
                self._exact = ExactRecords.from_json(load_json(files[file_names.EXACT_RECORDS]))
        self._settings = read_settings(folder + file_names.SETTINGS, self._lines(file_names.SETTINGS))
        self.dungeon = self._settings.dungeon
        self._read_maps()
        self._cells: dict[Draft, int] = {}
        self._add_missing_doors()
        self._drafts = [draft for map in self._maps for draft in map.drafts]
        with self._from_exact_records():
            self._restore_records()
            gone = recognise(self._drafts, self.dungeon, self._exact, self._keys)
            release(self.dungeon, [thing for thing in gone if thing.type is not ThingType.TEXT])
        self._new_texts = self._fill_records()
        self._link()
        self._restore_wrapping()
        self._report()

    def _lines(self, name: str) -> Iterator[Line]:
        with located(file=self._folder + name):
            text = decode_text(self._files[name])
        return split_lines(self._folder + name, unix_lines(text))

    @contextmanager
    def _from_exact_records(self) -> Iterator[None]:
        """Whatever fails while the exact records are applied means that they were damaged."""
        try:
            yield
        except (Error, ValueError, LookupError) as error:
            raise FormatError(DAMAGED, file=self._folder + file_names.EXACT_RECORDS) from error

    def _read_maps(self) -> None:
        found = (re.fullmatch(rf"{file_names.MAPS}/([^/]+)\.txt", name) for name in self._files)
        self._names = sorted((match[1] for match in found if match), key=_numbers_first)
        if not 1 <= len(self._names) <= MAX_MAPS:
            message = f"a dungeon has 1 to {MAX_MAPS} maps, each a .txt file here; found {len(self._names)}"
            raise FormatError(message, file=self._folder + file_names.MAPS)
        self._keys = Keys(self._names)
        self._maps: list[MapDraft] = []
        for number, name in enumerate(self._names):
            file = f"{file_names.MAPS}/{name}.txt"
            if (first := self._keys.maps.index(self._keys.maps[number])) != number:
                message = f"it has the same number as {self._names[first]}.txt; rename one"
                raise FormatError(message, file=self._folder + file)
            self._maps.append(read_map(self._folder + file, self._lines(file), number))
        self.dungeon.maps = [draft.map for draft in self._maps]

    def _add_missing_doors(self) -> None:
        """Painting a door is enough to have one."""
        for number, draft in enumerate(self._maps):
            for x, y, element in draft.map.features():
                square = Square(number, x, y)
                if element in OWN_RECORD and self._keys.of(square) not in self._exact.faulty_lists:
                    self._add_own_record(draft, square, element)

    def _add_own_record(self, draft: MapDraft, square: Square, element: Element) -> None:
        place = draft.places.setdefault(square, Place(draft.line_of(square)))
        if any(thing.type is OWN_RECORD[element] for thing in place.contents):
            return
        if element is Element.TELEPORTER:
            raise place.line.error(
                f"the teleporter square needs a target: under 'at {square.x},{square.y}', "
                "write a line such as 'teleporter target=3,1'"
            )
        place.contents.insert(0, Draft(replace(place.line, content="door"), ThingType.DOOR, square))
        draft.drafts.append(place.contents[0])

    def _restore_records(self) -> None:
        for name, count in self._exact.pools.items():
            pool = self.dungeon.things.pool(TYPES_BY_NAME[name])
            pool.data[:] = pool.record().build(endian=pool.byte_order) * count
        for name, data in self._exact.records.items():
            type, index = name.split()
            pool = self.dungeon.things.pool(TYPES_BY_NAME[type])
            pool[int(index)] = pool.record.parse(bytes.fromhex(data), at=0, endian="little")

    def _fill_records(self) -> dict[int, Line]:
        """Give each draft a record with what its line says. Return the lines of new and changed texts."""
        texts = TextPlacer(self.dungeon, self._exact, self._drafts, japanese=self._settings.japanese)
        with self._from_exact_records():
            texts.restore()
        ends = [words[-1] for words in self._exact.faulty_lists.values() if words]
        allocator = Allocator(self.dungeon, [*ends, *texts.missing()])
        for draft in self._drafts:
            with draft.line.blamed():
                draft.thing = draft.thing or allocator.take(draft.type)
                self._read_record(draft, draft.thing)
        with located(file=self._folder + file_names.MAPS):
            return texts.place(allocator.take)

    def _read_record(self, draft: Draft, thing: Thing) -> None:
        fields, record = Fields(draft.line.content), self.dungeon.things[thing]
        if fields.keyword == "champion" and isinstance(record, Text):
            record_lines.read_champion(fields, draft.text, record)
        else:
            setting = record_lines.Setting(draft.square, self.dungeon.maps[draft.square.map], self._names)
            record_lines.read_thing(fields, record, setting)
            if draft.text:
                fields.flag("japanese")
        self._cells[draft] = record_lines.read_cell(fields)
        fields.finish()

    def _link(self) -> None:
        heads: dict[Square, int] = {}
        for map in self._maps:
            for square, place in map.places.items():
                if (head := self._link_list(square, place.contents)) is not None:
                    heads[square] = head
        for draft in self._drafts:
            if draft.thing and draft.type in HOLDERS:
                self._link_slot(draft, draft.thing)
        exact = self._exact
        self.dungeon.first_things = [END] * exact.table_slots
        set_list_heads(self.dungeon, heads)
        if exact.table_hash == long_hash(repr(sorted(heads))):
            table = self.dungeon.first_things
            table[len(heads) : len(heads) + len(exact.spare_slots)] = exact.spare_slots
            if all(word == END for word in table[exact.table_slots :]):
                del table[exact.table_slots :]
            if len(exact.column_index) == len(self.dungeon.column_index):
                self.dungeon.column_index = exact.column_index

    def _link_slot(self, draft: Draft, thing: Thing) -> None:
        record = self.dungeon.things.holder(thing)
        if draft.type is ThingType.PROJECTILE and len(draft.contents) + (record.slot != END) > 1:
            raise draft.line.error("a projectile is one spell or one item")
        if draft.type is ThingType.PROJECTILE and draft.contents:
            record.slot = int(self._references(draft.contents)[0])
        elif (head := self._link_list(thing, draft.contents)) is not None and record.slot == END:
            record.slot = head

    def _references(self, drafts: list[Draft]) -> list[Thing]:
        return [draft.thing.in_cell(self._cells[draft]) for draft in drafts if draft.thing]

    def _link_list(self, owner: Owner, drafts: list[Draft]) -> int | None:
        """Link a list and return its head, if it has one. A faulty list stays so until it is changed."""
        things = self._references(drafts)
        words = self._exact.faulty_lists.get(self._keys.of(owner))
        if words is None or words[:-1] != things:
            things = in_order(things, self.dungeon.element(owner)) if isinstance(owner, Square) else things
            words = [*map(int, things), END] if things else []
        for thing, following in zip(things, words[1:], strict=True):
            self.dungeon.things[thing].next = following
        return words[0] if words else None

    def _restore_wrapping(self) -> None:
        dungeon, exact = self.dungeon, self._exact
        with self._from_exact_records():
            self._restore_unused_bits()
            spans = [(offset, size) for offset, size in exact.map_spans]
            dungeon.stored.map_data = MapData(bytes.fromhex(exact.map_data), spans)
            if exact.wrong_checksum:
                dungeon.stored.checksum, dungeon.stored.computed_checksum = exact.wrong_checksum
        if dungeon.compression:
            dungeon.compression.original = self._files.get(file_names.COMPRESSED, b"")
        if self._settings.saved_game:
            dungeon.saved_game = self._files.get(file_names.SAVED_GAME, b"")
            if not dungeon.saved_game:
                raise self._settings.lines["saved_game"].error(
                    f"{file_names.SAVED_GAME} is missing; restore it"
                )
            if exact.saved_byte_order not in ("", dungeon.byte_order):
                raise self._settings.lines["byte_order"].error(
                    "a saved game is scrambled, so its byte order cannot be changed; "
                    f"put back {exact.saved_byte_order}, or delete saved_game to pack only the dungeon"
                )
        with located(file=self._folder + file_names.SETTINGS):
            build_plain(dungeon)

    def _restore_unused_bits(self) -> None:
        unused, dungeon = self._exact.unused_bits, self.dungeon
        header = dungeon.header = _with_bits(dungeon.header, unused.get("file header"))
        header.party_start = _with_bits(header.party_start, unused.get("party start"))
        header.thing_counts = _with_bits(header.thing_counts, unused.get("thing counts"))
        for number, map in enumerate(dungeon.maps):
            map.descriptor = _with_bits(map.descriptor, unused.get(self._keys.maps[number]))
            for position, (x, y, element) in enumerate(list(map.elements())):
                bits = unused.get(self._keys.of(Square(number, x, y)))
                if bits and int(bits[0]) == element:
                    map.squares[position] |= int(bits[1], 16)

    def _report(self) -> None:
        survey, known = Survey(self.dungeon), set(self._exact.faults)
        lines = {draft.thing: draft.line for draft in self._drafts}
        problems = [
            self._problem(fault, lines)
            for fault in find_faults(survey)
            if fault.code not in _NOT_THE_AUTHORS
            and self._keys.of_fault(fault) not in known
            and self._was_checked(fault)
        ]
        problems += self._text_problems(survey)
        refuse(*(problem for problem in problems if problem.severity == "error"))
        for problem in problems:
            if problem.severity != "error":
                warn(problem)

    def _was_checked(self, fault: Fault) -> bool:
        """Whether unpacking would have noted it. If not, ``pack`` judges it by the file that it replaces."""
        is_later = fault.code in _LATER_CHECKS or (fault.code == "ornament-range" and not fault.thing)
        return not (is_later and self._is_of_first_release)

    @property
    def _is_of_first_release(self) -> bool:
        return file_names.EXACT_RECORDS in self._files and not self._exact.wiring_checked

    def _problem(self, fault: Fault, lines: Mapping[Thing | None, Line]) -> Problem:
        line = lines.get(fault.thing) or (fault.square and self._maps[fault.square.map].line_of(fault.square))
        if fault.code == "party-start":
            line = self._settings.lines["party_start"]
        text = (
            fault.text.replace(f"{fault.thing} ", f"this {fault.thing.type} ", 1)
            if fault.thing
            else fault.text
        )
        place = f"at {fault.square.x},{fault.square.y}: " if fault.square else ""
        file = line.file if line else self._folder + file_names.MAPS
        return Problem(
            fault.code, fault.severity, place + text, file=file, line=line.number if line else None
        )

    def _text_problems(self, survey: Survey) -> Iterator[Problem]:
        for passage in passages(survey).values() if self._new_texts else ():
            if line := self._new_texts.get(passage.index):
                # A translation may be as large as what it replaces; here there is nothing to compare with.
                rules = replace(passage, text=passage.text[:1])
                stored = stored_text(self.dungeon, passage.index).text
                for code, severity, sentence in (*rules.objections(passage.text), *unsure_letters(stored)):
                    if code != "too-few-lines":  # `find_faults` has that one.
                        weight = "warning" if self._is_of_first_release else severity
                        yield Problem(code, weight, sentence, file=line.file, line=line.number)


def _with_bits(record: R, bits: str | None) -> R:
    if not bits:
        return record
    pairs = zip(record.build(endian="little"), bytes.fromhex(bits), strict=True)
    return type(record).parse(bytes(ours | theirs for ours, theirs in pairs), endian="little")
