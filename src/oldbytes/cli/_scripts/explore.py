"""``oldbytes explore``: trying a script's choices."""

from collections.abc import Sequence
from pathlib import Path

import click

from oldbytes.core import plural
from oldbytes.debug import Setup, explore, open_machine
from oldbytes.debug._runs.explore import MAX_ROUTES
from oldbytes.debug._runs.scripted import MAX_STEPS
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files

from .options import max_steps_option, open_game, setup_options
from .reports import unreached_json

_SHOWN = 20


def _route(choices: Sequence[int]) -> str:
    return f"--choose {','.join(map(str, choices))}" if choices else "before any choice"


@command("explore")
@click.argument("path", type=PATH)
@setup_options
@max_steps_option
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
