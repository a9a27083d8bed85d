"""Changing texts in the text data, where they lie end to end and records name them by offset."""

from bisect import bisect_right
from collections.abc import Collection, Mapping

from oldbytes.core import InvalidValueError

from .._format import text_codes
from .._format.things import NONE
from .._model.dungeon import Dungeon, stored_text


def replace_texts(dungeon: Dungeon, texts: Mapping[int, str | None], new: Collection[int] = ()) -> None:
    """Store letters for these text records; None drops a record's words. ``new`` records have none yet.

    A text is replaced where it lies and later ones move, unless another record shares its words: then it
    goes to the end. If the result does not fit, nothing is changed.
    """
    dungeon.text_words, offsets = lay_out_texts(dungeon, texts, new)
    for index, offset in offsets.items():
        dungeon.things.text[index].offset = offset


def lay_out_texts(
    dungeon: Dungeon, texts: Mapping[int, str | None], new: Collection[int] = ()
) -> tuple[list[int], dict[int, int]]:
    """The text data, and the offset of each record, that `replace_texts` would store."""
    records, old = dungeon.things.text, dungeon.text_words
    encoded = {index: [] if text is None else text_codes.encode(text) for index, text in texts.items()}
    kept = [index for index, record in enumerate(records) if record.next != NONE and index not in texts]
    words: list[int] = []
    offsets: dict[int, int] = {}
    old_stops, shifts = [0], [0]
    for start, stop, index in _own_spans(dungeon, [index for index in texts if index not in new], kept):
        words += old[old_stops[-1] : start]
        offsets[index] = len(words)
        words += encoded.pop(index)
        old_stops.append(stop)
        shifts.append(len(words) - stop)
    words += old[old_stops[-1] :]
    for index in kept:
        offset = records[index].offset
        offsets[index] = offset + shifts[bisect_right(old_stops, offset) - 1] if offset < len(old) else offset
    for index, appended in encoded.items():
        offsets[index] = len(words)
        words += appended
    offsets = {index: offset for index, offset in offsets.items() if texts.get(index, "") is not None}
    if (last := max(offsets.values(), default=0)) > text_codes.LAST_OFFSET_WORDS or len(words) > 0xFFFF:
        raise InvalidValueError(
            f"the texts are too long together: one would start at word {last:,}, and none can start after "
            f"word {text_codes.LAST_OFFSET_WORDS:,}; shorten them (a word holds three letters)",
            code="text-space",
        )
    return words, offsets


def _own_spans(dungeon: Dungeon, changed: list[int], kept: list[int]) -> list[tuple[int, int, int]]:
    """The start, stop and index of each changed text whose words nothing else needs, in order."""
    needed = bytearray(len(dungeon.text_words))
    spans = []
    for position, index in enumerate((*kept, *changed)):
        start = dungeon.things.text[index].offset
        _, stop, complete = stored_text(dungeon, index)
        if position >= len(kept):
            if not complete or any(needed[start:stop]):
                continue
            spans.append((start, stop, index))
        needed[start:stop] = b"\1" * (stop - start)
    return sorted(spans)
