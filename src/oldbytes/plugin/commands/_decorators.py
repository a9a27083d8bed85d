"""The options, error handling and exit status that all commands share."""

import functools
import inspect
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import click

from oldbytes.core import (
    Document,
    Error,
    InvalidValueError,
    Problem,
    UnsupportedError,
    Workspace,
    limits,
    listening,
)
from oldbytes.core._internal import UNKNOWN, printable

from .._opening import open_workspace
from .._registry import installed_games
from ._arguments import NUMBER
from ._output import Output, format_problem
from ._progress import ProgressBars

Callback = Callable[..., int | None]
D = TypeVar("D", bound=Document)

_LIMIT_NAMES = ", ".join(field.name.replace("_", "-") for field in fields(limits))
_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}


def command(name: str | None = None, **settings: Any) -> Callable[[Callback], click.Command]:
    """Like ``click.command``, adding ``--debug`` and ``--limit``, progress bars and error messages.

    A function with a parameter ``out`` is given an `Output`, and its command takes ``--json``.
    It returns its exit status: nothing or 0 for done, 1 for errors or differences found.
    """

    def decorate(function: Callback) -> click.Command:
        reports = "out" in inspect.signature(function).parameters

        @functools.wraps(function)
        def run(*, debug: bool, limit: tuple[str, ...], as_json: bool = False, **arguments: object) -> None:
            context = click.get_current_context()
            out = Output(as_json=as_json)
            if reports:
                arguments["out"] = out
            debug = debug or context.find_root().params.get("debug", False)
            context.exit(_run(functools.partial(function, **arguments), out, limit, debug=debug))

        made: click.Command = click.command(name, **settings)(run)
        if reports:
            made.params.append(
                click.Option(["--json", "as_json"], is_flag=True, help="Print the result as JSON.")
            )
        made.params += [
            click.Option(
                ["--limit"],
                multiple=True,
                metavar="NAME=N",
                help=f"Raise one of {_LIMIT_NAMES}, as in member-bytes=1G.",
            ),
            click.Option(["--debug"], is_flag=True, help="Show a traceback on failure."),
        ]
        return made

    return decorate


def _run(work: Callable[[], int | None], out: Output, changed_limits: tuple[str, ...], *, debug: bool) -> int:
    bars = ProgressBars()

    def on_problem(problem: Problem) -> None:
        bars.clear()
        out.warnings.append(problem)
        click.echo(format_problem(problem), err=True)

    try:
        with limits.changed(**dict(map(_parse_limit, changed_limits))), listening(on_problem, bars):
            status = work() or 0
        return status or int(any(problem.severity == "error" for problem in out.warnings))
    except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
        raise
    except Exception as error:
        if debug:
            raise
        failure = _as_error(error)
    finally:
        bars.clear()
    click.echo(f"{click.style('oldbytes:', fg='red', bold=True)} {printable(str(failure))}", err=True)
    out.json({"problems": [problem.to_json() for problem in (*out.warnings, Problem.from_error(failure))]})
    return 2


def _as_error(error: Exception) -> Error:
    if isinstance(error, Error):
        return error
    if isinstance(error, OSError):
        return Error(
            error.strerror or str(error), file=error.filename and str(error.filename), code="storage"
        )
    if isinstance(error, MemoryError):
        return Error("the machine ran out of memory", code="limit")
    return Error(
        f"this is a fault in oldbytes ({type(error).__name__}: {error}); "
        "please report it, with what --debug prints",
        code="internal",
    )


def _parse_limit(text: str) -> tuple[str, int]:
    match = re.fullmatch(r"([a-z_-]+)=([0-9]{1,18})([kmg]?)(?:i?b)?", text.lower())
    if match is None:
        raise InvalidValueError(f"expected --limit NAME=N, as in member-bytes=1G, found {text!r}")
    return match[1].replace("-", "_"), int(match[2]) * _UNITS[match[3]]


@dataclass(frozen=True)
class Opener:
    """Opens paths with the options that the user gave. The workspaces close when the command ends."""

    keywords: Mapping[str, Any]
    """Those options, as keywords of `oldbytes.open`."""

    def __call__(self, path: str | os.PathLike[str], *, any_format: bool = False) -> Workspace:
        """A folder, or a file, which must be in a known format unless ``any_format`` is set."""
        workspace = click.get_current_context().with_resource(open_workspace(path, **self.keywords))
        if not any_format and not workspace.is_folder:
            _require_known(workspace.document())
        return workspace

    def document(self, path: str | os.PathLike[str], kind: type[D], expected: str) -> D:
        """A file whose document is a ``kind``. ``expected`` says that in words, such as "a level"."""
        document = self(path).document()
        if not isinstance(document, kind):
            found = f"{document.format.title} ({document.format.name})"
            raise UnsupportedError(f"expected {expected}, found: {found}", file=document.name)
        return document


def _require_known(document: Document) -> None:
    if document.format is not UNKNOWN:
        return
    start = document.source.read(0, 8).hex(" ")
    found = f"its {len(document.source):,} bytes, starting {start}, are" if start else "it is empty, which is"
    takes_layout = any(each.name == "layout" for each in click.get_current_context().command.params)
    advice = "; to describe one, use --layout FILE.py:Record" * takes_layout
    raise UnsupportedError(
        f"{found} no format that oldbytes knows{advice}", file=document.file, code="unknown-format"
    )


def opens_files(command_name: str, *, layout: bool = True) -> Callable[[Callback], Callback]:
    """Add ``--layout`` and the games' options for ``command_name``, and pass an `Opener` as ``opener``."""
    options: dict[str, dict[str, Any]] = {}
    if layout:
        options = {
            "layout": {"metavar": "FILE.py:Record", "help": "Read the file with this declaration of yours."},
            "offset": {
                "metavar": "N",
                "type": NUMBER,
                "help": "Where the layout starts in the file.",
            },
            "endian": {
                "type": click.Choice(["little", "big"]),
                "help": "Read the layout in this byte order.",
            },
        }
    word = command_name.split()[0]
    owners = [game for game in installed_games() if any(each.name == word for each in game.commands)]
    for game in installed_games():
        for option in game.options:
            if command_name in option.commands or (not option.commands and (not owners or game in owners)):
                choices = f"[{'|'.join(option.type.choices)}]" if option.type.choices else None
                options[option.name] = {
                    "is_flag": option.type.kind == "bool",
                    "metavar": option.metavar or choices,
                    "help": f"{game.title}: {option.help}",
                }

    def decorate(function: Callback) -> Callback:
        @functools.wraps(function)
        def run(**arguments: object) -> int | None:
            given = {name: arguments.pop(name) for name in options}
            return function(opener=Opener({k: v for k, v in given.items() if v is not None}), **arguments)

        for name, settings in reversed(options.items()):
            click.option(f"--{name.replace('_', '-')}", name, default=None, **settings)(run)
        return run

    return decorate
