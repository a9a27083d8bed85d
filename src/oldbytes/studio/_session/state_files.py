"""The studio's own files under ``.oldbytes/``: logs of JSON lines. docs/guide/studio.md describes them."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from oldbytes.core import ConflictError, FormatError, dump_json, located, read_file, storage_errors, versioned
from oldbytes.core._storage.file_names import STATE_FOLDER, spare_state_folder

_HEADER = {"version": 1}


def state_path(root: Path, *parts: str) -> Path:
    """A place under ``.oldbytes/``, refused if a link would put it anywhere else."""
    path = root.joinpath(STATE_FOLDER, *parts)
    if Path(os.path.realpath(path)) != path:
        raise ConflictError("a link leads elsewhere from here; remove it", file=str(path))
    return path


def spare_path(root: Path, *parts: str) -> Path:
    return spare_state_folder(root).joinpath(*parts)


def stamp(path: Path) -> list[int] | None:
    """The size and time by which a change to a file or folder is noticed; None if it is not there."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return [status.st_size, status.st_mtime_ns]


PLACES = (state_path, spare_path)
"""Where a file may be, in the order in which writing it is tried."""


def append_entries(path: Path, entries: Iterable[object]) -> None:
    """Add lines, which are on disk when this returns."""
    with storage_errors("write it", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            file.seek(0)
            if (first := file.readline()).endswith(b"\n"):
                _require_header(_parse(first, path, 1), path)
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - 1, 0))
            if file.read(1) not in (b"", b"\n"):
                size = file.truncate(read_file(path).rfind(b"\n") + 1)
            if size == 0:
                entries = [_HEADER, *entries]
            file.write(b"".join(dump_json(entry, compact=True).encode() + b"\n" for entry in entries))
            file.flush()
            os.fsync(file.fileno())


def read_entries(path: Path) -> list[object]:
    """The entries after the header. A last line with no end was cut off by a crash, and is left out."""
    lines = read_file(path).split(b"\n")[:-1]
    if lines:
        _require_header(_parse(lines[0], path, 1), path)
    return [_parse(line, path, number) for number, line in enumerate(lines[1:], 2) if line.strip()]


def _parse(line: bytes, path: Path, number: int) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise FormatError("expected a line of JSON; it is damaged", file=str(path), line=number) from None


def _require_header(header: object, path: Path) -> None:
    with located(file=str(path)):
        versioned(header)
