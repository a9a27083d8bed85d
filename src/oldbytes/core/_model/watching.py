"""What only a program that keeps a workspace open for hours needs, as the studio does."""

from collections.abc import Iterable, Sequence

from .transactions import Transaction
from .workspace import Workspace


def confine(workspace: Workspace) -> None:
    """From now on, ignore the files that links lead to outside the workspace's root."""
    workspace._files.confined = True
    workspace._files.forget([])


def changed_on_disk(workspace: Workspace) -> list[str]:
    """The files that another program changed after the workspace read them."""
    return workspace._files.changed_on_disk()


def reload(workspace: Workspace, names: Iterable[str]) -> None:
    """Read these files again. Their unsaved edits are dropped, and with them all undo."""
    names = dict.fromkeys(names)
    if any(name in names for done in (*workspace._done, *workspace._undone) for name in done.files):
        workspace._done.clear()
        workspace._undone.clear()
    workspace._files.forget(names)
    for name in names:
        workspace._documents.pop(name, None)
    workspace.revision += 1


def undone(workspace: Workspace) -> Sequence[Transaction]:
    """What `Workspace.redo` can do again, next first."""
    return tuple(reversed(workspace._undone))
