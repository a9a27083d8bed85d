"""What RealLive registers."""

from oldbytes.plugin import Game

GAME = Game("reallive", "RealLive", [])
