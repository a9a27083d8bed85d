"""A workspace's files: their names, and their bytes with unsaved edits laid over."""

import copy
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from .._errors import ConflictError, InvalidValueError, LimitError, NotFoundError, UnsupportedError, located
from .._limits import limits
from .._storage.file_names import check_relative, fold_name, is_skipped, walk_folder
from .._storage.sources import FileSource, Source, Stamp, same_bytes
from .transactions import Presence, Splice


class Files:
    def __init__(self, root: Path | None, opened: Path | None) -> None:
        self._root = root
        self.on_disk = root is not None
        self.confined = False
        self.scope = opened.relative_to(root).as_posix() if root and opened and opened != root else ""
        self.is_folder = opened is None or opened.is_dir()
        self._saved: dict[str, Source | None] = {}
        self._edited: dict[str, Source | None] = {}
        self._spellings: dict[str, set[str]] = {}
        """By their folded form, the names that `find` will not meet on disk, and some that it will."""
        self._walked: list[str] | None = None
        self._folders: dict[str, dict[str, list[str]]] = {}

    @classmethod
    def in_memory(cls, files: Mapping[str, bytes | Source], *, is_folder: bool = False) -> Self:
        made = cls(None, None)
        made._saved = {name: Source.of(data) for name, data in files.items()}
        made._walked = sorted(files)
        for name in files:
            made._note_spelling(name)
        if len(files) == 1 and not is_folder:
            made.scope, made.is_folder = made._walked[0], False
        return made

    def without_edits(self) -> Self:
        """The same files as they are on disk."""
        twin = copy.copy(self)
        Files._drop_edits(twin)
        return twin

    def _drop_edits(self) -> None:
        self._edited = {}
        self._saved = {name: source for name, source in self._saved.items() if not self._is_stale(name)}

    def relative(self, name: str) -> str:
        """``name`` from the opened folder rather than from the root; for an opened file, without folders."""
        return name.removeprefix(f"{self.scope}/") if self.is_folder else name.rpartition("/")[2]

    def _note_spelling(self, name: str) -> None:
        self._spellings.setdefault(fold_name(name), set()).add(name)

    def disk_root(self) -> Path:
        if self._root is None:
            raise UnsupportedError("this workspace is in memory and has no folder")
        return self._root

    def is_opened_path(self, path: str | os.PathLike[str]) -> bool:
        return self._root is not None and Path(os.path.realpath(path)) == self._root / self.scope

    def close(self) -> None:
        for source in self._saved.values():
            if isinstance(source, FileSource):
                source.close()

    def in_scope(self, name: str) -> bool:
        return not self.scope or name == self.scope or name.startswith(f"{self.scope}/")

    def _is_reachable(self, name: str) -> bool:
        root = self.disk_root()
        return not self.confined or Path(os.path.realpath(root / name)).is_relative_to(root)

    def _walk(self) -> list[str]:
        if self._walked is None:
            prefix = f"{self.scope}/" if self.scope else ""
            folder = self.disk_root() / self.scope
            names = walk_folder(folder, prefix, self._is_reachable) if self.is_folder else [self.scope]
            self._walked = list(names)
        return self._walked

    def _with_edits(self, names: Iterable[str]) -> list[str]:
        everything = {*names, *self._edited}
        return sorted(name for name in everything if self._edited.get(name, True) is not None)

    def listed(self) -> list[str]:
        return [name for name in self._with_edits(self._walk()) if self.in_scope(name) and name[-1] != "/"]

    def empty_folders(self) -> list[str]:
        return [name[:-1] for name in self._walk() if name.endswith("/")]

    def _entries(self, folder: str) -> dict[str, list[str]]:
        """The names in one folder on disk, by their folded form."""
        if folder not in self._folders:
            try:
                names = sorted(os.listdir(self.disk_root() / folder))
            except (OSError, ValueError):
                names = []
            entries = self._folders[folder] = {}
            for name in names:
                if not is_skipped(name) and self._is_reachable(folder + name):
                    entries.setdefault(fold_name(name), []).append(folder + name)
        return self._folders[folder]

    def find(self, name: str) -> str | None:
        known = self._edited[name] if name in self._edited else self._saved.get(name)
        if known is not None or (name == self.scope and not self.is_folder):
            return name
        wanted = fold_name(name)
        candidates: list[str] = []
        if self._root:
            candidates = [""]
            for part in wanted.split("/"):
                folders = [f"{folder}/" if folder else "" for folder in candidates]
                candidates = [found for folder in folders for found in self._entries(folder).get(part, ())]
            candidates = [found for found in candidates if os.path.isfile(self._root / found)]
        spellings = sorted({*candidates, *self._spellings.get(wanted, ())})
        matches = [found for found in spellings if self._exists(found, on_disk=found in candidates)]
        if name.replace("\\", "/") in matches:
            return name.replace("\\", "/")
        if len(matches) > 1:
            raise NotFoundError(
                f"it could be {' or '.join(matches)}; rename one", file=name, code="ambiguous"
            )
        return matches[0] if matches else None

    def _exists(self, name: str, *, on_disk: bool) -> bool:
        if name in self._edited:
            return self._edited[name] is not None
        return on_disk if self._root else self._saved.get(name) is not None

    def beside(self, name: str) -> list[str]:
        folder = name[: name.rfind("/") + 1]
        if self._root:
            names = [found for group in self._entries(folder).values() for found in group]
            names = [found for found in names if os.path.isfile(self._root / found)]
        else:
            names = self._walk()
        return [found for found in self._with_edits(names) if found[: found.rfind("/") + 1] == folder]

    def under(self, folder: str) -> list[str]:
        prefix = check_relative(folder.rstrip("/")) + "/" if folder else ""
        names: Iterable[str] = () if self._root else self._walk()
        if self._root and os.path.isdir(self._root / prefix):
            names = walk_folder(self._root / prefix, prefix, self._is_reachable)
        return [name for name in self._with_edits(names) if name.startswith(prefix) and name[-1] != "/"]

    def _as_saved(self, name: str) -> Source | None:
        if name not in self._saved:
            with located(file=name):
                path = self._root / check_relative(name) if self._root else None
                if path and not self._is_reachable(name):
                    raise ConflictError("a link leads out of the opened folder")
                self._saved[name] = FileSource(path) if path and os.path.isfile(path) else None
        return self._saved[name]

    def _current(self, name: str) -> Source | None:
        return self._edited[name] if name in self._edited else self._as_saved(name)

    def source(self, name: str) -> Source:
        source = self._current(name)
        if source is None:
            raise NotFoundError("there is no such file", file=name)
        return source

    def for_copying(self, name: str) -> Source:
        """Like `source`, for a file of any size."""
        try:
            return self.source(name)
        except LimitError:
            return FileSource(self.disk_root() / name, is_limited=False)

    def stamp(self, name: str) -> Stamp | None:
        """Of the file on disk as it was read; None if there was none."""
        saved = self._as_saved(name)
        return saved.stamp if isinstance(saved, FileSource) else None

    def splice(self, splice: Splice) -> None:
        source = self.source(splice.file)
        if splice.offset > len(source) or source.read(splice.offset, len(splice.old)) != splice.old:
            raise ConflictError(
                "the bytes are not those that this change was made on", file=splice.file, offset=splice.offset
            )
        with located(file=splice.file):
            size = len(source) + len(splice.new) - len(splice.old)
            limits.require("file_bytes", size, "the file's new size in bytes")
        self._edited[splice.file] = source.spliced(splice.offset, len(splice.old), splice.new)

    def set_presence(self, presence: Presence) -> None:
        name = presence.file
        if presence.exists and (existing := self.find(check_relative(name))):
            raise InvalidValueError("there is such a file already", file=existing)
        if not presence.exists and len(self.source(name)):
            raise ConflictError("it has changed, so it is not deleted", file=name)
        self._as_saved(name)
        self._note_spelling(name)
        self._edited[name] = Source.of(b"") if presence.exists else None

    def changes(self) -> dict[str, Source | None]:
        changed = {name: source for name, source in self._edited.items() if self._differs(name, source)}
        # Where letter case is ignored, a deleted file that is made again in another case looks unchanged.
        deleted = {fold_name(name) for name, source in changed.items() if source is None}
        return changed | {
            name: source
            for name, source in self._edited.items()
            if source is not None and fold_name(name) in deleted
        }

    def _differs(self, name: str, edited: Source | None) -> bool:
        saved = self._saved[name]
        if saved is None or edited is None:
            return saved is not edited
        return self._is_stale(name) or not same_bytes(edited, saved)

    def _is_stale(self, name: str) -> bool:
        saved = self._saved[name]
        if isinstance(saved, FileSource):
            return saved.changed_on_disk()
        return self._root is not None and os.path.isfile(self._root / name)

    def confine(self) -> None:
        """From now on, ignore the files that links lead to outside the root."""
        self.confined = True
        self.forget([])

    def changed_on_disk(self) -> list[str]:
        return [name for name in self._saved if self._is_stale(name)]

    def forget(self, names: Iterable[str]) -> None:
        """Drop the edits to these files, and whatever was read of them and of the folders."""
        for name in names:
            self._edited.pop(name, None)
            if self._root:
                self._saved.pop(name, None)
        if self._root:
            self._walked = None
            self._folders.clear()
