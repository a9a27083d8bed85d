"""What the rest of oldbytes shares from this package. None of it is public."""

from ._comparing import Side
from ._dap import Host, serve_port, serve_streams
from ._debugger import (
    SOAK_STEPS,
    Breakpoint,
    Code,
    Dump,
    Logged,
    Recording,
    Symbols,
    Trouble,
    UnitSymbols,
    game_of,
    is_saved_run,
    play_through,
    read_run,
    show_value,
    sidecar_of,
    skip_pauses,
    symbol_store,
    variable_of,
)
from ._events import Argument
from ._exploring import MAX_ROUTES
from ._machine import Snapshot
from ._opening import AnyMachine
from ._running import MAX_STEPS, in_turn
from ._typed import parse_assignments, parse_click, unquoted

__all__ = [
    "MAX_ROUTES",
    "MAX_STEPS",
    "SOAK_STEPS",
    "AnyMachine",
    "Argument",
    "Breakpoint",
    "Code",
    "Dump",
    "Host",
    "Logged",
    "Recording",
    "Side",
    "Snapshot",
    "Symbols",
    "Trouble",
    "UnitSymbols",
    "game_of",
    "in_turn",
    "is_saved_run",
    "parse_assignments",
    "parse_click",
    "play_through",
    "read_run",
    "serve_port",
    "serve_streams",
    "show_value",
    "sidecar_of",
    "skip_pauses",
    "symbol_store",
    "unquoted",
    "variable_of",
]
