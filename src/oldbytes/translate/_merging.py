"""Carrying a team's work over to a new export."""

import re
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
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
    by_source: dict[tuple[str, str], deque[int]] = {}
    for number, entry in waiting.items():
        if entry.id:
            by_source.setdefault((entry.speaker, comparable(entry.source)), deque()).append(number)
    settled = {(entry.id, entry.source) for entry in earlier if not has_work(entry)}
    for message in messages if by_source else ():
        if message.id in merged or (message.id, message.text) in settled:
            continue
        if moved := by_source.get((message.speaker, comparable(message.text))):
            merged[message.id] = _carried(waiting.pop(moved.popleft()), message)
    for number, message in _reworded(waiting, earlier, messages):
        if message.id not in merged and number in waiting:
            old = replace(waiting.pop(number), id=message.id)
            merged[message.id] = _fitted(old, message, None) or _stale(old, message)
    for message in messages:
        if message.id not in merged:
            number = by_id[message.id][0] if message.id in live else -1
            old = waiting.pop(number, None)
            merged[message.id] = _stale(old, message) if old else entry_of(message)
    return [merged[message.id] for message in messages], list(waiting.values())


def _reworded(
    waiting: Mapping[int, Entry], earlier: Sequence[Entry], messages: Sequence[Message]
) -> list[tuple[int, Message]]:
    """For the number of a waiting entry: a new line like its source, beside a line that was beside it."""
    numbers = {(old.id, old.source): number for number, old in waiting.items() if not old.is_obsolete}
    known, found = {entry.source for entry in earlier}, []
    for step in (1, -1) if numbers else ():
        beside: dict[str, list[Message]] = {}
        for neighbour, message in pairwise(messages[::step]):
            if message.text not in known:
                beside.setdefault(neighbour.text, []).append(message)
        for row, old in pairwise(earlier[::step]):
            number, new = numbers.get((old.id, old.source)), beside.get(row.source, ())
            if number is not None and len(new) == 1 and get_close_matches(old.source, [new[0].text]):
                found.append((number, new[0]))
    return found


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
    before = _BEFORE_IT_WAS_STALE.search(old.notes)
    if before and status_before(old.status) == STALE and same_text(before[2], message.text):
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
