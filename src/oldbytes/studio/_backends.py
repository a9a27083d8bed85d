"""The views that a document has, their built modules, and the Python objects behind them."""

import inspect
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

from oldbytes.core import Document, Error, HasMessages, Lazy, NotFoundError, Workspace, bind_arguments
from oldbytes.plugin import View
from oldbytes.plugin._registry import installed_games

from ._wire import Json


def _view(ability: str, name: str, title: str, backend: str | None = None) -> tuple[Lazy, View]:
    module = f"oldbytes.studio:_static/views/{name}.js"
    made = Lazy(f"oldbytes.studio._views.{backend}") if backend else None
    return Lazy(ability), View(name, title, module, (), backend=made)


BY_ABILITY = (
    _view("oldbytes.core:HasFont", "font", "Font", "media:FontBackend"),
    _view("oldbytes.core:HasAnimations", "animation", "Animations", "media:AnimationBackend"),
    _view("oldbytes.core:HasPicture", "picture", "Picture", "media:PictureBackend"),
    _view("oldbytes.core:HasPalette", "palette", "Palette", "media:PaletteBackend"),
    _view("oldbytes.core:HasSound", "sound", "Sound", "media:SoundBackend"),
    _view("oldbytes.core:HasTable", "table", "Table", "table:TableBackend"),
    _view("oldbytes.core:HasMessages", "translation", "Translation", "translation:TranslationBackend"),
    _view("oldbytes.debug:Runnable", "play", "Play", "play.backend:PlayBackend"),
    _view("oldbytes.core:HasMembers", "members", "Members", "media:MembersBackend"),
)
"""In the order of their tabs."""


@cache
def all_views() -> dict[str, View]:
    """By an id that is unique: a game's views have the game's name in front."""
    of_games = {f"{game.name}.{view.name}": view for game in installed_games() for view in game.views}
    return {**of_games, **{view.name: view for _, view in BY_ABILITY}}


def views_of(document: Document) -> dict[str, View]:
    """A game's own views first, then those that the document's abilities bring."""
    able = {view.name for ability, view in BY_ABILITY if document.ability(ability.load())}
    views = {
        name: view
        for name, view in all_views().items()
        if name in able or document.format.name in view.formats
    }
    if getattr(document.ability(HasMessages), "is_secondary", False):
        views["translation"] = views.pop("translation")
    return views


def module_file(view: View) -> Path:
    package, _, inside = view.module.partition(":")
    return Path(str(files(package))) / inside


def describe_view(name: str, view: View) -> Json:
    module = module_file(view)
    style = module.with_suffix(".css")
    return {
        "id": name,
        "name": view.name,
        "title": view.title,
        "module": f"views/{name}/{module.name}" if module.is_file() else None,
        "style": f"views/{name}/{style.name}" if style.is_file() else None,
    }


class Backends:
    """One backend for each view of each document. All windows share it, and it outlives them."""

    def __init__(self) -> None:
        self._made: dict[tuple[str, str, str], tuple[Document, object]] = {}

    def call(self, document: Document, view: str, method: str, arguments: Mapping[str, object]) -> object:
        backend = self._backend(document, view)
        is_method = inspect.isfunction(inspect.getattr_static(type(backend), method, None))
        if method.startswith("_") or method == "close" or not is_method:
            raise NotFoundError(f"the view {view} has no method {method!r}")
        return bind_arguments(getattr(backend, method), arguments)()

    def view_showing(self, document: Document, path: str) -> str | None:
        """The name of the first view whose backend says that it shows the node at ``path``."""
        for name, view in views_of(document).items():
            if view.backend and hasattr(view.backend.load(), "shows"):
                with suppress(Error):
                    if self.call(document, name, "shows", {"path": path}):
                        return view.name
        return None

    def at_stake(self, workspace: Workspace) -> list[str]:
        """What the backends say would be lost with them."""
        live = (backend for document, backend in self._made.values() if document.workspace is workspace)
        return [sentence for backend in live if (sentence := getattr(backend, "at_stake", ""))]

    def _backend(self, document: Document, name: str) -> object:
        key = document.file, document.path, name
        if key in self._made and self._made[key][0] is not document:  # The file was read again.
            _close(self._made.pop(key)[1])
        if key not in self._made:
            view = views_of(document).get(name)
            if view is None or view.backend is None:
                raise NotFoundError(f"it has no view {name!r} with a backend", file=document.name)
            self._made[key] = document, view.backend(document)
        return self._made[key][1]


def _close(backend: object) -> None:
    if close := getattr(backend, "close", None):
        close()
