"""Translation files on disk, told apart by their suffix."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from oldbytes.core import (
    FormatError,
    InvalidValueError,
    Lazy,
    NotFoundError,
    Problem,
    UnsupportedError,
    located,
    printable,
    read_file,
    storage_errors,
    warn,
    write_file,
)

from .._catalog import Catalog
from .._contracts import HasMessageFiles
from .._entries import SURROGATE, Entry
from .rows import TranslationFile

_CLASSES = {".po": "po:PoFile", ".pot": "po:PoFile", ".csv": "csv:CsvFile", ".xlsx": "xlsx:Workbook"}
_READ_AS_CSV = (".tsv", ".txt")
"""What spreadsheets call a table with tabs."""
OTHER_SHEETS = (".ods", ".xls", ".xlsm", ".numbers", ".tsv")


def suffixes(catalog: Catalog | None) -> list[str]:
    return [*_CLASSES, *(catalog.own_formats() if catalog else ())]


def require_suffix(suffix: str, catalog: Catalog | None) -> None:
    if suffix not in suffixes(catalog):
        advice = "; use .xlsx, which every spreadsheet can save" * (suffix in OTHER_SHEETS)
        expected = ", ".join(suffixes(catalog))
        raise UnsupportedError(
            f"expected a translation file ({expected}), found {suffix or 'no suffix'}{advice}"
        )


class _OwnFile(TranslationFile):
    """A file in a game's own format, which the game writes whole."""

    def __init__(self, data: bytes, name: str, format: HasMessageFiles) -> None:
        self._format, self._suffix = format, Path(name).suffix.lower()
        self.entries = [
            replace(each, file=name) for each in (format.read_message_file(name, data) if data else ())
        ]
        self.exported: Sequence[Entry] = ()

    def update(self, entries: Sequence[Entry], language: str = "") -> bytes:
        self.entries = list(entries)
        return self._format.write_message_file(self._suffix, entries, self.exported or entries)


def parsed(path: str | os.PathLike[str], data: bytes, catalog: Catalog | None = None) -> TranslationFile:
    """``data`` in the format that the suffix of ``path`` names. Without any it is a new file."""
    name, suffix = os.fspath(path), Path(path).suffix.lower()
    suffix = ".csv" if suffix in _READ_AS_CSV else suffix
    with located(file=name):
        if suffix in _CLASSES:
            file: TranslationFile = Lazy(f"{__package__}.{_CLASSES[suffix]}")(data, name)
            return file
        require_suffix(suffix, catalog)
        assert catalog is not None
        return _OwnFile(data, name, catalog.own_formats()[suffix])


def open_file(path: str | os.PathLike[str], catalog: Catalog | None = None) -> TranslationFile:
    """The file that is there, or a new one."""
    return parsed(path, read_file(path) if os.path.exists(path) else b"", catalog)


def read_entries(path: str | os.PathLike[str], *, catalog: Catalog | None = None) -> list[Entry]:
    """The rows of a PO, CSV or XLSX file; with a ``catalog``, also of a file in its game's own format."""
    if not os.path.exists(path):
        raise NotFoundError("there is no such file or folder", file=os.fspath(path))
    return open_file(path, catalog).entries


def updated(
    file: TranslationFile, entries: Sequence[Entry], *, exported: Sequence[Entry] = (), language: str = ""
) -> bytes:
    """The new content of ``file``. ``exported`` is the whole export, if that is several files."""
    if isinstance(file, _OwnFile):
        file.exported = exported
    for entry in entries:
        if SURROGATE.search("".join((entry.id, entry.source, entry.translation, entry.speaker, entry.notes))):
            raise InvalidValueError(
                "it has bytes that are no characters; if they are in its file's name, rename the file",
                where=printable(entry.id),
            )
    return file.update(entries, language)


def write_entries(
    path: str | os.PathLike[str], entries: Sequence[Entry], *, catalog: Catalog | None = None
) -> None:
    """Write a translation file in the format that its suffix names.

    One that is there is updated, and keeps what is no part of its rows. Any other content is backed up.
    """
    with located(file=os.fspath(path)):
        require_suffix(Path(path).suffix.lower(), catalog)
        try:
            file = open_file(path, catalog)
        except FormatError:
            file = parsed(path, b"", catalog)
        write_file(path, updated(file, entries))


def files_in(folder: Path, wanted_suffixes: Iterable[str]) -> list[Path]:
    """The translation files in a folder, without hidden ones and the lock files of spreadsheets."""
    wanted = set(wanted_suffixes)
    with storage_errors("list it", folder):
        paths = sorted(folder.iterdir())
    return [
        path
        for path in paths
        if path.suffix.lower() in wanted and not path.name.startswith((".", "~$")) and path.is_file()
    ]


def skipped_file(path: Path) -> Problem:
    reason = "a sheet of this kind is not read from a folder; save it as .xlsx or .csv"
    return Problem("skipped-file", "warning", reason, file=str(path))


def expanded(paths: Iterable[str | os.PathLike[str]], catalog: Catalog | None) -> Iterator[Path]:
    """These files, and the translation files in these folders."""
    for path in dict.fromkeys(map(Path, paths)):
        if not path.is_dir():
            yield path
            continue
        found = files_in(path, suffixes(catalog))
        for sheet in files_in(path, OTHER_SHEETS):
            warn(skipped_file(sheet))
        if not found:
            raise NotFoundError(f"it holds no {', '.join(suffixes(catalog))} file", file=str(path))
        yield from found
