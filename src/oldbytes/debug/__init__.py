"""Running and debugging any game's scripts. See docs/guide/running.md.

A game implements `_machine`, and `_runs` plays one with no debugger. The `_debugger` stands on `_history`,
which lets it go back, and on `_symbols`, which names code and data. Its front ends are `_terminal` and, for
editors, `_dap`. `_file_envelope` is what the files of history and symbols have in common.
"""

from ._debugger import Debugger, Stop, bisect, soak
from ._history.dumps import Dump
from ._history.recordings import Recording
from ._history.timeline import Timeline
from ._machine.abilities import HasCode, HasScreen, HasText, HasVariables
from ._machine.events import (
    Answered,
    Argument,
    Asked,
    Break,
    Drawn,
    Event,
    Media,
    Noted,
    Overflowed,
    Printed,
    Renderer,
    Said,
    Skipped,
)
from ._machine.opening import Runnable, open_machine
from ._machine.program import Address, Fault, Frame, Instruction, Operand, ScriptError, Unit, Value
from ._machine.protocol import Machine, Setup
from ._machine.screen import (
    Answer,
    Area,
    Choice,
    Click,
    Control,
    Playing,
    SavedGame,
    Screen,
    ScreenObject,
    Span,
    Wait,
    Window,
)
from ._machine.simulation import Simulation
from ._runs.compare import Comparison, compare
from ._runs.explore import Exploration, explore
from ._runs.scripted import Run, Scripted, run
from ._symbols.sidecars import Symbols, UnitSymbols, symbol_store
from ._terminal import Prompt

__all__ = [
    "Address",
    "Answer",
    "Answered",
    "Area",
    "Argument",
    "Asked",
    "Break",
    "Choice",
    "Click",
    "Comparison",
    "Control",
    "Debugger",
    "Drawn",
    "Dump",
    "Event",
    "Exploration",
    "Fault",
    "Frame",
    "HasCode",
    "HasScreen",
    "HasText",
    "HasVariables",
    "Instruction",
    "Machine",
    "Media",
    "Noted",
    "Operand",
    "Overflowed",
    "Playing",
    "Printed",
    "Prompt",
    "Recording",
    "Renderer",
    "Run",
    "Runnable",
    "Said",
    "SavedGame",
    "Screen",
    "ScreenObject",
    "ScriptError",
    "Scripted",
    "Setup",
    "Simulation",
    "Skipped",
    "Span",
    "Stop",
    "Symbols",
    "Timeline",
    "Unit",
    "UnitSymbols",
    "Value",
    "Wait",
    "Window",
    "bisect",
    "compare",
    "explore",
    "open_machine",
    "run",
    "soak",
    "symbol_store",
]
