"""The text form of a dungeon, which ``unpack`` writes and ``pack`` reads."""

from .assemble import assemble
from .lines import Fields
from .packer import DungeonPacker
from .read import thing_type
from .record_lines import (
    Setting,
    champion_words,
    read_cell,
    read_champion,
    read_square,
    read_thing,
    square_words,
    thing_words,
)

__all__ = [
    "DungeonPacker",
    "Fields",
    "Setting",
    "assemble",
    "champion_words",
    "read_cell",
    "read_champion",
    "read_square",
    "read_thing",
    "square_words",
    "thing_type",
    "thing_words",
]
