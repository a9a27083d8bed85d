"""What a game plugs into. `oldbytes.plugin.commands` has the helpers for its sub-commands."""

from ._declarations import load_record
from ._exports import lazy_exports
from ._manifest import Command, Game, Option, View

__all__ = [
    "Command",
    "Game",
    "Option",
    "View",
    "lazy_exports",
    "load_record",
]
