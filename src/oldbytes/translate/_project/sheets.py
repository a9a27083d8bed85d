"""The files of a project's text/ folder."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from oldbytes.core import (
    ConflictError,
    Error,
    FolderWriter,
    Problem,
    listening,
    located,
    read_file,
    write_file,
)
from oldbytes.core._storage.sources import Stamp, stamp_of

from .._cache import Cache
from .._entries import Entry
from .._exchange.files import OTHER_SHEETS, files_in, parsed, skipped_file, suffixes, updated
from .._exchange.rows import TranslationFile
from .._exporting import file_names

TEXT_FOLDER = "text"


@dataclass
class _Sheet:
    stamp: Stamp | None = None
    data: bytes = b""
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    failure: Error | None = None
    file: TranslationFile | None = None
    """Parsed only when it is to be changed, since the entries may come from the cache."""


class Sheets:
    """A row stays in the file that it is in, so a team may divide the text as it likes."""

    def __init__(self, project: Path, suffix: str, language: str, cache: Cache) -> None:
        self._project, self._folder = project, project / TEXT_FOLDER
        self._suffix, self._language, self._cache = suffix, language, cache
        self._sheets: dict[Path, _Sheet] = {}
        self._skipped: list[Path] = []
        self.by_id: dict[str, Entry] = {}
        """The rows that are not obsolete. Of two with one id, it is the first that is translated."""
        self.refresh()

    @property
    def entries(self) -> list[Entry]:
        return [entry for sheet in self._sheets.values() for entry in sheet.entries]

    @property
    def problems(self) -> list[Problem]:
        """Of the files themselves."""
        found = [problem for sheet in self._sheets.values() for problem in sheet.problems]
        found += (Problem.from_error(sheet.failure) for sheet in self._sheets.values() if sheet.failure)
        return [*found, *map(skipped_file, self._skipped)]

    def refresh(self) -> bool:
        """Read the files that another program has changed, and say if there were any."""
        listed = files_in(self._folder, [*suffixes(None), *OTHER_SHEETS]) if self._folder.is_dir() else []
        self._skipped = [path for path in listed if path.suffix.lower() in OTHER_SHEETS]
        stamps = {path: stamp_of(path) for path in listed if path not in self._skipped}
        if stamps == {path: sheet.stamp for path, sheet in self._sheets.items()}:
            return False
        self._sheets = {
            path: old if (old := self._sheets.get(path)) and old.stamp == stamp else self._read(path, stamp)
            for path, stamp in stamps.items()
        }
        self.by_id = {}
        self._index(self.entries)
        return True

    def _read(self, path: Path, stamp: Stamp | None) -> _Sheet:
        sheet = _Sheet(stamp)
        try:
            with listening(sheet.problems.append):
                sheet.data = read_file(path)
                key = str(path), hashlib.sha256(sheet.data).digest()
                sheet.entries = self._cache.get(
                    f"{TEXT_FOLDER}/{path.name}", list[Entry], lambda: parsed(path, sheet.data).entries, key
                )
        except Error as error:
            sheet.failure = error
        return sheet

    def _index(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if not (entry.status and entry.is_obsolete):
                first = self.by_id.setdefault(entry.id, entry)
                if first is not entry and entry.is_translated and not first.is_translated:
                    self.by_id[entry.id] = entry

    def require_readable(self) -> None:
        """A row that seems to be missing may be in a file that cannot be read."""
        for sheet in self._sheets.values():
            if sheet.failure:
                raise sheet.failure

    def homes(self, groups: Iterable[str]) -> dict[str, Path]:
        """Where the new rows of each group go."""
        return file_names(self._folder, groups, self._suffix)

    def refresh_for(self, ids: Iterable[str]) -> bool:
        """`refresh`, unless the files that have these rows are as they were read."""
        paths = {Path(row.file) if (row := self.by_id.get(id)) and row.file else None for id in ids}
        is_fresh = all(path and stamp_of(path) == self._sheets[path].stamp for path in paths)
        return not is_fresh and self.refresh()

    def put(self, entries: Sequence[Entry], homes: Mapping[str, Path]) -> None:
        """Replace or add rows. ``homes`` has the file for each id that has no row yet."""
        rows: dict[Path, dict[int, Entry]] = {}
        for entry in entries:
            old = self.by_id.get(entry.id)
            if old is None:
                self.require_readable()
            path = Path(old.file or "") if old else homes[entry.id]
            if path not in rows:
                rows[path] = {id(each): each for each in self._sheets.get(path, _Sheet()).entries}
            rows[path][id(old or entry)] = entry
        self._write({path: list(own.values()) for path, own in rows.items()})

    def replace_all(self, rows: Mapping[Path, Sequence[Entry]], beside: Mapping[str, bytes]) -> None:
        self._write({path: [] for path in self._sheets} | dict(rows), beside)
        self.by_id = {}
        self._index(self.entries)

    def _write(self, rows: Mapping[Path, Sequence[Entry]], beside: Mapping[str, bytes] | None = None) -> None:
        """All or none, with the files ``beside`` text/. A change to several files is backed up."""
        new = {path: self._updated(path, entries) for path, entries in rows.items()}
        for path in rows:
            if stamp_of(path) != self._sheets.get(path, _Sheet()).stamp:
                raise ConflictError("another program has just changed it; try again", file=str(path))
        if len(new) == 1 and beside is None:
            ((path, sheet),) = new.items()
            write_file(path, sheet.data, backup=False)
        else:
            with FolderWriter(self._project, replace=True) as folder:
                for name, data in (beside or {}).items():
                    folder.write(name, data)
                for path, sheet in new.items():
                    folder.write(f"{TEXT_FOLDER}/{path.name}", sheet.data)
        for path, sheet in new.items():
            for entry in self._sheets.get(path, _Sheet()).entries:
                if self.by_id.get(entry.id) is entry:
                    del self.by_id[entry.id]
            sheet.stamp, self._sheets[path] = stamp_of(path), sheet
            self._index(sheet.entries)

    def _updated(self, path: Path, entries: Sequence[Entry]) -> _Sheet:
        """The old sheet gives up its parsed file, which no longer matches it if the write fails."""
        old = self._sheets.get(path, _Sheet())
        with located(file=str(path)), listening(lambda problem: None):
            file, old.file = old.file or parsed(path, old.data), None
            data = updated(file, entries, language=self._language)
        return _Sheet(None, data, file.entries, old.problems, file=file)
