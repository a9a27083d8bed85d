"""Making a patch from two versions of a game."""

import os
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from oldbytes.core import (
    ConflictError,
    Problem,
    Source,
    UnsupportedError,
    Workspace,
    abridged,
    fold_name,
    plural,
    track,
    warn,
    write_file,
)
from oldbytes.core._model.packing.strays import is_litter

from .patch_file import (
    About,
    Change,
    Content,
    FileChange,
    Patch,
    PathName,
    check_names,
    file_changes,
    name_mark,
)


def make_patch(
    base: PathName,
    new: PathName,
    out: PathName,
    *,
    name: str = "",
    version: str = "",
    description: str = "",
    remove: bool = False,
) -> list[FileChange]:
    """Write the patch that turns ``base`` into ``new``: two files, or two folders.

    ``new`` may hold only the changed files; with ``remove``, all that it lacks is removed even then.
    A patch with a ``name`` takes the place of an applied one that has the same.
    """
    with Workspace(base, ()) as old_files, Workspace(new, ()) as new_files:
        if old_files.is_folder != new_files.is_folder:
            raise UnsupportedError("one is a file and the other a folder; give two of a kind")
        target = Path(os.path.realpath(out))
        if target in (old_files.path, new_files.path):
            raise ConflictError(
                "the patch would overwrite the game; choose another name", file=os.fspath(out)
            )
        # A patch that is written into the game is no part of it.
        before, after = (
            {file: side.file_table.for_copying(file) for file in side.files() if side.root / file != target}
            for side in (old_files, new_files)
        )
        if old_files.is_folder:
            patch = patch_of_folder(before, after, remove=remove)
        else:
            patch = replace(
                _patch_of(before, dict(zip(before, after.values(), strict=True))), is_folder=False
            )
        write_file(
            out, replace(patch, about=About(name.strip(), version.strip(), description.strip())).to_bytes()
        )
    return file_changes(patch.changes)


def patch_of_folder(base: Mapping[str, Source], new: Mapping[str, Source], *, remove: bool) -> Patch:
    """Without what git, editors and file managers leave behind, which may be private."""
    respelled = {fold_name(name): name for name in base if name not in new}
    new = {name if name in base else respelled.pop(fold_name(name), name): data for name, data in new.items()}
    if litter := [name for name in new if is_litter(name) and name not in base]:
        warn(Problem("left-out", "note", f"hidden files and backups are left out: {abridged(litter)}"))
    base, new = ({name: data for name, data in side.items() if not is_litter(name)} for side in (base, new))
    patch = _patch_of(base, new)
    moved = {change.copy_of for change in patch.changes}
    missing = [change for change in patch.changes if change.new is None and change.name not in moved]
    if remove or len(missing) <= len(patch.unchanged):
        return patch
    _refuse_misplaced(patch.changes)
    message = (
        f"the new version lacks most of the game, so it is taken to hold only what changed, and "
        f"{plural(len(missing), 'file')} will stay; to remove what it lacks, use --remove"
    )
    warn(Problem("only-changed-files", "note", message))
    return replace(
        patch,
        changes=[change for change in patch.changes if change.new],
        unchanged={
            **patch.unchanged,
            **{name_mark(c.name): c.old for c in patch.changes if c.old and not c.new},
        },
    )


def _patch_of(base: Mapping[str, Source], new: Mapping[str, Source]) -> Patch:
    from .deltas import make_delta

    contents = {name: Content.of(base[name]) for name in track(list(base), "Reading the base")}
    originals = {content: name for name, content in contents.items() if content.size}
    changes, unchanged, deltas = [], {}, {}
    for name in track(list({**base, **new}), "Comparing"):
        change = Change(name, contents.get(name), Content.of(new[name]) if name in new else None)
        if change.old and change.old == change.new:
            unchanged[name_mark(name)] = change.old
            continue
        if change.new and change.new in originals:
            change = replace(change, copy_of=originals[change.new])
        elif change.new:
            deltas[name] = make_delta(bytes(base.get(name, b"")), bytes(new[name]))
        changes.append(replace(change, executable=name not in base and new[name].is_executable))
    check_names([change.name for change in changes])
    _refuse_swaps([change.name for change in changes])
    return Patch(True, changes, unchanged, deltas)


def _refuse_misplaced(changes: Sequence[Change]) -> None:
    places = {fold_name(posixpath.basename(change.name)): change.name for change in changes if not change.new}
    for change in changes:
        if not change.old and "/" not in change.name and (place := places.get(fold_name(change.name))):
            raise UnsupportedError(f"the game has it as {place}; put it in the same folder", file=change.name)


def _refuse_swaps(names: Sequence[str]) -> None:
    """One save cannot both remove a file and make a folder of its name, so no player could apply this."""
    folders = {fold_name(str(folder)) for name in names for folder in PurePosixPath(name).parents}
    for name in names:
        if fold_name(name) in folders:
            raise UnsupportedError(
                "it is a file on one side and a folder on the other; rename one", file=name
            )
