"""A game's files as they would be with patches put on or taken off. Nothing here writes."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from oldbytes.core import FormatError, Source, Workspace, fold_name, limits, located, track

from .patch_file import Change, Content, Patch


class State:
    """The files on disk, with some of them replaced. Names match in any letter case."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._replaced: dict[str, tuple[str, Source | None]] = {}
        self._on_disk: dict[str, Source] = {}
        self._contents: dict[Source, Content] = {}

    def source(self, name: str) -> Source | None:
        if fold_name(name) in self._replaced:
            return self._replaced[fold_name(name)][1]
        real = self.workspace.find(name)
        if real and real not in self._on_disk:
            self._on_disk[real] = self.workspace.file_table.for_copying(real)
        return self._on_disk[real] if real else None

    def data(self, name: str) -> bytes:
        return bytes(self.source(name) or b"")

    def content(self, name: str) -> Content | None:
        source = self.source(name)
        if source is not None and source not in self._contents:
            self._contents[source] = Content.of(source)
        return None if source is None else self._contents[source]

    def with_files(self, results: Mapping[str, Source | None]) -> Self:
        state = copy.copy(self)
        state._replaced = self._replaced | {fold_name(name): (name, data) for name, data in results.items()}  # noqa: SLF001
        return state

    @property
    def replaced(self) -> list[str]:
        return [name for name, _ in self._replaced.values()]

    def files(self, others: Iterable[str] = ()) -> dict[str, Source]:
        """What was opened, and those of ``others`` that exist."""
        names = {self.workspace.find(name) or name for name in (*self.replaced, *others)}
        sources = {name: self.source(name) for name in (*self.workspace.files(), *sorted(names))}
        return {name: source for name, source in sources.items() if source is not None}

    def changes_to(self, later: "State") -> list[Change]:
        names = {
            fold_name(name): self.workspace.find(name) or name for name in (*self.replaced, *later.replaced)
        }
        changes = (Change(name, self.content(name), later.content(name)) for name in names.values())
        return [change for change in changes if change.old != change.new]

    def due(self, patch: Patch) -> list[Change]:
        """The patch's changes that are not made yet."""
        return [change for change in patch.changes if self.content(change.name) != change.new]

    def misfits(self, patch: Patch) -> dict[str, Content | None]:
        """What each file should hold that the patch needs, and that holds something else."""
        due = self.due(patch)
        needed = {change.name: change.old for change in due}
        needed |= {change.copy_of: change.new for change in due if change.copy_of}
        return {name: content for name, content in needed.items() if self.content(name) != content}

    def patched(self, patch: Patch, changes: Sequence[Change]) -> Self:
        """The results are held in memory, and a few kilobytes of a patch can stand for gigabytes."""
        total = sum(change.new.size for change in changes if change.new)
        limits.require("file_bytes", total, "the size in bytes of all the files that it writes")
        return self.with_files(
            {change.name: self._result(patch, change) for change in track(changes, "Patching")}
        )

    def _result(self, patch: Patch, change: Change) -> Source | None:
        from .deltas import apply_delta

        if change.new is None:
            return None
        with located(where=change.name):
            if change.copy_of:
                result = Source.of(self.data(change.copy_of))
            else:
                result = Source.of(
                    apply_delta(self.data(change.name), patch.deltas[change.name], change.new.size)
                )
            if Content.of(result) != change.new:
                raise FormatError("its changes do not give what they should; download the patch again")
        result.is_executable = change.executable
        return result
