"""The opcodes. Each is a small function that acts on the engine, and returns an effect for the stepper.

`declaring` says how to write one. The files follow RealLive's modules: `jumps` (Jmp), `selections` (Sel),
`messages` (Msg), `strings` (Str), `arrays` (Mem), and `arithmetic`, `time` and `system` (Sys).
`media_and_unknown` hands graphics and sound to the renderer, and skips the commands that are not known.
"""

from . import arithmetic, arrays, messages, strings, system, time  # noqa: F401 - importing declares them
from .declaring import DECLARED, Declaration
from .jumps import Targets
from .media_and_unknown import MODULES, media_kind, module_of, perform_outside, skip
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
