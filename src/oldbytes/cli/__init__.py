"""The ``oldbytes`` command. Its commands and flags are public; this package's Python names are not.

Each command or group has a module of its name, and a line in `_main`. Those for one file are in `_files`,
those that make mods and translations in `_mods`, and those that run scripts in `_scripts`.
"""

from ._main import main

__all__ = ["main"]
