"""The command that debugs a script at a prompt: debug."""

import codecs
import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

import click

from oldbytes.core import (
    Error,
    FormatError,
    NotFoundError,
    Problem,
    decode_text,
    printable,
    storage_errors,
    unix_lines,
    warn,
)
from oldbytes.debug import Debugger, Prompt, Recording, Scripted, Setup
from oldbytes.debug._history.dumps import game_of, read_run
from oldbytes.debug._runs.scripted import MAX_STEPS, in_turn
from oldbytes.plugin.commands import PATH, Opener, command, opens_files

from .options import (
    answer_options,
    check_option,
    in_order,
    refuse_setup,
    run_argument,
    setup_options,
    steps_option,
    symbols_option,
    warn_of_unused,
    with_checks,
)


def _open_run(
    run: Path, game: Path | None, opener: Opener, symbols: Sequence[Path], other_build: bool
) -> Debugger:
    """With no game named, try where it was. A dump can do without."""
    if game is not None:
        return Debugger.open(run, opener(game), symbols=symbols, other_build=other_build)
    saved = read_run(run)
    try:
        if not (game := game_of(saved)):
            raise NotFoundError("its game is not where it was", file=str(run))
        return _open_run(run, game, opener, symbols, other_build)
    except Error as error:
        if isinstance(saved, Recording):
            error.message += f". To name the game: oldbytes debug GAME {run}"
            raise
        message = f"{error.message}. It can only be looked at; to move in it: oldbytes debug GAME {run}"
        warn(Problem("no-game", "warning", message, file=error.file))
        return Debugger.open(saved)


@contextmanager
def _logging_to(path: Path | None) -> Iterator[None]:
    if path is None:
        yield
        return
    with storage_errors("write it", path):
        handler: logging.Handler = (
            logging.StreamHandler()
            if path == Path("-")
            else logging.FileHandler(path, encoding="utf-8", errors="backslashreplace")
        )
    handler.setFormatter(logging.Formatter("%(step)s %(address)s [%(channel)s] %(message)s"))
    logger = logging.getLogger("oldbytes.script")
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)
    try:
        yield
    finally:
        logger.setLevel(level)
        logger.removeHandler(handler)
        handler.close()


def _piped_lines() -> Iterator[str]:
    """Each as soon as it comes, since another program may wait for the reply to it."""
    stream = sys.stdin.buffer
    first = stream.readline()
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        first += stream.read()  # UTF-16 cannot be split at a byte.
    for number, data in enumerate(chain([first], stream)):
        try:
            yield from unix_lines(decode_text(data)).split("\n")
        except FormatError as error:
            error.line = number + (error.line or 1)
            raise error.locate(file="standard input") from None


def _history_file() -> Path | None:
    with suppress(OSError):
        path = Path(click.get_app_dir("oldbytes"), "debug-history")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        return path
    return None


@command("debug")
@click.argument("path", type=PATH)
@run_argument
@setup_options
@answer_options
@symbols_option
@check_option
@click.option(
    "-c",
    "--command",
    "commands",
    multiple=True,
    metavar="COMMAND",
    help="Run this command, and read no others.",
)
@click.option("--other-build", is_flag=True, help="Give RUN's answers to a build that it was not made with.")
@click.option(
    "--log", type=PATH, metavar="FILE", help="Add every channel's output to this file; - is stderr."
)
@click.option(
    "--dump", type=PATH, metavar="FILE", help="Write a minidump if it is left at a fault or failed check."
)
@steps_option(
    None, f"Pause any motion after so many instructions (default without a terminal: {MAX_STEPS:,})."
)
@opens_files("debug", layout=False)
def debug_command(
    path: Path,
    run: Path | None,
    setup: Setup,
    scripted: Callable[[], Scripted],
    symbols: tuple[Path, ...],
    checks: tuple[str, ...],
    commands: tuple[str, ...],
    other_build: bool,
    log: Path | None,
    dump: Path | None,
    max_steps: int | None,
    opener: Opener,
) -> int:
    """Debug the script in PATH, from its start or from RUN, a recording or a dump. PATH may be RUN itself.

    Commands come from the terminal or a pipe; help lists them. The exit status is 2 if a piped one failed.
    """
    game, run = in_order(path, run)
    if run:
        refuse_setup(run)
        debugger = _open_run(run, game, opener, symbols, other_build)
    elif other_build:
        raise click.UsageError("--other-build needs a RUN, a recording or a dump, to take the answers from")
    else:
        debugger = Debugger.launch(opener(path), setup, symbols=symbols)
    answers = scripted()
    # Clicks that were not given are left to the prompt.
    debugger.player = in_turn(
        debugger.player, lambda wait: answers(wait) if wait.kind != "click" or answers.clicks else None
    )
    is_interactive = not commands and sys.stdin.isatty() and sys.stdout.isatty()
    with _logging_to(log):
        prompt = Prompt(
            with_checks(debugger, checks),
            show=lambda line: click.echo(printable(line)),
            complain=lambda line: click.echo(printable(line), err=True),
            max_steps=max_steps or (None if is_interactive else MAX_STEPS),
        )
        failures = 0
        if is_interactive:
            prompt.interact(_history_file())
        else:
            failures = prompt.read(commands or _piped_lines())
    warn_of_unused(answers, debugger.machine)
    if dump and (debugger.machine.fault or debugger.stop.failure):
        debugger.dump().write(dump)
        click.echo(printable(f"Wrote {dump}."), err=True)
    return 2 if failures else 0
