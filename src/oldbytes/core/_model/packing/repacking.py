"""Building a game from its editable files."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..._errors import ConflictError, NotFoundError, UnsupportedError
from ..._hazards import introduced, refuse
from ..._problems import Problem
from ..._reporting import track, warn
from ..._storage.atomic_commit import recover
from ..._storage.builds import Build, build_file
from ..._storage.file_names import fold_name
from ..._storage.sources import FileSource, Source, digest
from ..formats import Format
from ..workspace import Workspace, formats_in, hazards_in
from .folder import UnpackedFolder
from .manifest import COPIED, MANIFEST, Manifest, owners_of, read_manifest, refuse_overlap
from .old_folders import OldFolder
from .strays import copies_among, renamed_among
from .unpacking import Packer

_Outputs = Iterator[tuple[str, bytes | Source]]


@dataclass(frozen=True, slots=True)
class Packed:
    count: int
    """How many files the game has."""
    changed: list[str]
    """Those that were written or removed."""


def pack(
    folder: str | os.PathLike[str],
    target: str | os.PathLike[str],
    formats: Sequence[Format],
    *,
    rebuild: bool = False,
    force: bool = False,
    overwrite: Collection[str] = (),
    options: Mapping[str, object] | None = None,
) -> Packed:
    """Build the game's file or folder from an unpacked one."""
    path = Path(os.path.realpath(folder))
    recover(path)
    if not os.path.isfile(path / MANIFEST):
        raise NotFoundError(
            f"it is not a folder that unpack made: it has no {MANIFEST}", file=os.fspath(folder)
        )
    job = _Job(path, target, formats, rebuild=rebuild, overwrite=overwrite, options=options or {})
    return job.to_folder(force=force) if job.manifest.packs_to == "folder" else job.to_file(force=force)


class _Job:
    def __init__(
        self,
        path: Path,
        target: str | os.PathLike[str],
        formats: Sequence[Format],
        *,
        rebuild: bool,
        overwrite: Collection[str],
        options: Mapping[str, object],
    ) -> None:
        self._path, self._target, self._formats, self._overwrite = path, target, formats, overwrite
        self._options = options
        self.manifest: Manifest = read_manifest(path)
        self._old = OldFolder(path, self.manifest.files) if self.manifest.sha256 is None else None
        self._faults = [fault.as_problem() for fault in self.manifest.faults]
        marked = {fault.file for fault in self._faults if fault.code == "merge-conflict"}
        self._open = partial(
            UnpackedFolder,
            path,
            rebuild=rebuild,
            options=options,
            with_markers=marked,
            notes_original=self._old is None,
        )

    def to_file(self, *, force: bool) -> Packed:
        folder = self._open()
        outputs = dict(self._outputs(folder))
        if not outputs:
            raise NotFoundError("it is missing from the unpacked folder", file=", ".join(self.manifest.files))
        # A game's option may turn one file into several, and those go in a folder.
        if list(outputs) != list(self.manifest.files):
            return self.to_folder(outputs.items(), force=force)
        [(name, data)] = outputs.items()
        path = Path(self._target, name) if os.path.isdir(self._target) else Path(self._target)
        if Path(os.path.realpath(path)) in {
            self._path / file for file in {*folder.names} - {*folder.unread()}
        }:
            raise ConflictError(
                "the result would replace what it is made from; choose another name", file=str(path)
            )
        original = self._original(lambda name: path)
        changed = [] if digest(data) == original.get(name) else [name]
        self._refuse_hazards(outputs, changed, lambda name: path)
        is_written = build_file(path, data, source=self._path, overwrite=self._overwrite, original=original)
        return Packed(1, [name] if is_written else [])

    def to_folder(self, made: Iterable[tuple[str, bytes | Source]] | None = None, *, force: bool) -> Packed:
        refuse_overlap(self._path, self._target)
        place_of = partial(Path, self._target)
        original = self._original(place_of)
        with Build(
            self._target, source=self._path, force=force, overwrite=self._overwrite, original=original
        ) as build:
            folder, names = self._open(build=build), []
            for name, data in track(made or self._outputs(folder), "Packing", len(self.manifest.files)):
                names.append(name)
                if name not in folder.reused:
                    build.write(name, data, inputs=folder.fingerprints.get(name, ""))
            for name in (deleted := self._deleted(folder, names)):
                build.remove(name)
            for name in self.manifest.empty_folders:
                build.make_folder(name)
            files = dict(build.files())
            edited = [name for name in build.changed if digest(files[name]) != original.get(name)]
            self._refuse_hazards(files, [*edited, *deleted, *build.gone()], place_of)
        return Packed(len(names), build.changed)

    def _outputs(self, folder: UnpackedFolder) -> _Outputs:
        files = self.manifest.files
        unpacked = self.manifest.unpacked_names()
        new = [name for name in folder.names if name not in unpacked]
        present = {*folder.names}
        refuse(*copies_among(new, folder.names, files))
        by_packer: dict[Callable[[], Packer], dict[str, str]] = {}
        for name, format_name in files.items():
            if format_name != COPIED:
                by_packer.setdefault(_packer_for(name, format_name, self._formats), {})[name] = format_name
            elif folder.find(name):
                yield name, _copy(folder, name)
        built = []
        for packer, group in by_packer.items():
            for name, data in packer().pack(group, folder):
                built.append(name)
                yield name, data
        lost = [
            *self._unbuilt(folder, built),
            *sorted(name for name in unpacked - present if not folder.find(name)),
        ]
        lost = [name for name in lost if files.get(name) != COPIED]
        unread = [name for name in folder.unread() if name not in unpacked]
        refuse(*renamed_among(lost, unread, [name for name in built if name not in files]))
        containers = set(map(fold_name, built))
        for name in folder.unread():
            if self.manifest.packs_to == "folder" and containers.isdisjoint(owners_of(f"{name}/")):
                yield name, _copy(folder, name)
            else:
                message = "nothing refers to this file, so it is left out"
                warn(Problem("unused-file", "warning", message, file=name))

    def _unbuilt(self, folder: UnpackedFolder, built: Iterable[str]) -> list[str]:
        """Without an archive that an option turned into other files."""
        names = set(built)
        return [name for name in self.manifest.files if name not in names and not folder.entries(name)]

    def _deleted(self, folder: UnpackedFolder, built: Iterable[str]) -> list[str]:
        """The game's files of which nothing is left in the work."""

        def is_left(name: str) -> bool:
            beside = folder.entries(name.rpartition("/")[0])
            return any(fold_name(name) == fold_name(os.path.splitext(other)[0]) for other in beside)

        unbuilt = self._unbuilt(folder, built)
        return [name for name in unbuilt if self.manifest.files[name] == COPIED or not is_left(name)]

    def _original(self, place_of: Callable[[str], Path]) -> Mapping[str, str]:
        return self._old.original_digests(place_of) if self._old else self.manifest.sha256 or {}

    def _refuse_hazards(
        self, files: Mapping[str, bytes | Source], changed: Sequence[str], place_of: Callable[[str], Path]
    ) -> None:
        """Faults of the original are no reason to refuse, nor are those that the target has already."""
        if not changed or not any(format.hazards for format in self._formats):
            return
        after = Workspace.in_memory(files, self._formats, self._options)
        by_name = {format.name: format for format in self._formats}
        had = self.manifest.files | self.manifest.copied_formats
        noted = [(name, by_name.get(had.get(name, ""))) for name in changed]
        formats = [*formats_in(after, changed), *((name, format) for name, format in noted if format)]
        is_there = any(os.path.isfile(place_of(name)) for name in changed)
        if self._old and not is_there:
            refuse(*self._old.new_hazards(after, formats))
            return
        hazards = hazards_in(after, formats)
        found = introduced(hazards, self._faults)
        if found and is_there:
            places = ((name, place_of(name)) for name in (*files, *changed))
            there = {
                name: FileSource(path, is_limited=False) for name, path in places if os.path.isfile(path)
            }
            before = Workspace.in_memory(there, self._formats, self._options)
            new_there = set(introduced(hazards, hazards_in(before, formats)))
            found = [each for each in found if each in new_there]
        refuse(*found)


def _copy(folder: UnpackedFolder, name: str) -> bytes | Source:
    return folder.cached(name, lambda: folder.source(name, is_limited=False), name)


def _packer_for(name: str, format_name: str, formats: Sequence[Format]) -> Callable[[], Packer]:
    """The format's packer; for a format that was declared by the user, that of its family."""
    family = format_name.partition("/")[0] + "/"
    for format in sorted(formats, key=lambda format: format.name != format_name):
        if format.packer and format.name.startswith(family):
            return format.packer
    raise UnsupportedError(f"its format {format_name} is not installed; install its plug-in", file=name)
