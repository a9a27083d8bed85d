"""An archive's directory: a table that says where its members lie.

`seeds` finds columns of numbers that could be offsets or sizes, and `tables` keeps those whose members fill
the file. `chains` does the same for archives in which each member has its own header. `framing` then works
out where the entries start, their names, and the header's fields. The result is a `directory`.
"""

from .directory import Directory
from .search import find_directory

__all__ = ["Directory", "find_directory"]
