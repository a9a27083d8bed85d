"""What Dungeon Master registers."""

from oldbytes.plugin import Game

GAME = Game("dungeon-master", "Dungeon Master", [])
