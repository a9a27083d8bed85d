"""Dungeon Master and Chaos Strikes Back: dungeons, and the thing database inside them.

From the bytes up: `_format` declares what lies in a file, `_model` is a dungeon in memory and `_mechanisms`
is what it does. `_checks` finds its faults and `_edit` changes it. `_textform` is the text of ``unpack`` and
of routes, and `_drawing` makes pictures of maps. `_documents` and `_commands` offer all this to the tools.
`_view` is the studio's page, and `_map_backend` answers it.

See docs/reference/dungeon-master.md. The names are imported on first use, so that start-up stays quick.
"""

from typing import TYPE_CHECKING

from oldbytes.plugin import lazy_exports

if TYPE_CHECKING:
    from ._checks import check
    from ._documents.dungeon import DungeonDocument
    from ._edit.editor import Editor
    from ._edit.repair import repair
    from ._format.containers import Compression
    from ._format.records import (
        DISK_RECORDS,
        SCUMMVM_RECORDS,
        Armour,
        Container,
        Door,
        Explosion,
        Group,
        Junk,
        Potion,
        Projectile,
        Scroll,
        ScummVMGroup,
        ScummVMProjectile,
        Sensor,
        Teleporter,
        Text,
        Weapon,
    )
    from ._format.things import END, NONE, Element, Square, Thing, ThingType
    from ._model.database import ThingDatabase
    from ._model.dungeon import Dungeon
    from ._model.pools import Pool

__all__ = [
    "DISK_RECORDS",
    "END",
    "NONE",
    "SCUMMVM_RECORDS",
    "Armour",
    "Compression",
    "Container",
    "Door",
    "Dungeon",
    "DungeonDocument",
    "Editor",
    "Element",
    "Explosion",
    "Group",
    "Junk",
    "Pool",
    "Potion",
    "Projectile",
    "Scroll",
    "ScummVMGroup",
    "ScummVMProjectile",
    "Sensor",
    "Square",
    "Teleporter",
    "Text",
    "Thing",
    "ThingDatabase",
    "ThingType",
    "Weapon",
    "check",
    "repair",
]

if not TYPE_CHECKING:
    __getattr__ = lazy_exports(
        __name__,
        "_format.things",
        "_format.records",
        "_model.pools",
        "_model.dungeon",
        "_checks",
        "_edit.editor",
        "_edit.repair",
        "_documents.dungeon",
    )
