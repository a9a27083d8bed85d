"""The opcodes. Each is a small function that acts on the engine, and returns an effect for the stepper.

`declaring` says how to write one. The files follow RealLive's modules: `jumps` (Jmp), `selections` (Sel),
`messages` (Msg), `strings` (Str), `arrays` (Mem), and `arithmetic`, `time`, `mouse`, `saves`, `settings` and
`system` (Sys). `media` has those for pictures and sound. `media_and_unknown` tells listeners of these, and
skips the commands that are not known.
"""

from . import arithmetic, arrays, messages, saves, settings, strings, system, time  # noqa: F401 - they declare
from .declaring import DECLARED, Declaration
from .jumps import Targets
from .media import object_command
from .media_and_unknown import MODULES, announcer, media_kind, module_of, skip
from .selections import Offer, select

__all__ = [
    "DECLARED",
    "MODULES",
    "Declaration",
    "Offer",
    "Targets",
    "announcer",
    "media_kind",
    "module_of",
    "object_command",
    "select",
    "skip",
]
