"""The dialog "Your mod": what differs from the original, and patches.

The original is what the backups hold, since the page may not name anything outside what was opened.
"""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Literal, TypeAlias

from oldbytes.core import (
    ConflictError,
    Difference,
    Document,
    Error,
    HasPicture,
    InvalidValueError,
    Node,
    Source,
    UnsupportedError,
    Workspace,
    file_source,
    fold_name,
    located,
    refuse,
    to_json,
)
from oldbytes.core._model.diff import diff
from oldbytes.core._storage.backups import first_backups
from oldbytes.core._storage.sources import same_bytes
from oldbytes.translate import About, applied_patches, undo_patch
from oldbytes.translate._patches.making import patch_of_folder
from oldbytes.translate._patches.patch_file import Patch
from oldbytes.translate._patches.patching import apply_loaded
from oldbytes.translate._patches.undo_records import added_by_patches, read_records

from .._session.session import Session
from .._wire import Json, exact
from .media import png_of

Action: TypeAlias = Literal["changes", "picture", "make_patch", "apply_patch", "undo_patch"]

_MOST_IN_A_GROUP = 500


class Mod:
    """It has a method for each `Action`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._compared: tuple[Workspace, ...] = ()

    @property
    def _workspace(self) -> Workspace:
        workspace = self._session.workspace
        if not workspace.is_folder or workspace.path != workspace.root:
            raise UnsupportedError("only a part of the game is open; start the studio on its whole folder")
        return workspace

    def _versions(self, new_files: Iterable[str] = ()) -> tuple[dict[str, Source], dict[str, Source]]:
        """The original files, and those of now with their unsaved edits."""
        workspace = self._workspace
        now = {name: workspace.file_table.for_copying(name) for name in self._session.files}
        on_disk = workspace.file_table.without_edits()
        original = dict(now)
        for name in workspace.changed_files():
            original.pop(name, None)
            original |= {name: on_disk.source(name)} if on_disk.find(name) else {}
        for name, path in first_backups(workspace.root).items():
            source = file_source(path)
            original[name] = now[name] if name in now and same_bytes(source, now[name]) else source
        added = {*map(fold_name, new_files), *added_by_patches(workspace.root, read_records(workspace.root))}
        return {name: source for name, source in original.items() if fold_name(name) not in added}, now

    def changes(self, new_files: list[str]) -> Json:
        """``new_files`` are those that the user says the original lacked, which no backup can tell."""
        workspace = self._workspace
        old, new = self._compared = tuple(
            Workspace.in_memory(files, workspace.formats, workspace.options, is_folder=True)
            for files in self._versions(new_files)
        )
        files = []
        for file, found in groupby(diff(old, new), lambda difference: difference.file):
            differences = list(found)
            kind = "changed" if old.find(file) and new.find(file) else differences[0].kind
            groups = _groups(old.document(file), new.document(file), differences) if kind == "changed" else []
            files.append({"file": file, "kind": kind, "groups": groups})
        return {"files": files, "patches": applied_patches(workspace.root)}

    def picture(self, file: str, member: str, is_original: bool) -> str:
        """A PNG file in base64, from the latest `changes`."""
        if not self._compared:
            raise InvalidValueError("nothing has been compared yet")
        document = self._compared[not is_original].document(file)
        holder = (document[member].open() if member else document).ability(HasPicture)
        if holder is None:
            raise UnsupportedError("it is not a picture", file=file)
        return b64encode(png_of(holder.picture())).decode()

    def make_patch(
        self, name: str, version: str, description: str, new_files: list[str], left_out: list[str]
    ) -> str:
        """The patch file, in base64."""
        original, now = (
            {file: source for file, source in files.items() if file not in left_out}
            for files in self._versions(new_files)
        )
        refuse(*self._workspace.hazards())
        patch = patch_of_folder(original, now, remove=True)
        if not patch.changes:
            raise InvalidValueError("nothing that you have ticked differs from the original")
        about = About(name.strip(), version.strip(), description.strip())
        return b64encode(replace(patch, about=about).to_bytes()).decode()

    def apply_patch(self, name: str, data: bytes) -> int:
        """It is merged with the user's own changes too. Gives the number of files that changed."""
        self._require_saved()
        with located(file=name):
            patch = Patch.from_bytes(data)
        original = {name: file_source(path) for name, path in first_backups(self._workspace.root).items()}
        changes = apply_loaded(patch, name, self._workspace, original=original)
        self._session.notice_disk()
        return len(changes)

    def undo_patch(self, number: int) -> int:
        self._require_saved()
        changes = undo_patch(self._workspace, number)
        self._session.notice_disk()
        return len(changes)

    def _require_saved(self) -> None:
        if self._session.unsaved:
            raise ConflictError("a patch changes the files on disk, so save or discard your changes first")


def _groups(old: Document, new: Document, differences: Sequence[Difference]) -> list[Json]:
    """One for each table or other member that has values which differ, and one for all the pictures."""
    values: dict[str, list[tuple[Difference, Node | None]]] = {}
    pictures: dict[str, Json] = {}
    for difference in differences:
        node = _node(old if difference.kind == "removed" else new, difference.where)
        if picture := node and _picture_at(node):
            title = _title(picture)
            before = _node(old, difference.where) if difference.kind != "added" else None
            was = before and _picture_at(before)
            pictures.setdefault(
                title,
                {
                    "title": title,
                    "old": was and was.path,
                    "new": None if difference.kind == "removed" else picture.path,
                },
            )
        else:
            values.setdefault(_title(node.document) if node else "", []).append((difference, node))
    groups: list[Json] = [
        {"title": title, "total": len(rows), "values": [_row(*row) for row in rows[:_MOST_IN_A_GROUP]]}
        for title, rows in values.items()
    ]
    shown = [*pictures.values()][:_MOST_IN_A_GROUP]
    return groups + [{"title": "", "total": len(pictures), "pictures": shown}] * bool(pictures)


def _node(document: Document, where: str) -> Node | None:
    """None for a place that a format words by itself."""
    with suppress(Error):
        return document[where]
    return None


def _picture_at(node: Node) -> Document | None:
    with suppress(Error):
        is_member = node.type.kind == "bytes" and node.document.name_of_member(node) is not None
        document = node.open() if is_member else node.document
        return document if document.ability(HasPicture) else None
    return None


def _title(document: Document) -> str:
    return document.name.removeprefix(document.file).lstrip("/")


def _row(difference: Difference, node: Node | None) -> Json:
    is_there = node is not None and difference.kind != "removed"
    return {
        "kind": difference.kind,
        "item": _name_of_item(node) if node else "",
        "field": node.path if node and node.parent else difference.where,
        "old": exact(to_json(difference.old)),
        "new": exact(to_json(difference.new)),
        "detail": difference.detail,
        "place": {"asset": {"file": difference.file, "member": node.document.path}, "path": node.path}
        if node and is_there
        else None,
    }


def _name_of_item(node: Node | None) -> str:
    """The first text in the nearest item of a list, which is usually a row's name."""
    while node and not (node.parent and node.parent.type.kind == "list"):
        node = node.parent
    texts = (child.value for child in node or () if child.type.kind == "text")
    return str(next(filter(None, texts), ""))
