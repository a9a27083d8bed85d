"""A game's pictures, animations and sounds.

`layouts` declares the files, and `samples` is the compiled inner loop of sounds. `g00` and `pdt` hold a
`graphic`, `gan` an animation, `nwa` a sound and `voices` many. `sounds` tells the length of any sound, and
`library` finds a game's files by the names that its scripts use.
"""

from .gan import Gan, GanFrame
from .graphic import Graphic, Region
from .library import Library
from .sounds import Sound

__all__ = ["Gan", "GanFrame", "Graphic", "Library", "Region", "Sound"]
