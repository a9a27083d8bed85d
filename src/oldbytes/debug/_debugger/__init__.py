"""The time-travelling debugger. It knows a game only as a `Machine`. See docs/debugging.md."""

from ._breakpoints import Breakpoint, Breakpoints
from ._checks import Checks
from ._code import Code, Source
from ._dumps import Dump
from ._expressions import show_value
from ._profiles import Profile, RoutineCost
from ._recordings import Recording
from ._session import Debugger, skip_pauses
from ._stops import Failure, Logged, Moment, Stop, Thread, Variable, Write
from ._symbols import Symbols, UnitSymbols, symbol_store

__all__ = [
    "Breakpoint",
    "Breakpoints",
    "Checks",
    "Code",
    "Debugger",
    "Dump",
    "Failure",
    "Logged",
    "Moment",
    "Profile",
    "Recording",
    "RoutineCost",
    "Source",
    "Stop",
    "Symbols",
    "Thread",
    "UnitSymbols",
    "Variable",
    "Write",
    "show_value",
    "skip_pauses",
    "symbol_store",
]
