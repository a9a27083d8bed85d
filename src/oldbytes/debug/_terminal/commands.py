"""The prompt's commands. Each takes the rest of its line, and its docstring is its help."""

import re
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from oldbytes.core import Error, InvalidValueError

from .._debugger import Debugger, Stop
from .._machine.program import Address
from .._machine.user_input import unquoted
from .._runs.scripted import MAX_STEPS
from .._symbols.watch_expressions import show_value
from .report import stop_lines

_SLICE_STEPS = 20_000


@dataclass
class Session:
    """What the commands share."""

    debugger: Debugger
    show: Callable[[str], None]
    max_steps: int | None = MAX_STEPS
    frame: int = 0
    displays: list[str] = field(default_factory=list)
    channels: set[str] = field(default_factory=set)
    is_over: bool = False

    @property
    def address(self) -> Address:
        """In the chosen frame."""
        return self.debugger.stack(self.frame + 1)[-1].address

    def say(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.show(line)

    def file(self, text: str, suffix: str) -> str:
        """The name of a file to write, which usually ends in ``suffix``."""
        if not (path := unquoted(text)) or "\0" in path:
            raise InvalidValueError(f"expected the name of a file to write, such as run{suffix}")
        return path

    def move(self, begin: Callable[[int], Stop], times: int = 1) -> None:
        """Make a motion in slices, so that Ctrl+C stops it between two instructions."""
        debugger, most = self.debugger, self.max_steps or float("inf")
        with _catching_interrupt() as interrupted:
            start = debugger.machine.steps
            for _ in range(times):
                stop = begin(int(min(_SLICE_STEPS, most - abs(debugger.machine.steps - start))))
                while stop.reason == "limit" and not interrupted and abs(stop.step - start) < most:
                    stop = debugger.proceed(int(min(_SLICE_STEPS, most - abs(stop.step - start))))
                if stop.reason != "step" or interrupted or abs(stop.step - start) >= most:
                    break
        self.report()

    def report(self) -> None:
        self.frame, stop = 0, self.debugger.stop
        lines = list(stop_lines(self.debugger, stop))
        self.say(["Paused; the script is still running.", *lines[1:]] if stop.reason == "limit" else lines)
        self.say(map(self.display, self.displays))

    def display(self, expression: str) -> str:
        try:
            return f"{expression} = {show_value(self.debugger.evaluate(expression, self.frame))}"
        except Error as error:
            return f"{expression}: {error}"


@contextmanager
def _catching_interrupt() -> Iterator[list[int]]:
    caught: list[int] = []
    if threading.current_thread() is not threading.main_thread():
        yield caught
        return
    before = signal.signal(signal.SIGINT, lambda number, frame: caught.append(number))
    try:
        yield caught
    finally:
        signal.signal(signal.SIGINT, before)


Action: TypeAlias = Callable[[Session, str], None]
Group: TypeAlias = Literal["Move", "Stop", "Look", "Change", "Keep"]


class Command(NamedTuple):
    names: tuple[str, ...]
    arguments: str
    group: Group
    help: str
    action: Action

    def run(self, session: Session, text: str) -> None:
        if text and not self.arguments:
            raise InvalidValueError(f"expected nothing after {self.names[0]}, found {text!r}")
        self.action(session, text)


COMMANDS: dict[str, Command] = {}
"""By every name and short form."""


def command(group: Group, names: str, arguments: str = "", help: str = "") -> Callable[[Action], Action]:
    def register(action: Action) -> Action:
        made = Command(tuple(names.split()), arguments, group, help or action.__doc__ or "", action)
        COMMANDS.update(dict.fromkeys(made.names, made))
        return action

    return register


def number(text: str, default: int | None = None) -> int:
    if not text.strip() and default is not None:
        return default
    if not re.fullmatch("-?[0-9]{1,18}", plain := text.strip().replace(",", "")):
        raise InvalidValueError(f"expected a number, found {text!r}")
    return int(plain)
