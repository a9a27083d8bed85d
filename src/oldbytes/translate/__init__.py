"""Translating any game that has messages, and sharing any change as a patch.

A `_catalog` lists a game's messages. They are exported to the files of `_exchange`, merged with earlier work
and imported again. `_patches` makes and applies patches.
"""

from ._catalog import Catalog
from ._character_map import CharacterMap
from ._contracts import HasPreview, Preview
from ._entries import Entry
from ._exchange.files import read_entries, write_entries
from ._exporting import Progress, export_messages
from ._importing import ImportResult, import_messages
from ._patches.patching import FileChange, apply_patch, make_patch, patch_changes, undo_patch

__all__ = [
    "Catalog",
    "CharacterMap",
    "Entry",
    "FileChange",
    "HasPreview",
    "ImportResult",
    "Preview",
    "Progress",
    "apply_patch",
    "export_messages",
    "import_messages",
    "make_patch",
    "patch_changes",
    "read_entries",
    "undo_patch",
    "write_entries",
]
