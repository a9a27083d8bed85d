"""The asset tree: folders, files and the members of archives, a page at a time, and searching it."""

import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import groupby, zip_longest
from pathlib import Path

from oldbytes.core import (
    Document,
    Error,
    HasAnimations,
    HasFont,
    HasMembers,
    HasMessages,
    HasPalette,
    HasPicture,
    HasSound,
    HasTable,
    chain_paths,
    natural_order,
)
from oldbytes.core._model.documents import UNKNOWN
from oldbytes.core._model.workspace import relative_name

from .._backends import all_views, views_of
from .._session.session import Session
from .._wire import Json
from .asset_names import Entry, NameIndex, members_of

_MOST_SAMPLED = 80
_MOST_HIGHLIGHTS = 12
_KINDS = {
    "font": HasFont,
    "animation": HasAnimations,
    "picture": HasPicture,
    "palette": HasPalette,
    "sound": HasSound,
    "table": HasTable,
    "archive": HasMembers,
    "messages": HasMessages,
}


def kind_of(document: Document) -> str:
    """The ability that says most about the document, for its icon."""
    plain = "unknown" if document.format is UNKNOWN else "data"
    return next((kind for kind, ability in _KINDS.items() if document.ability(ability)), plain)


def describe_asset(open_it: Callable[[], Document]) -> Json:
    try:
        document = open_it()
        expandable = document.ability(HasMembers) is not None
        return {"kind": kind_of(document), "size": len(document.source), "expandable": expandable}
    except Error:
        return {"kind": "broken", "size": None, "expandable": False}


def _rank(document: Document) -> tuple[int, int]:
    """Most views first. Of a game's views, the first is its main one."""
    views = views_of(document)
    return -len(views), min((at for at, name in enumerate(all_views()) if name in views), default=0)


def _is_marked_hidden(folder: Path, name: str) -> bool:
    if sys.platform == "win32":
        with suppress(OSError):
            return bool((folder / name).stat().st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN)
    return False


class Assets:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._listed: object = None
        self._folders: dict[str, list[str]] = {}
        self._index = NameIndex(session)

    def _folder(self, folder: str) -> list[str]:
        """The names in a folder: sub-folders, which end with ``/``, then files. Hidden ones are left out."""
        if self._listed is not self._session.files:
            self._listed = self._session.files
            found: dict[str, set[str]] = {}
            for name in self._visible():
                for outer, inner in self._way_to(name):
                    found.setdefault(outer, set()).add(inner)
            self._folders = {
                outer: sorted(
                    names, key=lambda name: (not name.endswith("/"), natural_order(name.rstrip("/")), name)
                )
                for outer, names in found.items()
            }
        return self._folders.get(folder, [])

    def _visible(self) -> list[str]:
        workspace = self._session.workspace
        if not workspace.is_folder:
            return list(self._session.files)
        opened = workspace.path

        @cache
        def is_hidden(name: str) -> bool:
            outer, _, own = name.rpartition("/")
            return own[0] == "." or _is_marked_hidden(opened, name) or bool(outer and is_hidden(outer))

        return [name for name in self._session.files if not is_hidden(relative_name(workspace, name))]

    def _way_to(self, file: str) -> Iterator[tuple[str, str]]:
        """Each folder from the top down, with the name in it that leads to ``file``."""
        outer = ""
        first = len(file) - len(relative_name(self._session.workspace, file))
        for end, letter in enumerate(file[first:], first + 1):
            if letter == "/":
                yield outer, file[:end]
                outer = file[:end]
        yield outer, file

    def children(self, file: str, member: str, start: int, count: int) -> Json:
        """A page of a folder (``file`` is empty or ends with ``/``) or of an archive."""
        if not file or file.endswith("/"):
            names = self._folder(file)
            entries = [
                Entry(name, "", name.rstrip("/").rpartition("/")[2], "") for name in names[start:][:count]
            ]
            return {"total": len(names), "items": [self._describe(entry) for entry in entries]}
        document = self._session.document(file, member)
        members = members_of(document)
        entries = [Entry(file, chain_paths(member, m.path), m.name, "") for m in members[start:][:count]]
        return {"total": len(members), "items": [self._describe(entry) for entry in entries]}

    def _describe(self, entry: Entry) -> Json:
        if entry.file.endswith("/"):
            return {**entry._asdict(), "kind": "folder", "size": None, "expandable": True}
        return {**entry._asdict(), **describe_asset(lambda: self._session.document(entry.file, entry.member))}

    def trail(self, document: Document) -> list[Json]:
        """The way from the top of the tree to ``document``: each step's name and position."""
        if document.holder is None:
            return [
                {
                    "file": inner,
                    "member": "",
                    "name": inner.rstrip("/").rpartition("/")[2],
                    "index": names.index(inner) if inner in (names := self._folder(outer)) else -1,
                }
                for outer, inner in self._way_to(document.file)
            ]
        archive, path = document.holder.document, document.holder.path
        paths = [member.path for member in members_of(archive)]
        step = {
            "file": document.file,
            "member": document.path,
            "name": document.name[len(archive.name) + 1 :],
            "index": paths.index(path) if path in paths else -1,
        }
        return [*self.trail(archive), step]

    def highlights(self) -> list[Json]:
        """A file of each format that can be found quickly, those with a view of their own first."""
        found: dict[str, Document] = {}
        # A few files of each type and folder stand for the rest.
        alike = groupby(self._visible(), key=lambda name: (name.rpartition("/")[0], name.rpartition(".")[2]))
        names = [name for turn in zip_longest(*(list(group) for _, group in alike)) for name in turn if name]
        for name in names[:_MOST_SAMPLED]:
            with suppress(Error):
                document = self._session.document(name)
                if document.format is not UNKNOWN:
                    found.setdefault(document.format.name, document)
        ranked = sorted(found.values(), key=_rank)
        games = {document.format.name.partition("/")[0]: None for document in ranked}
        by_game = ([each for each in ranked if each.format.name.startswith(f"{game}/")] for game in games)
        chosen = [document for turn in zip_longest(*by_game) for document in turn if document]
        return [
            {
                **self._describe(Entry(document.file, "", document.file.rpartition("/")[2], "")),
                "title": document.format.title,
            }
            for document in chosen[:_MOST_HIGHLIGHTS]
        ]

    def search(self, text: str, start: int, count: int) -> Json:
        """The assets whose names hold every word. Archives are read a little more at each call."""
        found, growing = self._index.search(text, self._visible)
        items = [self._describe(entry) for entry in found[start : start + count]]
        return {"total": len(found), "items": items, "growing": growing}
