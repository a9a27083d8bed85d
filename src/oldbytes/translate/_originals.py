"""The source texts of a game that was translated where it lies, in its ``.oldbytes/sources.jsonl``.

The first line is ``{"version": 1}``. Each other is ``{"id": ID, "text": SOURCE}``, with the ``document`` that
has the message, or with what it says ``now``. The first line that fits an id counts.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from oldbytes.core import convert_json, dump_json, load_json, located, read_file, versioned, write_file
from oldbytes.core._storage.file_names import STATE_FOLDER, spare_state_folder

from ._catalog import Catalog

_NAME = "sources.jsonl"


@dataclass(frozen=True)
class _Line:
    id: str
    text: str
    document: str = ""
    now: str | None = None
    """What an import left in its place: empty if it deleted the message. The studio did not say."""


@dataclass
class Originals:
    """By id, for the messages whose text in the game is a translation."""

    sources: dict[str, str] = field(default_factory=dict)
    unshared: set[str] = field(default_factory=set)
    """Those that were translated in the game itself, so that no sheet has them."""
    deleted: set[str] = field(default_factory=set)


def _lines(path: Path) -> Iterator[_Line]:
    """A last line with no end was cut off by a crash."""
    for number, line in enumerate(read_file(path).split(b"\n")[:-1] if path.is_file() else (), 1):
        with located(file=str(path), line=number):
            if number == 1:
                versioned(load_json(line))
            elif line.strip():
                yield convert_json(load_json(line), _Line)


def originals_of(catalog: Catalog) -> Originals:
    workspace, found = catalog.workspace, Originals()
    if not workspace.file_table.on_disk:
        return found
    opened = workspace.path if workspace.is_folder else workspace.path.parent
    for root in (opened, *opened.parents):
        # The first release's studio used the spare folder for a game that it could not write in.
        for line in (*_lines(root / STATE_FOLDER / _NAME), *_lines(spare_state_folder(root) / _NAME)):
            if not (root / line.document).is_relative_to(opened):
                continue
            name = (root / line.document).relative_to(opened).as_posix()
            message = catalog.find(f"{name}:{line.id}") or catalog.find(line.id)
            if message is None:
                found.deleted.update([line.id] * (line.now == ""))
            elif line.now in (None, message.text) and message.id not in found.sources:
                found.sources[message.id] = line.text
                found.unshared.update([message.id] * (line.now is None and line.text != message.text))
    return found


def keep_originals(catalog: Catalog, sources: Mapping[str, str]) -> None:
    """Note what these messages said, before a workspace in which they are translated is saved in place."""
    workspace = catalog.workspace
    path = (workspace.path if workspace.is_folder else workspace.path.parent) / STATE_FOLDER / _NAME
    now = {id: message.text if (message := catalog.find(id)) else "" for id in sources}
    lines = [*_lines(path), *(_Line(id, source, now=now[id]) for id, source in sources.items())]
    text = "".join(f"{dump_json(each, compact=True)}\n" for each in [{"version": 1}, *dict.fromkeys(lines)])
    write_file(path, text.encode(), backup=False)
