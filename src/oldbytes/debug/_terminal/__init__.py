"""The debugger's prompt."""

from ._prompt import Prompt

__all__ = ["Prompt"]
