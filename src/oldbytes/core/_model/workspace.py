"""The workspace: the open documents of a folder or a single file, their history, and saving."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from .._errors import Error, NotFoundError, UnsupportedError, located, storage_errors
from .._hazards import allowing, introduced, refuse
from .._problems import Problem
from .._reporting import listening, track
from .._storage.atomic_commit import recover
from .._storage.file_names import STATE_FOLDER
from .._storage.locks import locked
from .._storage.sources import Source
from .documents import UNKNOWN, Document, Origin
from .file_table import Files
from .formats import Format, detect
from .nodes import Node
from .saving import save_copy, save_in_place
from .transactions import Change, Presence, Shift, Splice, Transaction
from .types import Value


class Workspace:
    """A game's folder or one of its files. Edits stay in memory until `save`.

    Files are named relative to `root`, with ``/``. If what was opened lies inside a game, `root` is that
    game's folder, so that references to its other files resolve; `files` lists only what was opened.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        formats: Sequence[Format],
        options: Mapping[str, object] | None = None,
    ) -> None:
        opened = Path(os.path.realpath(path))
        recover(opened)
        if not os.path.exists(opened):
            raise NotFoundError("there is no such file or folder", file=os.fspath(path))
        if not (opened.is_dir() or opened.is_file()):
            raise UnsupportedError("it is neither a plain file nor a folder", file=os.fspath(path))
        homes = (home(opened) for home in dict.fromkeys(format.home for format in formats) if home)
        root = next((home for home in homes if home), opened if opened.is_dir() else opened.parent)
        self._start(Files(root, opened), formats, options)

    @classmethod
    def in_memory(
        cls,
        files: Mapping[str, bytes | Source],
        formats: Sequence[Format],
        options: Mapping[str, object] | None = None,
        *,
        is_folder: bool = False,
    ) -> Self:
        """A workspace of files that are not on disk. It can be saved only to a place that is named.

        A single file counts as opened by itself, unless ``is_folder`` is set.
        """
        workspace = cls.__new__(cls)
        cls._start(workspace, Files.in_memory(files, is_folder=is_folder), formats, options)
        return workspace

    def _start(self, files: Files, formats: Sequence[Format], options: Mapping[str, object] | None) -> None:
        self.formats = formats
        self.options: dict[str, object] = dict(options or {})
        """Settings that games declare, such as a key."""
        self.revision = 0
        """Rises whenever any byte changes."""
        self.file_table = files
        self._documents: dict[str, Document] = {}
        self._open_edits: list[Transaction] = []
        self._done: list[Transaction] = []
        self._undone: list[Transaction] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop reading the files. Unsaved edits are not written."""
        self.file_table.close()

    @property
    def root(self) -> Path:
        return self.file_table.disk_root()

    @property
    def path(self) -> Path:
        """The file or folder that was opened."""
        return self.root / self.file_table.scope

    @property
    def is_folder(self) -> bool:
        return self.file_table.is_folder

    def files(self) -> list[str]:
        """The names of the opened file, or of all the files in the opened folder."""
        return self.file_table.listed()

    def find(self, name: str) -> str | None:
        """The real name of a file anywhere under `root`, in any letter case and with either slash."""
        return self.file_table.find(name)

    def beside(self, name: str) -> list[str]:
        """The files in the same folder as ``name``, whether they were opened or not."""
        return self.file_table.beside(name)

    def under(self, folder: str) -> list[str]:
        """All the files below a folder of `root`, whether they were opened or not."""
        return self.file_table.under(folder)

    def document(self, name: str | None = None) -> Document:
        """The file ``name``, in the format that its content has; with no name, the opened file."""
        if name is None:
            if self.is_folder:
                raise UnsupportedError("this is a folder; name one file in it", file=str(self.path))
            name = self.file_table.scope
        real = self.find(name)
        if real is None:
            raise NotFoundError("there is no such file", file=name)
        if real not in self._documents:
            with located(file=real):
                found = detect(self.formats, self.source(real), real) or UNKNOWN
                self._documents[real] = found.document(Origin(self, found, real))
        return self._documents[real]

    def documents(self) -> Iterator[Document]:
        return (self.document(name) for name in self.files())

    def source(self, name: str) -> Source:
        """A file's bytes, unsaved edits included, whatever its format."""
        return self.file_table.source(name)

    def __getitem__(self, path: str) -> Node:
        """The node at ``path`` in the opened file."""
        return self.document()[path]

    def get(self, path: str = "") -> Value:
        return self[path].value

    def set(self, path: str, value: object) -> Transaction:
        return self[path].set(value)

    def check(self) -> list[Problem]:
        """The faults of every opened file and, in a folder, those between files."""
        problems: list[Problem] = []
        formats: list[Format] = []
        for name in track(self.files(), "Checking"):
            with _reported(problems, name), self._passing(name):
                document = self.document(name)
                formats.append(document.format)
                problems.extend(document.problems())
        for check_folder in dict.fromkeys(format.check_folder for format in formats):
            if check_folder and self.is_folder:
                with _reported(problems, None):
                    problems.extend(check_folder(self))
        return list(dict.fromkeys(problems))

    @contextmanager
    def _passing(self, name: str) -> Iterator[None]:
        """Forget a file that only the block opens, so that a whole game need not fit in memory."""
        was_open = name in self._documents
        try:
            yield
        finally:
            if not was_open and (document := self._documents.pop(name, None)):
                document.current_cache().clear()

    @contextmanager
    def edit(self, label: str) -> Iterator[Transaction]:
        """Make the edits inside the block one transaction. If the block raises, they are taken back."""
        transaction = Transaction(label)
        self._open_edits.append(transaction)
        try:
            yield transaction
        except BaseException:
            for change in transaction.inverse().changes:
                self._perform(change)
            raise
        finally:
            self._open_edits.pop()
        if self._open_edits:
            self._open_edits[-1].changes += transaction.changes
        elif transaction:
            self._done.append(transaction)
            self._undone.clear()

    def record(self, change: Change) -> None:
        """Make one change, as a part of the edit that is open."""
        with self.edit(f"Edit {change.file}") as transaction:
            self._perform(change)
            transaction.changes.append(change)

    def _perform(self, change: Change) -> None:
        match change:
            case Splice():
                self.file_table.splice(change)
            case Presence():
                self.file_table.set_presence(change)
                self._documents.pop(change.file, None)
            case Shift() if change.file in self._documents:
                # If the list cannot be found, no node below it can be either, so none has to move.
                with suppress(Error):
                    self._documents[change.file][change.path].follow(change)
        self.revision += 1
        if isinstance(change, Splice) and change.file in self._documents:
            self._documents[change.file].after_splice(change.offset, len(change.old), len(change.new))

    def create(self, name: str, data: bytes) -> Transaction:
        """Add a file."""
        with self.edit(f"Create {name}") as transaction:
            self.record(Presence(name, True))
            self.record(Splice(name, 0, b"", data))
        return transaction

    def delete(self, name: str) -> Transaction:
        document = self.document(name)
        with self.edit(f"Delete {document.file}") as transaction:
            self.record(Splice(document.file, 0, document.data, b""))
            self.record(Presence(document.file, False))
        return transaction

    def apply(self, transaction: Transaction) -> Transaction:
        """Replay a transaction, or apply its inverse. Refused if the bytes are not those it was made on."""
        with self.edit(transaction.label) as replayed:
            for change in transaction.changes:
                self.record(change)
        return replayed

    @property
    def history(self) -> Sequence[Transaction]:
        """What `undo` can take back, oldest first."""
        return tuple(self._done)

    @property
    def undone(self) -> Sequence[Transaction]:
        """What `redo` can do again, next first."""
        return tuple(reversed(self._undone))

    def undo(self) -> Transaction | None:
        """Take back the latest transaction, and return it."""
        return self._travel(self._done, self._undone, backwards=True)

    def redo(self) -> Transaction | None:
        return self._travel(self._undone, self._done, backwards=False)

    def _travel(
        self, here: list[Transaction], there: list[Transaction], *, backwards: bool
    ) -> Transaction | None:
        if self._open_edits:
            raise UnsupportedError("undo and redo cannot be used inside an edit")
        if not here:
            return None
        # An outer edit that is thrown away keeps the replay out of the history.
        self._open_edits.append(Transaction(""))
        try:
            self.apply(here[-1].inverse() if backwards else here[-1])
        finally:
            self._open_edits.pop()
        there.append(here.pop())
        return there[-1]

    def reload(self, names: Iterable[str]) -> None:
        """Read these files again. Their unsaved edits are dropped, and with them all undo."""
        names = dict.fromkeys(names)
        if any(name in names for done in (*self._done, *self._undone) for name in done.files):
            self._done.clear()
            self._undone.clear()
        self.file_table.forget(names)
        for name in names:
            self._documents.pop(name, None)
        self.revision += 1

    def changed_files(self) -> list[str]:
        """The files that `save` would write or delete."""
        return list(self.file_table.changes())

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Make other oldbytes processes wait, so that what is read inside the block can be saved in it."""
        with ExitStack() as held:
            if os.access(self.root, os.W_OK):  # If not, saving will say so.
                with storage_errors("write there", self.root):
                    held.enter_context(locked(self.root / STATE_FOLDER))
            self.reload(set(self.file_table.changed_on_disk()).difference(self.changed_files()))
            yield

    def hazards(self) -> list[Problem]:
        """What the unsaved edits introduce that would crash or garble the game."""
        saved = Workspace.__new__(Workspace)
        Workspace._start(saved, self.file_table.without_edits(), self.formats, self.options)
        changed = self.changed_files()
        formats = [*formats_in(self, changed), *formats_in(saved, changed)]
        found = hazards_in(self, formats)
        return found and introduced(found, hazards_in(saved, formats))

    def save(
        self,
        to: str | os.PathLike[str] | None = None,
        *,
        force: bool = False,
        allow: Collection[str] = (),
        overwrite: Collection[str] = (),
    ) -> list[str]:
        """Write the changed files, all or none, keeping backups; return their names.

        With ``to``, write a copy of what was opened there instead, and leave the original alone. A folder's
        copy is a `Build`, which takes ``overwrite``. ``force`` writes over a file that changed on disk, or
        into a folder that has content. `hazards` are refused, unless ``allow`` has their codes.
        """
        changes = self.file_table.changes()
        with allowing(allow):
            refuse(*self.hazards())
        if to is not None and not self.file_table.is_opened_path(to):
            save_copy(self.file_table, changes, to, force=force, overwrite=overwrite)
        elif changes:
            save_in_place(self.file_table, changes, force=force)
            self.revision += 1
        return list(changes)


def relative_name(workspace: Workspace, name: str) -> str:
    """``name`` from the opened folder rather than from the root; for an opened file, without folders."""
    return workspace.file_table.relative(name)


def formats_in(workspace: Workspace, names: Iterable[str]) -> list[tuple[str, Format]]:
    """Each of these files that the workspace has and can open, with its format."""
    found = []
    for name in names:
        with suppress(Error):
            found.append((name, workspace.document(name).format))
    return found


def hazards_in(workspace: Workspace, formats: Iterable[tuple[str, Format]]) -> list[Problem]:
    """What the formats' `Format.hazards` find, each asked once about all of its files."""
    asked: dict[Callable[[Workspace, Sequence[str]], Iterable[Problem]], dict[str, None]] = {}
    for name, format in formats:
        if format.hazards:
            asked.setdefault(format.hazards, {})[name] = None
    problems: list[Problem] = []
    for hazards, names in asked.items():
        with _reported(problems, None), listening(lambda problem: None):
            problems.extend(hazards(workspace, list(names)))
    return list(dict.fromkeys(problems))


@contextmanager
def _reported(problems: list[Problem], file: str | None) -> Iterator[None]:
    try:
        yield
    except Error as error:
        problems.append(Problem.from_error(error.locate(file=file)))
