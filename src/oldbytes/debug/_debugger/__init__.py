"""The time-travelling debugger. It knows a game only as a `Machine`. See docs/guide/debugging.md.

`session` has the `Debugger`. Its `motions` run until `breakpoints` or `checks` give one of the `stops`. It
reads `variables`, sends output to `channels`, counts `profiles`, and takes up a saved run by `reopening`.
`soaking` and `bisecting` drive many debuggers to find a fault and its cause.
"""

from .._runs.scripted import skip_pauses
from .bisecting import Bisection, bisect
from .breakpoints import Breakpoint, Breakpoints
from .channels import CHANNELS, Logged
from .checks import Checks
from .profiles import Profile, RoutineCost
from .session import Debugger, engine_call, variable_of
from .soaking import SOAK_STEPS, Soak, Trouble, play_through, soak
from .stops import Failure, Moment, Stop, Thread, Write
from .variables import Variable

__all__ = [
    "CHANNELS",
    "SOAK_STEPS",
    "Bisection",
    "Breakpoint",
    "Breakpoints",
    "Checks",
    "Debugger",
    "Failure",
    "Logged",
    "Moment",
    "Profile",
    "RoutineCost",
    "Soak",
    "Stop",
    "Thread",
    "Trouble",
    "Variable",
    "Write",
    "bisect",
    "engine_call",
    "play_through",
    "skip_pauses",
    "soak",
    "variable_of",
]
