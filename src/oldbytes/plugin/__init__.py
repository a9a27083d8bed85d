"""What a game plugs into. `oldbytes.plugin.commands` has the helpers for its sub-commands."""

from ._declarations import load_record
from ._exports import lazy_exports
from ._manifest import Command, Game, Option, View
from ._opening import open_workspace, pack_folder
from ._registry import installed_formats, installed_games

__all__ = [
    "Command",
    "Game",
    "Option",
    "View",
    "installed_formats",
    "installed_games",
    "lazy_exports",
    "load_record",
    "open_workspace",
    "pack_folder",
]
