"""Translating any game that has messages, and sharing any change as a patch.

A `_catalog` lists a game's messages, and `_contracts` says what else a game may offer. The messages are
exported to the files of `_exchange`, merged with earlier work and imported again; `_alphabets` spells what
the game has no characters for. A `_project` keeps such files with their settings, and its builds use a
`_cache`. `_patches` makes and applies patches.
"""

from ._alphabets.character_map import CharacterMap
from ._cache import Cache
from ._catalog import Catalog
from ._contracts import Alphabet, DrawsGlyphs, HasAlphabet, HasLanguages, HasPreview, Preview, Spares
from ._entries import Entry
from ._exchange.files import read_entries, write_entries
from ._exporting import Progress, export_messages
from ._importing import ImportResult, import_messages
from ._patches.making import make_patch
from ._patches.patch_file import About, FileChange
from ._patches.patching import applied_patches, apply_patch, patch_changes, undo_patch
from ._project.project import Project, Status
from ._project.starting import start_project
from ._project.tables import Term

__all__ = [
    "About",
    "Alphabet",
    "Cache",
    "Catalog",
    "CharacterMap",
    "DrawsGlyphs",
    "Entry",
    "FileChange",
    "HasAlphabet",
    "HasLanguages",
    "HasPreview",
    "ImportResult",
    "Preview",
    "Progress",
    "Project",
    "Spares",
    "Status",
    "Term",
    "applied_patches",
    "apply_patch",
    "export_messages",
    "import_messages",
    "make_patch",
    "patch_changes",
    "read_entries",
    "start_project",
    "undo_patch",
    "write_entries",
]
