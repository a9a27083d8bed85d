"""The words for numbers that mean the same wherever they lie, which the declarations name."""


def numbered(listed: str) -> dict[int, str]:
    return dict(enumerate(" ".join(name.split()) for name in listed.split(",")))


CREATURES = numbered(
    """giant scorpion, swamp slime, giggler, wizard eye, pain rat, ruster, screamer, rockpile, ghost,
    stone golem, mummy, black flame, skeleton, couatl, vexirk, magenta worm, trolin, giant wasp,
    animated armour, materializer, water elemental, oitu, demon, Lord Chaos, red dragon, Lord Order,
    Grey Lord"""
)
WEAPONS = numbered(
    """eye of time, stormring, torch, flamitt, staff of claws, bolt blade, fury, the firestaff, dagger,
    falchion, sword, rapier, sabre, samurai sword, delta, diamond edge, vorpal blade, the inquisitor, axe,
    hardcleave, mace, mace of order, morningstar, club, stone club, bow, crossbow, arrow, slayer, sling, rock,
    poison dart, throwing star, stick, staff, wand, teowand, yew staff, staff of manar, snake staff,
    the conduit, dragon spit, sceptre of lyf, horn of fear, speedbow, the firestaff (complete)"""
)
ARMOUR = numbered(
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
POTIONS = numbered(
    """mon, um, des, ven, sar, zo, ros, ku, dane, neta, antivenin, mon (stamina), ya, ee, vi, water flask,
    kath bomb, pew bomb, ra bomb, ful bomb, empty flask"""
)
JUNK = numbered(
    """compass, waterskin, jewel symal, illumulet, ashes, bones (champion's), copper coin, silver coin,
    gold coin, iron key, key of B, solid key, square key, tourquoise key, cross key, onyx key, skeleton key,
    gold key, winged key, topaz key, sapphire key, emerald key, ruby key, Ra key, master key, boulder,
    blue gem, orange gem, green gem, apple, corn, bread, cheese, screamer slice, worm round, drumstick,
    dragon steak, gem of ages, ekkhard cross, moonstone, the hellion, pendant feral, magical box (blue),
    magical box (green), mirror of dawn, rope, rabbit's foot, corbamite, choker, lock picks, magnifier,
    zokathra spell, bones"""
)
EXPLOSIONS = numbered("fireball, slime, lightning, harm non-material, open door") | {
    6: "poison bolt",
    7: "poison cloud",
    40: "smoke",
    50: "fluxcage",
    100: "rebirth",
    101: "rebirth (second step)",
}
WALL_ORNAMENTS = numbered(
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
FLOOR_ORNAMENTS = numbered(
    "square grate, square plate, moss, round grate, round plate, flame pit, crack, tiny plate, puddle"
)
DOOR_ORNAMENTS = numbered(
    """square grid, iron bars, jewels, wooden bars, arched grid, block lock, corner lock, black,
    red triangle lock, triangle lock, Ra, dents"""
)
DIRECTIONS = numbered("north, east, south, west")
SCOPES = numbered("items, creatures, items and party, all")
EFFECTS = numbered("set, clear, toggle, hold")
BEHAVIOURS = {0: "wander", 5: "flee", 6: "attack", 7: "approach"}
DOOR_SETS = numbered("portcullis, wood, iron, Ra")
CONTAINERS = {0: "chest"}
