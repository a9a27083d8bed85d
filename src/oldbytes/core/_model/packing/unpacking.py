"""Writing a game as editable files."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from ..._errors import Error, FormatError, LimitError, UnsupportedError, located
from ..._problems import Problem
from ..._reporting import track, warn
from ..._storage.builds import Build
from ..._storage.file_names import fold_name, walk_folder
from ..._storage.safe_writes import require_empty
from ..._storage.sources import Source
from ..._text.json_text import dump_json
from ..documents import UNKNOWN, Document
from ..formats import Format
from ..saving import OriginalDigests
from ..workspace import Workspace, hazards_in, relative_name
from .folder import UnpackedFolder
from .manifest import (
    COPIED,
    GIT_ATTRIBUTES,
    MANIFEST,
    VERSION,
    Manifest,
    as_faults,
    by_folder,
    owners_of,
    read_manifest,
    refuse_overlap,
)
from .strays import conflict_in, is_litter

_KEEP_LINE_ENDS = b"# Line ends are part of the game's data.\n* -text\n"


class Unpacker:
    """Where a packer puts the editable files. A game's file ``X`` becomes ``X.ext``, or a folder ``X``."""

    def __init__(self, workspace: Workspace, write: Callable[[str, bytes | Source], object]) -> None:
        self._workspace = workspace
        self._write = write
        self.formats: dict[str, str] = {}
        self._held: list[tuple[str, bytes | Source]] | None = None
        self.names: list[str] = []
        self.conflicts: list[Problem] = []
        """Texts that have git's markers as the game has them."""

    @contextmanager
    def decoding(self, document: Document) -> Iterator[str]:
        """Write one document's files inside this block, which is given its name in the unpacked folder.

        In a folder, a document that turns out damaged is copied instead, with a warning. So is, silently,
        every document that the packer does not decode.
        """
        own_name = relative_name(self._workspace, document.file)
        held = self._held = []
        try:
            with located(file=document.file):
                yield own_name
        except (FormatError, UnsupportedError) as error:
            if not self._workspace.is_folder:
                raise
            _warn_of_copy(error)
            return
        finally:
            self._held = None
        self.formats[own_name] = document.format.name
        for name, data in held:
            self.write(name, data)

    def write(self, name: str, data: bytes | Source) -> None:
        if self._held is not None:
            self._held.append((name, data))
            return
        self._write(name, data)
        self.names.append(name)
        if conflict := conflict_in(name, Source.of(data)):
            self.conflicts.append(Problem.from_error(conflict))

    def write_text(self, name: str, text: str) -> None:
        self.write(name, text.encode())

    def write_json(self, name: str, value: object) -> None:
        """With one small item a line, so that changes merge."""
        self.write_text(name, dump_json(value))


class Packer(Protocol):
    """Turns a game's files into editable ones and back, all together so that references can be names.

    One that has an attribute ``notes`` is merged in that form. Its value is the patterns of the files that
    only keep bytes exact, where a difference between two sides is no conflict. ``PATTERN:KEY`` says that
    of one key, at any depth, in a JSON file that also holds values which matter to the game.
    """

    def unpack(self, documents: Sequence[Document], out: Unpacker) -> None: ...

    def pack(self, files: Mapping[str, str], folder: UnpackedFolder) -> Iterable[tuple[str, bytes | Source]]:
        """Yield the name and content of each game file. ``files`` maps what was decoded to its format."""


def _warn_of_copy(error: Error) -> None:
    problem = Problem.from_error(error, "warning")
    warn(replace(problem, message=f"{problem.message} (copied as it is)"))


def unpack(workspace: Workspace, folder: str | os.PathLike[str], *, force: bool = False) -> int:
    """Write the workspace's files to ``folder`` in editable forms; return how many files that made."""
    table = workspace.file_table
    names = {relative_name(workspace, file): file for file in workspace.files()}
    if MANIFEST in names:
        raise UnsupportedError("this is an unpacked folder already; did you mean pack?", file=MANIFEST)
    if table.on_disk:
        refuse_overlap(workspace.path, folder)
    if not force:
        require_empty(folder)
    documents = list(_documents(workspace))
    # Whichever game it was, the last unpack here is the one that this replaces.
    with Build(folder, source=folder, force=force, overwrite=["*"] if force else []) as build:
        out = Unpacker(workspace, build.write)
        for packer, group in _by_packer(documents).items():
            packer().unpack(group, out)
        decoded_to = by_folder(out.names)
        for name, file in names.items():
            if name not in out.formats:
                out.write(name, table.for_copying(file))
        files = {name: out.formats.get(name, COPIED) for name in names}
        formats = [(table.relative(document.file), document.format) for document in documents]
        manifest = Manifest(
            VERSION,
            "folder" if workspace.is_folder else "file",
            files,
            [table.relative(name) for name in table.empty_folders()],
            dict(OriginalDigests(table)),
            decoded_to,
            {
                name: format.name
                for name, format in formats
                if format is not UNKNOWN and files[name] == COPIED
            },
            as_faults([*out.conflicts, *_hazards(workspace, formats)]),
        )
        for name in _earlier_files(Path(folder), out.names):
            build.remove(name)
        out.write_json(MANIFEST, manifest)
        if GIT_ATTRIBUTES not in names:
            own = Path(folder, GIT_ATTRIBUTES)
            out.write(GIT_ATTRIBUTES, own.read_bytes() if own.is_file() else _KEEP_LINE_ENDS)
    return len(out.names)


def _documents(workspace: Workspace) -> Iterator[Document]:
    for file in track(workspace.files(), "Reading"):
        try:
            yield workspace.document(file)
        except LimitError as error:
            if not workspace.is_folder:
                raise
            _warn_of_copy(error)


def _by_packer(documents: Iterable[Document]) -> dict[Callable[[], Packer], list[Document]]:
    groups: dict[Callable[[], Packer], list[Document]] = {}
    for document in documents:
        if document.format.packer:
            groups.setdefault(document.format.packer, []).append(document)
    return groups


def _hazards(workspace: Workspace, formats: Iterable[tuple[str, Format]]) -> list[Problem]:
    """As `pack` will see them: under the folder's names, and without the files around what was opened."""
    sources = {
        relative_name(workspace, file): workspace.file_table.for_copying(file) for file in workspace.files()
    }
    alone = Workspace.in_memory(sources, workspace.formats, workspace.options)
    return hazards_in(alone, formats)


def _earlier_files(folder: Path, written: Iterable[str]) -> Iterator[str]:
    """By the manifest, since a clone has no record of the build. The first release's leaves only suffixes."""
    with suppress(Error):
        manifest = read_manifest(folder)
        yield from sorted(manifest.unpacked_names())
        decoded = {fold_name(name) for name, format in manifest.files.items() if format != COPIED}
        suffixes = {Path(name).suffix for name in written}
        for name in walk_folder(folder) if manifest.decoded_to is None else ():
            if Path(name).suffix in suffixes and not is_litter(name) and decoded & {*owners_of(name)}:
                yield name
