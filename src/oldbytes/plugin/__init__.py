"""What a game plugs into. `oldbytes.plugin.commands` has the helpers for its sub-commands."""

from ._declarations import load_record
from ._manifest import Command, Game, Option, View

__all__ = [
    "Command",
    "Game",
    "Option",
    "View",
    "load_record",
]
