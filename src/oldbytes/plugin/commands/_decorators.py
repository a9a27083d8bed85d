"""The options, error handling and exit status that all commands share."""

import errno
import functools
import inspect
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from typing import Any

import click

from oldbytes.core import Error, Problem, RefusedError, limits, listening, plural, printable
from oldbytes.core._conflicts import MergeError

from .._registry import explain_failure, report_clash
from ._opener import Callback, GameOption
from ._output import Output, format_problem
from ._paths import expand_patterns, sparing_inputs
from ._progress import ProgressBars

_LIMIT_NAMES = [field.name.replace("_", "-") for field in fields(limits)]
_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}
_HEARD = "oldbytes.heard"
_SHOWN_REFUSALS = 20


@contextmanager
def loading_games(context: click.Context) -> Iterator[None]:
    """Print the warnings of the block, and keep them for the JSON of the command that follows."""

    def on_problem(problem: Problem) -> None:
        context.meta.setdefault(_HEARD, []).append(problem)
        click.echo(format_problem(problem), err=True)

    with listening(on_problem):
        yield


def command(name: str | None = None, **settings: Any) -> Callable[[Callback], click.Command]:
    """Like ``click.command``, adding ``--debug`` and ``--limit``, progress bars and error messages.

    A function with a parameter ``out`` is given an `Output`, and its command takes ``--json``.
    It returns its exit status: nothing or 0 for done, 1 for errors or differences found. An error that
    it reports with `oldbytes.core.warn` makes the status 1 too.
    """

    def decorate(function: Callback) -> click.Command:
        reports = "out" in inspect.signature(function).parameters

        @functools.wraps(function)
        def run(*, debug: bool, limit: dict[str, int], as_json: bool = False, **arguments: object) -> None:
            context = click.get_current_context()
            out = Output(as_json=as_json)
            if reports:
                arguments["out"] = out
            debug = debug or context.find_root().params.get("debug", False)

            def work() -> int | None:
                out.warnings += context.meta.pop(_HEARD, [])
                for option in dropped:
                    report_clash(
                        f"the option {option.opts[0]} of the game {option.game.name}", "this command"
                    )
                arguments.update(list(expand_patterns(made, arguments)))
                with sparing_inputs(made, arguments):
                    return function(**arguments)

            context.exit(_run(work, out, limit, debug=debug))

        made: click.Command = click.command(name, **settings)(run)
        # In a group's list, click would cut the sentence off at the end of the line.
        made.short_help = made.short_help or re.split(r"(?<=\.)\s", made.help or "")[0]
        if reports:
            made.params.append(
                click.Option(["--json", "as_json"], is_flag=True, help="Print the result as JSON.")
            )
        made.params += [
            click.Option(
                ["--limit"],
                multiple=True,
                metavar="NAME=N",
                callback=lambda context, parameter, texts: dict(map(_parse_limit, texts)),
                shell_complete=lambda context, parameter, start: [
                    f"{name}=" for name in _LIMIT_NAMES if name.startswith(start)
                ],
                help=f"Raise one of {', '.join(_LIMIT_NAMES)}, as in member-bytes=1G.",
            ),
            click.Option(["--debug"], is_flag=True, help="Show a traceback on failure."),
        ]
        dropped = _drop_clashing_options(made)
        return made

    return decorate


def _drop_clashing_options(made: click.Command) -> list[GameOption]:
    taken = {"--help"}.union(
        *([*each.opts, *each.secondary_opts] for each in made.params if not isinstance(each, GameOption))
    )
    dropped = [each for each in made.params if isinstance(each, GameOption) and each.opts[0] in taken]
    made.params = [each for each in made.params if each not in dropped]
    return dropped


def _run(work: Callable[[], int | None], out: Output, changed_limits: dict[str, int], *, debug: bool) -> int:
    bars = ProgressBars()

    def on_problem(problem: Problem) -> None:
        bars.clear()
        out.warnings.append(problem)
        click.echo(format_problem(problem), err=True)

    try:
        with limits.changed(**changed_limits), listening(on_problem, bars):
            status = work() or 0
        return status or int(any(problem.severity == "error" for problem in out.warnings))
    except (click.ClickException, click.exceptions.Exit):
        raise
    except (Exception, KeyboardInterrupt) as error:
        if _is_closed_pipe(error):  # The reader, such as head, has all that it wants.
            return 2
        bars.clear()
        if isinstance(error, KeyboardInterrupt | click.Abort):
            report_failure(Error("interrupted", code="interrupted"), out)
        else:
            report_failure(explain_failure(error), out)
        if debug:
            raise
        return 2
    finally:
        bars.clear()


def _is_closed_pipe(error: BaseException) -> bool:
    """Windows calls it an invalid argument."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (is_invalid and sys.platform == "win32")


def report_failure(failure: Error, out: Output) -> None:
    problems, lines, sentence = [Problem.from_error(failure)], [], str(failure)
    if isinstance(failure, RefusedError):
        problems, lines = failure.problems, list(map(format_problem, failure.problems[:_SHOWN_REFUSALS]))
        flags = " ".join(f"--allow {code}" for code in failure.codes)
        sentence = f"nothing was written: {plural(len(problems), 'error')}. If you mean it, add {flags}"
    elif isinstance(failure, MergeError):
        problems, lines = failure.problems, list(map(format_problem, failure.problems[:_SHOWN_REFUSALS]))
        sentence = f"nothing was written: {plural(len(problems), 'conflict')}"
    lines.append(f"{click.style('oldbytes:', fg='red', bold=True)} {printable(sentence)}")
    # The failure may be that one of these streams cannot be written.
    with suppress(OSError):
        click.echo("\n".join(lines), err=True)
    with suppress(OSError):
        out.json({"problems": [problem.to_json() for problem in problems]})


def _parse_limit(text: str) -> tuple[str, int]:
    match = re.fullmatch(r"([a-z_-]+)=([0-9]{1,18})([kmg]?)(?:i?b)?", text.lower())
    if match is None:
        raise click.BadParameter(f"expected NAME=N, as in member-bytes=1G, found {text!r}")
    if match[1].replace("_", "-") not in _LIMIT_NAMES:
        raise click.BadParameter(f"there is no limit {match[1]!r}; the limits are {', '.join(_LIMIT_NAMES)}")
    return match[1].replace("-", "_"), int(match[2]) * _UNITS[match[3]]
