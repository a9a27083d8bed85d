"""Opening the dungeon that a command is given."""

from pathlib import Path

from oldbytes.plugin.commands import Opener

from .._documents.dungeon import DungeonDocument


def open_dungeon(opener: Opener, file: Path) -> DungeonDocument:
    return opener.document(file, DungeonDocument, "a Dungeon Master dungeon")
