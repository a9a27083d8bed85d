"""Applying patches to a game that may have others, and taking any of them back."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from oldbytes.core import (
    Build,
    ConflictError,
    FolderWriter,
    Format,
    Lazy,
    NotFoundError,
    Problem,
    Source,
    UnsupportedError,
    Workspace,
    abridged,
    fold_name,
    located,
    plural,
    refuse,
    track,
    warn,
    write_file,
)
from oldbytes.core._conflicts import MergeError
from oldbytes.core._model.merge import merge_files, store_files
from oldbytes.core._storage.file_names import STATE_FOLDER

from .patch_file import About, FileChange, Patch, PathName, file_changes, name_mark, read_patch
from .states import State
from .undo_records import Record, changing, read_records, store_records

_installed_formats = Lazy("oldbytes.plugin._registry:installed_formats")
"""The games lie above this package, and are needed only as a default."""


def patch_changes(patch: PathName) -> list[FileChange]:
    """The files that a patch would add, change or remove."""
    return file_changes(read_patch(patch).changes)


def applied_patches(game: PathName) -> list[About]:
    """The patches that ``game`` has, oldest first. One without a name is called as its file was."""
    with Workspace(game, ()) as workspace:
        records = read_records(workspace.root)
        return [replace(records[at].about, name=_title(records[at])) for at in _of_opened(workspace, records)]


def apply_patch(
    patch: PathName,
    game: PathName | Workspace,
    *,
    out: PathName | None = None,
    force: bool = False,
    dry_run: bool = False,
) -> list[FileChange]:
    """Patch ``game``, all or nothing, or write a patched copy to ``out``. Return the changes that were due.

    It is merged with the patches that the game has, or raises a `MergeError`. If ``game`` is a workspace,
    its formats and options serve for that; the files are changed on disk.

    ``force`` writes into a folder ``out`` that has content, and accepts a game that the patch only adds to
    although its other files are not the base's.
    """
    return apply_loaded(read_patch(patch), os.fspath(patch), game, out=out, force=force, dry_run=dry_run)


def apply_loaded(
    patch: Patch,
    file: str,
    game: PathName | Workspace,
    *,
    out: PathName | None = None,
    force: bool = False,
    dry_run: bool = False,
    original: Mapping[str, Source] | None = None,
) -> list[FileChange]:
    """`apply_patch` for what ``file`` held. With edited files' ``original``, it merges with the edits too."""
    place = game.path if isinstance(game, Workspace) else game
    is_in_place = not dry_run and (out is None or os.path.realpath(out) == os.path.realpath(place))
    with _opened(game, writes=is_in_place) as stack:
        stack.original = original or {}
        patch = _fitted(patch, stack.start.workspace)
        patched = {*_files_of(stack.records), *map(fold_name, stack.original)}
        with located(file=file):
            stack.add(patch, Path(file).name)
        _check_unchanged(patch, stack.start, patched, force=force)
        stack.refuse_hazards()
        changes = file_changes(stack.start.changes_to(stack.state))
        if out is not None and not is_in_place and not dry_run:
            _write_copy(stack, out, force=force)
    return changes


def undo_patch(game: PathName | Workspace, which: str | int | None = None) -> list[FileChange]:
    """Take back one patch: by its name or its number in `applied_patches`, from 1; by default the latest."""
    with _opened(game, writes=True) as stack:
        stack.rebuild(_chosen(stack, which))
        return file_changes(stack.start.changes_to(stack.state))


@dataclass
class _Stack:
    """A game and its patches, as they are to be."""

    start: State
    state: State
    records: list[Record]
    formats: Sequence[Format] | None
    options: Mapping[str, object]
    original: Mapping[str, Source] = field(default_factory=dict)

    def add(self, patch: Patch, file: str) -> None:
        kept = replace(patch, unchanged={}).to_bytes()
        memo = replace(patch, applied=kept, applied_as=file)
        earlier = [at for at, record in enumerate(self.records) if patch.about.is_same_mod(record.about)]
        if any(record.undo.applied == kept and self._holds(at) for at, record in enumerate(self.records)):
            return
        if not earlier or _builds_on(patch, self.records[earlier[-1]]):
            self._push(patch, memo)
            return
        replaced = self.records[earlier[-1]].about
        self.rebuild(earlier, patch, memo)
        warn(Problem("replaces", "note", f"it takes the place of {replaced.title}"))

    def _holds(self, position: int) -> bool:
        """Whether no file was put back behind the record's back, as installing the game again does."""
        *_, state = self._earlier_states(self.records[position + 1 :])
        return not any(state.content(c.name) == c.new for c in self.records[position].undo.changes)

    def _earlier_states(self, records: Sequence[Record]) -> Iterator[State]:
        """The present one, and then that before each patch. A file that was edited since stays as it is."""
        yield (state := self.state)
        for record in reversed(records):
            intact = [change for change in record.undo.changes if state.content(change.name) == change.old]
            yield (state := state.patched(record.undo, intact))

    def _base_of(self, patch: Patch) -> State | None:
        states = chain(self._earlier_states(self.records), [self.state.with_files(self.original)])
        return next((state for state in states if not state.misfits(patch)), None)

    def _push(self, patch: Patch, memo: Patch) -> None:
        base = self._base_of(patch)
        if base is None:
            *_, original = self._earlier_states(self.records)
            reasons = [
                f"{name} should be {content or 'absent'}, and is {original.content(name) or 'missing'}"
                for name, content in original.misfits(patch).items()
            ]
            raise _wrong_base(self.state, reasons, "Use the version that it was made for, without edits")
        self._join(base, base.patched(patch, base.due(patch)), memo)

    def _join(self, base: State, theirs: State, memo: Patch) -> None:
        """Add the changes from ``base`` to ``theirs``."""
        before = self.state
        changes = base.changes_to(theirs)
        if all(before.content(change.name) == change.old for change in changes):
            self.state = before.with_files({change.name: theirs.source(change.name) for change in changes})
        else:
            names = [name for state in (base, before, theirs) for name in state.replaced]
            files = [state.files(names) for state in (base, before, theirs)]
            try:
                self.state = before.with_files(
                    merge_files(files[0], files[1], files[2], self._formats(), self.options)
                )
            except MergeError as error:
                files_in_conflict = {fold_name(conflict.file) for conflict in error.conflicts}
                others = [_title(each) for each in self.records if each.files & files_in_conflict]
                ours = f"the game with {abridged(others)}" if others else "the game"
                raise MergeError(error.conflicts, ours, _title(Record(memo))) from None
        record = Record.of(before, self.state, memo)
        # One that adds nothing to the others still counts once they are taken back.
        if record.undo.changes or (memo.applied and record.files & _files_of(self.records)):
            self.records.append(record)

    def rebuild(
        self, leaving: Collection[int], patch: Patch | None = None, memo: Patch | None = None
    ) -> None:
        """Take these records' patches off, with ``patch`` in their place, and put the later ones on again."""
        first, records = min(leaving), self.records
        touched, lifted = set(patch.files if patch else ()), []
        for at in range(first, len(records)):
            if at in leaving or touched & records[at].files:
                touched |= records[at].files
                lifted.append(at)
        around = {}
        for at in reversed(lifted):
            after, self.state = self.state, self._undone(records[at])
            around[at] = self.state, after
        self.records = records[:first]
        if patch and memo:
            self._push(patch, memo)
        for at, record in enumerate(records[first:], first):
            if at not in lifted:
                self.records.append(record)
            elif at in leaving:
                continue
            elif record.patch and self._base_of(record.patch):
                self._push(record.patch, record.undo)
            else:  # It was made for a game that had the patch which is leaving.
                self._join(*around[at], record.undo)

    def _undone(self, record: Record) -> State:
        if edited := self.state.misfits(record.undo):
            raise ConflictError(
                f"{', '.join(edited)} changed after the patch, and undoing would lose that; "
                f"the files as they were before are in {STATE_FOLDER}/backups",
                file=str(self.state.workspace.path),
            )
        return self.state.patched(record.undo, self.state.due(record.undo))

    def _formats(self) -> Sequence[Format]:
        return _installed_formats() if self.formats is None else self.formats

    def refuse_hazards(self) -> None:
        trial = Workspace.in_memory(self.start.files(), self._formats(), self.options, is_folder=True)
        changes = self.start.changes_to(self.state)
        store_files(trial, {change.name: self.state.source(change.name) for change in changes}, "Patch")
        refuse(*trial.hazards())


@contextmanager
def _opened(game: PathName | Workspace, *, writes: bool) -> Iterator[_Stack]:
    """With ``writes``, the game is locked meanwhile, and becomes what the stack says when the block ends."""
    known = game if isinstance(game, Workspace) else None
    with Workspace(game.path if isinstance(game, Workspace) else game, ()) as workspace:
        root = workspace.root
        with changing(root) if writes else nullcontext() as folder:
            state, records = State(workspace), read_records(root)
            stack = _Stack(
                state, state, list(records), known.formats if known else None, known.options if known else {}
            )
            yield stack
            if folder and stack.records != records:
                _write(stack, folder)
                store_records(root, stack.records, folder)
            workspace.close()


def _write(stack: _Stack, folder: FolderWriter) -> None:
    for change in stack.start.changes_to(stack.state):
        if (source := stack.state.source(change.name)) is None:
            folder.delete(change.name)
        else:
            folder.write(change.name, source)


def _write_copy(stack: _Stack, out: PathName, *, force: bool) -> None:
    workspace, files = stack.start.workspace, stack.state.files()
    if not workspace.is_folder:
        write_file(out, next(iter(files.values()), b""))
        return
    with Build(out, source=workspace.path, force=force) as build:
        for name, source in track(files.items(), "Writing"):
            build.write(name, source)
        for name in stack.start.files().keys() - files.keys():
            build.remove(name)
    if build.changed:
        with changing(root := Path(os.path.realpath(out))) as folder:
            store_records(root, [Record(record.undo) for record in stack.records], folder)


def _title(record: Record) -> str:
    return record.about.name or record.undo.applied_as or "an earlier patch"


def _files_of(records: Sequence[Record]) -> frozenset[str]:
    return frozenset().union(*(record.files for record in records))


def _builds_on(patch: Patch, earlier: Record) -> bool:
    """Whether it is an update that was made from the game with the earlier version in it."""
    base = {**patch.unchanged, **{name_mark(change.name): change.old for change in patch.changes}}
    changes = earlier.patch.changes if earlier.patch else ()
    return any(change.new and base.get(name_mark(change.name)) == change.new for change in changes)


def _of_opened(workspace: Workspace, records: Sequence[Record]) -> list[int]:
    """The files of a folder share its records."""
    return [
        at
        for at, record in enumerate(records)
        if workspace.is_folder or fold_name(workspace.files()[0]) in record.files
    ]


def _chosen(stack: _Stack, which: str | int | None) -> list[int]:
    workspace, records = stack.start.workspace, stack.records
    listed = _of_opened(workspace, records)
    if not listed:
        raise NotFoundError("no patch was applied here, so there is none to undo", file=str(workspace.path))
    if which is None:
        return listed[-1:]
    wanted = str(which)
    if isinstance(which, str):
        if named := [at for at in listed if About(which).is_same_mod(records[at].about)]:
            return named
        if by_file := [
            at for at in listed if fold_name(records[at].undo.applied_as) == fold_name(Path(which).name)
        ]:
            return by_file[-1:]
    if numbered := [at for number, at in enumerate(listed, 1) if str(number) == wanted]:
        return numbered
    titles = abridged([_title(records[at]) for at in listed], 10)
    raise NotFoundError(f"it has no patch {wanted!r}; it has {titles}", file=str(workspace.path))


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


def _wrong_base(game: State, reasons: Sequence[str], advice: str) -> ConflictError:
    listed = "; ".join(reasons[:5]) + (f"; and {len(reasons) - 5:,} more" if len(reasons) > 5 else "")
    return ConflictError(
        f"this is not the base of the patch, so nothing was changed: {listed}. {advice}",
        file=str(game.workspace.path),
        code="wrong-base",
    )


def _check_unchanged(patch: Patch, game: State, patched: Collection[str], *, force: bool) -> None:
    """Saves and settings differ from player to player, so other files decide only if nothing else can."""
    if not patch.is_folder:
        return
    names = {name_mark(name): name for name in game.workspace.files()}
    excused = set(map(name_mark, patched))
    others = {mark: content for mark, content in patch.unchanged.items() if mark not in excused}
    reasons = [
        f"{names[mark]} differs"
        for mark, content in track(others.items(), "Checking other files")
        if mark in names and game.content(names[mark]) != content
    ]
    missing = len(others.keys() - names.keys())
    count = len(reasons) + missing
    reasons += [f"{plural(missing, 'file')} missing"] * bool(missing)
    only_adds = not any(change.old for change in patch.changes)
    if count and only_adds and not force and count * 2 >= len(patch.unchanged):
        raise _wrong_base(game, reasons, "If it is the right game all the same, use --force")
    if count:
        message = f"its base had other files ({abridged(reasons)}); this may be another version of the game"
        warn(Problem("other-files-differ", "warning", message))
