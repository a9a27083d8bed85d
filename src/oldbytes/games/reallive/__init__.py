"""RealLive visual novels: scenario archives, their bytecode and Gameexe.ini. See docs/reallive.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._archive import build_archive
    from ._assembly import assemble, disassemble
    from ._novel import Novel
    from ._scenario import Scenario

__all__ = ["Novel", "Scenario", "assemble", "build_archive", "disassemble"]

_MODULES = {
    "Novel": "._novel",
    "Scenario": "._scenario",
    "assemble": "._assembly",
    "build_archive": "._archive",
    "disassemble": "._assembly",
}


def __getattr__(name: str) -> object:
    """Every command imports this package for its manifest, so the rest waits until it is used."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
