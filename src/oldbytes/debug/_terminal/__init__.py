"""The debugger's prompt."""

from .prompt import Prompt

__all__ = ["Prompt"]
