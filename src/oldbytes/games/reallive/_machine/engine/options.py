"""The player's settings and the script's switches, by name."""

from dataclasses import dataclass, field

from ..._bytecode import OPTIONS, SWITCHES
from ..._gameexe import Gameexe

WINDOW_ATTR = [f"WindowAttr{letter}" for letter in "RGBAF"]


def defaults_in(gameexe: Gameexe) -> dict[str, int]:
    defaults = {name: gameexe.number(key, 1) for name, (*_, key) in SWITCHES.items()}
    for name, option in OPTIONS.items():
        key, _, position = option.key.partition(":")
        defaults[name] = next(iter(gameexe.numbers(key)[int(position or 0) :]), option.default)
    return defaults


@dataclass(slots=True)
class Options:
    defaults: dict[str, int]
    changed: dict[str, int] = field(default_factory=dict)
    """It is replaced and never changed in place, so it is its own snapshot."""

    def get(self, name: str, default: int = 0) -> int:
        return self.changed.get(name, self.defaults.get(name, default))

    def set(self, name: str, value: int) -> None:
        if self.changed.get(name) != value:
            self.changed = self.changed | {name: value}

    def drop(self, start: str) -> None:
        """Forget the changes to those whose names start so."""
        self.changed = {name: value for name, value in self.changed.items() if not name.startswith(start)}
