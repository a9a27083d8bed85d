"""The open workspace, with its unsaved edits, their journal, and the changes on disk."""

import os
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from oldbytes.core import (
    ConflictError,
    Document,
    Error,
    NotFoundError,
    Source,
    StorageError,
    Transaction,
    Workspace,
    abridged,
)

from .._wire import Json
from .declaration import Declaration
from .journal import Journal, shared_start
from .leftovers import Leftover, leftovers, linked_files
from .rebase import Rebase
from .state_files import stamp

_LISTED_EDITS = 500
_NAMED_EDITS = 5


@dataclass(frozen=True, slots=True)
class _Step:
    """One step away from the saved files. Undoing past a save is a step too."""

    original: Transaction
    backwards: bool
    applied: Transaction


class Session:
    """``reopen`` opens the workspace afresh, which is done whenever the declaration ``layout`` changes."""

    def __init__(self, reopen: Callable[[], Workspace], layout: str | None = None) -> None:
        self._reopen = reopen
        self._declaration = Declaration(layout) if layout else None
        self._declared: dict[str, Declaration] = {}
        """By file, those that were started from the page."""
        self._options: dict[str, object] = {}
        """Those that were changed from the page. None is unset."""
        self.workspace = self._open()
        self.revision = 0
        """Rises whenever anything that the page shows may have changed."""
        self.used_at = 0.0
        """When the page last asked for a document, by `time.monotonic`."""
        self.at_stake: Sequence[str] = ()
        """Sentences about what only the views hold, and so goes with the workspace."""
        self._seen_revision = self.workspace.revision
        self._touched: dict[str, int] = {}
        self._seen_history: Sequence[Transaction] = ()
        self._steps: list[_Step] = []
        self._journal = Journal(self.workspace.root)
        self._conflicts: list[str] = []
        self._warnings: dict[str, str] = {}
        self._restored: list[Leftover] = []
        """Kept until the journal holds their edits, or those are saved."""
        self._saved: list[Transaction] = []
        """What was saved while a leftover waited, which has not seen it."""
        self._list_files()
        self._leftovers = self._find_leftovers()

    def _open(self) -> Workspace:
        own = [declaration.format_for(file) for file, declaration in self._declared.items()]
        with self._declaration.loading() if self._declaration else nullcontext():
            workspace = self._reopen()
        workspace.formats = [*own, *workspace.formats]
        workspace.file_table.confine()
        options = {**workspace.options, **self._options}
        workspace.options = {name: value for name, value in options.items() if value is not None}
        return workspace

    def close(self) -> None:
        """End the session. The journal stays if anything is unsaved."""
        self._journal.close()
        self.workspace.close()

    def _list_files(self) -> None:
        root, opened = self.workspace.root, self.workspace.path
        names = self.workspace.files()
        if opened != root:  # The workspace itself is confined only to the game's folder around it.
            names = [name for name in names if Path(os.path.realpath(root / name)).is_relative_to(opened)]
        self.files = dict.fromkeys(names)
        """The names that the page may use, in order."""
        inner = {name[:end] for name in names for end, letter in enumerate(name) if letter == "/"}
        folders = [opened, *(root / name for name in inner)] if self.workspace.is_folder else []
        self._folders = {folder: stamp(folder) for folder in folders}

    def document(self, file: str, member: str = "") -> Document:
        """The only way from a name that the page sent to some bytes."""
        self.used_at = time.monotonic()
        real = file if file in self.files else self.workspace.find(file)
        if real is None or real not in self.files or not self._stays_inside(real):
            raise NotFoundError("there is no such file in what was opened", file=file)
        document = self.workspace.document(real)
        return document[member].open() if member else document

    def _stays_inside(self, name: str) -> bool:
        """Asked at each use, since a file can become a link after it was listed."""
        return Path(os.path.realpath(self.workspace.root / name)).is_relative_to(self.workspace.path)

    @property
    def unsaved(self) -> list[Transaction]:
        """What leads from the files on disk to the bytes in the workspace."""
        return [step.applied for step in self._steps]

    def touched_since(self, revision: int) -> list[str] | None:
        """The files that changed after ``revision``; None if any may have."""
        names = [name for name, at in self._touched.items() if at > revision]
        return None if "" in names else names

    def _touch(self, names: Iterable[str] = ("",)) -> None:
        self.revision += 1
        self._touched.update(dict.fromkeys(names, self.revision))
        self._seen_revision = self.workspace.revision

    def notice_edits(self) -> None:
        """Journal whatever was done, undone or redone since the last call, no matter by whom."""
        if self.workspace.revision == self._seen_revision:
            return
        before, now = self._seen_history, self.workspace.history
        kept = shared_start(before, now)
        moves = [(t, True) for t in reversed(before[kept:])] + [(t, False) for t in now[kept:]]
        self._seen_history, self._seen_revision = now, self.workspace.revision
        if not moves:
            return
        for transaction, backwards in moves:
            last = self._steps[-1] if self._steps else None
            if last and last.original is transaction and last.backwards != backwards:
                self._steps.pop()
            else:
                applied = transaction.inverse() if backwards else transaction
                self._steps.append(_Step(transaction, backwards, applied))
        names = {name for transaction, _ in moves for name in transaction.files}
        if any((name in self.files) != (self.workspace.find(name) is not None) for name in names):
            self._list_files()
        self._touch(names)
        self.write_journal()

    @property
    def is_at_risk(self) -> bool:
        """Whether there are unsaved edits that the journal does not hold."""
        return "journal" in self._warnings

    def write_journal(self) -> None:
        try:
            self._journal.update(self.unsaved)
        except Error as error:
            self._warnings["journal"] = f"Unsaved edits will be lost if the studio ends. {error}"
            return
        self._warnings.pop("journal", None)
        while self._restored:
            with suppress(Error):
                self._restored.pop().remove()

    def save(self, *, over: Collection[str] = ()) -> list[str]:
        """``over`` names the files that are written even though another program changed them."""
        self.notice_disk()
        if unsettled := [name for name in self._conflicts if name not in over]:
            raise ConflictError("another program changed it after it was opened here", file=unsettled[0])
        edited = self._edited_files()
        self._journal.expect_saved({name: self._content(name) for name in edited})
        try:
            written = self.workspace.save(force=bool(self._conflicts))
        except ConflictError:  # Another writer had its turn first.
            self.notice_disk()
            raise
        except StorageError as error:
            message = f"{error.message}; your edits are still here, so save again when that is mended"
            raise StorageError(message, file=error.file) from None
        self._saved += self.unsaved if self._leftovers else []
        self._steps, self._conflicts = [], []
        self.write_journal()
        self._list_files()
        self._touch(edited)
        return written

    def _content(self, name: str) -> Source | None:
        return self.workspace.document(name).source if self.workspace.find(name) else None

    def _edited_files(self) -> list[str]:
        return list(dict.fromkeys(name for step in self._steps for name in step.applied.files))

    def lost_by_revert(self, names: Iterable[str]) -> list[Transaction]:
        with self._copy() as rehearsal:
            return self._make_again(rehearsal, *self._scope_of_revert(names))

    def revert(self, names: Iterable[str]) -> None:
        """Read files from disk again. Of the edits to other files, only those go that depend on theirs."""
        dropped, linked = self._scope_of_revert(names)
        self.workspace.reload(linked)
        first = len(self.workspace.history)
        self._make_again(self.workspace, dropped, linked)
        self._seen_history = self.workspace.history
        self._steps = [step for step in self._steps if linked.isdisjoint(step.applied.files)]
        self._steps += [_Step(made, False, made) for made in self._seen_history[first:]]
        self._conflicts = [name for name in self._conflicts if name not in linked]
        self.write_journal()
        listed = self.files
        self._list_files()
        if changed := linked | (listed.keys() ^ self.files.keys()):
            self._touch(changed)

    def _scope_of_revert(self, names: Iterable[str]) -> tuple[set[str], set[str]]:
        """The files whose edits all go, and those that have to be read again for that."""
        names = set(names)
        linked = linked_files(names, self.unsaved)
        return names | linked.intersection(self._conflicts), linked

    def _make_again(self, workspace: Workspace, dropped: set[str], linked: set[str]) -> list[Transaction]:
        """Make those edits to the ``linked`` files that can do without ``dropped``; return the rest."""
        rebase, lost = Rebase(workspace), []
        for edit in self.unsaved:
            if linked.isdisjoint(edit.files):
                continue
            if dropped.isdisjoint(edit.files):
                with suppress(Error):
                    rebase.make(_detached(edit))
                    continue
            rebase.skip(edit)
            lost.append(edit)
        return lost

    def notice_disk(self) -> None:
        """Follow what other programs did. A file with unsaved edits is left for the user to decide on."""
        if any(each and each.has_changed() for each in (self._declaration, *self._declared.values())):
            self._redeclare()
        stale, edited = self.workspace.file_table.changed_on_disk(), set(self._edited_files())
        self._conflicts = [name for name in stale if name in edited]
        self._saved = [edit for edit in self._saved if set(edit.files).isdisjoint(stale)]
        untouched = [name for name in stale if name not in edited]
        if untouched or any(stamp(folder) != at for folder, at in self._folders.items()):
            self.revert(untouched)

    def _redeclare(self) -> None:
        try:
            self.load_declarations()
        except Error as error:
            self._warnings["declaration"] = f"The declaration was not loaded again. {error}"

    def load_declarations(self) -> None:
        self._open_again()
        self._warnings.pop("declaration", None)

    def declaration_of(self, file: str) -> str | None:
        """As ``--layout`` would name it."""
        declaration = self._declared.get(file, self._declaration)
        return declaration.reference if declaration else None

    def declare(self, file: str, reference: str) -> None:
        """Read one file with this declaration from now on."""
        before, self._declared = self._declared, {**self._declared, file: Declaration(reference)}
        try:
            self.load_declarations()
        except Error:
            self._declared = before
            raise

    def set_option(self, name: str, value: object) -> None:
        """Change a game's option. Documents keep what they made of the old one, so all are opened again."""
        before, self._options = self._options, {**self._options, name: value}
        try:
            self._open_again()
        except Error:
            self._options = before
            raise

    def _open_again(self) -> None:
        workspace = self._open()
        if stale := set(self.workspace.file_table.changed_on_disk()).intersection(self._edited_files()):
            raise ConflictError("it changed on disk; settle that first, then try again", file=min(stale))
        replayed = [workspace.apply(transaction) for transaction in self.unsaved]
        self.workspace.close()
        self.workspace, self._seen_history = workspace, workspace.history
        self._steps = [_Step(transaction, False, transaction) for transaction in replayed]
        self._list_files()
        self._touch()

    def _find_leftovers(self) -> dict[str, Leftover]:
        found = {}
        for leftover in leftovers(self.workspace.root, self.workspace.path, self._folders):
            if leftover.is_out_of_reach:
                self._warnings[str(leftover.home)] = (
                    "An earlier session left unsaved edits that change these files together with others. "
                    f"To restore them, open {leftover.home}."
                )
            if leftover.damage and leftover.damage.code == "newer-version":
                self._warnings["newer"] = f"An earlier session's edits cannot be offered. {leftover.damage}"
            elif leftover.damage or leftover.edits:
                found[leftover.path.stem] = leftover
        return found

    def _leftover(self, name: str) -> Leftover:
        if name not in self._leftovers or not self._leftovers[name].is_still_there():
            self._leftovers.pop(name, None)
            raise NotFoundError("those edits were restored or discarded already")
        return self._leftovers[name]

    def discard_leftover(self, name: str) -> None:
        self._leftover(name).remove()
        del self._leftovers[name]

    def restore(self, name: str, *, take_back: bool = False) -> None:
        """Make an earlier session's edits again, all or none, beside those that were made here since.

        Where the two collide, ``take_back`` first undoes the newer ones, as steps that can be undone in turn.
        """
        leftover = self._leftover(name)
        made = [*self._saved, *self.unsaved]
        linked = linked_files(leftover.files, made)
        newer = [edit for edit in made if linked.intersection(edit.files)]
        # A rehearsal on a copy, so that the edits are separate steps for undo and yet all or none.
        with self.snapshot() as rehearsal:
            try:
                _replay(rehearsal, leftover, newer, take_back)
            except Error as error:
                if newer and not take_back:
                    labels = abridged([edit.label for edit in newer], _NAMED_EDITS)
                    message = f"the earlier edits collide with what was done here since: {labels}"
                    raise ConflictError(message, code="newer-edits") from None
                del self._leftovers[name]
                aside = leftover.set_aside()
                message = f"the edits could not be made again ({error}); their journal is kept as {aside}"
                raise ConflictError(message) from None
        _replay(self.workspace, leftover, newer, take_back)
        self._restored.append(self._leftovers.pop(name))
        self.notice_edits()

    def _copy(self) -> Workspace:
        copy = Workspace(self.workspace.path, self.workspace.formats, self.workspace.options)
        copy.file_table.confine()
        return copy

    def snapshot(self) -> Workspace:
        """A second workspace with the same bytes, which another thread may read."""
        copy = self._copy()
        for transaction in self.unsaved:
            copy.apply(_detached(transaction))
        return copy

    def state(self) -> Json:
        """What every window shows around the open asset."""
        history, redoable = self._seen_history, self.workspace.undone
        return {
            "revision": self.revision,
            "name": self.workspace.path.name,
            "path": str(self.workspace.path),
            "onlyFile": None if self.workspace.is_folder else next(iter(self.files), None),
            "fileCount": len(self.files),
            "undo": history[-1].label if history else None,
            "redo": redoable[0].label if redoable else None,
            "unsavedCount": len(self._steps),
            "unsaved": [
                {"label": step.applied.label, "files": step.applied.files}
                for step in self._steps[-_LISTED_EDITS:]
            ],
            "editedFiles": self._edited_files(),
            "conflicts": self._conflicts,
            "warnings": list(self._warnings.values()),
            "leftovers": [_offer(name, leftover) for name, leftover in self._leftovers.items()],
        }


def _detached(transaction: Transaction) -> Transaction:
    """A transaction holds on to nodes of the documents that it was made in. This copy does not."""
    return Transaction.from_json(transaction.to_json())


def _replay(workspace: Workspace, leftover: Leftover, newer: list[Transaction], take_back: bool) -> None:
    if leftover.damage:
        raise leftover.damage
    rebase = Rebase(workspace)
    for edit in reversed(newer):
        (workspace.apply if take_back else rebase.skip)(_detached(edit.inverse()))
    for edit in leftover.edits:
        rebase.make(_detached(edit))


def _offer(name: str, leftover: Leftover) -> Json:
    return {
        "name": name,
        "count": len(leftover.edits),
        "files": leftover.files,
        "changedSince": sorted(leftover.changed_since),
        "damaged": leftover.damage is not None,
    }
