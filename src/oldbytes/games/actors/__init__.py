"""Actors and levels in XML, as the engine of *Game Coding Complete* reads them. See docs/reference/actors.md.

From the bottom up: `_xml` reads and edits markup in place, and `_model` merges it into actors as the
engine does. `_physics`, `_checks` and `_edit` work on those actors, and `_documents` offers all that as
files to open. `_build` packs a project, `_commands` is the command line, and `_editor` serves the studio's
views, whose source is `_view` and whose bundle is `_static`.

`_manifest` registers the game, `_detect` tells its files, and `_sample` is a project to try it on.
"""

from typing import TYPE_CHECKING

from oldbytes.plugin import lazy_exports

if TYPE_CHECKING:
    from ._build import Build, build
    from ._documents.definitions import Archetype
    from ._documents.level import Level
    from ._model.actor import Actor

__all__ = ["Actor", "Archetype", "Build", "Level", "build"]

__getattr__ = lazy_exports(__name__, "_model.actor", "_documents.definitions", "_documents.level", "_build")
