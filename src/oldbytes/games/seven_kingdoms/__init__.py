"""Seven Kingdoms: Ancient Adversaries. Open it with `oldbytes.open`; see docs/reference/seven-kingdoms.md.

`_format` has the files' bytes, `_tables` how the game's tables refer to each other, and `_saves` what its
scenarios repeat of them. `_documents` shows them to the tools, `_rules` says what the engine cannot take, and
`_unpacked` turns a game into editable files and back. `_sheets` is for artists, `_text` for translators.

The records here are the archive's layout, for ``--layout`` and ``c accessors``.
"""

from typing import TYPE_CHECKING

from oldbytes.plugin import lazy_exports

if TYPE_CHECKING:
    from ._format.layouts import IndexEntry, NamedArchive
else:
    __getattr__ = lazy_exports(__name__, "_format.layouts")

__all__ = ["IndexEntry", "NamedArchive"]
