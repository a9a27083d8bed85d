"""From a dungeon to its text form."""

import copy
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from oldbytes.core import dump_json
from oldbytes.layout import Record, describe

from .._checks import find_faults
from .._format import text_codes
from .._format.containers import Compression, wrap
from .._format.records import Scroll, Text, ThingRecord
from .._format.structure import SQUARE_RECORDS, Header, MapDescriptor, PartyStart, ThingCounts
from .._format.things import END, NONE, OWN_RECORD, Element, Square, Thing, ThingType
from .._model import vocabulary
from .._model.dungeon import Dungeon, Script, build_plain, stored_text
from .._model.first_things import computed_column_index, flagged_squares
from .._model.list_walk import Chain, Survey, in_order
from .._model.maps import LISTS, Map, MapData
from .._model.pools import copy_record
from .._model.sensors import alcove_sides
from . import file_names, grids, record_lines
from .exact_records import VERSION, ExactRecords, Keys, long_hash, short_hash
from .syntax import quoted, spelled

_INDENT = "  "
_UNSAID = frozenset({"unused", "unused_1", "unused_2", "unused_11", "unused_12", "unused_13"})


def write_form(dungeon: Dungeon) -> dict[str, bytes]:
    """The files of the text form, by name."""
    writer = _Writer(dungeon)
    texts = {file_names.SETTINGS: writer.settings()}
    texts |= {f"{file_names.MAPS}/{name}.txt": writer.map(number) for number, name in enumerate(writer.names)}
    files = {name: "".join(f"{line}\n" for line in lines).encode() for name, lines in texts.items()}
    files[file_names.EXACT_RECORDS] = dump_json(writer.finish().to_json()).encode()
    if dungeon.saved_game:
        files[file_names.SAVED_GAME] = dungeon.saved_game
    if (packed := dungeon.compression) and packed.original:
        afresh = wrap(Compression(packed.dungeon_id, packed.byte_order), build_plain(dungeon))
        if afresh != packed.original:
            files[file_names.COMPRESSED] = packed.original
    return files


class _Writer:
    """Writes the lines, and notes in the exact records whatever they leave out."""

    def __init__(self, dungeon: Dungeon) -> None:
        self.dungeon = dungeon
        digits = max(2, len(str(len(dungeon.maps) - 1)))
        self.names = [f"{number:0{digits}}" for number in range(len(dungeon.maps))]
        self._survey = Survey(dungeon)
        self._script = Script(dungeon)
        self._keys = Keys(self.names)
        self._exact = ExactRecords()
        self._spares: dict[Thing, ThingRecord] = {}
        self._texts: set[int] = set()

    def settings(self) -> list[str]:
        dungeon, start = self.dungeon, self.dungeon.party_start
        lines = [
            f"# The maps are the files in {file_names.MAPS}/, in order of name. "
            "The party starts on the first.",
            f"version {VERSION}",
            f"byte_order {dungeon.byte_order}",
            f"checksum {'yes' if dungeon.has_checksum else 'no'}",
        ]
        if packed := dungeon.compression:
            header = " header=little" if packed.byte_order == "little" else ""
            lines.append(f"compressed id={packed.dungeon_id}{header}")
        lines += ["saved_game yes"] if dungeon.saved_game else []
        lines += ["japanese yes"] if self._script.japanese else []
        facing = vocabulary.DIRECTIONS[start.direction]
        return [*lines, f"seed {dungeon.header.seed}", f"party_start {start.x},{start.y} direction={facing}"]

    def map(self, number: int) -> list[str]:
        map = self.dungeon.maps[number]
        lines = [*_map_settings(map), "", *grids.write_grids(map)]
        self._keep_unused(self._keys.maps[number], map.descriptor, MapDescriptor())
        flags = map.flags()
        for y in range(map.height):
            for x in range(map.width):
                square, position = Square(number, x, y), map.position(x, y)
                if unused := map.squares[position] & _unused_mask(map.element(x, y)):
                    self._exact.unused_bits[self._keys.of(square)] = f"{map.element(x, y):d}{unused:x}"
                if flags[position] or map.element(x, y) > Element.CORRIDOR:
                    lines += self._square(
                        record_lines.Setting(square, map, self.names, alcove_sides(self._survey, square))
                    )
        return lines

    def _square(self, setting: record_lines.Setting) -> Iterator[str]:
        square = setting.square
        record = setting.map.square(square.x, square.y)
        yield ""
        yield " ".join([f"at {square.x},{square.y}", *record_lines.square_words(record)])
        chain = self._survey.chains.get(square)
        if chain or record.has_things or record.element in OWN_RECORD:
            unlisted = Chain(square, square, 0, Thing(END))
            yield from self._note_faults(chain or unlisted, flagged=record.has_things)
        entries = []
        for thing in self._survey.below(square):
            lines = list(self._thing(thing, setting))
            entries.append(f"{thing} {short_hash(' '.join(line.strip().lower() for line in lines))}")
            yield from lines
            if inner := self._survey.chains.get(thing.identity):
                yield from self._note_faults(inner)
        if entries:
            self._exact.squares[self._keys.of(square)] = entries

    def _note_faults(self, chain: Chain, *, flagged: bool = True) -> Iterator[str]:
        odd = bool(chain.fault)
        if isinstance(chain.owner, Square):
            element = self.dungeon.element(chain.owner)
            odd |= not chain.things or chain.things != in_order(chain.things, element)
            odd |= element in OWN_RECORD and [it.type for it in chain.things[:1]] != [OWN_RECORD[element]]
        if odd:
            words = [*map(int, chain.things), int(chain.end)] if flagged else []
            self._exact.faulty_lists[self._keys.of(chain.owner)] = words
        if chain.fault:
            remark = f"# This list is broken ({chain.fault}). Adding or removing a thing mends it."
            yield _INDENT * (chain.depth + 1) + remark

    def _thing(self, thing: Thing, setting: record_lines.Setting) -> Iterator[str]:
        home, record = self._survey.homes[thing.identity], self.dungeon.things[thing]
        self._spares[thing.identity] = record_lines.spare_part(record, listed=not home.is_single)
        words = record_lines.thing_words(record, thing.cell, setting)
        if home.depth and not thing.cell:
            words = [word for word in words if not word.startswith("side=")]
        lines: list[str] = []
        if (index := self._text_index(thing, record)) is not None:
            self._texts.add(index)
            stored = stored_text(self.dungeon, index).text
            lines = self._script.read(index).split("\n")
            if (champion := text_codes.as_champion(stored)) and isinstance(record, Text):
                words = record_lines.champion_words(champion, record) + record_lines.cell_words(
                    thing.cell, setting
                )
                lines = champion.shown.split("\n")
            elif self._script.is_japanese(stored) != self._script.japanese:
                words.append("japanese=no" if self._script.japanese else "japanese")
        yield _INDENT * (home.depth + 1) + " ".join(words)
        yield from (_INDENT * (home.depth + 2) + quoted(line) for line in lines)

    def _text_index(self, thing: Thing, record: ThingRecord) -> int | None:
        texts = self.dungeon.things.text
        if isinstance(record, Scroll) and record.text < len(texts) and texts[record.text].next != NONE:
            return record.text
        return thing.index if isinstance(record, Text) else None

    def _keep_unused(self, key: str, record: Record, blank: Record) -> None:
        spare = copy.deepcopy(record)
        for field in describe(type(blank)).fields:
            if field.name not in _UNSAID:
                setattr(spare, field.name, getattr(blank, field.name))
        if any(data := spare.build(endian="little")):
            self._exact.unused_bits[key] = data.hex()

    def finish(self) -> ExactRecords:
        dungeon, exact = self.dungeon, self._exact
        self._keep_unused("party start", dungeon.party_start, PartyStart())
        self._keep_unused("thing counts", dungeon.header.thing_counts, ThingCounts())
        self._keep_unused("file header", dungeon.header, Header())
        self._keep_records()
        self._keep_tables()
        self._keep_text_layout()
        self._keep_map_layout()
        if dungeon.stored.checksum != dungeon.stored.computed_checksum:
            exact.wrong_checksum = [dungeon.stored.checksum or 0, dungeon.stored.computed_checksum or 0]
        exact.saved_byte_order = dungeon.byte_order if dungeon.saved_game else ""
        exact.faults = list(dict.fromkeys(map(self._keys.of_fault, find_faults(self._survey))))
        exact.wiring_checked = True
        return exact

    def _keep_records(self) -> None:
        for type in ThingType:
            pool = self.dungeon.things.pool(type)
            blank = pool.record().build()
            if pool:
                self._exact.pools[str(type)] = len(pool)
            for index in range(len(pool)):
                spare = self._spares.get(Thing.of(type, index)) if index < type.cap else None
                if (data := (spare or copy_record(pool, index)).build(endian="little")) != blank:
                    self._exact.records[f"{type} {index}"] = data.hex()

    def _keep_tables(self) -> None:
        dungeon, exact = self.dungeon, self._exact
        flagged = list(flagged_squares(dungeon))
        exact.table_slots = len(dungeon.first_things)
        if dungeon.column_index != computed_column_index(dungeon):
            exact.column_index = dungeon.column_index
        if any(word != NONE for word in dungeon.first_things[len(flagged) :]):
            exact.spare_slots = dungeon.first_things[len(flagged) :]
        if exact.column_index or exact.spare_slots or len(flagged) > exact.table_slots:
            exact.table_hash = long_hash(repr(flagged))

    def _keep_text_layout(self) -> None:
        words, exact = self.dungeon.text_words, self._exact
        exact.text_size_words = len(words)
        written = bytearray(len(words))
        for index in sorted(self._texts):
            start = self.dungeon.things.text[index].offset
            stored, stop, complete = stored_text(self.dungeon, index)
            length = stop - start if complete and not any(written[start:stop]) else 0
            written[start : start + length] = b"\1" * length
            exact.text_lengths[f"text {index}"] = length
            text = self._script.read(index)
            usual = text_codes.encode(text if text == stored else text_codes.to_japanese(text))
            if length and words[start:stop] != usual:
                exact.text_spellings[f"text {index}"] = words[start:stop]
        for is_written, run in groupby(range(len(words)), written.__getitem__):
            if not is_written:
                offsets = list(run)
                exact.text_gaps[str(offsets[0])] = [words[offset] for offset in offsets]

    def _keep_map_layout(self) -> None:
        stored = self.dungeon.stored.map_data
        if stored != MapData.tiled([map.build() for map in self.dungeon.maps]):
            self._exact.map_spans = [list(span) for span in stored.spans]
            self._exact.map_data = stored.holding([bytes(size) for _, size in stored.spans]).data.hex()


@cache
def _unused_mask(element: Element) -> int:
    spare = SQUARE_RECORDS[element].parse(b"\xff")
    for field in describe(type(spare)).fields:
        setattr(spare, field.name, 0)
    return spare.build()[0]


def _map_settings(map: Map) -> Iterator[str]:
    it = map.descriptor
    yield f"level {it.level}"
    yield f"origin {it.origin_x},{it.origin_y}"
    yield f"difficulty {it.difficulty}"
    yield f"floor_set {it.floor_set}"
    yield f"wall_set {it.wall_set}"
    door_sets = (spelled(number, vocabulary.DOOR_SETS) for number in (it.door_set_0, it.door_set_1))
    yield f"door_sets {' '.join(door_sets)}"
    random = {"wall_ornaments": it.random_wall_count, "floor_ornaments": it.random_floor_count}
    for name in LISTS:
        words = [
            spelled(item, vocabulary.CREATURES if name == "creatures" else None)
            for item in getattr(map, name)
        ]
        yield " ".join([name, *words, *([f"random={random[name]}"] if random.get(name) else [])])
