"""What the game knows of each kind of creature. The figures are those of Dungeon Master for the PC."""

from collections.abc import Mapping
from typing import NamedTuple

from . import vocabulary


class Creature(NamedTuple):
    most_in_a_group: int
    base_health: int
    levitates: bool = False
    """It neither falls nor presses a plate."""
    is_material: bool = True
    """Otherwise it passes through doors."""
    can_die: bool = True
    drops: tuple[str, ...] = ()
    """What it may leave when it dies, besides what it carries."""


_LORD = Creature(1, 180, levitates=True, can_die=False)
_BY_NAME = {
    "giant scorpion": Creature(1, 150),
    "swamp slime": Creature(4, 110),
    "giggler": Creature(4, 10),
    "wizard eye": Creature(4, 40, levitates=True),
    "pain rat": Creature(2, 101, drops=("drumstick",)),
    "ruster": Creature(2, 60),
    "screamer": Creature(4, 165, drops=("screamer slice",)),
    "rockpile": Creature(4, 50, drops=("boulder", "rock")),
    "ghost": Creature(4, 30, levitates=True, is_material=False),
    "stone golem": Creature(1, 120, drops=("stone club",)),
    "mummy": Creature(4, 33),
    "black flame": Creature(1, 80, is_material=False),
    "skeleton": Creature(4, 20, drops=("falchion", "wooden shield")),
    "couatl": Creature(1, 39, levitates=True),
    "vexirk": Creature(4, 44, levitates=True),
    "magenta worm": Creature(2, 70, drops=("worm round",)),
    "trolin": Creature(4, 20, drops=("club",)),
    "giant wasp": Creature(4, 8, levitates=True),
    "animated armour": Creature(4, 60, drops=("armet", "torso plate", "leg plate", "foot plate", "sword")),
    "materializer": Creature(4, 33, levitates=True, is_material=False),
    "water elemental": Creature(1, 144, is_material=False),
    "oitu": Creature(1, 77),
    "demon": Creature(4, 100),
    "Lord Chaos": _LORD,
    "red dragon": Creature(1, 255, drops=("dragon steak",)),
    "Lord Order": _LORD,
    "Grey Lord": _LORD,
}
CREATURES: Mapping[int, Creature] = {kind: _BY_NAME[name] for kind, name in vocabulary.CREATURES.items()}


def creature(kind: int) -> Creature:
    """A kind that the game does not have, which `check` reports, is taken for a plain one."""
    return CREATURES.get(kind) or Creature(4, 100)
