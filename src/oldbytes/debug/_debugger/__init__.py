"""The time-travelling debugger. It knows a game only as a `Machine`. See docs/debugging.md."""

from .._history.dumps import Dump, game_of, is_saved_run, read_run
from .._history.recordings import Recording
from .._symbols.sidecars import Symbols, UnitSymbols, sidecar_of, symbol_store
from .._symbols.source_map import Code, Source
from .._symbols.watch_expressions import show_value
from .bisecting import Bisection, bisect
from .breakpoints import Breakpoint, Breakpoints
from .channels import CHANNELS
from .checks import Checks
from .profiles import Profile, RoutineCost
from .session import Debugger, engine_call, skip_pauses, variable_of
from .soaking import SOAK_STEPS, Soak, Trouble, play_through, soak
from .stops import Failure, Logged, Moment, Stop, Thread, Variable, Write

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
