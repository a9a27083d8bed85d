"""From translation files to a game."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from oldbytes.core import Message, NotFoundError, Problem, Transaction

from ._catalog import Catalog
from ._entries import OBSOLETE, Entry, same_text, shortened, with_repeats
from ._exporting import Progress, progress_of
from ._files import files_in, read_entries, suffixes

Preference = Literal["first", "last"]


@dataclass(frozen=True, slots=True)
class ImportResult:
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
    files = {str(path): read_entries(path, catalog) for path in _expanded(paths, catalog)}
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
    failed = {problem.where for problem in problems if _is_error(problem)}
    progress = progress_of(messages.values(), chosen.keys() - failed)
    if failed and not skip_errors:
        return ImportResult(problems, progress, 0, None)
    texts = {id: text for id, text in texts.items() if id not in failed}
    return ImportResult(problems, progress, len(texts), catalog.translate(texts, check=False))


def _is_error(problem: Problem) -> bool:
    return problem.severity == "error"


def _expanded(paths: Iterable[str | os.PathLike[str]], catalog: Catalog) -> Iterator[Path]:
    for path in dict.fromkeys(map(Path, paths)):
        found = files_in(path, suffixes(catalog)) if path.is_dir() else [path]
        if not found:
            raise NotFoundError(f"it holds no {', '.join(suffixes(catalog))} file", file=str(path))
        yield from found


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
            reason = "the game has no message with this id; correct it, or export again to merge"
            problems.append(entry.problem("unknown-id", "error" if entry.is_ready else "warning", reason))
        elif entry.is_ready:
            reason = (
                f"the translation {shortened(entry.translation)} has no id; put it back, or remove the row"
            )
            problems.append(entry.problem("unknown-id", "error", reason))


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
            problems.append(entry.problem("duplicate-id", "error" if clash else "warning", reason))
        elif clash:
            ours, theirs = shortened(entry.translation), shortened(clash.translation)
            both = f"it is {ours} here and {theirs} in {clash.place}"
            advice = f"the {prefer} is used" if prefer else "make them agree, or use --prefer first or last"
            problems.append(entry.problem("conflict", "warning" if prefer else "error", f"{both}; {advice}"))
        if entry.is_ready and (rival is None or prefer == "last"):
            chosen[entry.id] = entry
        elif entry.is_translated and not entry.is_ready:
            reason = f"it is marked {entry.status} and is left out; check it and clear the mark"
            problems.append(entry.problem("stale-translation", "warning", reason))
    return chosen


def _compare_with_game(chosen: dict[str, Entry], messages: dict[str, Message]) -> Iterator[Problem]:
    renamed = {(entry.source, entry.translation) for entry in chosen.values()}
    for id, entry in chosen.items():
        message = messages[id]
        if same_text(entry.translation, message.text):
            continue
        if entry.source and not same_text(entry.source, message.text):
            yield entry.problem(
                "stale-source",
                "error",
                f"the game has {shortened(message.text)} here, and the row has {shortened(entry.source)}; "
                "import into the game that it was exported from, or export again to merge",
            )
        elif entry.speaker and (names := (message.speaker, entry.speaker)) not in renamed:
            renamed.add(names)
            if not same_text(*names):
                yield entry.problem(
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
        else Entry.of(message)
        for id, message in messages.items()
        if id not in stale
    ]
    return {entry.id: entry for entry in with_repeats(entries) if entry.is_ready and entry.id not in chosen}


def _placed(problem: Problem, chosen: dict[str, Entry]) -> Problem:
    """Point at the row, which is what the translator has to change."""
    entry = chosen.get(problem.where or "")
    return replace(problem, file=entry.file, line=entry.line) if entry and entry.file else problem
