"""Putting the texts of the text form into the text data, each where it was if it is still there."""

from collections.abc import Callable, Iterable, Iterator

from oldbytes.core import FormatError

from .._edit.text_data import replace_texts
from .._format import text_codes
from .._format.records import Scroll, Text
from .._format.things import Thing, ThingType
from .._model.dungeon import Dungeon, stored_text
from .exact_records import ExactRecords
from .numbering import release
from .read import Draft
from .record_lines import read_champion
from .syntax import Fields, Line

_EMPTY_TEXT = text_codes.encode("")


def _says(found: str, wanted: str) -> bool:
    """Shift JIS has two spellings of some characters, and either will do."""
    return found == wanted or (
        text_codes.wide_characters(found) > 0
        and text_codes.from_japanese(found) == text_codes.from_japanese(wanted)
    )


class TextPlacer:
    """Use it in this order: make it, `restore`, then `place` once every draft has a record."""

    def __init__(
        self, dungeon: Dungeon, exact: ExactRecords, drafts: Iterable[Draft], *, japanese: bool
    ) -> None:
        self._dungeon, self._exact = dungeon, exact
        self._stored: dict[Draft, str] = {}
        self._lost: list[Thing] = []
        self._old_indices: dict[Draft, int] = {}
        self._kept: dict[int, str] = {}
        for draft in drafts:
            if draft.type in (ThingType.TEXT, ThingType.SCROLL):
                with draft.line.blamed():
                    self._spell(draft, japanese)

    def _spell(self, draft: Draft, japanese: bool) -> None:
        fields = Fields(draft.line.content)
        if fields.keyword == "champion":
            stored = read_champion(fields, draft.text, Text())
        elif draft.text:
            stored = "\n".join(draft.text)
            stored = text_codes.to_japanese(stored) if fields.flag("japanese", japanese) else stored
        elif draft.thing and f"scroll-text {draft.thing}" in self._exact.faults:
            self._lost.append(draft.thing)
            return
        else:
            raise FormatError(f'a {draft.type} needs its words on the lines below, in quotes: "KEEP OUT"')
        text_codes.encode(stored)
        self._stored[draft] = stored

    def missing(self) -> Iterator[Thing]:
        """The texts that scrolls name in vain."""
        return (Thing.of(ThingType.TEXT, self._dungeon.things.scroll[it.index].text) for it in self._lost)

    def restore(self) -> None:
        """Rebuild the text data as it was, and then drop the texts that are gone."""
        exact, records = self._exact, self._dungeon.things.text
        self._find_kept()
        words = [0] * exact.text_size_words
        for offset, gap in exact.text_gaps.items():
            words[int(offset) : int(offset) + len(gap)] = gap
        gone = []
        for name, length in exact.text_lengths.items():
            index, spelling = Thing.named(name).index, exact.text_spellings.get(name, [])
            if index not in self._kept:
                gone.append(index)
            elif not (spelling and _says(text_codes.decode(spelling).text, self._kept[index])):
                spelling = text_codes.encode(self._kept[index])
            # A text of another length is replaced later; until then, filler holds its place.
            fitting = spelling if len(spelling) == length else ([0] * length + _EMPTY_TEXT)[1:]
            words[records[index].offset : records[index].offset + length] = fitting
        self._dungeon.text_words = words
        if gone:
            replace_texts(self._dungeon, dict.fromkeys(gone))
            release(self._dungeon, [Thing.of(ThingType.TEXT, index) for index in gone])

    def _find_kept(self) -> None:
        # Where a scroll shares the record of a text on a list, that text has the first word.
        for draft in sorted(self._stored, key=lambda draft: draft.type):
            if draft.thing:
                record = self._dungeon.things[draft.thing]
                index = record.text if isinstance(record, Scroll) else draft.thing.index
                if f"text {index}" in self._exact.text_lengths:
                    self._old_indices[draft] = index
                    self._kept.setdefault(index, self._stored[draft])

    def place(self, take: Callable[[ThingType], Thing]) -> dict[int, Line]:
        """Store what is new or changed, and return those records' lines. ``take`` gives a blank record."""
        changed: dict[int, Draft] = {}
        for draft, stored in self._stored.items():
            with draft.line.blamed():
                index = self._index_of(draft, take)
            if index not in self._kept or not _says(stored_text(self._dungeon, index).text, stored):
                changed[index] = draft
        texts = {index: self._stored[draft] for index, draft in changed.items()}
        replace_texts(self._dungeon, texts, new=texts.keys() - self._kept.keys())
        return {index: draft.line for index, draft in changed.items()}

    def _index_of(self, draft: Draft, take: Callable[[ThingType], Thing]) -> int:
        assert draft.thing
        record = self._dungeon.things[draft.thing]
        if not isinstance(record, Scroll):
            return draft.thing.index
        if draft not in self._old_indices or self._kept[record.text] != self._stored[draft]:
            record.text = take(ThingType.TEXT).index
            self._dungeon.things.text[record.text].visible = True
        return record.text
