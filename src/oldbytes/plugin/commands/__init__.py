"""Helpers that make a game's sub-command look and behave like all the others."""

from ._arguments import NUMBER, PATH, allow_option, force_option, output_option, overwrite_option
from ._decorators import command
from ._opener import Opener, opens_files
from ._output import Output
from ._saving import save_edits

__all__ = [
    "NUMBER",
    "PATH",
    "Opener",
    "Output",
    "allow_option",
    "command",
    "force_option",
    "opens_files",
    "output_option",
    "overwrite_option",
    "save_edits",
]
