"""From translation files to a game."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from oldbytes.core import Message, Problem, Transaction

from ._catalog import Catalog
from ._entries import OBSOLETE, Entry, entry_of, place_of, problem_at, same_text, shortened, with_repeats
from ._exchange.files import expanded, read_entries
from ._exchange.mojibake import damage_in
from ._exporting import Progress, progress_of

Preference = Literal["first", "last"]


@dataclass(frozen=True, slots=True)
class ImportResult:
    """What `import_messages` found and did."""

    problems: Sequence[Problem]
    progress: Sequence[Progress]
    changed: int
    """How many messages got another text."""
    transaction: Transaction | None
    """None if errors stopped the import."""


def import_messages(
    catalog: Catalog,
    paths: Sequence[str | os.PathLike[str]],
    *,
    prefer: Preference | None = None,
    fill_repeats: bool = False,
    allow: Collection[str] = (),
    skip_errors: bool = False,
) -> ImportResult:
    """Check the translations in these files and folders and, if none has an error, edit the workspace.

    ``prefer`` settles conflicts between files. Errors whose code is in ``allow`` become warnings.
    With ``skip_errors``, a message that has an error keeps its text and the others go in.
    """
    catalog.require_messages()
    files = {str(path): read_entries(path, catalog=catalog) for path in expanded(paths, catalog)}
    entries = [entry for rows in files.values() for entry in rows]
    messages = {message.id: message for message in catalog.messages()}
    problems = [
        Problem("empty-file", "warning", "it has no messages", file=name) for name in files if not files[name]
    ]
    chosen = _choose(_matched(entries, catalog, messages, problems), prefer, problems)
    problems += _compare_with_game(chosen, messages)
    if fill_repeats:
        stale = {problem.where for problem in problems if problem.code == "stale-source"}
        chosen |= _repeats(messages, {id: entry for id, entry in chosen.items() if id not in stale}, stale)
    texts = {id: entry.translation for id, entry in chosen.items() if entry.translation != messages[id].text}
    problems += (_placed(problem, chosen) for problem in catalog.check(texts))
    problems = [replace(p, severity="warning") if p.code in allow and _is_error(p) else p for p in problems]
    order: dict[str | None, int] = {name: position for position, name in enumerate(files)}
    problems.sort(key=lambda problem: (order.get(problem.file, len(order)), problem.line or 0))
    failed = {problem.where for problem in problems if _is_error(problem)}
    progress = progress_of(messages.values(), chosen.keys() - failed)
    if failed and not skip_errors:
        return ImportResult(problems, progress, 0, None)
    texts = {id: text for id, text in texts.items() if id not in failed}
    return ImportResult(problems, progress, len(texts), catalog.translate(texts, check=False))


def _is_error(problem: Problem) -> bool:
    return problem.severity == "error"


def _matched(
    entries: Iterable[Entry], catalog: Catalog, messages: dict[str, Message], problems: list[Problem]
) -> Iterator[Entry]:
    """The entries that name a message, under its own id."""
    for entry in entries:
        if entry.status == OBSOLETE:
            continue
        if message := messages.get(entry.id) or catalog.find(entry.id):
            messages.setdefault(message.id, message)
            yield entry if entry.id == message.id else replace(entry, id=message.id)
        elif entry.id:
            advice = (
                "export again to merge" if catalog.workspace.is_folder else "name the game's whole folder"
            )
            reason = f"the game has no message with this id; correct it, or {advice}"
            problems.append(problem_at(entry, "unknown-id", "error" if entry.is_ready else "warning", reason))
        elif entry.is_ready:
            reason = (
                f"the translation {shortened(entry.translation)} has no id; put it back, or remove the row"
            )
            problems.append(problem_at(entry, "unknown-id", "error", reason))


def _choose(entries: Iterable[Entry], prefer: Preference | None, problems: list[Problem]) -> dict[str, Entry]:
    """One finished translation for each id that has any."""
    chosen: dict[str, Entry] = {}
    seen: dict[tuple[str | None, str], Entry] = {}
    for entry in entries:
        twin = seen.setdefault((entry.file, entry.id), entry)
        rival = chosen.get(entry.id)
        clash = rival if rival and entry.is_ready and rival.translation != entry.translation else None
        if twin is not entry:
            reason = (
                f"this id is also on line {twin.line}{', with another translation' * bool(clash)}; keep one"
            )
            problems.append(problem_at(entry, "duplicate-id", "error" if clash else "warning", reason))
        elif clash:
            ours, theirs = shortened(entry.translation), shortened(clash.translation)
            both = f"it is {ours} here and {theirs} in {place_of(clash)}"
            advice = f"the {prefer} is used" if prefer else "make them agree, or use --prefer first or last"
            problems.append(
                problem_at(entry, "conflict", "warning" if prefer else "error", f"{both}; {advice}")
            )
        if entry.is_ready and (rival is None or prefer == "last"):
            chosen[entry.id] = entry
        elif entry.is_translated and not entry.is_ready:
            reason = f"it is marked {entry.status} and is left out; check it and clear the mark"
            problems.append(problem_at(entry, "stale-translation", "warning", reason))
    return chosen


def _compare_with_game(chosen: dict[str, Entry], messages: dict[str, Message]) -> Iterator[Problem]:
    renamed = {(entry.source, entry.translation) for entry in chosen.values()}
    for id, entry in chosen.items():
        message = messages[id]
        if same_text(entry.translation, message.text):
            continue
        if damage := damage_in(entry.translation, message.text):
            yield problem_at(entry, "damaged-text", "warning", f"{shortened(entry.translation)} has {damage}")
        if entry.source and not same_text(entry.source, message.text):
            damage = damage_in(entry.source, message.text)
            advice = "import into the game that it was exported from, or export again to merge"
            yield problem_at(
                entry,
                "stale-source",
                "error",
                f"the game has {shortened(message.text)} here, and the row has {shortened(entry.source)}"
                + (f", which has {damage}" if damage else f"; {advice}"),
            )
        elif entry.speaker and (names := (message.speaker, entry.speaker)) not in renamed:
            renamed.add(names)
            if not same_text(*names):
                yield problem_at(
                    entry,
                    "edited-speaker",
                    "warning",
                    f"the speaker is {shortened(message.speaker)}, not {shortened(entry.speaker)}; "
                    "that column is not imported, so translate the name in its own row",
                )


def _repeats(
    messages: dict[str, Message], chosen: dict[str, Entry], stale: set[str | None]
) -> dict[str, Entry]:
    entries = [
        replace(chosen[id], source=message.text, speaker=message.speaker)
        if id in chosen
        else entry_of(message)
        for id, message in messages.items()
        if id not in stale
    ]
    return {entry.id: entry for entry in with_repeats(entries) if entry.is_ready and entry.id not in chosen}


def _placed(problem: Problem, chosen: dict[str, Entry]) -> Problem:
    """Point at the row, which is what the translator has to change."""
    entry = chosen.get(problem.where or "")
    return replace(problem, file=entry.file, line=entry.line) if entry and entry.file else problem
