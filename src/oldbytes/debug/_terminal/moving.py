"""The commands that move through a run, and those that say where to stop."""

import re
from collections.abc import Callable
from functools import partial
from typing import Literal

from oldbytes.core import InvalidValueError

from .._debugger import Breakpoint, Debugger, Stop
from .._machine.screen import Click
from .._machine.user_input import parse_click, unquoted
from .commands import Session, command, number


@command("Move", "continue c run")
def _continue(session: Session, text: str) -> None:
    """Run to the next stop. Ctrl+C pauses."""
    session.move(session.debugger.resume)


@command("Move", "reverse rc reverse-continue")
def _reverse(session: Session, text: str) -> None:
    """Run backwards to the latest breakpoint."""
    session.move(session.debugger.reverse)


def _stepper(
    method: Callable[..., Stop], kind: str, by: Literal["line", "instruction"], names: str, help: str
) -> None:
    @command("Move", names, "[N]", help)
    def step(session: Session, text: str) -> None:
        if (times := number(text, 1)) < 1:
            raise InvalidValueError(f"expected a count of 1 or more, found {times}")
        session.move(partial(method, session.debugger, kind, by), times)


_stepper(Debugger.step, "in", "line", "step s", "Go on by a line, into calls.")
_stepper(Debugger.step, "over", "line", "next n", "Go on by a line, over calls.")
_stepper(Debugger.step, "out", "line", "finish out", "Go on until this call returns.")
_stepper(Debugger.step, "in", "instruction", "stepi si", "Go on by an instruction, into calls.")
_stepper(Debugger.step, "over", "instruction", "nexti ni", "Go on by an instruction, over calls.")
_stepper(Debugger.step_back, "in", "line", "back rs reverse-step", "Go back by a line, into calls.")
_stepper(Debugger.step_back, "over", "line", "back-over rn reverse-next", "Go back by a line, over calls.")
_stepper(Debugger.step_back, "out", "line", "back-out reverse-finish", "Go back to the call that led here.")
_stepper(Debugger.step_back, "in", "instruction", "backi rsi reverse-stepi", "Go back by an instruction.")
_stepper(Debugger.step_back, "over", "instruction", "backi-over rni", "The same, over calls.")


@command("Move", "goto", "STEP|start|end")
def _goto(session: Session, text: str) -> None:
    """Go to a step of the history."""
    history = session.debugger.history
    session.debugger.go_to(history[0] if text == "start" else history[-1] if text == "end" else number(text))
    session.report()


@command("Move", "choose", "N")
def _choose(session: Session, text: str) -> None:
    """Answer a choice, and go on."""
    session.debugger.answer(number(text))
    session.move(session.debugger.proceed)


@command("Move", "click", "[X Y [right]]")
def _click(session: Session, text: str) -> None:
    """Answer with a click, and go on."""
    session.debugger.answer(parse_click(text) if text else Click())
    session.move(session.debugger.proceed)


@command("Move", "forget")
def _forget(session: Session, text: str) -> None:
    """Drop the answers and edits after this step, to take another route."""
    session.debugger.forget_future()


_CLAUSES = re.compile(
    r"""(?P<target>(?:"[^"]*"|.)*?)(?:(?:^|(?<!\s)\s++)if\s+(?P<condition>(?:"[^"]*"|.)+?))?"""
    r"(?:(?:^|(?<!\s)\s++)hits\s+(?P<hits>.+?))?(?:(?:^|(?<!\s)\s++)log\s+(?P<log>.+))?",
    re.DOTALL,
)


def _add(session: Session, add: Callable[..., Breakpoint], text: str) -> None:
    found = _CLAUSES.fullmatch(text)
    assert found, "the target alone matches anything"
    target = unquoted(found["target"]) or (session.address if add == session.debugger.breakpoints.at else "")
    log = found["log"] and unquoted(found["log"])
    session.show(str(add(target, condition=found["condition"], hits=found["hits"], log=log)))


@command("Stop", "break b", "[PLACE] [if EXPRESSION] [hits N] [log MESSAGE]")
def _break(session: Session, text: str) -> None:
    """Stop at a line, label or address: 12, pay, 2:wade, 2:0x1F."""
    _add(session, session.debugger.breakpoints.at, text)


@command("Stop", "break-opcode", "OPCODE [if …]")
def _break_opcode(session: Session, text: str) -> None:
    """Stop before each instruction of this kind."""
    _add(session, session.debugger.breakpoints.on_opcode, text)


@command("Stop", "break-text", '"WORDS" [if …]')
def _break_text(session: Session, text: str) -> None:
    """Stop at a message that holds these words."""
    _add(session, session.debugger.breakpoints.on_text, text)


@command("Stop", "watch", "VARIABLE [if …]")
def _watch(session: Session, text: str) -> None:
    """Stop when the script writes a variable."""
    _add(session, session.debugger.breakpoints.on_write, text)


@command("Stop", "breakpoints")
def _breakpoints(session: Session, text: str) -> None:
    """List the breakpoints and checks."""
    lines = [
        f"{each} (hits: {each.hit_count:,}{'' if each.enabled else '; off'})"
        for each in session.debugger.breakpoints
    ]
    session.say([*lines, *(f"Check {label}" for label in session.debugger.checks)] or ["There are none."])


def _chosen(session: Session, text: str) -> list[Breakpoint]:
    breakpoints = session.debugger.breakpoints
    return list(breakpoints) if text in ("", "all") else [breakpoints[number(each)] for each in text.split()]


@command("Stop", "delete", "[N…]")
def _delete(session: Session, text: str) -> None:
    """Remove these breakpoints, or all."""
    for each in dict.fromkeys(_chosen(session, text)):
        session.debugger.breakpoints.remove(each.id)


@command("Stop", "disable", "[N…]")
def _disable(session: Session, text: str) -> None:
    """Switch these breakpoints off, or all."""
    for each in _chosen(session, text):
        each.enabled = False


@command("Stop", "enable", "[N…]")
def _enable(session: Session, text: str) -> None:
    """Switch them on again."""
    for each in _chosen(session, text):
        each.enabled = True


@command("Stop", "check", "[calls] [LABEL:] EXPRESSION")
def _check(session: Session, text: str) -> None:
    """Stop when this first fails. Also: check unset-read, check stack-balance."""
    session.show(f"Check {session.debugger.checks.add(text)}")


@command("Stop", "uncheck", "LABEL")
def _uncheck(session: Session, text: str) -> None:
    """Remove a check."""
    if not text:
        raise InvalidValueError("expected a check's label; breakpoints lists them")
    session.debugger.checks.remove(text)
