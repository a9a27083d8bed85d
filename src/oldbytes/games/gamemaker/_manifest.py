"""What GameMaker registers."""

from oldbytes.plugin import Game

GAME = Game("gamemaker", "GameMaker", [])
