"""Running two machines side by side, to the first thing that they do differently."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from oldbytes.core import InvalidValueError

from .._machine.events import Asked, Drawn, Event, Media, Said, Skipped
from .._machine.opening import AnyMachine
from .._machine.program import Address, Instruction, Value
from .._machine.screen import Wait
from .scripted import MAX_STEPS, Outcome, Player, Scripted, give_answer, hearing

_TRAIL_INSTRUCTIONS = 8
_TRAIL_STEPS = 200
_PATIENCE_STEPS = 1_000_000
_MOST_MESSAGES = 100_000
"""Comparing is slow, so by default it takes a run for endless after this long without text, or this much."""


@dataclass(frozen=True)
class Side:
    """What one machine did at the point of difference."""

    action: str
    trail: tuple[Instruction, ...]
    """The instructions that led to it, oldest first and without markers. The last one did it."""
    steps: int


@dataclass(frozen=True)
class Comparison:
    """What `compare` found."""

    agreed: int
    """How many actions were alike."""
    difference: tuple[Side, Side] | None = None
    status: Outcome | None = None
    """If there is no difference, how the runs ended. After ``limit`` or ``waiting`` there may be more."""
    messages: int = 0
    """If there is no difference, how many were shown."""


class _Action(NamedTuple):
    key: tuple[object, ...]
    """What must be equal."""
    describe: Callable[[], str]
    outcome: Outcome | None = None


class _Watcher:
    """Turns a machine's run into a series of actions."""

    def __init__(
        self, machine: AnyMachine, player: Player, ignore_text: bool, ignored: Sequence[str]
    ) -> None:
        self.machine = machine
        self._player, self._ignore_text = player, ignore_text
        self._ignored = tuple(start.casefold() for start in ignored)
        self._pending: deque[_Action] = deque()
        self._trail: deque[Address] = deque(maxlen=_TRAIL_STEPS)
        self._has_shown_text = False
        self._messages = self._patience_ends = 0
        self.said = 0
        self.quiet_steps = 0
        """How long it has run since its last action or drawing."""

    def actions(self, max_steps: int | None) -> Generator[_Action, None, None]:
        """The last one has an outcome."""
        machine, hooks = self.machine, (self.machine.on_write, self.machine.watched)
        machine.on_write, machine.watched = self._on_write, None
        try:
            with hearing(machine, self._on_event):
                yield from self._until_stopped(max_steps)
        finally:
            machine.on_write, machine.watched = hooks

    def _until_stopped(self, max_steps: int | None) -> Iterator[_Action]:
        machine, pending = self.machine, self._pending
        stop = machine.steps + (MAX_STEPS if max_steps is None else max_steps)
        self._patience_ends = machine.steps + _PATIENCE_STEPS
        while True:
            while pending:
                self.quiet_steps = 0
                yield pending.popleft()
            if (
                machine.status == "ready"
                and machine.steps < stop
                and (max_steps or machine.steps < self._patience_ends)
            ):
                self._trail.append(machine.address)
                self.quiet_steps += 1
                machine.step()
            elif machine.waiting and (answer := self._player(machine.waiting)) is not None:
                give_answer(machine, answer)
            else:
                break
        if machine.status != "ready":
            if message := machine.unfinished_message():
                self._on_event(message)
            self._report_text()
            yield from pending
        yield self._ending()

    def _ending(self) -> _Action:
        machine = self.machine
        if fault := machine.fault:
            return _Action(("fault", fault.code), lambda: f"faults: {fault.message}", "fault")
        if machine.status == "ready":
            return _Action(("limit",), lambda: "is still running at the step limit", "limit")
        verb = "halts" if machine.status == "halted" else "waits for an answer"
        return _Action((verb,), lambda: verb, machine.status)

    def _on_write(self, name: str, old: Value, new: Value) -> None:
        if old == new or name.casefold().startswith(self._ignored) or name in self.machine.registers:
            return
        if not (self._ignore_text and (isinstance(new, str) or self.machine.is_typesetting)):
            self._pending.append(_Action(("write", name, new), lambda: f"sets {name} to {new!r}"))

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Said | Asked) and self._messages < _MOST_MESSAGES:
            self._messages += isinstance(event, Said) or event.wait.kind == "pause"
            self._patience_ends = self.machine.steps + _PATIENCE_STEPS
        if isinstance(event, Drawn):
            self._has_shown_text, self.quiet_steps = True, 0
        elif isinstance(event, Said):
            self._has_shown_text, self.said = True, self.said + 1
            if not self._ignore_text:
                self._pending.extend(_showing(event))
        elif isinstance(event, Asked) and not (self._ignore_text and event.wait.kind == "pause"):
            self._report_text()
            self._pending.append(_asking(event.wait, self._ignore_text))
        elif isinstance(event, Media):
            kept = [each for each in event.arguments if not isinstance(each, str)]
            key = (event.name, kept if self._ignore_text and event.has_words else event.arguments)
            self._pending.append(_Action(key, lambda: f"calls {event.name}({_listed(event.arguments)})"))
        elif isinstance(event, Skipped):
            self._pending.append(_Action(("skip", event.opcode), lambda: f"calls {event.opcode}"))

    def _report_text(self) -> None:
        """Where words do not count, it still counts that there were any since the last choice."""
        if self._ignore_text and self._has_shown_text:
            self._pending.append(_Action(("text",), lambda: "has shown text since the last choice"))
        self._has_shown_text = False

    def side(self, action: _Action) -> Side:
        instructions = (self.machine.instruction(address) for address in self._trail)
        trail = [instruction for instruction in instructions if not instruction.is_marker]
        return Side(action.describe(), tuple(trail[-_TRAIL_INSTRUCTIONS:]), self.machine.steps)


def _listed(arguments: Sequence[object]) -> str:
    return ", ".join(map(repr, arguments))


def _showing(said: Said) -> Iterator[_Action]:
    by = f" from {said.speaker}" if said.speaker else ""
    yield _Action(("say", said.speaker, said.text), lambda: f"shows {said.text!r}{by}")
    looks = [(*each, span.colour, span.style) for span in said.spans for each in span.characters()]
    yield _Action(("draw", looks), lambda: f"draws {said.text!r} as {_layout(said)}")


def _layout(said: Said) -> str:
    """The stretches of text that have one line, size and colour."""
    stretches: dict[tuple[float, int, str], list[str]] = {}
    for span in said.spans:
        stretches.setdefault((span.y, span.size, span.colour), [f"({span.edges[0]:g}, {span.y:g}) "]).append(
            span.text
        )
    return "; ".join(f"{size} px {colour} {''.join(texts)}" for (_, size, colour), texts in stretches.items())


def _asking(wait: Wait, ignore_text: bool) -> _Action:
    if wait.kind != "choice":
        return _Action((wait.kind,), lambda: "waits for a click")
    key = [(each.number, each.enabled, ignore_text or each.text) for each in wait.choices]
    options = [f"{each.number} {each.text!r}{'' if each.enabled else ' (disabled)'}" for each in wait.choices]
    return _Action(("choice", key), lambda: f"offers {', '.join(options) or 'a choice'}")


def compare(
    first: AnyMachine,
    second: AnyMachine,
    player: Callable[[], Player] = Scripted,
    *,
    ignore_text: bool = False,
    ignore: Sequence[str] = (),
    max_steps: int | None = None,
) -> Comparison:
    """Compare what two machines show, ask, call and write. ``player`` makes a player for each.

    ``ignore`` holds the starts of the names of variables that do not count.
    """
    if first is second:
        raise InvalidValueError("a machine cannot be compared with itself; open the script twice")
    one, other = (_Watcher(machine, player(), ignore_text, ignore) for machine in (first, second))
    with closing(one.actions(max_steps)) as ones, closing(other.actions(max_steps)) as others:
        for agreed, (this, that) in enumerate(zip(ones, others, strict=False)):
            if this.key == that.key:
                if this.outcome:
                    return Comparison(agreed, status=this.outcome, messages=one.said)
                continue
            # Markers and typesetting use up steps, so only a machine that has long been idle is in a loop.
            stopped = one if this.outcome == "limit" else other if that.outcome == "limit" else None
            if stopped and not stopped.quiet_steps * 2 > (max_steps or _PATIENCE_STEPS) > _TRAIL_STEPS:
                return Comparison(agreed, status="limit", messages=one.said)
            return Comparison(agreed, (one.side(this), other.side(that)))
    raise AssertionError("every run ends with an outcome")
