"""Actors and levels in XML, as the engine of *Game Coding Complete* reads them. See docs/actors.md."""

from typing import TYPE_CHECKING

from oldbytes.plugin import lazy_exports

if TYPE_CHECKING:
    from ._build import Build, build
    from ._documents.definitions import Archetype
    from ._documents.level import Level
    from ._model.actor import Actor

__all__ = ["Actor", "Archetype", "Build", "Level", "build"]

__getattr__ = lazy_exports(__name__, "_model.actor", "_documents.definitions", "_documents.level", "_build")
