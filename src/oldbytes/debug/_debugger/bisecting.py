"""Finding the opcode modules without which a fault does not happen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from .._machine.program import Address
from .._runs.scripted import MAX_STEPS
from .session import Debugger
from .soaking import play_through
from .stops import Stop


@dataclass
class Bisection:
    stop: Stop
    """How the run ends with every module on. Unless that is a fault or a check, nothing was tried."""
    needed: list[str] = field(default_factory=list)
    """With only these on, the same failure happens; with any one of them off too, it does not."""
    trials: list[tuple[tuple[str, ...], bool]] = field(default_factory=list)
    """The modules that were off in each run, and whether it failed in the same way."""


def _failure(debugger: Debugger) -> tuple[str, Address] | None:
    fault, failure = debugger.machine.fault, debugger.stop.failure
    cause = fault.code if fault else failure.label if failure else None
    return None if cause is None else (cause, debugger.machine.address)


def bisect(launch: Callable[[], Debugger], *, max_steps: int = MAX_STEPS) -> Bisection:
    """Find the opcode modules that a fault needs, by switching off ever smaller groups.

    ``launch`` starts the same run each time.
    """
    first = launch()
    play_through(first, max_steps)
    result, wanted = Bisection(first.stop), _failure(first)
    if wanted is None:
        return result
    # A loop may never end once its module is off, and must not cost much more than the run itself.
    limit = min(max_steps, 4 * first.machine.steps + 10_000)
    off = set(first.machine.switched_off)

    def fails_without(modules: Sequence[str]) -> bool:
        debugger, tried = launch(), off | set(modules)
        debugger.switch_off(tried)
        play_through(debugger, limit)
        result.trials.append((tuple(sorted(tried)), _failure(debugger) == wanted))
        return result.trials[-1][1]

    def narrow(modules: Sequence[str]) -> None:
        if modules and fails_without(modules):
            off.update(modules)
        elif len(modules) > 1:
            narrow(modules[: len(modules) // 2])
            narrow(modules[len(modules) // 2 :])

    needed = [each for each in first.machine.modules() if each not in off]
    # A module may be needed only while another is on, so go round until nothing more can go.
    while needed != result.needed:
        result.needed = needed
        narrow(needed)
        needed = [each for each in needed if each not in off]
    return result
