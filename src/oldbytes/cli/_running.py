"""The commands that run scripts: run, compare and explore."""

import functools
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import click

from oldbytes.core import InvalidValueError, Problem, warn
from oldbytes.debug import (
    MAX_ROUTES,
    MAX_STEPS,
    Answer,
    Answered,
    AnyMachine,
    Click,
    Event,
    Exploration,
    Fault,
    Frame,
    Media,
    Printed,
    Run,
    Said,
    Scripted,
    Setup,
    Side,
    Wait,
    compare,
    explore,
    open_machine,
    parse_assignments,
    run,
)
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files, plural

Callback = Callable[..., int | None]

_SHOWN = 20


def setup_options(function: Callback) -> Callback:
    """Add the options that say how a run starts, and pass them as ``setup``."""

    @click.option("--scene", type=int, metavar="N", help="Start here, and not where the game does.")
    @click.option("--entry", type=int, default=0, metavar="N", help="Start at this entry of the scene.")
    @click.option("--set", "assignments", multiple=True, metavar="NAME=VALUE", help="Set a variable first.")
    @click.option("--seed", type=int, default=0, metavar="N", help="Where the random numbers start.")
    @click.option("--time", default=Setup().start_time, metavar="DATE", help="What the clock shows at first.")
    @click.option("--lenient/--strict", help="Repair faults and go on, or stop at the first (the default).")
    @functools.wraps(function)
    def with_setup(
        scene: int | None,
        entry: int,
        assignments: Sequence[str],
        seed: int,
        time: str,
        lenient: bool,
        **rest: object,
    ) -> int | None:
        return function(
            setup=Setup(scene, entry, parse_assignments(assignments), seed, time, lenient), **rest
        )

    return with_setup


def _answer_options(function: Callback) -> Callback:
    """Add the scripted answers, and pass what makes a player of them as ``scripted``."""

    @click.option("--choose", multiple=True, metavar="N,N…", help="The options to choose, counting from 0.")
    @click.option(
        "--click", "clicks", multiple=True, metavar="X,Y[,right]", help="Where to click when asked."
    )
    @functools.wraps(function)
    def with_answers(choose: Sequence[str], clicks: Sequence[str], **rest: object) -> int | None:
        words = " ".join(choose).replace(",", " ").split()
        if wrong := [word for word in words if not re.fullmatch("-?[0-9]{1,9}", word)]:
            raise InvalidValueError(f"expected --choose with numbers, as in 0,2, found {wrong[0]!r}")
        answers = list(map(int, words)), list(map(_parse_click, clicks))
        return function(scripted=lambda: Scripted(*answers), **rest)

    return with_answers


def _parse_click(text: str) -> Click:
    if not (found := re.fullmatch(r"\s*([0-9]{1,5})[, ]+([0-9]{1,5})(?:[, ]+(left|right))?\s*", text)):
        raise InvalidValueError(f"expected a click such as 320,240 or 320,240,right, found {text!r}")
    return Click(int(found[1]), int(found[2]), "right" if found[3] == "right" else "left")


_max_steps_option = click.option(
    "--max-steps",
    type=click.IntRange(0),
    metavar="N",
    help=f"Stop a run after this many instructions (default: {MAX_STEPS:,}).",
)


def _is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


class _Terminal:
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
                    return _parse_click(text)
            elif text in numbers or (not numbers and re.fullmatch("-?[0-9]{1,9}", text)):
                return int(text)
            self._out.say(f"Type {' or '.join(numbers) or 'numbers'}, or q to stop.")
        return None


def _stack_lines(fault: Fault) -> Iterator[str]:
    def describe(frame: Frame) -> str:
        arguments = f"({', '.join(map(repr, frame.arguments))})" if frame.arguments else ""
        line = "" if frame.line is None else f", line {frame.line}"
        return f"  in {frame.name or fault.unit_name}{arguments} at 0x{frame.address.offset:X}{line}"

    for text, same in groupby(map(describe, fault.stack)):
        count = len(list(same))
        yield text + f" ({count} times)" * (count > 1)
    if fault.depth > len(fault.stack):
        yield f"  and {fault.depth - len(fault.stack):,} more frames"


def _fault_json(fault: Fault) -> dict[str, object]:
    stack = [
        {"name": each.name, "scene": each.address.unit, "offset": each.address.offset, "line": each.line}
        | {"arguments": each.arguments}
        for each in fault.stack
    ]
    place = {
        "file": fault.unit_name,
        "scene": fault.address.unit,
        "offset": fault.address.offset,
        "line": fault.line,
    }
    return {"code": fault.code, "message": fault.message, **place, "stack": stack, "depth": fault.depth}


def _wait_json(wait: Wait) -> dict[str, object]:
    options = [{"number": each.number, "text": each.text, "enabled": each.enabled} for each in wait.choices]
    return {"kind": wait.kind, "options": options}


def _run_json(result: Run, problems: Iterable[Problem]) -> dict[str, object]:
    return {
        "status": result.status,
        "memory": result.memory,
        "transcript": [{"speaker": said.speaker, "text": said.text} for said in result.transcript],
        "steps": result.steps,
        "choices": [
            {"chosen": each.answer, "options": _wait_json(each.wait)["options"]} for each in result.choices
        ],
        "waiting": result.waiting and _wait_json(result.waiting),
        "fault": result.fault and _fault_json(result.fault),
        "unknown_opcodes": dict(result.skipped),
        "media": dict(result.media),
        "printed": list(result.printed),
        "problems": [problem.to_json() for problem in problems],
    }


def _ending(result: Run, machine: AnyMachine) -> str:
    name, offset = machine.unit(machine.address.unit).name, machine.address.offset
    place = f"in {name} at 0x{offset:X}, after {plural(result.steps, 'step')}"
    if result.fault:
        hint = [] if machine.setup.lenient else ["To repair faults and go on, use --lenient."]
        return "\n".join([f"Fault: {result.fault} [{result.fault.code}]", *_stack_lines(result.fault), *hint])
    if result.waiting:
        hint = {"choice": ["; answer with --choose"], "click": ["; answer with --click"]}.get(
            result.waiting.kind, []
        )
        return "".join([f"Waiting {place}", *hint, "."])
    if result.status == "limit":
        return f"Stopped at the limit {place}. If this is no endless loop, raise --max-steps."
    return f"Halted {place}."


@command("run")
@click.argument("path", type=PATH)
@setup_options
@_answer_options
@_max_steps_option
@click.option("--media", is_flag=True, help="Print the commands for graphics and sound too.")
@opens_files("run", layout=False)
def run_command(
    path: Path,
    setup: Setup,
    scripted: Callable[[], Scripted],
    max_steps: int | None,
    media: bool,
    opener: Opener,
    out: Output,
) -> int:
    """Play the script in PATH: a game's folder, one of its files, or its unpacked source.

    In a terminal, a key goes on at a pause, a number chooses and q stops. Otherwise no input is read: pauses
    pass, and the run stops when it needs more than --choose gives. The exit status is 1 at a fault or limit.
    """
    machine, answers = open_machine(opener(path), setup), scripted()
    terminal = _Terminal(machine, answers, out, media=media)
    machine.listeners += [] if out.as_json else [terminal.hear]
    result = run(machine, terminal.answer, max_steps=MAX_STEPS if max_steps is None else max_steps)
    terminal.say(machine.unfinished_message())
    for problem in result.problems:
        warn(problem)
    if result.skipped:
        some = ", ".join(f"{name} ×{count:,}" for name, count in result.skipped.most_common(5))
        more = ", …" * (len(result.skipped) > 5)
        warn(
            Problem(
                "unknown-opcode",
                "note",
                f"skipped {plural(len(result.skipped), 'unknown opcode')}: {some}{more}",
            )
        )
    if answers.choices and result.status == "halted":
        warn(Problem("unused-choices", "warning", f"{plural(len(answers.choices), 'choice')} never came up"))
    out.json(_run_json(result, [*out.warnings, *([result.fault.problem()] if result.fault else [])]))
    if result.fault or not out.as_json:
        out.say(_ending(result, machine))
    return int(result.status in ("fault", "limit"))


def _side_json(side: Side, machine: AnyMachine) -> dict[str, object]:
    trail = [
        {"file": machine.unit(each.address.unit).name, "offset": each.address.offset, "line": each.line}
        | {"opcode": each.opcode, "text": each.text}
        for each in side.trail
    ]
    return {"action": side.action, "steps": side.steps, "instructions": trail}


_AGREEMENTS = {
    "halted": "both halt",
    "fault": "both meet the same fault",
    "waiting": "both wait for an answer; give more with --choose to go further",
    "limit": "the step limit ends the comparison; raise --max-steps to go further",
}


@command("compare")
@click.argument("first", metavar="A", type=PATH)
@click.argument("second", metavar="B", type=PATH)
@setup_options
@_answer_options
@_max_steps_option
@click.option("--ignore-text", is_flag=True, help="Leave out words, line and page breaks, and their clicks.")
@click.option("--ignore", multiple=True, metavar="NAME", help="Leave out variables whose names start so.")
@opens_files("compare", layout=False)
def compare_command(
    first: Path,
    second: Path,
    setup: Setup,
    scripted: Callable[[], Scripted],
    max_steps: int | None,
    ignore_text: bool,
    ignore: tuple[str, ...],
    opener: Opener,
    out: Output,
) -> int:
    """Run A and B with the same answers, and name the first thing that they do differently.

    What counts is text, pauses, choices, graphics and sound, every change to a variable, and how they end.
    """
    a, b = machines = [open_machine(opener(path), setup) for path in (first, second)]
    result = compare(a, b, scripted, ignore_text=ignore_text, ignore=ignore, max_steps=max_steps)
    sides = list(zip("AB", result.difference or (), machines, strict=False))
    difference = {name.lower(): _side_json(side, machine) for name, side, machine in sides}
    out.json(
        {
            "same": not sides,
            "agreed": result.agreed,
            "status": result.status,
            "difference": difference or None,
        }
    )
    if result.status:
        out.line(f"No difference in {plural(result.agreed, 'action')}; {_AGREEMENTS[result.status]}.")
        return 0
    out.line(f"They differ after {plural(result.agreed, 'action')}.")
    for name, side, machine in sides:
        out.line(f"\n{name} {side.action}")
        out.table(
            (
                "=>" if position == len(side.trail) else "",
                f"{machine.unit(each.address.unit).name} 0x{each.address.offset:X}",
                "" if each.line is None else f"line {each.line}",
                each.text,
            )
            for position, each in enumerate(side.trail, 1)
        )
    return 1


def _route(choices: Sequence[int]) -> str:
    return f"--choose {','.join(map(str, choices))}" if choices else "before any choice"


def _unreached(result: Exploration, machine: AnyMachine) -> list[dict[str, object]]:
    return [
        {"file": machine.unit(said.address.unit).name, "offset": said.address.offset}
        | {"line": machine.instruction(said.address).line, "speaker": said.speaker, "text": said.text}
        for said in result.unreached
    ]


@command("explore")
@click.argument("path", type=PATH)
@setup_options
@_max_steps_option
@click.option(
    "--max-routes", type=click.IntRange(1), default=MAX_ROUTES, metavar="N", help=f"Default: {MAX_ROUTES:,}."
)
@opens_files("explore", layout=False)
def explore_command(
    path: Path, setup: Setup, max_steps: int | None, max_routes: int, opener: Opener, out: Output
) -> int:
    """Try the choices of the script in PATH, and report coverage, messages that no route shows, faults and
    overflowing pages, with the choices that lead there. The exit status is 1 if there is a fault.
    """
    machine = open_machine(opener(path), setup)
    result = explore(machine, max_routes=max_routes, max_steps=MAX_STEPS if max_steps is None else max_steps)
    reached = sum(each.reached for each in result.coverage)
    total = sum(each.instructions for each in result.coverage)
    out.json(
        {
            "routes": result.routes,
            "complete": result.is_complete,
            "endings": dict(result.endings),
            "coverage": {
                "reached": reached,
                "instructions": total,
                "scenes": [each._asdict() for each in result.coverage],
            },
            "unreached": _unreached(result, machine) if out.as_json else [],
            "problems": [problem.to_json() | {"choices": choices} for problem, choices in result.findings],
        }
    )
    endings = ", ".join(f"{count:,} {ending}" for ending, count in result.endings.most_common())
    doubt = "" if result.is_complete else " Not every option was followed to its end."
    out.line(
        f"{plural(result.routes, 'route')} ({endings}) reach {reached:,} of {total:,} instructions.{doubt}"
    )
    if partial := [each for each in result.coverage if each.reached < each.instructions]:
        rows = ((name, f"{done:,} of {count:,}", f"{100 * done // count}%") for name, done, count in partial)
        out.table(rows, ("scene", "reached", ""))
    if result.unreached:
        out.line(f"\n{plural(len(result.unreached), 'message')} that no route showed:")
        for said in result.unreached[:_SHOWN]:
            out.line(f"  {machine.unit(said.address.unit).name} at 0x{said.address.offset:X}: {said.text}")
        if len(result.unreached) > _SHOWN:
            out.line("  … (--json lists them all)")
    for problem, choices in result.findings:
        out.line(f"\n{problem}\n  {_route(choices)}")
    return int(any(problem.severity == "error" for problem, _ in result.findings))
