"""Unpacking a game to editable files, and packing those again. Each game's `Packer` does its part."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from .._errors import ConflictError, FormatError, NotFoundError, UnsupportedError, located
from .._problems import Problem
from .._reporting import track, warn
from .._storage.atomic_commit import recover
from .._storage.file_names import check_relative, fold_name, walk_folder
from .._storage.safe_writes import FolderWriter, write_file
from .._storage.sources import FileSource, Source
from .._text.json_text import dump_json, load_json
from .._text.text_files import decode_text, unix_lines
from .._versions import versioned
from .._wording import brief
from .documents import Document
from .formats import Format
from .workspace import Workspace, relative_name

MANIFEST = "oldbytes.json"
_VERSION = 1
_COPIED = "copied"
_GIT_ATTRIBUTES = b"# Line ends are part of the game's data.\n* -text\n"
_LITTER = ("thumbs.db", "desktop.ini")


class Unpacker:
    """Where a packer puts the editable files. A game's file ``X`` becomes ``X.ext``, or a folder ``X``."""

    def __init__(self, workspace: Workspace, writer: FolderWriter) -> None:
        self._workspace = workspace
        self._writer = writer
        self.formats: dict[str, str] = {}
        self._held: list[tuple[str, bytes | Source]] | None = None
        self.count = 0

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
            problem = Problem.from_error(error, "warning")
            warn(replace(problem, message=f"{problem.message} (copied as it is)"))
            return
        finally:
            self._held = None
        self.formats[own_name] = document.format.name
        for name, data in held:
            self.write(name, data)

    def write(self, name: str, data: bytes | Source) -> None:
        if self._held is not None:
            self._held.append((name, data))
        else:
            self._writer.write(name, data)
            self.count += 1

    def write_text(self, name: str, text: str) -> None:
        self.write(name, text.encode())

    def write_json(self, name: str, value: object) -> None:
        """With one small item a line, so that changes merge."""
        self.write_text(name, dump_json(value))


class UnpackedFolder:
    """The editable files, for a packer to read. Names match in any letter case."""

    def __init__(self, path: Path, *, rebuild: bool, options: Mapping[str, object]) -> None:
        self.rebuild = rebuild
        """Encode every payload afresh, ignoring cached encodings."""
        self.options = options
        self.path = path
        self._names = [name for name in walk_folder(path) if not name.endswith("/")]
        self._unread = dict.fromkeys(self._names)
        self._spellings: dict[str, list[str]] = {}
        self._folders: dict[str, dict[str, None]] = {}
        for name in self._names:
            self._spellings.setdefault(fold_name(name), []).append(name)
            entry = "" if _is_litter(name) else name
            while entry:
                folder = entry.rpartition("/")[0]
                self._folders.setdefault(fold_name(folder), {})[entry] = None
                entry = folder

    def find(self, name: str) -> str | None:
        """The file's real name, if it is there."""
        spellings = self._spellings.get(fold_name(name), [])
        if len(spellings) > 1 and name not in spellings:
            raise NotFoundError(f"it could be {' or '.join(spellings)}; remove one", file=name)
        return name if name in spellings else next(iter(spellings), None)

    def entries(self, folder: str) -> list[str]:
        """The full names of the files and folders directly in ``folder``, without hidden ones."""
        return list(self._folders.get(fold_name(folder), ()))

    def unread(self) -> list[str]:
        """The files that nothing has read yet. Copied files were read first, so new ones are among these."""
        return [name for name in self._unread if not _is_litter(name)]

    def source(self, name: str) -> Source:
        """A file's content. A file that no packer reads is copied into the game."""
        real = self.find(name)
        if real is None:
            raise NotFoundError("it is missing from the unpacked folder", file=name)
        self._unread.pop(real, None)
        path = self.path / real
        if not Path(os.path.realpath(path)).is_relative_to(self.path):
            raise ConflictError("it is a link out of the folder; put the file itself there", file=name)
        with located(file=name):
            return FileSource(path)

    def read(self, name: str) -> bytes:
        return bytes(self.source(name))

    def read_text(self, name: str) -> str:
        """Text however an editor saved it, with ``\\n`` for line ends."""
        with located(file=name):
            return unix_lines(decode_text(self.read(name)))

    def read_json(self, name: str) -> object:
        with located(file=name):
            return load_json(self.read(name))


class Packer(Protocol):
    """Turns a game's files into editable ones and back, all together so that references can be names."""

    def unpack(self, documents: Sequence[Document], out: Unpacker) -> None: ...

    def pack(self, files: Mapping[str, str], folder: UnpackedFolder) -> Iterable[tuple[str, bytes | Source]]:
        """Yield the name and content of each game file. ``files`` maps what was decoded to its format."""


def unpack(workspace: Workspace, folder: str | os.PathLike[str], *, force: bool = False) -> int:
    """Write the workspace's files to ``folder`` in editable forms; return how many files that made."""
    documents = list(track(workspace.documents(), "Reading", len(workspace.files())))
    names = [relative_name(workspace, document.file) for document in documents]
    if MANIFEST in names:
        raise UnsupportedError("this is an unpacked folder already; did you mean pack?", file=MANIFEST)
    if workspace.file_table.on_disk:
        _refuse_overlap(workspace.path, Path(folder))
    by_packer: dict[Callable[[], Packer] | None, list[Document]] = {}
    for document in documents:
        by_packer.setdefault(document.format.packer, []).append(document)
    with FolderWriter(folder, replace=force, prune=True) as writer:
        out = Unpacker(workspace, writer)
        for packer, group in by_packer.items():
            if packer:
                packer().unpack(group, out)
        for name, document in zip(names, documents, strict=True):
            if name not in out.formats:
                out.write(name, document.source)
        manifest = {
            "version": _VERSION,
            "packs_to": "folder" if workspace.is_folder else "file",
            "files": {name: out.formats.get(name, _COPIED) for name in names},
            "empty_folders": [
                relative_name(workspace, name) for name in workspace.file_table.empty_folders()
            ],
        }
        out.write_json(MANIFEST, manifest)
        if ".gitattributes" not in names:
            out.write(".gitattributes", _GIT_ATTRIBUTES)
    return out.count


def _refuse_overlap(source: Path, target: Path) -> None:
    target = Path(os.path.realpath(target))
    if source.is_relative_to(target) or target.is_relative_to(source):
        raise ConflictError(
            f"it and {source} lie one inside the other; choose a place apart", file=str(target)
        )


def pack(
    folder: str | os.PathLike[str],
    target: str | os.PathLike[str],
    formats: Sequence[Format],
    *,
    rebuild: bool = False,
    force: bool = False,
    options: Mapping[str, object] | None = None,
) -> int:
    """Build the game's file or folder from an unpacked one; return how many files that made."""
    path = Path(os.path.realpath(folder))
    recover(path)
    if not os.path.isfile(path / MANIFEST):
        raise NotFoundError(
            f"it is not a folder that unpack made: it has no {MANIFEST}", file=os.fspath(folder)
        )
    unpacked = UnpackedFolder(path, rebuild=rebuild, options=options or {})
    to_folder, files, empty_folders = _read_manifest(unpacked)
    built: Iterable[tuple[str, bytes | Source]] = _build(unpacked, files, formats, to_folder)
    if not to_folder:
        outputs = built = list(built)
        if not outputs:
            raise NotFoundError("it is missing from the unpacked folder", file=", ".join(files))
        # A game's option may turn one file into several, and those go in a folder.
        if [name for name, _ in outputs] == list(files):
            name, data = outputs[0]
            write_file(Path(target, name) if os.path.isdir(target) else target, data)
            return 1
    _refuse_overlap(path, Path(target))
    count = 0
    with FolderWriter(target, replace=force) as writer:
        for name, data in track(built, "Packing", len(files)):
            writer.write(name, data)
            count += 1
        for name in empty_folders:
            writer.make_folder(name)
    return count


def _read_manifest(folder: UnpackedFolder) -> tuple[bool, dict[str, str], list[str]]:
    with located(file=MANIFEST):
        values = versioned(folder.read_json(MANIFEST), _VERSION)
    kind, files, empty = (values.get(key) for key in ("packs_to", "files", "empty_folders"))

    def wrong(key: str, expected: str) -> FormatError:
        found = brief(values[key]) if key in values else "none"
        return FormatError(f"expected {expected}, found {found}; restore this file", where=key)

    with located(file=MANIFEST):
        if kind not in ("file", "folder"):
            raise wrong("packs_to", '"file" or "folder"')
        if not isinstance(files, dict) or not all(isinstance(format, str) for format in files.values()):
            raise wrong("files", "each file's name with its format")
        if kind == "file" and len(files) != 1:
            raise wrong("files", "the one file that was unpacked")
        if not isinstance(empty, list) or not all(isinstance(name, str) for name in empty):
            raise wrong("empty_folders", "a list of names")
        for name in (*files, *empty):
            check_relative(name)
    return kind == "folder", files, empty


def _build(
    folder: UnpackedFolder, files: Mapping[str, str], formats: Sequence[Format], to_folder: bool
) -> Iterator[tuple[str, bytes | Source]]:
    by_packer: dict[Callable[[], Packer], dict[str, str]] = {}
    for name, format_name in files.items():
        if format_name != _COPIED:
            by_packer.setdefault(_packer_for(name, format_name, formats), {})[name] = format_name
        elif folder.find(name):
            yield name, folder.source(name)
    containers = set()
    for packer, group in by_packer.items():
        for name, data in packer().pack(group, folder):
            containers.add(fold_name(name))
            yield name, data
    for name in folder.unread():
        if to_folder and not any(
            fold_name(part.as_posix()) in containers for part in (Path(name), *Path(name).parents)
        ):
            yield name, folder.source(name)
        else:
            warn(
                Problem("unused-file", "warning", "nothing refers to this file, so it is left out", file=name)
            )


def _packer_for(name: str, format_name: str, formats: Sequence[Format]) -> Callable[[], Packer]:
    """The format's packer; for a format that was declared by the user, that of its family."""
    family = format_name.partition("/")[0] + "/"
    for format in sorted(formats, key=lambda format: format.name != format_name):
        if format.packer and format.name.startswith(family):
            return format.packer
    raise UnsupportedError(f"its format {format_name} is not installed; install its plug-in", file=name)


def _is_litter(name: str) -> bool:
    """Whether git, an editor or a file manager left this behind."""
    last = name.rpartition("/")[2].lower()
    return (
        name.startswith(".") or "/." in name or last in _LITTER or last.startswith("~$") or last.endswith("~")
    )
