"""Making a patch from two versions of a game, applying it, and taking it back."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Literal

from oldbytes.core import (
    ConflictError,
    FolderWriter,
    FormatError,
    NotFoundError,
    Problem,
    Source,
    UnsupportedError,
    Workspace,
    abridged,
    fold_name,
    limits,
    located,
    read_file,
    storage_errors,
    track,
    warn,
    write_file,
)
from oldbytes.core._storage.file_names import STATE_FOLDER

from .patch_file import Change, Content, Patch, check_names

PathName = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class FileChange:
    """A file that a patch touches. A hash is None on the side where the file is absent."""

    file: str
    old_sha256: str | None
    new_sha256: str | None

    @property
    def kind(self) -> Literal["added", "removed", "changed"]:
        """What happens to the file."""
        return "added" if self.old_sha256 is None else "removed" if self.new_sha256 is None else "changed"


def _public(changes: Sequence[Change]) -> list[FileChange]:
    return [FileChange(c.name, c.old and c.old.sha256, c.new and c.new.sha256) for c in changes]


class _Game:
    """A file or a folder, as plain bytes."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._contents: dict[str, Content] = {}

    def source(self, name: str) -> Source:
        return self.workspace.document(name).source

    def content(self, name: str | None) -> Content | None:
        """Of the file with that name in any letter case, if there is one."""
        real = name and self.workspace.find(name)
        if real and real not in self._contents:
            self._contents[real] = Content.of(self.source(real))
        return self._contents[real] if real else None

    def data(self, name: str) -> bytes:
        return bytes(self.source(name)) if self.workspace.find(name) else b""


def make_patch(base: PathName, new: PathName, out: PathName) -> list[FileChange]:
    """Write the patch that turns ``base`` into ``new``: two files, or two folders."""
    from .deltas import make_delta

    with Workspace(base, ()) as old_files, Workspace(new, ()) as new_files:
        if old_files.is_folder != new_files.is_folder:
            raise UnsupportedError("one is a file and the other a folder; give two of a kind")
        if not old_files.is_folder and _is_either(out, base, new):
            raise ConflictError(
                "the patch would overwrite the game; choose another name", file=os.fspath(out)
            )
        before, after = _Game(old_files), _Game(new_files)
        pairs = _pairs(old_files, new_files, Path(os.path.realpath(out)))
        contents = {old: before.content(old) for old, _ in track(pairs, "Reading the base") if old}
        originals = {content: name for name, content in contents.items() if content and content.size}
        changes, unchanged, deltas = [], {}, {}
        for old, fresh in track(pairs, "Comparing"):
            change = Change(old or fresh or "", before.content(old), after.content(fresh))
            if change.old and change.old == change.new:
                unchanged[change.name] = change.old
                continue
            if change.new and change.new in originals:
                change = replace(change, copy_of=originals[change.new])
            elif fresh:
                deltas[change.name] = make_delta(before.data(old) if old else b"", after.data(fresh))
            changes.append(change)
        check_names([change.name for change in changes])
        _refuse_swaps([change.name for change in changes])
        write_file(out, Patch(old_files.is_folder, changes, unchanged, deltas).to_bytes())
    return _public(changes)


def _refuse_swaps(names: Sequence[str]) -> None:
    """One save cannot both remove a file and make a folder of its name, so no player could apply this."""
    folders = {fold_name(str(folder)) for name in names for folder in PurePosixPath(name).parents}
    for name in names:
        if fold_name(name) in folders:
            raise UnsupportedError(
                "it is a file on one side and a folder on the other; rename one", file=name
            )


def _is_either(path: PathName, *others: PathName) -> bool:
    return os.path.realpath(path) in map(os.path.realpath, others)


def _pairs(old: Workspace, new: Workspace, patch: Path) -> list[tuple[str | None, str | None]]:
    """The names of the files that correspond. A patch that is written into the game is no part of it."""
    if not old.is_folder:
        return [(old.files()[0], new.files()[0])]
    ours, theirs = ([name for name in side.files() if side.root / name != patch] for side in (old, new))
    same = set(ours) & set(theirs)
    others = {name: None for name in theirs if name not in same}
    respelled = {fold_name(name): name for name in others}
    pairs: list[tuple[str | None, str | None]] = []
    for name in ours:
        partner = name if name in same else respelled.pop(fold_name(name), None)
        others.pop(partner or "", None)
        pairs.append((name, partner))
    return [*pairs, *((None, name) for name in others)]


def _read(path: PathName) -> Patch:
    with located(file=os.fspath(path)):
        return Patch.from_bytes(read_file(path))


def patch_changes(patch: PathName) -> list[FileChange]:
    """What a patch would do."""
    return _public(_read(patch).changes)


def apply_patch(
    patch: PathName,
    game: PathName,
    *,
    out: PathName | None = None,
    force: bool = False,
    dry_run: bool = False,
) -> list[FileChange]:
    """Patch ``game``, all or nothing, or write a patched copy to ``out``. Return the changes that were due.

    ``force`` writes into a folder ``out`` that has content, and accepts a game that the patch only adds to
    although its other files are not the base's. A file that the patch changes must always be the base's.
    """
    loaded = _read(patch)
    with Workspace(game, ()) as workspace:
        target = _Game(workspace)
        loaded = _fitted(loaded, workspace)
        due = _due(loaded, target)
        _check_unchanged(loaded, target, force=force)
        with located(file=os.fspath(patch)):
            results = _results(due, loaded, target)
        if dry_run:
            return _public(due)
        if out is not None and not _is_either(out, game):
            _write_copy(target, results, out, force=force)
        elif due:
            record = _keep_undo(due, results, target)
            try:
                _write(workspace, results)
            except Exception:
                # An interrupted write may still be completed, so the record goes only if it was not begun.
                if not (workspace.root / STATE_FOLDER / "pending" / "plan.json").exists():
                    record.unlink()
                raise
    return _public(due)


def _fitted(patch: Patch, workspace: Workspace) -> Patch:
    """The patch with the names that its files have in this game."""
    if patch.is_folder and not workspace.is_folder:
        raise UnsupportedError(
            "the patch is for a whole folder; name the game's folder", file=str(workspace.path)
        )

    def real(name: str) -> str:
        if not workspace.is_folder:
            return workspace.files()[0]
        if found := workspace.find(name):
            return found
        parts = name.split("/")
        for depth in range(len(parts) - 1, 0, -1):
            if folder := folders.get(fold_name("/".join(parts[:depth]))):
                return "/".join([folder, *parts[depth:]])
        return name

    folders = {
        fold_name(folder.as_posix()): folder.as_posix()
        for name in workspace.files()
        for folder in Path(name).parents
    }
    changes = [replace(change, name=real(change.name)) for change in patch.changes]
    return replace(patch, changes=changes, deltas={real(name): delta for name, delta in patch.deltas.items()})


def _due(patch: Patch, game: _Game) -> list[Change]:
    """The changes that are not made yet. Refuses a game in which any of their files is something else."""
    due = [change for change in track(patch.changes, "Checking") if game.content(change.name) != change.new]
    expected = {change.name: change.old for change in due}
    expected |= {change.copy_of: change.new for change in due if change.copy_of}
    wrong = [
        f"{name} should be {content or 'absent'}, and is {game.content(name) or 'missing'}"
        for name, content in expected.items()
        if game.content(name) != content
    ]
    if wrong:
        raise _wrong_base(game, wrong, "Use the version that it was made for, without other patches")
    return due


def _wrong_base(game: _Game, reasons: Sequence[str], advice: str) -> ConflictError:
    listed = "; ".join(reasons[:5]) + (f"; and {len(reasons) - 5:,} more" if len(reasons) > 5 else "")
    return ConflictError(
        f"this is not the base of the patch, so nothing was changed: {listed}. {advice}",
        file=str(game.workspace.path),
        code="wrong-base",
    )


def _check_unchanged(patch: Patch, game: _Game, *, force: bool) -> None:
    """Saves and settings differ from player to player, so other files decide only if nothing else can."""
    if not patch.is_folder:
        return
    others = track(patch.unchanged.items(), "Checking other files")
    differing = [name for name, content in others if game.content(name) != content]
    if not differing:
        return
    only_adds = not any(change.old for change in patch.changes)
    if only_adds and not force and len(differing) * 2 >= len(patch.unchanged):
        reasons = [f"{name} {'differs' if game.content(name) else 'is missing'}" for name in differing]
        raise _wrong_base(game, reasons, "If it is the right game all the same, use --force")
    some = abridged(differing)
    message = f"files that the patch leaves alone are not as in its base ({some}); it may be another version"
    warn(Problem("other-files-differ", "warning", message))


def _results(due: Sequence[Change], patch: Patch, game: _Game) -> dict[str, bytes | None]:
    """They are all held in memory, and a few kilobytes of a patch can stand for gigabytes."""
    total = sum(change.new.size for change in due if change.new)
    limits.require("file_bytes", total, "the size in bytes of all the files that it writes")
    return {change.name: _result(change, patch, game) for change in track(due, "Patching")}


def _result(change: Change, patch: Patch, game: _Game) -> bytes | None:
    from .deltas import apply_delta

    if change.new is None:
        return None
    with located(where=change.name):
        if change.copy_of:
            return game.data(change.copy_of)
        data = apply_delta(game.data(change.name), patch.deltas[change.name], change.new.size)
        if Content.of(Source.of(data)) != change.new:
            raise FormatError("its changes do not give what they should; download the patch again")
    return data


def _write(workspace: Workspace, results: Mapping[str, bytes | None]) -> None:
    workspace.close()
    with FolderWriter(workspace.root, replace=True) as folder:
        for name, data in results.items():
            if data is None:
                folder.delete(name)
            else:
                folder.write(name, data)


def _write_copy(game: _Game, results: Mapping[str, bytes | None], out: PathName, *, force: bool) -> None:
    files = {name: game.source(name) for name in game.workspace.files()} | dict(results)
    if not game.workspace.is_folder:
        write_file(out, next(iter(files.values())) or b"")
        return
    with FolderWriter(out, replace=force) as folder:
        for name, data in track(files.items(), "Writing"):
            if data is None:
                folder.delete(name)
            else:
                folder.write(name, data)


def _undo_records(workspace: Workspace) -> list[Path]:
    """Oldest first."""
    records = (workspace.root / STATE_FOLDER / "undo").glob("*.patch")
    return sorted((path for path in records if path.stem.isdecimal()), key=lambda path: int(path.stem))


def _keep_undo(due: Sequence[Change], results: Mapping[str, bytes | None], game: _Game) -> Path:
    """The way back is made on the player's machine, so that a patch need not hold what it replaces."""
    from .deltas import make_delta

    changes = [Change(change.name, change.new, change.old) for change in due]
    deltas = {c.name: make_delta(results[c.name] or b"", game.data(c.name)) for c in changes if c.new}
    number = max((int(path.stem) for path in _undo_records(game.workspace)), default=0) + 1
    record = game.workspace.root / STATE_FOLDER / "undo" / f"{number}.patch"
    write_file(record, Patch(True, changes, {}, deltas).to_bytes(), backup=False)
    return record


def undo_patch(game: PathName) -> list[FileChange]:
    """Take back the latest patch that was applied to ``game``."""
    with Workspace(game, ()) as workspace:
        for record in reversed(_undo_records(workspace)):
            patch = _read(record)
            if workspace.is_folder or workspace.files()[0] in (change.name for change in patch.changes):
                break
        else:
            raise NotFoundError("no patch was applied here, so there is none to undo", file=os.fspath(game))
        target = _Game(workspace)
        due = [change for change in patch.changes if target.content(change.name) != change.new]
        if edited := [change.name for change in due if target.content(change.name) != change.old]:
            raise ConflictError(
                f"{', '.join(edited)} changed after the patch, and undoing would lose that; "
                f"the files as they were before are in {STATE_FOLDER}/backups",
                file=os.fspath(game),
            )
        with located(file=str(record)):
            results = _results(due, patch, target)
        _write(workspace, results)
    with storage_errors("remove it", record):
        record.unlink()
    with suppress(OSError):
        record.parent.rmdir()
    return _public(due)
