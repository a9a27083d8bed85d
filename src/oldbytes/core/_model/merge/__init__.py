"""Joining two sets of changes to one game. docs/guide/patches.md has the rules.

`values` is the three-way merge itself, on plain lists and dicts, and `pairing` finds which item of a list is
which. `texts` applies it to lines, CSV and JSON, and `fields` to a document's nodes. `games` chooses among
them for each file, and goes through the unpacked form where numbers in one place depend on another.
"""

from .games import merge, merge_files, store_files
from .texts import merge_for_git

__all__ = ["merge", "merge_files", "merge_for_git", "store_files"]
