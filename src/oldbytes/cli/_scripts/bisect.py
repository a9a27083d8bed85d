"""``oldbytes bisect``: the opcode module that a fault needs."""

from collections.abc import Callable
from pathlib import Path

import click

from oldbytes.core import NotFoundError, listening, plural
from oldbytes.debug import Debugger, Scripted, Setup, bisect
from oldbytes.debug._runs.scripted import MAX_STEPS, in_turn
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files

from .options import (
    answer_options,
    check_option,
    open_with_run,
    run_argument,
    setup_options,
    steps_option,
    with_checks,
)


@command("bisect")
@click.argument("path", type=PATH)
@run_argument
@setup_options
@answer_options
@check_option
@steps_option(MAX_STEPS, f"Give up a run after so many instructions (default: {MAX_STEPS:,}).")
@opens_files("bisect", layout=False)
def bisect_command(
    path: Path,
    run: Path | None,
    setup: Setup,
    scripted: Callable[[], Scripted],
    checks: tuple[str, ...],
    max_steps: int,
    opener: Opener,
    out: Output,
) -> None:
    """Find the opcode modules that a fault needs, by switching the others off.

    The answers come from RUN, a dump or a recording, and then from --choose.
    """
    workspace, saved = open_with_run(opener, path, run)

    def launch() -> Debugger:
        if not saved:
            return with_checks(Debugger.launch(workspace, setup, player=scripted()), checks)
        # With a module off the steps differ, as they do in another build.
        debugger = Debugger.open(saved, workspace, other_build=True)
        debugger.player = in_turn(debugger.player, scripted())
        return with_checks(debugger, checks)

    def launch_again() -> Debugger:
        with listening(lambda problem: None):
            return launch()

    first = [launch()]
    result = bisect(lambda: first.pop() if first else launch_again(), max_steps=max_steps)
    if result.stop.reason not in ("fault", "check"):
        raise NotFoundError(
            f"this run does not fail, so there is nothing to bisect. {result.stop.text}", file=str(path)
        )
    trials = [{"off": off, "fails": fails} for off, fails in result.trials]
    out.json({"failure": result.stop.text, "needed": result.needed, "trials": trials})
    out.line(result.stop.text)
    needs = ", ".join(result.needed) or "no module: it happens with all of them off"
    out.line(f"After {plural(len(trials), 'run')}: it needs {needs}.")
