"""From translation files to a game."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from oldbytes.core import Build, Message, Problem, Transaction, Workspace, allowing, refuse
from oldbytes.core._model.workspace import relative_name

from ._catalog import Catalog
from ._entries import Entry, entry_of, problem_at, same_text, shortened, with_repeats
from ._exchange.files import expanded, read_entries
from ._exchange.mojibake import damage_in
from ._exporting import Progress, progress_of
from ._merging import Preference, disagreement
from ._originals import Originals, originals_of


@dataclass(frozen=True, slots=True)
class ImportResult:
    """What `import_messages` found and did."""

    problems: Sequence[Problem]
    progress: Sequence[Progress]
    changed: int
    """How many messages got another text."""
    transaction: Transaction | None
    """None if errors stopped the import."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """What the changed messages said in the original, by id."""


@dataclass(frozen=True, slots=True)
class Review:
    """Rows held against a game."""

    problems: list[Problem]
    progress: list[Progress]
    chosen: dict[str, Entry]
    """The finished translations that have no error."""

    @property
    def has_errors(self) -> bool:
        return any(map(_is_error, self.problems))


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
    What would garble the game as a whole raises `RefusedError`.
    """
    catalog.require_messages()
    files = {str(path): read_entries(path, catalog=catalog) for path in expanded(paths, catalog)}
    messages, originals = {message.id: message for message in catalog.messages()}, originals_of(catalog)
    entries = [entry for rows in files.values() for entry in rows]
    found = review(
        catalog, messages, entries, originals, prefer=prefer, fill_repeats=fill_repeats, allow=allow
    )
    empty = [Problem("empty-file", "warning", "it has no messages", file=n) for n in files if not files[n]]
    if found.has_errors and not skip_errors:
        return ImportResult([*empty, *found.problems], found.progress, 0, None)
    texts = {
        id: each.translation for id, each in found.chosen.items() if each.translation != messages[id].text
    }
    sources = {id: originals.sources.get(id, messages[id].text) for id in texts}
    with allowing(allow):
        transaction = catalog.translate(texts, check=False)
    return ImportResult([*empty, *found.problems], found.progress, len(texts), transaction, sources)


def review(
    catalog: Catalog,
    messages: dict[str, Message],
    entries: Sequence[Entry],
    originals: Originals,
    *,
    prefer: Preference | None,
    fill_repeats: bool,
    allow: Collection[str],
) -> Review:
    """Check ``entries``. ``messages`` are those that count, and gain any other that a row names."""
    problems: list[Problem] = []
    live = (entry for entry in entries if not (entry.status and entry.is_obsolete))
    matched = _matched(
        (each for each in live if each.id not in originals.deleted), catalog, messages, problems
    )
    chosen = _choose(matched, prefer, problems)
    problems += _compare_with_game(chosen, messages, originals.sources)
    if fill_repeats:
        stale = {problem.where for problem in problems if problem.code == "stale-source"}
        chosen |= _repeats(messages, {id: entry for id, entry in chosen.items() if id not in stale}, stale)
    texts = {id: entry.translation for id, entry in chosen.items()}
    problems += (placed(problem, chosen) for problem in catalog.check(texts))
    problems = [replace(p, severity="warning") if p.code in allow and _is_error(p) else p for p in problems]
    order = {name: position for position, name in enumerate(dict.fromkeys(each.file for each in entries))}
    problems.sort(key=lambda problem: (order.get(problem.file, len(order)), problem.line or 0))
    for problem in filter(_is_error, problems):
        chosen.pop(problem.where or "", None)
    return Review(problems, progress_of(messages.values(), chosen.keys()), chosen)


def save_translated(
    workspace: Workspace, out: Path, *, force: bool, allow: Collection[str], overwrite: Collection[str]
) -> None:
    """If the game put the translation of one file into new files beside it, ``out`` is a folder of those."""
    changed = workspace.changed_files()
    beside = not workspace.is_folder and changed and changed != workspace.files()
    if not beside or is_in_place(workspace, out):
        workspace.save(None if beside else out, force=force, allow=allow, overwrite=overwrite)
        return
    with allowing(allow):
        refuse(*workspace.hazards())
    with Build(out, source=workspace.path, force=force, overwrite=overwrite) as build:
        for name in changed:
            build.write(relative_name(workspace, name), workspace.source(name))


def is_in_place(workspace: Workspace, out: Path) -> bool:
    return out.resolve() in (workspace.path, workspace.path if workspace.is_folder else workspace.path.parent)


def _is_error(problem: Problem) -> bool:
    return problem.severity == "error"


def _matched(
    entries: Iterable[Entry], catalog: Catalog, messages: dict[str, Message], problems: list[Problem]
) -> Iterator[Entry]:
    """The entries that name a message, under its own id."""
    for entry in entries:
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
            both = disagreement(entry, clash)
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


def _compare_with_game(
    chosen: dict[str, Entry], messages: dict[str, Message], sources: Mapping[str, str]
) -> Iterator[Problem]:
    renamed = {(entry.source, entry.translation) for entry in chosen.values()}
    renamed |= {(messages[id].text, source) for id, source in sources.items() if id in messages}
    for id, entry in chosen.items():
        message = messages[id]
        is_for_it = not entry.source or same_text(entry.source, message.text)
        is_for_it = is_for_it or (id in sources and same_text(entry.source, sources[id]))
        if not is_for_it and same_text(entry.translation, message.text):
            continue
        if damage := damage_in(entry.translation, message.text):
            reason = f"{shortened(entry.translation)} has {damage}, or use --allow damaged-text"
            yield problem_at(entry, "damaged-text", "error", reason)
        if not is_for_it:
            damage = damage_in(entry.source, message.text)
            advice = "use the game that it was exported from or, if that was updated, export again to merge"
            yield problem_at(
                entry,
                "stale-source",
                "error",
                f"the game has {shortened(message.text)} here, and the row has {shortened(entry.source)}"
                + (f", which has {damage}" if damage else f"; {advice}"),
            )
        elif (
            entry.speaker not in ("", message.speaker)
            and (names := (message.speaker, entry.speaker)) not in renamed
        ):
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


def placed(problem: Problem, chosen: Mapping[str, Entry]) -> Problem:
    """Point at the row, which is what the translator has to change."""
    entry = chosen.get(problem.where or "")
    return replace(problem, file=entry.file, line=entry.line) if entry and entry.file else problem
