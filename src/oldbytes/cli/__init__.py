"""The ``oldbytes`` command. Its commands and flags are public; this package's Python names are not."""

from ._main import main

__all__ = ["main"]
