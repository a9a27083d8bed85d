"""A sprite's animations, which ``STD.SET`` describes and a ``.SPR`` file holds the pictures for."""

from dataclasses import dataclass
from typing import NamedTuple

from oldbytes.core import FormatError

from ._format.bitmaps import Bitmap
from ._tables.cells import number
from ._tables.dbase import Table
from ._tables.links import COMPASS

ACTIONS = {
    "M": "move",
    "S": "stand",
    "A1": "attack1",
    "A2": "attack2",
    "A3": "attack3",
    "D": "die",
    "G": "guard",
    "GM": "guard-move",
}
FRAME_MILLISECONDS = 100
"""The game has no fixed rate: it follows the speed that the player chose."""

_COLUMNS = {
    "SPRITE": ("NAME", "TURN_RES", "FIRSTACT", "ACTCOUNT"),
    "SACTION": ("ACTION", "DIRID", "FIRSTFRAME", "FRAMECOUNT"),
    "SFRAME": ("OFFSET_X", "OFFSET_Y", "BITMAPPTR"),
}


class Pose(NamedTuple):
    pointer: str
    x: int
    y: int
    position: int
    """That of its row in SFRAME."""


@dataclass(frozen=True, slots=True)
class Animation:
    action: str
    direction: str
    is_mirrored: bool
    poses: list[Pose]

    @property
    def name(self) -> str:
        return f"{self.action} {self.direction}"


def animations_of(code: str, sprites: Table, actions: Table, frames: Table) -> list[Animation]:
    """Those of the sprite ``code``, found by row number as the engine finds them."""
    for table in (sprites, actions, frames):
        if not table.has(*_COLUMNS[table.role]):
            raise FormatError(f"{table.role} lacks some of the game's columns; run check", file=table.file)
    sprite = next((row for row in sprites.rows if row["NAME"].strip().upper() == code), None)
    if sprite is None:
        return []
    found = []
    for action in actions.rows[_span(sprite["FIRSTACT"], sprite["ACTCOUNT"])]:
        kind, direction = action["ACTION"].strip(), number(action["DIRID"])
        poses = [
            _pose(frames, position)
            for position in range(len(frames.rows))[_span(action["FIRSTFRAME"], action["FRAMECOUNT"])]
        ]
        is_mirrored = kind != "D" and _faces_west(direction, number(sprite["TURN_RES"]))
        direction_name = COMPASS[direction] if direction in range(len(COMPASS)) else str(direction)
        if poses:
            found.append(Animation(ACTIONS.get(kind, kind.lower()), direction_name, is_mirrored, poses))
    return found


def _pose(frames: Table, position: int) -> Pose:
    row = frames.rows[position]
    return Pose(row["BITMAPPTR"], number(row["OFFSET_X"]), number(row["OFFSET_Y"]), position)


def _span(first: str, count: str) -> slice:
    start = max(number(first) - 1, 0)
    return slice(start, start + max(number(count), 0))


def _faces_west(direction: int, turn_steps: int) -> bool:
    """Directions from 8 on lie between the first eight if the sprite turns in finer steps."""
    return direction % 8 >= (4 if direction >= 8 and turn_steps > 8 else 5)


def mirrored(bitmap: Bitmap) -> Bitmap:
    starts = range(0, len(bitmap.pixels), bitmap.width)
    pixels = b"".join(bitmap.pixels[start : start + bitmap.width][::-1] for start in starts)
    return Bitmap(bitmap.width, bitmap.height, pixels, bitmap.form)
