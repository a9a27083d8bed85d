"""GAN animations: sets of frames, each of which shows one pattern of a picture for a time."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from oldbytes.core import InvalidValueError

from .layouts import GanFile, GanSet, GanValue, GanValues

FIRST_TAG = 30100
"""The tags count up from here in the order of `GanFrame`'s fields."""


class GanFrame(NamedTuple):
    pattern: int = 0
    """-1 shows nothing."""
    x: int = 0
    y: int = 0
    milliseconds: int = 0
    alpha: int = 255
    z: int = 0


class Gan(NamedTuple):
    picture: str
    sets: tuple[tuple[GanFrame, ...], ...]


def stated(frame: GanValues) -> dict[str, int]:
    """The values that a frame has, in its order. A tag that has no name goes by its number."""
    names = dict(enumerate(GanFrame._fields, FIRST_TAG))
    return {names.get(each.tag, str(each.tag)): each.value for each in frame.values}


def decode(data: bytes) -> Gan:
    file = GanFile.parse(data)
    return Gan(file.picture, tuple(tuple(map(_frame, each.frames)) for each in file.sets))


def _frame(frame: GanValues) -> GanFrame:
    return GanFrame(**{name: value for name, value in stated(frame).items() if name in GanFrame._fields})


def encode(picture: str, sets: Sequence[Sequence[Mapping[str, int]]]) -> bytes:
    """Each frame is as `stated` gives it."""
    tags = {name: tag for tag, name in enumerate(GanFrame._fields, FIRST_TAG)}

    def values(frame: Mapping[str, int]) -> GanValues:
        if unknown := [key for key in frame if key not in tags and not re.fullmatch("-?[0-9]{1,10}", key)]:
            raise InvalidValueError(f"a frame has no {unknown[0]!r}; it may have {', '.join(tags)}")
        return GanValues(values=[GanValue(tag=tags.get(key) or int(key), value=frame[key]) for key in frame])

    return GanFile(picture=picture, sets=[GanSet(frames=list(map(values, each))) for each in sets]).build()
