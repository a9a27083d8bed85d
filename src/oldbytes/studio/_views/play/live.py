"""Playing a run in real time.

A machine knows time only as an input. Between inputs its picture and its sounds are asked for as they will be
so much later, so an animation adds nothing to the run's history.
"""

import time

from oldbytes.debug import Control, HasScreen

from ..._wire import Json
from .run import Run

_FADE_STEP_MS = 50


class Live:
    """The clock of a machine that has a screen. It runs while the script waits, unless it is held."""

    def __init__(self, run: Run, screen: HasScreen) -> None:
        self._run = run
        self.screen = screen
        self._since: float | None = None
        self._held_ms = 0

    @property
    def is_playing(self) -> bool:
        return self._since is not None

    @property
    def after_ms(self) -> int:
        """The time that has passed, and that the machine has not been told of."""
        running = 0 if self._since is None else time.monotonic() - self._since
        return self._held_ms + int(running * 1000)

    def start(self) -> None:
        self._since = self._since or time.monotonic()

    def hold(self) -> None:
        """The picture stays as it is now."""
        self._since, self._held_ms = None, self.after_ms

    def reset(self) -> None:
        self._since, self._held_ms = None, 0

    @property
    def is_over(self) -> bool:
        """Whether the script's wait has run out."""
        wait = self._run.machine.waiting
        return bool(wait and wait.milliseconds is not None and self.after_ms >= wait.milliseconds)

    def give(self, control: Control) -> None:
        self._run.act(control._replace(after_ms=self.after_ms))
        self._since, self._held_ms = self._since and time.monotonic(), 0

    def catch_up(self) -> None:
        """Before an answer, which carries no time of its own."""
        if self._run.machine.waiting and self.after_ms:
            self.give(Control("time"))

    def use_real_time(self, on: bool) -> None:
        if on != ("live" in self.screen.modes()):
            debugger = self._run.debugger
            is_at_breakpoint = debugger.stop.reason == "breakpoint"
            self.give(Control("mode", name="live", number=on))
            if is_at_breakpoint:  # After any input the debugger would stop at it again.
                debugger.go_to(debugger.machine.steps)

    def outlook(self, after_ms: int) -> Json:
        """The sounds, when the window should next look, and when the wait runs out."""
        if not self.is_playing:
            return {"sounds": [], "changesIn": None, "endsIn": None}
        sounds, wait = self.screen.sounds(after_ms), self._run.machine.waiting
        later = {each.serial: each.volume for each in self.screen.sounds(after_ms + _FADE_STEP_MS)}
        is_fading = any(later.get(each.serial) != each.volume for each in sounds)
        times = [self.screen.next_change(after_ms), _FADE_STEP_MS if is_fading else None]
        return {
            "sounds": [each._asdict() for each in sounds],
            "changesIn": min((each for each in times if each is not None), default=None),
            "endsIn": max(wait.milliseconds - after_ms, 0)
            if wait and wait.milliseconds is not None
            else None,
        }
