"""``oldbytes run``: playing a script without its game."""

import io
from collections.abc import Callable
from pathlib import Path

import click

from oldbytes.core import Problem, UnsupportedError, abridged, listening, plural, warn, write_file
from oldbytes.debug import Answer, HasScreen, Scripted, Setup, Wait, open_machine, run
from oldbytes.debug._runs.scripted import MAX_STEPS
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files

from .options import answer_options, max_steps_option, open_game, setup_options, warn_of_unused
from .reports import ending, ending_problems, missing_files, run_json
from .terminal_player import Terminal

_SETTLING_MS = 60_000
"""A screenshot shows what a player sees who waits this long, so that nothing is caught half faded."""


def _png(screen: HasScreen) -> bytes:
    from PIL import Image

    Image.fromarray(screen.picture(_SETTLING_MS)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@command("run")
@click.argument("path", type=PATH)
@setup_options
@answer_options
@max_steps_option
@click.option("--media", is_flag=True, help="Print the commands for graphics and sound too.")
@click.option("--until", type=click.Choice(["wait"]), help="Stop at the first wait that is given no answer.")
@click.option(
    "--screenshot", "output", type=PATH, metavar="OUT.png", help="Save the frame where the run stops."
)
@opens_files("run", layout=False)
def run_command(
    path: Path,
    setup: Setup,
    scripted: Callable[[], Scripted],
    max_steps: int | None,
    media: bool,
    until: str | None,
    output: Path | None,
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
    if output and not isinstance(machine, HasScreen):
        raise UnsupportedError(
            "this game's machine draws no pictures; leave out --screenshot", file=str(path)
        )
    if output and output.suffix.lower() != ".png":
        raise click.BadParameter(
            f"expected a name that ends in .png, found {output.name!r}", param_hint="--screenshot"
        )

    def while_answers_last(wait: Wait) -> Answer | None:
        return terminal.answer(wait) if answers.choices or answers.clicks else None

    result = run(machine, while_answers_last if until else terminal.answer, max_steps=max_steps or MAX_STEPS)
    terminal.say(machine.unfinished_message())
    if output and isinstance(machine, HasScreen):
        with listening(result.problems.append):
            write_file(output, _png(machine))
    missing = missing_files(result.problems)
    for problem in result.problems:
        if out.as_json or not (missing and problem.code == missing.code):
            warn(problem)
    if missing and not out.as_json:
        warn(missing)
    if result.skipped:
        some = abridged(f"{name} ×{count:,}" for name, count in result.skipped.most_common())
        message = f"skipped {plural(len(result.skipped), 'unknown opcode')}: {some}"
        warn(Problem("unknown-opcode", "note", message))
    warn_of_unused(answers, machine)
    out.json(run_json(result, errors := ending_problems(machine)) | {"screenshot": output and str(output)})
    if result.fault or not out.as_json:
        out.say(ending(result, machine))
    if output and not out.as_json:
        out.say(f"Wrote {output}.")
    return int(any(each.severity == "error" for each in (*result.problems, *errors)))
