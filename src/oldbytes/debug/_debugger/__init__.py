"""The time-travelling debugger. It knows a game only as a `Machine`. See docs/debugging.md."""

from ._bisecting import Bisection, bisect
from ._breakpoints import Breakpoint, Breakpoints
from ._channels import CHANNELS
from ._checks import Checks
from ._code import Code, Source
from ._dumps import Dump, game_of, is_saved_run, read_run
from ._expressions import show_value
from ._profiles import Profile, RoutineCost
from ._recordings import Recording
from ._session import Debugger, engine_call, skip_pauses, variable_of
from ._soak import SOAK_STEPS, Soak, Trouble, play_through, soak
from ._stops import Failure, Logged, Moment, Stop, Thread, Variable, Write
from ._symbols import Symbols, UnitSymbols, sidecar_of, symbol_store

__all__ = [
    "CHANNELS",
    "SOAK_STEPS",
    "Bisection",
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
    "Soak",
    "Source",
    "Stop",
    "Symbols",
    "Thread",
    "Trouble",
    "UnitSymbols",
    "Variable",
    "Write",
    "bisect",
    "engine_call",
    "game_of",
    "is_saved_run",
    "play_through",
    "read_run",
    "show_value",
    "sidecar_of",
    "skip_pauses",
    "soak",
    "symbol_store",
    "variable_of",
]
