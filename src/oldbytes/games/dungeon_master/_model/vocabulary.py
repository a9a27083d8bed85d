"""What the numbers in records stand for. A game's own names are in its GRAPHICS.DAT, and may differ."""

from collections.abc import Mapping, Sequence

from .._format import names
from .._format.names import BEHAVIOURS as BEHAVIOURS
from .._format.names import CREATURES as CREATURES
from .._format.names import DIRECTIONS as DIRECTIONS
from .._format.names import DOOR_ORNAMENTS as DOOR_ORNAMENTS
from .._format.names import DOOR_SETS as DOOR_SETS
from .._format.names import EFFECTS as EFFECTS
from .._format.names import EXPLOSIONS as EXPLOSIONS
from .._format.names import FLOOR_ORNAMENTS as FLOOR_ORNAMENTS
from .._format.names import SCOPES as SCOPES
from .._format.names import WALL_ORNAMENTS as WALL_ORNAMENTS
from .._format.things import ThingType

Names = Mapping[int, str]


KINDS: Mapping[ThingType, Names] = {
    ThingType.GROUP: CREATURES,
    ThingType.WEAPON: names.WEAPONS,
    ThingType.ARMOUR: names.ARMOUR,
    ThingType.POTION: names.POTIONS,
    ThingType.CONTAINER: names.CONTAINERS,
    ThingType.JUNK: names.JUNK,
    ThingType.EXPLOSION: EXPLOSIONS,
}


def _numbers(listed: str) -> list[int]:
    spans = [[int(end) for end in span.split("-")] for span in listed.split()]
    return [number for span in spans for number in range(span[0], span[-1] + 1)]


ICONS_BY_KIND: Mapping[ThingType, Sequence[int]] = {
    ThingType.SCROLL: [30],
    ThingType.CONTAINER: [144],
    ThingType.POTION: _numbers("148-167 195"),
    ThingType.WEAPON: _numbers("16 18 4 14 20 23 25 27 32-66 135 143 28"),
    ThingType.ARMOUR: _numbers(
        """80-82 112 114 67 83 68 84 69 70 85 86 71 87 119 72 88 113 89 73 74 90 103 104 96-98 105 106 108 107
        75 91 76 92 99 115 100 77 93 116 109 101 78 94 117 110 102 79 95 118 111 140-142 194 196"""
    ),
    ThingType.JUNK: _numbers(
        "0 8 10 12 146 147 125-127 176-191 128-131 168-175 120-124 132-134 136-139 192 193 197 198"
    ),
}
ICONS: Names = {
    icon: name
    for type, icons in ICONS_BY_KIND.items()
    for icon, name in zip(icons, KINDS.get(type, {0: "scroll"}).values(), strict=True)
}
"""Sensors name an item by its icon, not by its type and kind."""
ICON_OF = {name: icon for icon, name in ICONS.items()}

ORNAMENTS: Mapping[str, Names] = {
    "wall_ornaments": WALL_ORNAMENTS,
    "floor_ornaments": FLOOR_ORNAMENTS,
    "door_ornaments": DOOR_ORNAMENTS,
}
"""By the name of a map's list. The game has pictures for no others."""
LISTED = {"creatures": CREATURES, **ORNAMENTS}
"""The same for all of a map's lists."""
ALCOVES = frozenset({1, 2, 3})

FLOOR_SENSORS = names.numbered(
    """disabled, anything, party or creature, party, item, party on stairs, generator, creature,
    party carrying, version check"""
)
WALL_SENSORS = names.numbered(
    """disabled, click, click with any item, click with item, lock, gate, countdown, item launcher,
    spell launcher, double item launcher, double spell launcher, lock and rotate, giver, holder,
    square launcher, double square launcher, exchanger, lock and vanish, end game"""
) | {127: "portrait"}
ALCOVE_SENSORS = WALL_SENSORS | {1: "any item inside", 2: "item inside", 3: "other item inside"}
"""An alcove is never clicked. There the first three kinds feel what is put in and taken out."""

CORNERS = names.numbered("nw, ne, se, sw")
LOCAL_ACTIONS = {0: "nothing", 1: "rotate", 2: "rotate too", 10: "experience"}
DOOR_STATES = names.numbered("open, quarter shut, half shut, three quarters shut, shut, destroyed")
