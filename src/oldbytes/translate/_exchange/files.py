"""Translation files on disk, told apart by their suffix."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from oldbytes.core import (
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
from .._entries import Entry

_MODULES = {".po": "po", ".pot": "po", ".csv": "csv", ".xlsx": "xlsx"}
_READ_AS_CSV = (".tsv", ".txt")
"""What spreadsheets call a table with tabs."""
_OTHER_SHEETS = (".ods", ".xls", ".xlsm", ".numbers")


def suffixes(catalog: Catalog | None) -> list[str]:
    return [*_MODULES, *(catalog.own_formats() if catalog else ())]


def require_suffix(suffix: str, catalog: Catalog | None) -> None:
    if suffix not in suffixes(catalog):
        advice = "; use .xlsx, which every spreadsheet can save" * (suffix in _OTHER_SHEETS)
        expected = ", ".join(suffixes(catalog))
        raise UnsupportedError(
            f"expected a translation file ({expected}), found {suffix or 'no suffix'}{advice}"
        )


def read_entries(path: str | os.PathLike[str], *, catalog: Catalog | None = None) -> list[Entry]:
    """The rows of a PO, CSV or XLSX file; with a ``catalog``, also of a file in its game's own format."""
    name, suffix = os.fspath(path), Path(path).suffix.lower()
    suffix = ".csv" if suffix in _READ_AS_CSV else suffix
    with located(file=name):
        if not os.path.exists(path):
            raise NotFoundError("there is no such file or folder")
        require_suffix(suffix, catalog)
        data = read_file(path)
        if catalog and suffix not in _MODULES:
            entries = catalog.own_formats()[suffix].read_message_file(name, data)
        else:
            entries = Lazy(f"{__package__}.{_MODULES[suffix]}:read")(data)
    return [replace(entry, file=name) for entry in entries]


def encode_entries(
    path: Path, entries: Sequence[Entry], catalog: Catalog | None, exported: Sequence[Entry] = ()
) -> bytes:
    """The new content of ``path``. A format may keep something of the file that is there."""
    suffix = path.suffix.lower()
    require_suffix(suffix, catalog)
    if catalog and suffix not in _MODULES:
        return catalog.own_formats()[suffix].write_message_file(suffix, entries, exported or entries)
    for entry in entries:
        try:
            "".join((entry.id, entry.source, entry.translation, entry.speaker, entry.notes)).encode()
        except UnicodeEncodeError:
            raise InvalidValueError(
                "it has bytes that are no characters; if they are in its file's name, rename the file",
                where=printable(entry.id),
            ) from None
    data: bytes = Lazy(f"{__package__}.{_MODULES[suffix]}:write")(entries, path)
    return data


def write_entries(
    path: str | os.PathLike[str], entries: Sequence[Entry], *, catalog: Catalog | None = None
) -> None:
    """Write a translation file in the format that its suffix names. What it replaces is backed up."""
    with located(file=os.fspath(path)):
        write_file(path, encode_entries(Path(path), entries, catalog))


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


def expanded(paths: Iterable[str | os.PathLike[str]], catalog: Catalog) -> Iterator[Path]:
    """These files, and the translation files in these folders."""
    for path in dict.fromkeys(map(Path, paths)):
        if not path.is_dir():
            yield path
            continue
        found = files_in(path, suffixes(catalog))
        for sheet in files_in(path, (*_OTHER_SHEETS, ".tsv")):
            reason = "a sheet of this kind is not read from a folder; save it as .xlsx or .csv"
            warn(Problem("skipped-file", "warning", reason, file=str(sheet)))
        if not found:
            raise NotFoundError(f"it holds no {', '.join(suffixes(catalog))} file", file=str(path))
        yield from found
