"""``oldbytes soak``: random routes, played unattended."""

import re
from dataclasses import replace
from pathlib import Path

import click

from oldbytes.core import ConflictError, Problem, plural, track
from oldbytes.debug import Debugger, Setup, soak
from oldbytes.debug._debugger import SOAK_STEPS, Trouble
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files, output_option

from .options import (
    check_option,
    open_game,
    setup_options,
    steps_option,
    symbols_option,
    with_checks,
)


def _dump_name(trouble: Trouble) -> str:
    cause = re.sub(r"[^A-Za-z0-9]+", "-", trouble.cause).strip("-")[:40] or "check"
    return f"{cause}-{trouble.address.unit}-{trouble.address.offset:X}"


def _problem(trouble: Trouble) -> Problem:
    dump, (unit, offset) = trouble.dump, trouble.address
    if dump.fault:
        return dump.fault.problem()
    code = "step-limit" if trouble.is_limit else "failed-check"
    return Problem(code, "error", dump.message, file=dump.unit_names[unit], offset=offset)


@command("soak")
@click.argument("path", type=PATH)
@setup_options
@symbols_option
@check_option
@click.option(
    "--runs", type=click.IntRange(1), default=100, metavar="N", help="How many routes (default: 100)."
)
@steps_option(SOAK_STEPS, f"Give up a route after so many instructions (default: {SOAK_STEPS:,}).")
@output_option("The folder for the dumps (default: dumps).")
@opens_files("soak", layout=False)
def soak_command(
    path: Path,
    setup: Setup,
    symbols: tuple[Path, ...],
    checks: tuple[str, ...],
    runs: int,
    max_steps: int,
    output: Path | None,
    opener: Opener,
    out: Output,
) -> int:
    """Play random routes through the script in PATH, with seeds that count up from --seed, and write a dump
    for each cause of failure. Ctrl+C ends it early. The exit status is 1 if a route failed.
    """
    workspace, folder = open_game(opener, path), output or Path("dumps")
    if folder.exists() and not folder.is_dir():
        raise ConflictError("it is a file; name a folder for the dumps with -o", file=str(folder))
    result = soak(
        lambda seed: with_checks(
            Debugger.launch(workspace, replace(setup, seed=seed), symbols=symbols), checks
        ),
        track(range(setup.seed, setup.seed + runs), "Playing"),
        max_steps=max_steps,
    )
    endings = ", ".join(f"{count:,} {ending}" for ending, count in result.endings.most_common())
    out.line(f"{plural(result.endings.total(), 'route')} ({endings}), {plural(result.steps, 'step')}.")
    groups, names = [], list[str]()
    for trouble in result.troubles:
        names.append(name := _dump_name(trouble))
        file = folder / f"{name}{f'-{len(names)}' * (names.count(name) > 1)}.obdump"
        trouble.dump.write(file)
        out.line(f"\n{plural(len(trouble.seeds), 'route')}: {trouble.dump}\n  {file.as_posix()}")
        facts = {"cause": trouble.cause, "message": trouble.dump.message, "place": trouble.dump.place}
        groups.append(facts | {"address": str(trouble.address), "seeds": trouble.seeds, "dump": str(file)})
    out.json(
        {
            "runs": result.endings.total(),
            "endings": dict(result.endings),
            "steps": result.steps,
            "interrupted": result.is_interrupted,
            "groups": groups,
            "output": str(folder) if groups else None,
            "problems": [_problem(each).to_json() for each in result.troubles],
        }
    )
    if groups and not out.as_json:
        out.say(f"Wrote {plural(len(groups), 'dump')} to {folder}.")
    return int(bool(groups))
