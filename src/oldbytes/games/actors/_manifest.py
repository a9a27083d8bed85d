"""What the level editor registers."""

from oldbytes.plugin import Game

GAME = Game("actors", "Actors and levels", [])
