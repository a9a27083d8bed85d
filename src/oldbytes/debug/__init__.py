"""Running and debugging any game's scripts. See docs/running.md."""

from ._comparing import Comparison, compare
from ._debugger import Debugger, Stop, bisect, soak
from ._events import (
    Answered,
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
from ._exploring import Exploration, explore
from ._machine import Machine, Setup
from ._opening import Runnable, open_machine
from ._program import Address, Fault, Frame, Instruction, Operand, ScriptError, Unit, Value
from ._running import Run, Scripted, run
from ._screen import Answer, Area, Choice, Click, Screen, Span, Wait, Window
from ._terminal import Prompt

__all__ = [
    "Address",
    "Answer",
    "Answered",
    "Area",
    "Asked",
    "Break",
    "Choice",
    "Click",
    "Comparison",
    "Debugger",
    "Drawn",
    "Event",
    "Exploration",
    "Fault",
    "Frame",
    "Instruction",
    "Machine",
    "Media",
    "Noted",
    "Operand",
    "Overflowed",
    "Printed",
    "Prompt",
    "Renderer",
    "Run",
    "Runnable",
    "Said",
    "Screen",
    "ScriptError",
    "Scripted",
    "Setup",
    "Skipped",
    "Span",
    "Stop",
    "Unit",
    "Value",
    "Wait",
    "Window",
    "bisect",
    "compare",
    "explore",
    "open_machine",
    "run",
    "soak",
]
