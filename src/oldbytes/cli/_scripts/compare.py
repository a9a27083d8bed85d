"""``oldbytes compare``: two builds, to their first difference."""

from collections.abc import Callable
from pathlib import Path

import click

from oldbytes.core import plural
from oldbytes.debug import Scripted, Setup, compare, open_machine
from oldbytes.debug._machine.user_input import unquoted
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files

from .options import answer_options, max_steps_option, open_game, setup_options, warn_of_unused
from .reports import side_json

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
