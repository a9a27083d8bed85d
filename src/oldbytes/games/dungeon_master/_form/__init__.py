"""The text form of a dungeon, which ``unpack`` writes and ``pack`` reads."""

from ._assemble import assemble
from ._lines import Fields
from ._packer import DungeonPacker
from ._phrases import (
    Setting,
    champion_words,
    read_cell,
    read_champion,
    read_square,
    read_thing,
    square_words,
    thing_words,
)
from ._read import thing_type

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
