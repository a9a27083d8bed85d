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
    UnsupportedError,
    abridged,
    fold_name,
    located,
    warn,
    write_file,
)

from ._catalog import Catalog
from ._entries import OBSOLETE, Entry, problem_at, with_repeats
from ._exchange.files import encode_entries, expanded, files_in, read_entries, require_suffix, suffixes
from ._merging import merge


@dataclass(frozen=True, slots=True)
class Progress:
    """How far the translation of a scene or map is."""

    group: str
    messages: int
    translated: int


def progress_of(messages: Iterable[Message], translated: set[str]) -> list[Progress]:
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
) -> list[Progress]:
    """Write messages to the file ``out``, keeping the translations in it and in ``merge_from``.

    If ``out`` is a folder or has no suffix, each group gets a file in it, in ``format`` (``"csv"``).
    ``groups`` are names, numbers or ranges of numbers, such as ``"100-199"``.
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
    messages = catalog.messages(*_chosen_groups(catalog.groups(), groups))
    existing = (files_in(target, [suffix]) if split else [target]) if target.exists() else []
    names = _file_names(messages, suffix) if split else {}
    if split:
        rewritten = set(map(fold_name, names.values()))
        existing = [path for path in existing if fold_name(path.name) in rewritten]
    existing = [path for path in existing if path.stat().st_size]
    sources = dict.fromkeys((*existing, *expanded(merge_from, catalog)))
    earlier = [entry for path in sources for entry in read_entries(path, catalog=catalog)]
    entries, left = merge(messages, earlier)
    if fill_repeats:
        entries = with_repeats(entries)
    # A row of a group that was not asked for stays in the file that it is in.
    ours, exported = set(map(os.fspath, existing)), {message.id for message in messages}
    kept = [
        entry if entry.id not in exported and catalog.find(entry.id) else replace(entry, status=OBSOLETE)
        for entry in left
        if entry.file in ours
    ]
    _warn_of_strays([entry for entry in left if entry.file not in ours], exported, catalog)
    if split:
        _write_folder(catalog, target, suffix, names, zip(messages, entries, strict=True), kept)
    else:
        with located(file=os.fspath(out)):
            write_file(target, encode_entries(target, [*entries, *kept], catalog))
    return progress_of(messages, {entry.id for entry in entries if entry.is_ready})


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


def _file_names(messages: Sequence[Message], suffix: str) -> dict[str, str]:
    pool = NamePool()
    return {group: pool.take(group, suffix) for group in dict.fromkeys(each.group for each in messages)}


def _write_folder(
    catalog: Catalog,
    folder: Path,
    suffix: str,
    names: Mapping[str, str],
    pairs: Iterable[tuple[Message, Entry]],
    kept: Sequence[Entry],
) -> None:
    on_disk = (
        {fold_name(path.name): path.name for path in files_in(folder, [suffix])} if folder.is_dir() else {}
    )
    files: dict[str, list[Entry]] = {}
    for message, entry in pairs:
        name = names[message.group]
        files.setdefault(on_disk.get(fold_name(name), name), []).append(entry)
    for entry in kept:
        files.setdefault(Path(entry.file or "").name, []).append(entry)
    exported = [entry for entries in files.values() for entry in entries]
    with FolderWriter(folder, replace=True) as writer:
        for name, entries in files.items():
            with located(file=str(folder / name)):
                if data := encode_entries(folder / name, entries, catalog, exported):
                    writer.write(name, data)


def _chosen_groups(groups: Sequence[str], wanted: Sequence[str]) -> list[str]:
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
