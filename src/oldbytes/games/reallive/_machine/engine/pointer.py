"""The mouse and the keys."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from oldbytes.debug import Click

Button: TypeAlias = Literal["left", "right"]

UP, HELD, RELEASED = range(3)
"""A button stays released until ``FlushClick``."""
_GESTURE = (None, HELD, RELEASED)
"""A click, as one state for each turn of a script's loop: a move, a press and a release."""


@dataclass(slots=True)
class Pointer:
    """The fields are replaced and never changed in place, so a shallow copy is a snapshot."""

    x: int = 0
    y: int = 0
    left: int = UP
    right: int = UP
    keys: tuple[str, ...] = ()
    """Those that are held."""

    clicking: Button | None = None
    """The button of a click that was given as an answer, while the script is shown it turn by turn."""
    turns: int = 0
    """How often the script's loop has come round since that click began, or since it last waited."""
    since_step: int = 0
    """When the first of those turns ended."""
    pollers: tuple[int, ...] = ()
    """The places that have looked in this turn."""
    asked_at: int = -1
    """The place that last asked for a click, if the script has waited for nothing else since."""

    group: int | None = None
    """Of the button objects that can be pressed now."""
    aimed: int | None = None
    """The button that was chosen by its number. It counts as under the pointer, even if another covers it."""
    decided: int | None = None

    def set_button(self, button: Button, state: int) -> None:
        self.left, self.right = (state, self.right) if button == "left" else (self.left, state)

    def flush(self) -> None:
        self.left, self.right = self.left % RELEASED, self.right % RELEASED

    def begin_click(self, click: Click) -> None:
        self.x, self.y, self.clicking = click
        self.turns, self.pollers, self.aimed = 0, (), None

    def look(self, place: int, step: int) -> bool:
        """Note that an instruction polls. True if this is the moment when the click is released."""
        if place not in self.pollers:
            self.pollers += (place,)
            return False
        self.pollers, self.turns = (place,), self.turns + 1
        self.since_step = step if self.turns == 1 else self.since_step
        if self.clicking and (state := _GESTURE[min(self.turns, len(_GESTURE) - 1)]):
            self.set_button(self.clicking, state)
            if state == RELEASED:
                self.clicking, self.turns = None, 0
                return True
        return False

    def rest(self) -> None:
        """The script has gone on to wait for something else, so a click that is under way is over."""
        if self.clicking:
            self.set_button(self.clicking, UP)
        self.clicking, self.turns, self.pollers, self.asked_at = None, 0, (), -1
