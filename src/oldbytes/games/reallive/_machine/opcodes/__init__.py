"""The opcodes, by module. Each is a small function that returns an effect; none moves the machine itself."""

from . import arithmetic, arrays, messages, strings, system, time  # noqa: F401 - importing declares them
from .declaring import DECLARED, Declaration
from .jumps import Targets
from .outside import MODULES, media_kind, module_of, perform_outside, skip
from .selections import Offer, select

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
