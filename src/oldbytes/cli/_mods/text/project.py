"""The commands of a translation project."""

from pathlib import Path

import click

from oldbytes.core import listening, plural
from oldbytes.plugin._opening import open_workspace
from oldbytes.plugin.commands import (
    PATH,
    Opener,
    Output,
    allow_option,
    command,
    force_option,
    opens_files,
    output_option,
    overwrite_option,
)
from oldbytes.translate import (
    Project,
    Status,
    start_project,
)
from oldbytes.translate._project.settings import FileFormat
from oldbytes.translate._project.tables import DOUBTFUL_FILE

from .reporting import all_option, count_errors, report_progress, reported, skip_option

_project_argument = click.argument("folder", metavar="PROJECT", type=PATH)


def _undecided(count: int, folder: Path) -> str:
    where = f"decide in {folder / DOUBTFUL_FILE}"
    return (
        f" Not counted: {plural(count, 'doubtful string')} that players may read; {where}." if count else ""
    )


@command("init")
@click.argument("game", type=PATH)
@_project_argument
@click.option(
    "--language", required=True, metavar="CODE", help="The translation's language, such as pl or pt-BR."
)
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["po", "csv", "xlsx"]),
    default="po",
    metavar="SUFFIX",
    help="Of the files in text/: po (the default), csv or xlsx.",
)
@click.option(
    "--font", type=PATH, metavar="FILE", help="A TrueType font with the letters that the game lacks."
)
@opens_files("text init")
def init_command(
    game: Path,
    folder: Path,
    language: str,
    file_format: FileFormat,
    font: Path | None,
    opener: Opener,
    out: Output,
) -> None:
    """Start a project that translates GAME, in the folder PROJECT.

    The game is never changed. The options are kept in the project's oldbytes.toml, and the language picks
    those that you leave out.
    """
    opener(game).close()
    with (
        start_project(
            game,
            folder,
            open_workspace,
            language=language,
            format=file_format,
            font=font,
            options=opener.keywords,
        ) as project,
        listening(lambda problem: None),
    ):
        progress, undecided = project.progress(), project.undecided
    count = plural(sum(each.messages for each in progress), "message")
    sentence = f"Started {folder}, with {count} in {folder / 'text'}.{_undecided(undecided, folder)}"
    out.done(sentence, output=str(folder), undecided=undecided, **report_progress(progress, out))


def _end(status: Status, sentence: str, folder: Path, out: Output) -> int:
    facts = report_progress(status.progress, out)
    out.done(
        " ".join([sentence + _undecided(status.undecided, folder), *dict.fromkeys(status.advice)]),
        output=status.output and str(status.output),
        undecided=status.undecided,
        advice=status.advice,
        **facts,
    )
    return int(count_errors(status.problems) > 0)


@command("status")
@_project_argument
@all_option
def status_command(folder: Path, show_all: bool, out: Output) -> int:
    """Show a project's progress and problems."""
    with reported(out, show_all=show_all) as problems, Project(folder, open_workspace) as project:
        status = project.status()
        problems.extend(status.problems)
    done, total = (
        sum(getattr(each, name) for each in status.progress) for name in ("translated", "messages")
    )
    errors = plural(count_errors(status.problems), "error")
    facts = report_progress(status.progress, out)
    out.line(
        f"{done:,} of {plural(total, 'message')} translated; {errors}.{_undecided(status.undecided, folder)}"
    )
    out.json({"undecided": status.undecided, **facts})
    return int(count_errors(status.problems) > 0)


@command("update")
@_project_argument
@all_option
def update_command(folder: Path, show_all: bool, out: Output) -> None:
    """Make a project's rows follow its game, after that was updated or a doubtful string was taken in."""
    with reported(out, show_all=show_all), Project(folder, open_workspace) as project:
        progress = project.update()
        status = Status((), progress, project.undecided)
    count = plural(sum(each.messages for each in progress), "message")
    _end(status, f"{folder / 'text'} has a row for each of {count}.", folder, out)


@command("build")
@_project_argument
@output_option("The translated game (default: build in PROJECT). The next build goes over it.")
@skip_option
@force_option
@overwrite_option
@allow_option
@all_option
def build_command(
    folder: Path,
    output: Path | None,
    skip_errors: bool,
    force: bool,
    overwrite: tuple[str, ...],
    show_all: bool,
    out: Output,
) -> int:
    """Write a translated copy of a project's game.

    Everything is checked first. If there is an error, nothing is written.
    """
    with reported(out, show_all=show_all) as problems, Project(folder, open_workspace) as project:
        status = project.build(output, skip_errors=skip_errors, force=force, overwrite=overwrite)
        problems.extend(status.problems)
    count = plural(sum(each.translated for each in status.progress), "translated message")
    refusal = f"Nothing was written: {plural(count_errors(status.problems), 'error')}."
    return _end(status, f"Built {status.output}, with {count}." if status.output else refusal, folder, out)
