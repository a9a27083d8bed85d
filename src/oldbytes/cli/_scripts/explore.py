"""``oldbytes explore``: trying a script's choices."""

from pathlib import Path

import click

from oldbytes.core import plural
from oldbytes.debug import Exploration, Setup, explore, open_machine
from oldbytes.debug._machine.opening import AnyMachine
from oldbytes.debug._runs.explore import MAX_ROUTES
from oldbytes.debug._runs.scripted import MAX_STEPS
from oldbytes.debug._runs.search import Finding
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files

from .options import max_steps_option, open_game, setup_options
from .reports import click_text, missing_files, place_json, place_of, unreached_json

_SHOWN = 20
_STOPS = {
    "stalled": "found nothing new, and stopped in",
    "limit": "met a limit in",
    "waiting": "had no answer in",
}


def _route(finding: Finding) -> str:
    words = [f"--scene {finding.start[0]} --entry {finding.start[1]}"] if finding.start else []
    words += [f"--choose {','.join(map(str, finding.choices))}"] * bool(finding.choices)
    words += [f"--click {click_text(each)}" for each in finding.clicks[:_SHOWN]]
    more = " … (--json lists all its clicks)" * (len(finding.clicks) > _SHOWN)
    return " ".join(words) + more or "before any choice"


def _finding_json(finding: Finding) -> dict[str, object]:
    start = dict(zip(("scene", "entry"), finding.start or (), strict=False))
    answers = {"choices": finding.choices, "clicks": [click_text(each) for each in finding.clicks]}
    return finding.problem.to_json() | answers | ({"start": start} if start else {})


def _report(result: Exploration, machine: AnyMachine, out: Output) -> None:
    reached = sum(each.reached for each in result.coverage)
    total = sum(each.instructions for each in result.coverage)
    endings = ", ".join(f"{count:,} {how}" for how, count in result.endings.most_common())
    starts = f" and {plural(result.scenes_started, 'start')} in other scenes" * bool(result.scenes_started)
    shown = f"{result.messages - len(result.unreached):,} of {plural(result.messages, 'message')}"
    doubt = "" if result.is_complete else " Not every option was followed to its end."
    out.line(
        f"{plural(result.routes, 'route')} ({endings}){starts} reach {reached:,} of {total:,} instructions, "
        f"and show {shown}.{doubt}"
    )
    for (how, address), count in result.stops.most_common(_SHOWN):
        out.line(f"  {plural(count, 'route')} {_STOPS[how]} {place_of(machine, address)}")
    if partial := [each for each in result.coverage if each.reached < each.instructions]:
        rows = ((name, f"{done:,} of {count:,}", f"{100 * done // count}%") for name, done, count in partial)
        out.table(rows, ("scene", "reached", ""))
    if result.unreached:
        out.line(f"\n{plural(len(result.unreached), 'message')} that no route showed:")
        for said in result.unreached[:_SHOWN]:
            out.line(f"  {place_of(machine, said.address)}: {said.text}")
        if len(result.unreached) > _SHOWN:
            out.line("  … (--json lists them all)")
    if missing := missing_files(each.problem for each in result.findings):
        out.line(f"\n{missing}")
    for finding in result.findings:
        if not (missing and finding.problem.code == missing.code):
            out.line(f"\n{finding.problem}\n  {_route(finding)}")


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
@click.option("--every-scene", is_flag=True, help="Then start in each scene that has messages left to show.")
@opens_files("explore", layout=False)
def explore_command(
    path: Path,
    setup: Setup,
    max_steps: int | None,
    max_routes: int,
    every_scene: bool,
    opener: Opener,
    out: Output,
) -> int:
    """Try the choices and clicks of the script in PATH, and report coverage, messages that no route shows,
    faults and overflowing pages, with the answers that lead there. The exit status is 1 if there is a fault,
    or a menu that no route got past.
    """
    machine = open_machine(open_game(opener, path), setup)
    result = explore(
        machine, max_routes=max_routes, max_steps=max_steps or MAX_STEPS, every_scene=every_scene
    )
    out.json(
        {
            "routes": result.routes,
            "complete": result.is_complete,
            "endings": dict(result.endings),
            "stops": [
                {"ending": how, "routes": count} | place_json(machine, address)
                for (how, address), count in result.stops.most_common()
            ],
            "scenes_started": result.scenes_started,
            "coverage": {
                "reached": sum(each.reached for each in result.coverage),
                "instructions": sum(each.instructions for each in result.coverage),
                "scenes": [each._asdict() for each in result.coverage],
            },
            "messages": result.messages,
            "unreached": unreached_json(result, machine) if out.as_json else [],
            "problems": list(map(_finding_json, result.findings)),
        }
    )
    _report(result, machine, out)
    return int(any(each.problem.severity == "error" for each in result.findings))
