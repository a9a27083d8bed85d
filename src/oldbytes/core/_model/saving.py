"""Writing a workspace's files: in place, or as a copy."""

import os
from collections.abc import Collection, Iterator, Mapping

from .._errors import UnsupportedError
from .._reporting import track
from .._storage.builds import Build
from .._storage.safe_writes import FolderWriter, write_file
from .._storage.sources import Source, digest, stamp_of
from .file_table import Files


def save_in_place(files: Files, changes: Mapping[str, Source | None], *, force: bool) -> None:
    with FolderWriter(files.disk_root(), replace=True) as folder:
        for name in () if force else changes:
            folder.expect(name, files.stamp(name))
        for name, source in changes.items():
            if source is None:
                folder.delete(name)
            else:
                folder.write(name, source)
    files.forget(changes)


def save_copy(
    files: Files,
    changes: Mapping[str, Source | None],
    to: str | os.PathLike[str],
    *,
    force: bool,
    overwrite: Collection[str],
) -> None:
    if outside := [name for name in changes if not files.in_scope(name)]:
        raise UnsupportedError(
            f"the edit also changes {', '.join(outside)}, which a copy of this alone would leave behind; "
            "copy the whole game and edit that in place",
            file=files.scope,
        )
    if not files.is_folder:
        write_file(to, files.source(files.scope))
        return
    source = files.disk_root() / files.scope if files.on_disk else to
    original = OriginalDigests(files) if files.on_disk else None
    with Build(to, source=source, force=force, overwrite=overwrite, original=original) as build:
        for name in track(files.listed(), "Writing"):
            # A game's films and voices are not read again for a change to its text.
            stamp = stamp_of(files.disk_root() / name) if files.on_disk and name not in changes else None
            inputs = repr(stamp) if stamp else ""
            if build.reuse(files.relative(name), inputs) is None:
                build.write(files.relative(name), files.for_copying(name), inputs=inputs)
        for name in changes:
            if changes[name] is None:
                build.remove(files.relative(name))
        for name in files.empty_folders():
            build.make_folder(files.relative(name))


class OriginalDigests(Mapping[str, str]):
    """The digests of the opened files without unsaved edits, by their names from what was opened."""

    def __init__(self, files: Files) -> None:
        self._files = files.without_edits()
        self._names = {files.relative(name): name for name in self._files.listed()}

    def __getitem__(self, name: str) -> str:
        return digest(self._files.for_copying(self._names[name]))

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
