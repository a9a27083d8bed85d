"""Helpers that make a game's sub-command look and behave like all the others."""

from ._decorators import Opener, command, opens_files, output_option
from ._output import Output, plural

__all__ = ["Opener", "Output", "command", "opens_files", "output_option", "plural"]
