"""What Seven Kingdoms registers."""

from oldbytes.plugin import Game

GAME = Game("seven-kingdoms", "Seven Kingdoms", [])
