"""The core's whole jobs, for a caller who may give a path in place of a workspace."""

import os
from collections.abc import Iterator
from typing import TypeAlias

from oldbytes.core import Difference, Workspace
from oldbytes.core._model.diff import diff as diff_workspaces
from oldbytes.core._model.packing import unpack as unpack_workspace
from oldbytes.plugin._opening import open_workspace

Opened: TypeAlias = Workspace | str | os.PathLike[str]


def _workspace(source: Opened) -> Workspace:
    return source if isinstance(source, Workspace) else open_workspace(source)


def unpack(source: Opened, folder: str | os.PathLike[str], *, force: bool = False) -> int:
    """Write a game or one file to ``folder`` in editable forms; return how many files that made."""
    return unpack_workspace(_workspace(source), folder, force=force)


def diff(old: Opened, new: Opened) -> Iterator[Difference]:
    """Yield the differences between two files or folders, inside archives too.

    There are none only if all the bytes are the same.
    """
    return diff_workspaces(_workspace(old), _workspace(new))


def merge(base: Opened, a: Opened, b: Opened, out: str | os.PathLike[str], *, force: bool = False) -> None:
    """Write to ``out`` the changes that ``a`` and ``b`` made to ``base``, joined; or raise a `MergeError`."""
    from oldbytes.core._model.merge import merge as merge_workspaces

    ours = _workspace(a)
    merge_workspaces(_workspace(base), ours, _workspace(b))
    ours.save(out, force=force)
