"""Playing a script in the terminal."""

import re
import sys
from contextlib import suppress

import click

from oldbytes.core import InvalidValueError
from oldbytes.debug import Answer, Answered, Click, Event, Media, Printed, Said, Scripted, Wait
from oldbytes.debug._machine.opening import AnyMachine
from oldbytes.debug._machine.user_input import parse_click
from oldbytes.plugin.commands import Output


def _is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


class Terminal:
    """Prints a run as it goes, and asks a player who is there for the answers that were not scripted."""

    def __init__(self, machine: AnyMachine, scripted: Scripted, out: Output, *, media: bool) -> None:
        self._machine, self._scripted, self._out, self._media = machine, scripted, out, media
        self.has_player = _is_terminal() and not out.as_json
        self._printed = 0
        """How much of the message has been printed at pauses inside it."""

    def hear(self, event: Event) -> None:
        if isinstance(event, Said):
            self.say(event)
            self._printed = 0
        elif isinstance(event, Answered) and event.wait.kind == "choice":
            chosen = [each.text for each in event.wait.choices if each.number == event.answer]
            self._out.line(f"> {chosen[0] if chosen else event.answer}")
        elif isinstance(event, Media) and event.kind == "title":
            self._out.line(f"== {event.arguments[0]} ==")
        elif isinstance(event, Media) and self._media:
            self._out.line(f"[{event.kind}] {event.name}({', '.join(map(repr, event.arguments))})")
        elif isinstance(event, Printed):
            self._out.line(f"[debug] {event.text}")

    def say(self, said: Said | None) -> None:
        if said and (text := said.text[self._printed :].strip("\n")):
            speaker = f"{said.speaker}: " * bool(said.speaker)
            indent = " " * len(speaker)
            self._out.line((indent if self._printed else speaker) + text.replace("\n", "\n" + indent))
            self._printed = len(said.text)

    def answer(self, wait: Wait) -> Answer | None:
        for choice in wait.choices:
            self._out.line(f"  {choice.number}. {choice.text}{'' if choice.enabled else ' (disabled)'}")
        scripted = self._scripted
        if not self.has_player or scripted.choices or (scripted.clicks and wait.kind == "click"):
            return scripted(wait)
        self.say(self._machine.unfinished_message())
        try:
            return self._ask(wait)
        except (click.Abort, EOFError, KeyboardInterrupt):
            return None

    def _ask(self, wait: Wait) -> Answer | None:
        if wait.kind == "pause":
            return None if click.getchar() in ("q", "Q") else Click()
        numbers = [str(each.number) for each in wait.choices if each.enabled]
        question = "Click at X,Y" if wait.kind == "click" else "Choose"
        while (
            text := click.prompt(question, default="0,0" if wait.kind == "click" else None).strip()
        ) != "q":
            if wait.kind == "click":
                with suppress(InvalidValueError):
                    return parse_click(text)
            elif text in numbers or (not numbers and re.fullmatch("-?[0-9]{1,9}", text)):
                return int(text)
            self._out.say(f"Type {' or '.join(numbers) or 'numbers'}, or q to stop.")
        return None
