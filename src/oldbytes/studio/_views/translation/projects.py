"""Finding the project that translates a document, and starting one.

The page names no place on the disk. A project is the one that the command was given, or lies beside what was
opened or, if nothing can be written there, in the folder oldbytes of the user's home.
"""

import os
import weakref
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from oldbytes.core import (
    Document,
    Error,
    HasMessages,
    NotFoundError,
    StorageError,
    UnsupportedError,
    Workspace,
)
from oldbytes.plugin import Option
from oldbytes.plugin._opening import open_workspace
from oldbytes.plugin._registry import installed_games
from oldbytes.translate import Project, start_project
from oldbytes.translate._project.game import game_path, require_game
from oldbytes.translate._project.settings import (
    FileFormat,
    is_project,
    language_code,
    options_to_open,
    read_settings,
)

from .desk import Desk

_LAYOUT_OPTIONS = ("layout", "offset", "endian")


@dataclass
class _Opened:
    keywords: Mapping[str, object] = field(default_factory=dict)
    project: Path | None = None
    desks: dict[Path, Desk] = field(default_factory=dict)
    """By the game that each translates."""

    def close(self) -> None:
        for desk in self.desks.values():
            if is_project(desk.project.folder):
                desk.project.save_cache()
            desk.project.close()


_OPENED: weakref.WeakKeyDictionary[Workspace, _Opened] = weakref.WeakKeyDictionary()


def open_for_studio(path: Path, keywords: Mapping[str, Any]) -> Workspace:
    """What ``oldbytes studio PATH`` opens. For a project that is its game, with its options."""
    project = Path(os.path.realpath(path)) if is_project(path) else None
    if project:
        settings = read_settings(path)
        if settings.code_to_run and "layout" not in keywords:
            raise UnsupportedError(
                f"opening it would run {settings.code_to_run}, which any download could name; "
                f"if you trust that, add --layout {options_to_open(path, settings)['layout']}",
                file=str(path),
            )
        path, keywords = require_game(path, settings), {**options_to_open(project, settings), **keywords}
    workspace = open_workspace(path, **keywords)
    _opened(workspace).keywords, _opened(workspace).project = keywords, project
    return workspace


def _opened(workspace: Workspace) -> _Opened:
    if workspace not in _OPENED:
        weakref.finalize(workspace, _OPENED.setdefault(workspace, _Opened()).close)
    return _OPENED[workspace]


def _open_game(formats: Any, path: Path, **options: Any) -> Workspace:
    """With the formats that the studio has, so that a project which was merely found runs no layout."""
    workspace = open_workspace(
        path, **{name: each for name, each in options.items() if name not in _LAYOUT_OPTIONS}
    )
    workspace.formats = formats
    workspace.file_table.confine()
    return workspace


def _places(workspace: Workspace) -> list[Path]:
    return [workspace.path.parent, Path.home() / "oldbytes"]


def projects_for(document: Document) -> list[Path]:
    workspace = document.workspace
    if not workspace.file_table.on_disk:
        return []
    if given := _opened(workspace).project:
        return [given]
    return [folder for place in _places(workspace) for folder in _projects_in(place, document)]


def _projects_in(place: Path, document: Document) -> Iterator[Path]:
    with suppress(OSError):
        for folder in filter(is_project, sorted(place.iterdir())):
            with suppress(Error):
                game = game_path(folder, read_settings(folder))
                is_ours = (document.workspace.root / document.file).is_relative_to(game)
                if is_ours and game.is_relative_to(document.workspace.path):
                    yield folder


def desk_of(document: Document) -> Desk | None:
    """That of the project which is open, or else of the only one that there is."""
    workspace = document.workspace
    for game, desk in _opened(workspace).desks.items():
        if (workspace.root / document.file).is_relative_to(game):
            return desk
    found = projects_for(document)
    return choose_project(document, found[0].name) if len(found) == 1 else None


def choose_project(document: Document, name: str) -> Desk:
    folder = next((folder for folder in projects_for(document) if folder.name == name), None)
    if folder is None:
        raise NotFoundError(f"there is no project {name} for this game")
    return _attach(document, Project(folder, partial(_open_game, document.workspace.formats)))


def _attach(document: Document, project: Project) -> Desk:
    desks = _opened(document.workspace).desks
    for game in [game for game in desks if (document.workspace.root / document.file).is_relative_to(game)]:
        desks.pop(game).project.close()
    desks[project.game] = Desk(project)
    return desks[project.game]


def _game_of(document: Document) -> Path:
    """What was opened, unless that is a shelf of several games: then the folder of this one."""
    workspace = document.workspace
    first, *below = (workspace.root / document.file).relative_to(workspace.path).parts or [""]
    game = document.format.name.partition("/")[0]
    for name in workspace.files() if below else ():
        with suppress(Error):
            other = workspace.document(name)
            if other.format.name.partition("/")[0] != game and other.ability(HasMessages) is not None:
                return workspace.path / first
    return workspace.path


def text_options(document: Document) -> list[Option]:
    """Those of the document's game that say how its text is read and written."""
    return [
        option
        for game in installed_games()
        for option in game.options
        if document.format in game.formats and (not option.commands or "text init" in option.commands)
    ]


def start(document: Document, language: str, format: FileFormat, font: bytes | None) -> Desk:
    workspace, game = document.workspace, _game_of(document)
    kept = {option.name for option in text_options(document)}
    options = {name: value for name, value in _opened(workspace).keywords.items() if name in _LAYOUT_OPTIONS}
    options |= {name: value for name, value in workspace.options.items() if name in kept}
    names = dict.fromkeys([workspace.path.name, game.name, language_code(language)])
    failure = StorageError("there is no place for a project")
    for place in _places(workspace):
        folders = (place / ("-".join(names) + f"-{number}" * (number > 1)) for number in count(1))
        folder = next(folder for folder in folders if not os.path.lexists(folder))
        try:
            opener = partial(_open_game, workspace.formats)
            made = start_project(
                game, folder, opener, language=language, format=format, font=font, options=options
            )
        except StorageError as error:
            failure = error
        else:
            return _attach(document, made)
    raise failure
