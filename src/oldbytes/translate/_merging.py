"""Carrying a team's work over to a new export."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from oldbytes.core import ConflictError, Message

from ._entries import OBSOLETE, STALE, Entry, comparable, entry_of, place_of, same_text, shortened


def merge(messages: Sequence[Message], earlier: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    """An entry for each message, and the earlier entries with work in them that belong to none.

    An entry follows its id; if the text there is another, it follows its source, since an update of the
    game may have moved it; failing that it stays with its id and becomes stale.
    """
    worked = [entry for entry in earlier if _has_work(entry)]
    by_id = _by_id(worked)
    merged: dict[str, Entry] = {}
    for message in messages:
        old = by_id.get(message.id)
        if old and (not old.source or same_text(old.source, message.text)):
            merged[message.id] = _carried(by_id.pop(message.id), message)
        elif old and old.is_translated and same_text(old.translation, message.text):
            # The export is from the patched game. The sheet has the only copy of the original.
            merged[message.id] = by_id.pop(message.id)
    by_source: dict[tuple[str, str], deque[str]] = {}
    for id, entry in by_id.items():
        by_source.setdefault((entry.speaker, comparable(entry.source)), deque()).append(id)
    settled = {(entry.id, entry.source) for entry in earlier if not _has_work(entry)}
    for message in messages if by_source else ():
        if message.id in merged or (message.id, message.text) in settled:
            continue
        if moved := by_source.get((message.speaker, comparable(message.text))):
            merged[message.id] = _carried(by_id.pop(moved.popleft()), message)
    for message in messages:
        if message.id not in merged:
            old = by_id.pop(message.id, None)
            merged[message.id] = _stale(old, message) if old else entry_of(message)
    left = [*by_id.values(), *(entry for entry in worked if not _is_live(entry))]
    return [merged[message.id] for message in messages], left


def _has_work(entry: Entry) -> bool:
    return entry.is_translated or any((entry.status, entry.notes, *entry.extra.values()))


def _is_live(entry: Entry) -> bool:
    return bool(entry.id) and entry.status != OBSOLETE


def _by_id(entries: Sequence[Entry]) -> dict[str, Entry]:
    by_id: dict[str, Entry] = {}
    for entry in filter(_is_live, entries):
        first = by_id.setdefault(entry.id, entry)
        if entry.is_translated and first.is_translated and entry.translation != first.translation:
            raise ConflictError(
                f"{place_of(first)} translates it as {shortened(first.translation)}, "
                "and merging would lose one of the two; remove one",
                file=entry.file,
                line=entry.line,
                where=entry.id,
                code="conflict",
            )
        if first is not entry:
            by_id[entry.id] = _joined(first, entry) if first.is_translated else _joined(entry, first)
    return by_id


def _joined(main: Entry, other: Entry) -> Entry:
    """Two rows of one id: one person may have translated it and another written a note."""
    notes = main.notes if other.notes in main.notes else f"{main.notes}\n{other.notes}".lstrip("\n")
    extra = {name: main.extra.get(name) or other.extra.get(name, "") for name in (*main.extra, *other.extra)}
    return replace(main, notes=notes, extra=extra)


def _carried(old: Entry, message: Message) -> Entry:
    return replace(old, id=message.id, source=message.text, speaker=message.speaker, context=message.note)


def _stale(old: Entry, message: Message) -> Entry:
    if not old.is_translated:
        return _carried(old, message)
    notes = "\n".join(filter(None, [old.notes, f"The source was: {old.source}"]))
    return replace(_carried(old, message), status=STALE, notes=notes)
