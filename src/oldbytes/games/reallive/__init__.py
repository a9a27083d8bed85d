"""RealLive visual novels: scenario archives, their bytecode and Gameexe.ini."""

from typing import TYPE_CHECKING

from oldbytes.plugin import lazy_exports

if TYPE_CHECKING:
    from ._archive.seen_txt import build_archive
    from ._converting import assemble, disassemble

__all__ = ["assemble", "build_archive", "disassemble"]

if not TYPE_CHECKING:
    __getattr__ = lazy_exports(__name__, "_archive.seen_txt", "_converting")
