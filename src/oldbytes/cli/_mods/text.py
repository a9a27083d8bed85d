"""The commands for translators: a project's init, status, update and build, and export and import."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, astuple, replace
from pathlib import Path

import click

from oldbytes.core import Problem, listening, plural, warn
from oldbytes.plugin._opening import open_workspace
from oldbytes.plugin.commands import (
    PATH,
    Opener,
    Output,
    command,
    force_option,
    opens_files,
    output_option,
    overwrite_option,
)
from oldbytes.translate import (
    Catalog,
    Progress,
    Project,
    Status,
    export_messages,
    import_messages,
    read_entries,
    start_project,
)
from oldbytes.translate._exchange.files import expanded
from oldbytes.translate._folding import folded
from oldbytes.translate._importing import is_in_place, save_translated
from oldbytes.translate._merging import Preference, disagreement
from oldbytes.translate._originals import keep_originals
from oldbytes.translate._project.settings import FileFormat, is_project
from oldbytes.translate._project.sharing import compare_sheet, send_sheet
from oldbytes.translate._project.tables import DOUBTFUL_FILE

_fill_option = click.option(
    "--fill-repeats", is_flag=True, help="Give untranslated lines the translation of an identical line."
)
_prefer_option = click.option(
    "--prefer", type=click.Choice(["first", "last"]), help="Which file wins a conflict."
)
_skip_option = click.option(
    "--skip-errors", is_flag=True, help="Leave messages with errors alone, and put in the rest."
)
_all_option = click.option(
    "--all", "show_all", is_flag=True, help="List every problem, however many are alike."
)
_project_argument = click.argument("folder", metavar="PROJECT", type=PATH)


@contextmanager
def _reported(out: Output, *, show_all: bool) -> Iterator[list[Problem]]:
    """Gather the block's problems. Errors are shown last, where they are seen; JSON has every one."""
    problems: list[Problem] = []
    # A game's messages are a million small objects that all stay, so a search for garbage is futile.
    gc.disable()
    try:
        with listening(problems.append):
            yield problems
    finally:
        gc.enable()
        problems[:] = dict.fromkeys(problems)
        shown, earlier = problems if show_all else folded(problems), list(out.warnings)
        for problem in sorted(shown, key=lambda each: each.severity == "error"):
            warn(problem)
        out.warnings[:] = [*earlier, *problems]
        if len(shown) < len(problems) and not out.as_json:
            out.say(f"--all lists all {len(problems):,} problems.")


def _errors(problems: Sequence[Problem]) -> int:
    return sum(problem.severity == "error" for problem in problems)


def _report_progress(progress: Sequence[Progress], out: Output) -> dict[str, object]:
    total = Progress(
        "all", sum(each.messages for each in progress), sum(each.translated for each in progress)
    )
    if total.translated:
        rows = [*progress, total] if len(progress) > 1 else progress
        out.table(
            (
                (group, f"{done:,} of {count:,}", f"{100 * done // count}%")
                for group, count, done in map(astuple, rows)
            ),
            ("group", "translated", ""),
        )
    return {
        "messages": total.messages,
        "translated": total.translated,
        "progress": [asdict(each) for each in progress],
    }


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
@opens_files("text import")
def _init(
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
    out.done(sentence, output=str(folder), undecided=undecided, **_report_progress(progress, out))


def _end(status: Status, sentence: str, folder: Path, out: Output) -> int:
    facts = _report_progress(status.progress, out)
    out.done(
        " ".join([sentence + _undecided(status.undecided, folder), *dict.fromkeys(status.advice)]),
        output=status.output and str(status.output),
        undecided=status.undecided,
        advice=status.advice,
        **facts,
    )
    return int(_errors(status.problems) > 0)


@command("status")
@_project_argument
@_all_option
def _status(folder: Path, show_all: bool, out: Output) -> int:
    """Show a project's progress and problems."""
    with _reported(out, show_all=show_all) as problems, Project(folder, open_workspace) as project:
        status = project.status()
        problems.extend(status.problems)
    done, total = (
        sum(getattr(each, name) for each in status.progress) for name in ("translated", "messages")
    )
    errors = plural(_errors(status.problems), "error")
    facts = _report_progress(status.progress, out)
    out.line(
        f"{done:,} of {plural(total, 'message')} translated; {errors}.{_undecided(status.undecided, folder)}"
    )
    out.json({"undecided": status.undecided, **facts})
    return int(_errors(status.problems) > 0)


@command("update")
@_project_argument
@_all_option
def _update(folder: Path, show_all: bool, out: Output) -> None:
    """Make a project's rows follow its game, after that was updated or a doubtful string was taken in."""
    with _reported(out, show_all=show_all), Project(folder, open_workspace) as project:
        progress = project.update()
        status = Status((), progress, project.undecided)
    count = plural(sum(each.messages for each in progress), "message")
    _end(status, f"{folder / 'text'} has a row for each of {count}.", folder, out)


@command("build")
@_project_argument
@output_option("The translated game (default: build in PROJECT). The next build goes over it.")
@_skip_option
@force_option
@overwrite_option
@_all_option
def _build(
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
    with _reported(out, show_all=show_all) as problems, Project(folder, open_workspace) as project:
        status = project.build(output, skip_errors=skip_errors, force=force, overwrite=overwrite)
        problems.extend(status.problems)
    count = plural(sum(each.translated for each in status.progress), "translated message")
    refusal = f"Nothing was written: {plural(_errors(status.problems), 'error')}."
    return _end(status, f"Built {status.output}, with {count}." if status.output else refusal, folder, out)


def _refuse_for_a_project(**options: object) -> None:
    if given := [f"--{name.replace('_', '-')}" for name, value in options.items() if value]:
        raise click.UsageError(f"{given[0]} is not for a project, whose options are in its oldbytes.toml")


@command("export")
@click.argument("path", type=PATH)
@click.argument("target", metavar="OUT", type=PATH)
@click.option(
    "--format",
    "file_format",
    metavar="SUFFIX",
    help="For a folder OUT: csv (the default), po, xlsx, or a format of the game's own.",
)
@click.option(
    "--scene",
    "--group",
    "groups",
    multiple=True,
    metavar="NAME|N|N-M",
    help="Only these scenarios, maps or other groups.",
)
@click.option(
    "--merge", multiple=True, type=PATH, metavar="IN", help="Take translations from this file or folder too."
)
@_prefer_option
@_fill_option
@_all_option
@opens_files("text export")
def _export(
    path: Path,
    target: Path,
    file_format: str | None,
    groups: tuple[str, ...],
    merge: tuple[Path, ...],
    prefer: Preference | None,
    fill_repeats: bool,
    show_all: bool,
    opener: Opener,
    out: Output,
) -> None:
    """Write the messages of PATH, a game's folder or one of its files, to OUT.

    OUT is a .po, .csv or .xlsx file, a file in a format of the game's own, or a folder, which gets a file
    for each scenario or map. Translations that are in OUT already are kept.

    If PATH is a project, OUT is a sheet to send to somebody, which text import takes back.
    """
    with _reported(out, show_all=show_all):
        if is_project(path):
            _refuse_for_a_project(
                format=file_format, merge=merge, fill_repeats=fill_repeats, **opener.keywords
            )
            with Project(path, open_workspace) as project:
                progress = send_sheet(project, target, groups)
        else:
            progress = export_messages(
                Catalog(opener(path)),
                target,
                format=file_format,
                groups=groups,
                merge_from=merge,
                fill_repeats=fill_repeats,
                prefer=prefer,
            )
    count = plural(sum(each.messages for each in progress), "message")
    out.done(f"Exported {count} to {target}.", output=str(target), **_report_progress(progress, out))


@command("import")
@click.argument("path", type=PATH)
@click.argument("inputs", metavar="IN...", nargs=-1, required=True, type=PATH)
@output_option("The translated file or folder. To change the game where it lies, give PATH again.")
@click.option("--dry-run", is_flag=True, help="Check and report, and write nothing.")
@_prefer_option
@_fill_option
@click.option("--allow", multiple=True, metavar="CODE", help="Only warn of this error, such as lost-code.")
@_skip_option
@force_option
@overwrite_option
@_all_option
@opens_files("text import")
def _import(
    path: Path,
    inputs: tuple[Path, ...],
    output: Path | None,
    dry_run: bool,
    prefer: Preference | None,
    fill_repeats: bool,
    allow: tuple[str, ...],
    skip_errors: bool,
    force: bool,
    overwrite: tuple[str, ...],
    show_all: bool,
    opener: Opener,
    out: Output,
) -> int:
    """Put the translations from IN, files or folders of them, into a copy of PATH.

    Everything is checked first. If there is an error, nothing is written.

    If PATH is a project, the translations go into that. What was changed on both sides is a conflict, in
    which the project comes first.
    """
    if is_project(path):
        _refuse_for_a_project(output=output, fill_repeats=fill_repeats, allow=allow, **opener.keywords)
        return _take_back(path, inputs, prefer, dry_run=dry_run, show_all=show_all, out=out)
    if output is None and not dry_run:
        raise click.UsageError("say where to write the result with -o OUT, or use --dry-run")
    if output and output.resolve() in (each.resolve() for each in inputs):
        raise click.UsageError(f"-o {output} would put the game over your translation; choose another name")
    catalog = Catalog(
        workspace := opener(path, exclusive=bool(output and output.resolve() == path.resolve()))
    )
    with _reported(out, show_all=show_all) as problems:
        result = import_messages(
            catalog, inputs, prefer=prefer, fill_repeats=fill_repeats, allow=allow, skip_errors=skip_errors
        )
        # A damaged file or scenario stops the import only through the rows that are meant for it.
        heard = [replace(each, severity="warning") if each.severity == "error" else each for each in problems]
        problems[:] = [*result.problems, *heard]
        facts = _report_progress(result.progress, out)
    changed = plural(result.changed, "message")
    if result.transaction is None:
        sentence, output = f"Nothing was written: {plural(_errors(problems), 'error')}.", None
    elif output is None or dry_run:
        sentence, output = f"{changed} would change. Nothing was written.", None
    else:
        if result.sources and is_in_place(workspace, output):
            with listening(lambda problem: None):
                keep_originals(catalog, result.sources)
        save_translated(workspace, output, force=force, allow=allow, overwrite=overwrite)
        sentence = f"Changed {changed} and wrote {output}."
    out.done(sentence, output=output and str(output), messages_changed=result.changed, **facts)
    return int(_errors(problems) > 0)


def _take_back(
    folder: Path,
    inputs: Sequence[Path],
    prefer: Preference | None,
    *,
    dry_run: bool,
    show_all: bool,
    out: Output,
) -> int:
    with _reported(out, show_all=show_all) as problems, Project(folder, open_workspace) as project:
        rows = [entry for path in expanded(inputs, None) for entry in read_entries(path)]
        received = compare_sheet(project, rows, prefer)
        problems.extend(received.problems)
        for ours, theirs in received.conflicts:
            reason = f"{disagreement(theirs, ours)}; settle it in the studio, or use --prefer first or last"
            problems.append(
                Problem("conflict", "error", reason, file=theirs.file, line=theirs.line, where=ours.id)
            )
        if not dry_run:
            project.put(received.changed)
        progress = project.progress()
    rows_changed = plural(len(received.changed), "row")
    sentence = (
        f"{rows_changed} would change. Nothing was written."
        if dry_run
        else f"Changed {rows_changed} of {folder}."
    )
    left_out = f" {plural(_errors(problems), 'row')} left out." * bool(_errors(problems))
    facts = _report_progress(progress, out)
    out.done(sentence + left_out, output=str(folder), messages_changed=len(received.changed), **facts)
    return int(_errors(problems) > 0)


text_command = click.Group(
    "text",
    [_init, _status, _update, _build, _export, _import],
    help="Translate a game: keep a project and build it, or export and import sheets.",
)
