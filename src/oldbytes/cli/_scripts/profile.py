"""The command that counts a run's instructions: profile."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import click

from oldbytes.core import plural, warn
from oldbytes.debug import Debugger, Scripted, Setup
from oldbytes.debug._debugger import play_through, skip_pauses
from oldbytes.debug._runs.scripted import MAX_STEPS, in_turn
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files, output_option

from .options import (
    answer_options,
    open_with_run,
    run_argument,
    setup_options,
    steps_option,
    symbols_option,
    warn_of_unused,
)
from .reports import ending_problems


@command("profile")
@click.argument("path", type=PATH)
@run_argument
@setup_options
@answer_options
@symbols_option
@steps_option(MAX_STEPS, f"Stop after so many instructions (default: {MAX_STEPS:,}).")
@output_option("Write Trace Event JSON, for Perfetto or speedscope.")
@opens_files("profile", layout=False)
def profile_command(
    path: Path,
    run: Path | None,
    setup: Setup,
    scripted: Callable[[], Scripted],
    symbols: tuple[Path, ...],
    max_steps: int,
    output: Path | None,
    opener: Opener,
    out: Output,
) -> int:
    """Count the instructions of the script in PATH by routine and opcode.

    The run is RUN, a recording or a dump, or the one that --choose leads to. Given both, it goes on
    from the end of RUN. The exit status is 1 at a fault or limit.
    """
    answers, is_played = scripted(), True
    workspace, saved = open_with_run(opener, path, run)
    if saved:
        debugger = Debugger.open(saved, workspace, symbols=symbols)
        last = debugger.history[0] + max_steps
        debugger.go_to(min(debugger.history[-1], last))
        # A recording that this version cannot replay has no history, and brings a player instead.
        if answers.choices or answers.clicks or debugger.player is not skip_pauses:
            debugger.player = in_turn(debugger.player, answers)
            play_through(debugger, last)
        else:
            is_played = last < debugger.history[-1]  # A run that was saved midway has met no limit.
    else:
        debugger = Debugger.launch(workspace, setup, symbols=symbols, player=answers)
        play_through(debugger, max_steps)
    warn_of_unused(answers, debugger.machine)
    profile, status = debugger.profile(), debugger.machine.status.replace("ready", "limit")
    if output:
        profile.write_trace(output)
    routines, opcodes = list(map(asdict, profile.routines)), dict(profile.opcodes.most_common())
    counts = {"steps": profile.steps, "routines": routines, "opcodes": opcodes}
    for problem in (errors := ending_problems(debugger.machine) if is_played or status == "fault" else []):
        warn(problem)
    out.json({"status": status, **counts, "output": output and str(output)})
    out.line("\n".join([f"{plural(profile.steps, 'instruction')} ({status}).\n", *profile.lines()]))
    if output and not out.as_json:
        out.say(f"Wrote {output}.")
    if output and profile.spans_left_out:
        out.say(f"The trace leaves out the last {plural(profile.spans_left_out, 'call')}; the counts do not.")
    return int(bool(errors))
