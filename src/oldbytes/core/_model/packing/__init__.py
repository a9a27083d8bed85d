"""Unpacking a game to editable files, and packing those again. Each game's `Packer` does its part.

`unpacking` writes the folder and its `manifest`. `folder` is how a packer reads it, `strays` finds the files
that got there by a slip, and `repacking` builds the game. `old_folders` judges those of the first release.
"""

from .folder import UnpackedFolder
from .repacking import Packed, pack
from .unpacking import Packer, Unpacker, unpack

__all__ = ["Packed", "Packer", "UnpackedFolder", "Unpacker", "pack", "unpack"]
