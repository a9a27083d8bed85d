"""From a game to translation files."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from oldbytes.core import (
    ConflictError,
    FolderWriter,
    InvalidValueError,
    Message,
    NamePool,
    NotFoundError,
    Problem,
    UnsupportedError,
    abridged,
    fold_name,
    located,
    plural,
    warn,
    write_file,
)

from ._catalog import Catalog
from ._entries import Entry, entry_of, obsolete_status, problem_at, with_repeats
from ._exchange.files import expanded, files_in, open_file, read_entries, require_suffix, suffixes, updated
from ._exchange.rows import TranslationFile
from ._merging import Preference, has_work, merge
from ._originals import Originals, originals_of


@dataclass(frozen=True, slots=True)
class Progress:
    """How far the translation of a scene or map is."""

    group: str
    messages: int
    translated: int


def progress_of(messages: Iterable[Message], translated: Collection[str]) -> list[Progress]:
    groups: dict[str, list[bool]] = {}
    for message in messages:
        groups.setdefault(message.group, []).append(message.id in translated)
    return [Progress(group, len(done), sum(done)) for group, done in groups.items()]


def export_messages(
    catalog: Catalog,
    out: str | os.PathLike[str],
    *,
    format: str | None = None,
    groups: Sequence[str] = (),
    merge_from: Sequence[str | os.PathLike[str]] = (),
    fill_repeats: bool = False,
    prefer: Preference | None = None,
) -> list[Progress]:
    """Write messages to the file ``out``, keeping the translations in it and in ``merge_from``.

    If ``out`` is a folder or has no suffix, each group gets a file in it, in ``format`` (``"csv"``).
    ``groups`` are names, numbers or ranges of numbers, such as ``"100-199"``. ``prefer`` settles
    conflicts; ``out`` comes first.
    """
    catalog.require_messages()
    target = Path(out)
    is_file_name = target.suffix.lower() in suffixes(catalog) if format else target.suffix
    split = target.is_dir() or not is_file_name
    suffix = _suffix(target, format, catalog) if split else target.suffix.lower()
    with located(file=os.fspath(out)):
        if split and target.is_file():
            raise ConflictError("it is a file, and this name stands for a folder; choose another")
        require_suffix(suffix, catalog)
        if format and suffix != f".{format.lower().lstrip('.')}":
            raise InvalidValueError(f"its suffix is not that of the format {format}")
    messages = catalog.messages(*chosen_groups(catalog.groups(), groups))
    paths = file_names(target, (each.group for each in messages), suffix) if split else {}
    files = {path: open_file(path, catalog) for path in (paths.values() if split else [target])}
    others = [path for path in expanded(merge_from, catalog) if path not in files]
    earlier = [entry for file in files.values() for entry in file.entries]
    earlier += (entry for path in others for entry in read_entries(path, catalog=catalog))
    originals = originals_of(catalog)
    earlier += _translated_in_the_game(messages, earlier, originals)
    ours, exported = set(map(os.fspath, files)), {message.id for message in messages}
    # A row of a group that was not asked for stays in the file that it is in, and with its own message.
    others_work = [each for each in earlier if each.id not in exported and has_work(each)]
    elsewhere = {each.id for each in others_work if catalog.find(each.id)}
    earlier = [each for each in earlier if each.id not in elsewhere]
    entries, left = merge(messages, earlier, sources=originals.sources, prefer=prefer)
    left += (each for each in others_work if each.id in elsewhere)
    if fill_repeats:
        entries = with_repeats(entries)
    rows: dict[Path, list[Entry]] = {path: [] for path in files}
    for message, entry in zip(messages, entries, strict=True):
        rows[paths.get(message.group, target)].append(entry)
    for entry in retired([each for each in left if each.file in ours], elsewhere | originals.deleted):
        rows[Path(entry.file or "")].append(entry)
    _warn_of_strays([entry for entry in left if entry.file not in ours], exported, catalog)
    _write(target, files, rows)
    if not groups and (doubtful := catalog.doubtful_messages()):
        reason = (
            f"it is not certain that players read {plural(len(doubtful), 'more string')}; "
            "this leaves them out, and a project (text init) lists them for you to decide"
        )
        warn(Problem("doubtful", "note", reason))
    return progress_of(messages, {entry.id for entry in entries if entry.is_ready})


def _translated_in_the_game(
    messages: Sequence[Message], earlier: Sequence[Entry], originals: Originals
) -> list[Entry]:
    known = {entry.id for entry in earlier if entry.is_translated} if originals.unshared else ()
    return [
        replace(entry_of(message), source=originals.sources[message.id], translation=message.text)
        for message in messages
        if message.id in originals.unshared and message.id not in known
    ]


def retired(left: Sequence[Entry], spared: Collection[str]) -> list[Entry]:
    """The rows whose messages are gone, marked so. They come back with their messages."""
    gone = [
        entry for entry in left if entry.is_translated and not entry.is_obsolete and entry.id not in spared
    ]
    if gone:
        reason = (
            f"the game has no message for {plural(len(gone), 'translation')}, marked obsolete from here on; "
            "if this is the wrong game, they come back with the right one"
        )
        warn(problem_at(gone[0], "obsolete", "warning", reason))
    return [
        each if each.id in spared else replace(each, status=obsolete_status(each.status)) for each in left
    ]


def _write(target: Path, files: Mapping[Path, TranslationFile], rows: Mapping[Path, Sequence[Entry]]) -> None:
    exported = [entry for entries in rows.values() for entry in entries]
    contents = {}
    for path, file in files.items():
        with located(file=os.fspath(path)):
            contents[path] = updated(file, rows[path], exported=exported)
    if target in files:
        write_file(target, contents[target])
        return
    with FolderWriter(target, replace=True) as writer:
        for path, data in contents.items():
            if data:
                writer.write(path.name, data)


def _warn_of_strays(left: Iterable[Entry], exported: Collection[str], catalog: Catalog) -> None:
    """Rows of other files are not carried along as obsolete, so say which are left behind."""
    by_file: dict[str | None, list[Entry]] = {}
    for entry in left:
        if entry.is_ready and (entry.id in exported or not catalog.find(entry.id)):
            by_file.setdefault(entry.file, []).append(entry)
    for first, *others in by_file.values():
        reason = "this translation fits no message of the game, and is not merged"
        reason += f"; the same goes for {len(others):,} more in this file" * bool(others)
        warn(problem_at(first, "unknown-id", "warning", reason))


def _suffix(folder: Path, format: str | None, catalog: Catalog) -> str:
    if format:
        return f".{format.lower().lstrip('.')}"
    present = (
        {path.suffix.lower() for path in files_in(folder, suffixes(catalog))} if folder.is_dir() else set()
    )
    if len(present) > 1:
        raise UnsupportedError(
            f"it holds {' and '.join(sorted(present))} files; choose with --format", file=str(folder)
        )
    return present.pop() if present else ".csv"


def file_names(folder: Path, groups: Iterable[str], suffix: str) -> dict[str, Path]:
    """The file of each group, in the letter case that it has if it is there."""
    pool = NamePool()
    present = {fold_name(path.name): path for path in files_in(folder, [suffix])} if folder.is_dir() else {}
    names = {group: pool.take(group, suffix) for group in dict.fromkeys(groups)}
    return {group: present.get(fold_name(name), folder / name) for group, name in names.items()}


def chosen_groups(groups: Sequence[str], wanted: Sequence[str]) -> list[str]:
    chosen = []
    for word in (part.strip() for words in wanted for part in words.split(",")):
        found = [group for group in groups if group.casefold() == word.casefold()]
        if not found and (span := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", word)):
            numbers = range(int(span[1]), int(span[2] or span[1]) + 1)
            found = [g for g in groups if (end := re.search(r"[0-9]{1,9}$", g)) and int(end[0]) in numbers]
        if not found:
            raise NotFoundError(f"there is no scene or group {word}; the game has {abridged(groups, 8)}")
        chosen += found
    return chosen
