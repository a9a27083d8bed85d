"""The commands that run scripts: run, compare and explore."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from oldbytes.core import Problem, warn
from oldbytes.core._internal import abridged, plural
from oldbytes.debug import Scripted, Setup, compare, explore, open_machine, run
from oldbytes.debug._internal import MAX_ROUTES, MAX_STEPS, unquoted
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files

from ._playing import Terminal
from ._run_options import answer_options, open_game, setup_options, steps_option, warn_of_unused
from ._run_reports import ending, ending_problems, run_json, side_json, unreached_json

_SHOWN = 20

_max_steps_option = steps_option(None, f"Stop a run after so many instructions (default: {MAX_STEPS:,}).")


@command("run")
@click.argument("path", type=PATH)
@setup_options
@answer_options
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
    pass, and the run stops when it needs more than --choose gives. The exit status is 1 at the limit, or
    at a fault, even one that --lenient repairs.
    """
    if media and out.as_json:
        raise click.UsageError(
            "--media adds to the printed text, and --json only counts media; give one of them"
        )
    machine, answers = open_machine(open_game(opener, path), setup), scripted()
    terminal = Terminal(machine, answers, out, media=media)
    machine.listeners += [] if out.as_json else [terminal.hear]
    result = run(machine, terminal.answer, max_steps=max_steps or MAX_STEPS)
    terminal.say(machine.unfinished_message())
    for problem in result.problems:
        warn(problem)
    if result.skipped:
        some = abridged(f"{name} ×{count:,}" for name, count in result.skipped.most_common())
        message = f"skipped {plural(len(result.skipped), 'unknown opcode')}: {some}"
        warn(Problem("unknown-opcode", "note", message))
    warn_of_unused(answers, machine)
    out.json(run_json(result, errors := ending_problems(machine)))
    if result.fault or not out.as_json:
        out.say(ending(result, machine))
    return int(any(each.severity == "error" for each in (*result.problems, *errors)))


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
@answer_options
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
    a, b = machines = [open_machine(open_game(opener, path), setup) for path in (first, second)]
    players = [scripted(), scripted()]
    starts = [start for each in ignore for start in unquoted(each).replace(",", " ").split()]
    result = compare(
        a, b, iter(players).__next__, ignore_text=ignore_text, ignore=starts, max_steps=max_steps
    )
    if not result.difference:
        warn_of_unused(players[0], a)
    sides = list(zip("AB", result.difference or (), machines, strict=False))
    difference = {name.lower(): side_json(side, machine) for name, side, machine in sides}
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


@command("explore")
@click.argument("path", type=PATH)
@setup_options
@_max_steps_option
@click.option(
    "--max-routes",
    type=click.IntRange(1),
    default=MAX_ROUTES,
    metavar="N",
    help=f"Stop after so many routes (default: {MAX_ROUTES:,}).",
)
@opens_files("explore", layout=False)
def explore_command(
    path: Path, setup: Setup, max_steps: int | None, max_routes: int, opener: Opener, out: Output
) -> int:
    """Try the choices of the script in PATH, and report coverage, messages that no route shows, faults and
    overflowing pages, with the choices that lead there. The exit status is 1 if there is a fault.
    """
    machine = open_machine(open_game(opener, path), setup)
    result = explore(machine, max_routes=max_routes, max_steps=max_steps or MAX_STEPS)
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
            "unreached": unreached_json(result, machine) if out.as_json else [],
            "problems": [problem.to_json() | {"choices": choices} for problem, choices in result.findings],
        }
    )
    endings = ", ".join(f"{count:,} {how}" for how, count in result.endings.most_common())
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
