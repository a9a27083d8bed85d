"""Merging whole games: which files need it, and in which form."""

import posixpath
import re
import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from ..._conflicts import Conflict, MergeError
from ..._errors import Error, UnsupportedError, storage_errors
from ..._reporting import listening, track
from ..._storage.file_names import check_relative, fold_name
from ..._storage.sources import Source, same_bytes
from ..._text.json_text import dump_json, load_json
from ..formats import Format
from ..packing import Packer, UnpackedFolder, Unpacker
from ..paths import chain_paths, join_path
from ..transactions import Splice, Transaction
from ..workspace import Workspace, relative_name
from .fields import merge_documents
from .texts import merge_text
from .values import ABSENT, Merger

Files = Mapping[str, Source]
Changes = dict[str, Source | None]
"""The new content of each file, or None for one that is removed."""


def merge(base: Workspace, a: Workspace, b: Workspace) -> Transaction:
    """Edit ``a`` so that it has the changes from ``base`` to ``b`` too, or raise a `MergeError`."""
    if not base.is_folder == a.is_folder == b.is_folder:
        raise UnsupportedError("give three files or three folders")
    sides = [
        {relative_name(side, name): side.file_table.for_copying(name) for name in side.files()}
        for side in (base, a, b)
    ]
    if base.is_folder:
        prefix = f"{a.file_table.scope}/".lstrip("/")
        changes = merge_files(sides[0], sides[1], sides[2], a.formats, a.options)
        return store_files(a, {prefix + name: source for name, source in changes.items()}, "Merge")
    # A format may go by the name, and the copies' names are anybody's choice.
    [name] = sides[0]
    files = [{name: source} for side in sides for source in side.values()]
    changes = merge_files(files[0], files[1], files[2], a.formats, a.options)
    return store_files(a, {a.files()[0]: source for source in changes.values()}, "Merge")


def store_files(workspace: Workspace, changes: Mapping[str, Source | None], label: str) -> Transaction:
    """Give files whole new contents. No format is asked to bring others into step, since they are in step."""
    with workspace.edit(label) as transaction:
        for name, source in changes.items():
            real = workspace.find(name)
            if source is None:
                workspace.delete(name)
            elif real is None:
                workspace.create(name, bytes(source))
            else:
                workspace.record(Splice(real, 0, bytes(workspace.source(real)), bytes(source)))
    return transaction


def merge_files(
    base: Files, a: Files, b: Files, formats: Sequence[Format], options: Mapping[str, object]
) -> Changes:
    """What must change in ``a`` for it to have ``b``'s changes too. Names match in any letter case."""
    spellings = {fold_name(name): name for side in (b, base, a) for name in side}
    base, a, b = (
        {name if name in a else spellings[fold_name(name)]: source for name, source in side.items()}
        for side in (base, a, b)
    )
    by_a, by_b = _changed(base, a), _changed(base, b)
    both = [name for name in by_b if name in by_a and not _same(a.get(name), b.get(name))]
    changes: Changes = {name: b.get(name) for name in by_b if name not in by_a}
    sides = [Workspace.in_memory(side, formats, options, is_folder=True) for side in (base, a, b)]
    conflicts: list[Conflict] = []
    groups = _by_packer(sides, sorted({*by_a, *by_b})) if both else {}
    for packer, names in groups.items():
        if not set(names).isdisjoint(both):
            packed = _merge_unpacked(packer, sides, names, conflicts)
            changes |= packed
            both = [name for name in both if name not in packed]
    for name in track(both, "Merging"):
        if all(name in side for side in (base, a, b)):
            data, found = merge_documents(*(side.document(name) for side in sides))
            changes[name] = Source.of(data)
            conflicts += found
        else:
            conflicts.append(_whole_file_conflict(name, is_added=name not in base))
    if conflicts:
        raise MergeError(conflicts)
    return {name: source for name, source in changes.items() if not _same(source, a.get(name))}


def _same(one: Source | None, other: Source | None) -> bool:
    return one is other or (one is not None and other is not None and same_bytes(one, other))


def _changed(base: Files, side: Files) -> dict[str, None]:
    names = track(sorted({*base, *side}), "Comparing")
    return dict.fromkeys(name for name in names if not _same(base.get(name), side.get(name)))


def _whole_file_conflict(name: str, *, is_added: bool) -> Conflict:
    reason = (
        "both add it, with different contents"
        if is_added
        else "one side removes it, and the other changes it"
    )
    return Conflict(name, "", reason=reason)


def _by_packer(sides: Sequence[Workspace], names: Sequence[str]) -> dict[Callable[[], Packer], list[str]]:
    """The files of each packer that is merged in its unpacked form, as one with ``notes`` is."""
    groups: dict[Callable[[], Packer], list[str]] = {}
    for name in names:
        packer = next(side for side in sides if side.find(name)).document(name).format.packer
        if packer:
            groups.setdefault(packer, []).append(name)
    return {packer: group for packer, group in groups.items() if hasattr(packer(), "notes")}


def _merge_unpacked(
    make_packer: Callable[[], Packer],
    sides: Sequence[Workspace],
    names: Sequence[str],
    conflicts: list[Conflict],
) -> Changes:
    """There references are names, so rows and pictures that both sides add can be given new numbers.

    It gives all the files that the packer decodes. With conflicts, their contents mean nothing.
    """
    found: list[Conflict] = []
    with listening(lambda problem: None):
        outs = [_unpack(make_packer(), side, names) for side in sides]
        decoded = {name: format for formats, _ in outs for name, format in formats.items()}
        for side, (formats, _) in zip(sides, outs, strict=True):
            damaged = (name for name in decoded if side.find(name) and name not in formats)
            found += [
                Conflict(name, "", reason="one side's is damaged, or of another format") for name in damaged
            ]
        notes = getattr(make_packer(), "notes", ())
        base, a, b = (files for _, files in outs)
        merged = _merge_folders([base, a, b], notes, found)
        results: Changes = dict.fromkeys(decoded)
        kept = {name: format for name, format in decoded.items() if _is_kept(name, sides)}
        # B's notes may count on positions that A's additions have taken, so the second try has only A's.
        for is_second in () if found else (False, True):
            if is_second:
                bare_base, bare_b = (side | _without_notes(side, a, notes) for side in (base, b))
                merged = _merge_folders([bare_base, a, bare_b], notes, [])
            try:
                return results | _pack(make_packer(), kept, merged, sides[1].options)
            except Error as error:
                reason = f"the changes of both do not go together: {error.message}"
                found = [Conflict(error.file or names[0], error.where or "", reason=reason)]
    conflicts += [_in_game(each, decoded) for each in found]
    return results


def _note_keys(name: str, notes: Collection[str]) -> set[str]:
    """The keys of this file that only keep bytes exact. The empty one stands for the whole file."""
    return {key for files, _, key in (note.partition(":") for note in notes) if fnmatchcase(name, files)}


def _without_notes(
    side: Mapping[str, bytes], a: Mapping[str, bytes], notes: Collection[str]
) -> dict[str, bytes]:
    """The files of ``side`` that have notes, changed so that a merge with ``a`` takes the notes from that."""

    def bare(value: object, keys: set[str]) -> object:
        if isinstance(value, dict):
            return {key: bare(each, keys) for key, each in value.items() if key not in keys}
        return [bare(each, keys) for each in value] if isinstance(value, list) else value

    return {
        name: a[name] if "" in keys else dump_json(bare(load_json(data), keys)).encode()
        for name, data in side.items()
        if name in a and (keys := _note_keys(name, notes))
    }


def _unpack(packer: Packer, side: Workspace, names: Sequence[str]) -> tuple[dict[str, str], dict[str, bytes]]:
    """The format of each file that it decoded, and what it made of them."""
    files: dict[str, bytes] = {}
    out = Unpacker(side, lambda name, data: files.update({name: bytes(data)}))
    packer.unpack([side.document(name) for name in names if side.find(name)], out)
    return out.formats, files


def _is_kept(name: str, sides: Sequence[Workspace]) -> bool:
    return not sides[0].find(name) or all(side.find(name) for side in sides)


def _merge_folders(
    folders: Sequence[Mapping[str, bytes]], notes: Collection[str], conflicts: list[Conflict]
) -> dict[str, bytes]:
    merged = {}
    for name in sorted({name for folder in folders for name in folder}):
        merger = Merger(name)
        versions = [folder.get(name, ABSENT) for folder in folders]
        base, a, b = versions
        data, found = merger.merge(base, a, b), merger.conflicts
        keys = _note_keys(name, notes)
        if found and isinstance(a, bytes) and isinstance(b, bytes):
            if isinstance(base, bytes):
                data, found = merge_text(name, (base, a, b), is_form=True)
            elif keys and name.endswith(".json"):
                data, found = merge_text(name, (b"{}", a, b))
        conflicts += [each for each in found if keys.isdisjoint(["", *re.split(r"[][.]", each.where)])]
        if isinstance(data, bytes):
            merged[name] = data
    return merged


def _pack(
    packer: Packer, decoded: Mapping[str, str], files: Mapping[str, bytes], options: Mapping[str, object]
) -> Changes:
    with storage_errors("write there", tempfile.gettempdir()), tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        for name, data in files.items():
            (folder / check_relative(name)).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        packed = packer.pack(decoded, UnpackedFolder(folder, rebuild=False, options=options))
        return {name: Source.of(bytes(data)) for name, data in packed}


def _in_game(conflict: Conflict, decoded: Collection[str]) -> Conflict:
    """With the place that it has in the game: ``X/UNIT.csv`` is ``UNIT`` in ``X``."""
    stem = posixpath.splitext(conflict.file)[0]
    file = next((name for name in decoded if f"{stem}/".startswith(f"{name}/")), None)
    if file is None:
        return conflict
    where = join_path("", *stem.removeprefix(file).split("/")[1:])
    if conflict.where.startswith("line "):
        return replace(conflict, file=file, where=f"{where}, {conflict.where}".removeprefix(", "))
    return replace(conflict, file=file, where=chain_paths(where, conflict.where))
