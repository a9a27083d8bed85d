"""Seven Kingdoms: Ancient Adversaries. Open its files with `oldbytes.open`; see docs/seven-kingdoms.md.

The records here are the archive's layout, for ``--layout`` and ``c accessors``.
"""

from typing import TYPE_CHECKING

from oldbytes.plugin import lazy_exports

if TYPE_CHECKING:
    from ._format.layouts import IndexEntry, NamedArchive
else:
    __getattr__ = lazy_exports(__name__, "_format.layouts")

__all__ = ["IndexEntry", "NamedArchive"]
