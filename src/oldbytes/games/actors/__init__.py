"""Actors and levels in XML, as the engine of *Game Coding Complete* reads them. See docs/actors.md."""

from typing import TYPE_CHECKING

from oldbytes.plugin._internal import lazy_exports

if TYPE_CHECKING:
    from ._actor import Actor
    from ._build import Build, build
    from ._files import Archetype
    from ._level import Level

__all__ = ["Actor", "Archetype", "Build", "Level", "build"]

__getattr__ = lazy_exports(__name__, "_actor", "_files", "_level", "_build")
