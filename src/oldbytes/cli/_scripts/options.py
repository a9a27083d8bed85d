"""The options that the commands which run and debug scripts share."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click
from click.core import ParameterSource

from oldbytes.core import InvalidValueError, NotFoundError, Problem, UnsupportedError, Workspace, plural, warn
from oldbytes.debug import Debugger, Dump, Recording, Scripted, Setup
from oldbytes.debug._history.dumps import game_of, is_saved_run, read_run
from oldbytes.debug._machine.opening import AnyMachine
from oldbytes.debug._machine.user_input import parse_assignments, parse_click, unquoted
from oldbytes.debug._runs.scripted import MAX_STEPS
from oldbytes.plugin.commands import PATH, Opener

Callback = Callable[..., int | None]

_START_TIME = Setup().start_time
_SETUP_PARAMETERS = ("scene", "entry", "assignments", "seed", "time", "lenient")

symbols_option = click.option(
    "--symbols",
    type=PATH,
    multiple=True,
    metavar="PATH",
    help="A symbol file, a store, or the folder that was packed.",
)
check_option = click.option(
    "--check",
    "checks",
    multiple=True,
    metavar="EXPRESSION",
    help="An invariant, or unset-read, or stack-balance.",
)
run_argument = click.argument("run", type=PATH, required=False)


def steps_option(default: int | None, help: str) -> Callable[[Callback], Callback]:
    return click.option("--max-steps", type=click.IntRange(1), default=default, metavar="N", help=help)


max_steps_option = steps_option(None, f"Stop a run after so many instructions (default: {MAX_STEPS:,}).")


def with_checks(debugger: Debugger, checks: Sequence[str]) -> Debugger:
    for check in checks:
        debugger.checks.add(check)
    return debugger


@contextmanager
def _shape_of(option: str) -> Iterator[None]:
    try:
        yield
    except InvalidValueError as error:
        raise click.BadParameter(error.message, param_hint=option) from None


def setup_options(function: Callback) -> Callback:
    """Add the options that say how a run starts, and pass them as ``setup``."""

    @click.option("--scene", type=int, metavar="N", help="Start here, and not where the game does.")
    @click.option("--entry", type=int, default=0, metavar="N", help="Start at this entry of the scene.")
    @click.option("--set", "assignments", multiple=True, metavar="NAME=VALUE", help="Set a variable first.")
    @click.option(
        "--seed", type=int, default=0, metavar="N", help="Start the random numbers here (default: 0)."
    )
    @click.option(
        "--time",
        default=_START_TIME,
        metavar="DATE",
        help=f"Start the clock at this (default: {_START_TIME}).",
    )
    @click.option("--lenient/--strict", help="Repair faults and go on, or stop at the first (the default).")
    @functools.wraps(function)
    def with_setup(
        scene: int | None,
        entry: int,
        assignments: Sequence[str],
        seed: int,
        time: str,
        lenient: bool,
        **rest: object,
    ) -> int | None:
        with _shape_of("--set"):
            variables, time = parse_assignments(assignments), unquoted(time)
        setup = Setup(
            scene=scene, entry=entry, variables=variables, seed=seed, start_time=time, lenient=lenient
        )
        return function(setup=setup, **rest)

    return with_setup


def answer_options(function: Callback) -> Callback:
    """Add the scripted answers, and pass what makes a player of them as ``scripted``."""

    @click.option("--choose", multiple=True, metavar="N,N…", help="The options to choose, counting from 0.")
    @click.option(
        "--click", "clicks", multiple=True, metavar="X,Y[,right]", help="Where to click when asked."
    )
    @functools.wraps(function)
    def with_answers(choose: Sequence[str], clicks: Sequence[str], **rest: object) -> int | None:
        words = re.findall(r"[^\s,;]+", " ".join(unquoted(each).strip("[]") for each in choose))
        if wrong := [word for word in words if not re.fullmatch("-?[0-9]{1,9}", word)]:
            raise click.BadParameter(
                f"expected numbers, as in 0,2, found {wrong[0]!r}", param_hint="--choose"
            )
        with _shape_of("--click"):
            answers = list(map(int, words)), list(map(parse_click, clicks))
        return function(scripted=lambda: Scripted(*answers), **rest)

    return with_answers


def open_game(opener: Opener, path: Path) -> Workspace:
    """For a command that cannot take a saved run in this place."""
    if is_saved_run(path):
        raise UnsupportedError(
            "expected a game, found a file of the debugger's; try oldbytes debug", file=str(path)
        )
    return opener(path)


def in_order(path: Path, run: Path | None) -> tuple[Path | None, Path | None]:
    """The game and the saved run, whichever was named first."""
    return (run, path) if is_saved_run(path) and not (run and is_saved_run(run)) else (path, run)


def open_with_run(opener: Opener, path: Path, run: Path | None) -> tuple[Workspace, Dump | Recording | None]:
    """A saved run that is named alone finds its game."""
    game, run = in_order(path, run)
    if run:
        refuse_setup(run)
    saved = read_run(run) if run else None
    if saved and not game:
        game = game_of(saved)
    if not game:
        raise NotFoundError("its game is not where it was; name that before it", file=str(run))
    return open_game(opener, game), saved


def refuse_setup(run: Path) -> None:
    """A saved run starts as it did, so options that say otherwise would have no effect."""
    context = click.get_current_context()
    for option in context.command.params:
        name = option.name or ""
        if name in _SETUP_PARAMETERS and context.get_parameter_source(name) is not ParameterSource.DEFAULT:
            flags = "/".join([*option.opts, *option.secondary_opts])
            raise click.UsageError(f"the saved run {run} has its own start; leave out {flags}")


def warn_of_unused(answers: Scripted, machine: AnyMachine) -> None:
    """Answers that are left when the script has ended were meant for some other route."""
    for noun, left in ("choice", answers.choices), ("click", answers.clicks):
        if left and machine.status == "halted":
            warn(Problem("unused-answers", "warning", f"{plural(len(left), noun)} never came up"))
