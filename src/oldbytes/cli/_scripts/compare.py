"""``oldbytes compare``: two builds, to their first difference."""

from collections.abc import Callable
from pathlib import Path

import click

from oldbytes.core import Problem, plural
from oldbytes.debug import Comparison, Scripted, Setup, compare, open_machine
from oldbytes.debug._machine.opening import AnyMachine
from oldbytes.debug._machine.user_input import unquoted
from oldbytes.debug._runs.scripted import problem_at
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files

from .options import answer_options, max_steps_option, open_game, setup_options, warn_of_unused
from .reports import click_text, place_json, place_of, side_json

_AGREEMENTS = {
    "halted": "both halt",
    "fault": "both meet the same fault",
    "waiting": "both wait for an answer{where}; give more with --choose to go further",
    "limit": "the step limit ends the comparison{where}; raise --max-steps to go further",
}


def _is_in_a_menu(machine: AnyMachine, result: Comparison) -> bool:
    """Clicking did not get it out; or it waits for a button, before any text."""
    wait = machine.waiting
    return bool(wait and (wait.kind == "click" or (wait.is_menu and not result.messages)))


def _stuck_in_menu(machine: AnyMachine) -> Problem:
    wait = machine.waiting
    ways = [f"--choose {each.number}" for each in wait.choices if each.enabled] if wait else []
    ways = ways or [f"--click {click_text(each)}" for each in machine.clicks()]
    message = f"both builds stay in this menu; go on with {' or '.join(ways[:8])}"
    return problem_at(machine, machine.address, "stuck-in-menu", "error", message)


@command("compare")
@click.argument("first", metavar="A", type=PATH)
@click.argument("second", metavar="B", type=PATH)
@setup_options
@answer_options
@max_steps_option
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
    The exit status is 1 if they differ, or never get past a menu.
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
    stuck = [_stuck_in_menu(a)] if result.status == "waiting" and _is_in_a_menu(a, result) else []
    out.json(
        {
            "same": not sides,
            "agreed": result.agreed,
            "status": result.status,
            "difference": difference or None,
            "stopped": place_json(a, a.address),
            "problems": [each.to_json() for each in stuck],
        }
    )
    if stuck:
        out.line(f"Only {plural(result.agreed, 'action')} could be compared.\n{stuck[0]}")
        return 1
    if result.status:
        how = _AGREEMENTS[result.status].format(where=f" in {place_of(a, a.address)}")
        out.line(f"No difference in {plural(result.agreed, 'action')}; {how}.")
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
