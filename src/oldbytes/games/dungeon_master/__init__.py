"""Dungeon Master and Chaos Strikes Back: dungeons, and the thing database inside them.

See docs/dungeon-master.md. The names are imported on first use, so that start-up stays quick.
"""

from typing import TYPE_CHECKING

from oldbytes.plugin._internal import lazy_exports

if TYPE_CHECKING:
    from ._checks import check
    from ._database import ThingDatabase
    from ._document import DungeonDocument
    from ._dungeon import Dungeon
    from ._editor import Editor
    from ._pools import Pool
    from ._records import (
        DISK_RECORDS,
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
    from ._repair import repair
    from ._things import END, NONE, Element, Square, Thing, ThingType
    from ._wrapping import Compression

__all__ = [
    "DISK_RECORDS",
    "END",
    "NONE",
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
        __name__, "_things", "_records", "_pools", "_dungeon", "_checks", "_editor", "_repair", "_document"
    )
