"""Seven Kingdoms: Ancient Adversaries. Open its files with `oldbytes.open`; see docs/seven-kingdoms.md.

The records here are the archive's layout, for ``--layout`` and ``c accessors``.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._layouts import IndexEntry, NamedArchive

__all__ = ["IndexEntry", "NamedArchive"]


def __getattr__(name: str) -> object:
    """Loaded on first use, since every command imports this package for its manifest."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import _layouts

    return getattr(_layouts, name)
