"""The command that counts a run's instructions: profile."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import click

from oldbytes.core._internal import plural
from oldbytes.debug import Debugger, Scripted, Setup
from oldbytes.debug._internal import MAX_STEPS, play_through
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files, output_option

from ._run_options import (
    answer_options,
    refuse_setup,
    run_argument,
    setup_options,
    steps_option,
    symbols_option,
)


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
) -> None:
    """Count the instructions of the script in PATH by routine and opcode.

    The run is RUN, a recording or a dump, or the one that --choose leads to.
    """
    if run:
        refuse_setup(run, setup)
        debugger = Debugger.open(run, opener(path), symbols=symbols)
        debugger.go_to(min(debugger.history[-1], debugger.history[0] + max_steps))
    else:
        play_through(
            debugger := Debugger.launch(opener(path), setup, symbols=symbols, player=scripted()), max_steps
        )
    profile, status = debugger.profile(), debugger.machine.status.replace("ready", "limit")
    if output:
        profile.write_trace(output)
    routines, opcodes = list(map(asdict, profile.routines)), dict(profile.opcodes.most_common())
    out.json({"status": status, "steps": profile.steps, "routines": routines, "opcodes": opcodes})
    out.line("\n".join([f"{plural(profile.steps, 'instruction')} ({status}).\n", *profile.lines()]))
    if output and profile.spans_left_out:
        out.say(f"The trace leaves out the last {plural(profile.spans_left_out, 'call')}; the counts do not.")
