"""Carrying a team's work over to a new export."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import pairwise
from typing import Literal

from oldbytes.core import ConflictError, Message, plural, warn

from ._entries import (
    STALE,
    Entry,
    comparable,
    entry_of,
    place_of,
    problem_at,
    same_text,
    shortened,
    status_before,
)

Preference = Literal["first", "last"]

_BEFORE_IT_WAS_STALE = re.compile(r"(?:\n|^)(?:The status was: (.*)\n)?The source was: ((?s:.*))")


def merge(
    messages: Sequence[Message],
    earlier: Sequence[Entry],
    *,
    sources: Mapping[str, str],
    prefer: Preference | None = None,
) -> tuple[list[Entry], list[Entry]]:
    """An entry for each message, and the earlier entries with work in them that belong to none.

    An entry follows its id; if the text there is another, it follows its source, since an update of the
    game may have moved it. Failing that it becomes stale, at a like line beside an old neighbour or else at
    its id. All of that is undone when its source comes back. ``sources`` are those of the messages that
    the game has translated.
    """
    worked = [entry for entry in earlier if has_work(entry)]
    live = _by_id((entry for entry in worked if entry.id and not entry.is_obsolete), prefer)
    waiting = dict(
        enumerate([*live.values(), *(entry for entry in worked if not entry.id or entry.is_obsolete)])
    )
    by_id: dict[str, list[int]] = {}
    for number, entry in waiting.items():
        by_id.setdefault(entry.id, []).append(number)
    merged: dict[str, Entry] = {}
    for message in messages:
        for number in by_id.get(message.id, ()):
            if fitted := _fitted(waiting[number], message, sources.get(message.id)):
                merged[message.id] = fitted
                del waiting[number]
                break
    if waiting:
        _follow_moves(messages, earlier, waiting, merged)
    for message in messages:
        if message.id not in merged:
            number = by_id[message.id][0] if message.id in live else -1
            old = waiting.pop(number, None)
            merged[message.id] = _stale(old, message) if old else entry_of(message)
    return [merged[message.id] for message in messages], list(waiting.values())


def _follow_moves(
    messages: Sequence[Message], earlier: Sequence[Entry], waiting: dict[int, Entry], merged: dict[str, Entry]
) -> None:
    """Take entries from ``waiting`` to ``merged``. Neighbours tell lines apart that read the same."""
    numbers = {(old.id, old.source): number for number, old in waiting.items() if not old.is_obsolete}

    def place(number: int, message: Message) -> None:
        if number in waiting and message.id not in merged:
            old = replace(waiting.pop(number), id=message.id)
            merged[message.id] = _fitted(old, message, None) or _stale(old, message)

    settled = {(old.id, old.source) for old in earlier if not has_work(old)}
    reworded = []
    for old, message in _with_the_same_neighbour(earlier, messages):
        number = numbers.get((old.id, old.source), -1)
        if message.text == old.source and not has_work(old):
            settled.add((message.id, message.text))
        elif message.text in _sources(old):
            place(number, message)
        elif number in waiting and get_close_matches(old.source, [message.text]):
            reworded.append((number, message))
    by_source: dict[tuple[str, str], deque[int]] = {}
    for number, old in waiting.items():
        for source in _sources(old) if old.id else ():
            by_source.setdefault((old.speaker, comparable(source)), deque()).append(number)
    for message in messages:
        moved = by_source.get((message.speaker, comparable(message.text)))
        while moved and message.id not in merged and (message.id, message.text) not in settled:
            place(moved.popleft(), message)
    for number, message in reworded:
        place(number, message)


def _with_the_same_neighbour(
    rows: Sequence[Entry], messages: Sequence[Message]
) -> Iterator[tuple[Entry, Message]]:
    """Rows, each with the one message beside the same line that has its text, or else a new text."""
    known = {source for row in rows for source in _sources(row)}
    for step in (1, -1):
        beside: dict[tuple[str, str | None], list[Message]] = {}
        for neighbour, message in pairwise(messages[::step]):
            key = neighbour.text, message.text if message.text in known else None
            beside.setdefault(key, []).append(message)
        for other, row in pairwise(rows[::step]):
            keys = ((other.source, text) for text in (*_sources(row), None))
            if len(found := next(filter(None, map(beside.get, keys)), [])) == 1:
                yield row, found[0]


def _before_it_was_stale(entry: Entry) -> re.Match[str] | None:
    """What a stale entry's notes say of its status and its source."""
    return _BEFORE_IT_WAS_STALE.search(entry.notes) if status_before(entry.status) == STALE else None


def _sources(entry: Entry) -> tuple[str, ...]:
    """Its source; and if it is stale, the one that was translated."""
    before = _before_it_was_stale(entry)
    return (entry.source, before[2]) if before else (entry.source,)


def has_work(entry: Entry) -> bool:
    return entry.is_translated or any((entry.status, entry.notes, *entry.extra.values()))


def _fitted(old: Entry, message: Message, source: str | None) -> Entry | None:
    """``old`` as the row of the message that has its id, if it is for that message."""
    if not old.source or same_text(old.source, message.text):
        return _carried(old, message)
    is_translation = old.is_translated and same_text(old.translation, message.text)
    if is_translation or (source is not None and same_text(old.source, source)):
        # The export is from the translated game, so the row knows the source better.
        return replace(old, status=status_before(old.status))
    if (before := _before_it_was_stale(old)) and same_text(before[2], message.text):
        return replace(_carried(old, message), status=before[1] or "", notes=old.notes[: before.start()])
    return None


def _by_id(entries: Iterable[Entry], prefer: Preference | None) -> dict[str, Entry]:
    by_id: dict[str, Entry] = {}
    conflicts = []
    for entry in entries:
        first = by_id.setdefault(entry.id, entry)
        if first is entry:
            continue
        kept, other = (first, entry) if first.is_translated else (entry, first)
        if other.is_translated and kept.translation != other.translation:
            conflicts.append((first, entry))
            kept, other = (entry, first) if prefer == "last" else (first, entry)
            other = replace(
                other, notes=joined_notes(other.notes, f"Also translated as: {other.translation}")
            )
        extra = {
            name: kept.extra.get(name) or other.extra.get(name, "") for name in (*kept.extra, *other.extra)
        }
        by_id[entry.id] = replace(kept, notes=joined_notes(kept.notes, other.notes), extra=extra)
    if conflicts and not prefer:
        for first, entry in conflicts:
            warn(problem_at(entry, "conflict", "error", disagreement(entry, first)))
        raise ConflictError(
            f"merging would lose {plural(len(conflicts), 'translation')}; make the rows agree, or use "
            "--prefer first or last, which keeps the other translation in the notes"
        )
    return by_id


def disagreement(entry: Entry, other: Entry) -> str:
    return (
        f"it is {shortened(entry.translation)} here and {shortened(other.translation)} in {place_of(other)}"
    )


def joined_notes(first: str, second: str) -> str:
    return first if second in first else second if first in second else f"{first}\n{second}"


def _carried(old: Entry, message: Message) -> Entry:
    facts = message.id, message.text, message.speaker, message.note
    if facts == (old.id, old.source, old.speaker, old.context) and not old.is_obsolete:
        return old
    status = status_before(old.status)
    return replace(old, id=facts[0], source=facts[1], speaker=facts[2], context=facts[3], status=status)


def _stale(old: Entry, message: Message) -> Entry:
    if not old.is_translated or (old.is_stale and _BEFORE_IT_WAS_STALE.search(old.notes)):
        return _carried(old, message)
    notes = [old.notes, old.status and f"The status was: {old.status}", f"The source was: {old.source}"]
    return replace(_carried(old, message), status=STALE, notes="\n".join(filter(None, notes)))
