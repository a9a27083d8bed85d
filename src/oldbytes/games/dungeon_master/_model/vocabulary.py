"""What the numbers in records stand for. A game's own names are in its GRAPHICS.DAT, and may differ."""

from collections.abc import Mapping, Sequence

from .._format.things import ThingType

Names = Mapping[int, str]


def _names(listed: str) -> dict[int, str]:
    return dict(enumerate(" ".join(name.split()) for name in listed.split(",")))


CREATURES = _names(
    """giant scorpion, swamp slime, giggler, wizard eye, pain rat, ruster, screamer, rockpile, ghost,
    stone golem, mummy, black flame, skeleton, couatl, vexirk, magenta worm, trolin, giant wasp,
    animated armour, materializer, water elemental, oitu, demon, Lord Chaos, red dragon, Lord Order,
    Grey Lord"""
)
_WEAPONS = _names(
    """eye of time, stormring, torch, flamitt, staff of claws, bolt blade, fury, the firestaff, dagger,
    falchion, sword, rapier, sabre, samurai sword, delta, diamond edge, vorpal blade, the inquisitor, axe,
    hardcleave, mace, mace of order, morningstar, club, stone club, bow, crossbow, arrow, slayer, sling, rock,
    poison dart, throwing star, stick, staff, wand, teowand, yew staff, staff of manar, snake staff,
    the conduit, dragon spit, sceptre of lyf, horn of fear, speedbow, the firestaff (complete)"""
)
_ARMOUR = _names(
    """cape, cloak of night, barbarian hide, sandals, leather boots, robe (body), robe (legs),
    fine robe (body), fine robe (legs), kirtle, silk shirt, tabard, gunna, elven doublet, elven huke,
    elven boots, leather jerkin, leather pants, suede boots, blue pants, tunic, ghi, ghi trousers, calista,
    crown of nerra, bezerker helm, helmet, basinet, buckler, hide shield, wooden shield, small shield,
    mail aketon, leg mail, mithral aketon, mithral mail, casque 'n coif, hosen, armet, torso plate, leg plate,
    foot plate, large shield, helm of lyte, plate of lyte, poleyn of lyte, greave of lyte, shield of lyte,
    helm of darc, plate of darc, poleyn of darc, greave of darc, shield of darc, dexhelm, flamebain,
    powertowers, boots of speed, halter"""
)
# Two potions are called mon; the second is the one that restores stamina.
_POTIONS = _names(
    """mon, um, des, ven, sar, zo, ros, ku, dane, neta, antivenin, mon (stamina), ya, ee, vi, water flask,
    kath bomb, pew bomb, ra bomb, ful bomb, empty flask"""
)
_JUNK = _names(
    """compass, waterskin, jewel symal, illumulet, ashes, bones (champion's), copper coin, silver coin,
    gold coin, iron key, key of B, solid key, square key, tourquoise key, cross key, onyx key, skeleton key,
    gold key, winged key, topaz key, sapphire key, emerald key, ruby key, Ra key, master key, boulder,
    blue gem, orange gem, green gem, apple, corn, bread, cheese, screamer slice, worm round, drumstick,
    dragon steak, gem of ages, ekkhard cross, moonstone, the hellion, pendant feral, magical box (blue),
    magical box (green), mirror of dawn, rope, rabbit's foot, corbamite, choker, lock picks, magnifier,
    zokathra spell, bones"""
)
EXPLOSIONS = _names("fireball, slime, lightning, harm non-material, open door") | {
    6: "poison bolt",
    7: "poison cloud",
    40: "smoke",
    50: "fluxcage",
    100: "rebirth",
    101: "rebirth (second step)",
}
KINDS: Mapping[ThingType, Names] = {
    ThingType.GROUP: CREATURES,
    ThingType.WEAPON: _WEAPONS,
    ThingType.ARMOUR: _ARMOUR,
    ThingType.POTION: _POTIONS,
    ThingType.CONTAINER: {0: "chest"},
    ThingType.JUNK: _JUNK,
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

WALL_ORNAMENTS = _names(
    """unreadable inscription, square alcove, vi altar, arched alcove, hook, iron keyhole, wooden ring,
    small button, first dent, second dent, iron ring, crack, slime outlet, third dent, tiny button,
    green button, blue button, coin slot, double keyhole, square keyhole, winged keyhole, onyx keyhole,
    stone keyhole, cross keyhole, topaz keyhole, skeleton keyhole, gold keyhole, tourquoise keyhole,
    emerald keyhole, ruby keyhole, Ra keyhole, master keyhole, gem hole, slime, grate, fountain, manacles,
    ghoul's head, empty torch holder, scratches, poison holes, fireball holes, dagger holes, mirror, lever up,
    lever down, full torch holder, red button, eye, big button, crack button, green button in, blue button in,
    red button in, big button in, crack button in, amalgam with encased gem, amalgam with free gem,
    amalgam without gem, Lord Order"""
)
FLOOR_ORNAMENTS = _names(
    "square grate, square plate, moss, round grate, round plate, flame pit, crack, tiny plate, puddle"
)
DOOR_ORNAMENTS = _names(
    """square grid, iron bars, jewels, wooden bars, arched grid, block lock, corner lock, black,
    red triangle lock, triangle lock, Ra, dents"""
)
ORNAMENTS: Mapping[str, Names] = {
    "wall_ornaments": WALL_ORNAMENTS,
    "floor_ornaments": FLOOR_ORNAMENTS,
    "door_ornaments": DOOR_ORNAMENTS,
}
"""By the name of a map's list. The game has pictures for no others."""
ALCOVES = frozenset({1, 2, 3})

FLOOR_SENSORS = _names(
    """disabled, anything, party or creature, party, item, party on stairs, generator, creature,
    party carrying, version check"""
)
WALL_SENSORS = _names(
    """disabled, click, click with any item, click with item, lock, gate, countdown, item launcher,
    spell launcher, double item launcher, double spell launcher, lock and rotate, giver, holder,
    square launcher, double square launcher, exchanger, lock and vanish, end game"""
) | {127: "portrait"}
ALCOVE_SENSORS = WALL_SENSORS | {1: "any item inside", 2: "item inside", 3: "other item inside"}
"""An alcove is never clicked. There the first three kinds feel what is put in and taken out."""

DIRECTIONS = _names("north, east, south, west")
CORNERS = _names("nw, ne, se, sw")
SCOPES = _names("items, creatures, items and party, all")
EFFECTS = _names("set, clear, toggle, hold")
LOCAL_ACTIONS = {0: "nothing", 1: "rotate", 2: "rotate too", 10: "experience"}
BEHAVIOURS = {0: "wander", 5: "flee", 6: "attack", 7: "approach"}
DOOR_SETS = _names("portcullis, wood, iron, Ra")
DOOR_STATES = _names("open, quarter shut, half shut, three quarters shut, shut, destroyed")
