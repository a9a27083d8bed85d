"""The opcodes, by module. Each is a small function that returns an effect; none moves the machine itself."""

from . import _arithmetic, _arrays, _messages, _strings, _system, _time  # noqa: F401 - importing declares them
from ._declaring import DECLARED, Declaration
from ._jumps import Targets
from ._outside import MODULES, media_kind, module_of, perform_outside, skip
from ._selections import Offer, select

__all__ = [
    "DECLARED",
    "MODULES",
    "Declaration",
    "Offer",
    "Targets",
    "media_kind",
    "module_of",
    "perform_outside",
    "select",
    "skip",
]
