"""The text form of a dungeon, which ``unpack`` writes and ``pack`` reads, both through the `packer`.

`write` makes the files of `file_names`. `read` parses them into drafts, and `assemble` makes a dungeon of
those, with `numbering` and `text_placement`. Both ways share the `syntax` of a line, the `record_lines`, the
`grids` of squares, and the `exact_records` that bring an untouched dungeon back byte for byte.
`routes` are the actions of a walk, in the same syntax.
"""

from .assemble import assemble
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
from .syntax import Fields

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
