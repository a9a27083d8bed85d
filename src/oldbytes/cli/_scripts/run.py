"""``oldbytes run``: playing a script without its game."""

from collections.abc import Callable
from pathlib import Path

import click

from oldbytes.core import Problem, abridged, plural, warn
from oldbytes.debug import Scripted, Setup, open_machine, run
from oldbytes.debug._runs.scripted import MAX_STEPS
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files

from .options import answer_options, max_steps_option, open_game, setup_options, warn_of_unused
from .reports import ending, ending_problems, run_json
from .terminal_player import Terminal


@command("run")
@click.argument("path", type=PATH)
@setup_options
@answer_options
@max_steps_option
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
