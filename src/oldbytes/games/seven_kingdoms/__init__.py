"""Seven Kingdoms: Ancient Adversaries. Open it with `oldbytes.open`; see docs/reference/seven-kingdoms.md.

`_format` has the files' bytes, and `_tables` the rules of the game's tables. `_documents` shows them to the
tools, and `_unpacked` turns a game into editable files and back.

The records here are the archive's layout, for ``--layout`` and ``c accessors``.
"""

from typing import TYPE_CHECKING

from oldbytes.plugin import lazy_exports

if TYPE_CHECKING:
    from ._format.layouts import IndexEntry, NamedArchive
else:
    __getattr__ = lazy_exports(__name__, "_format.layouts")

__all__ = ["IndexEntry", "NamedArchive"]
