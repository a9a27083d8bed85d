"""Export and import, of a game or of a project."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from oldbytes.core import Problem, listening, plural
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
    Project,
    export_messages,
    import_messages,
    read_entries,
)
from oldbytes.translate._exchange.files import expanded
from oldbytes.translate._importing import is_in_place, save_translated
from oldbytes.translate._merging import Preference, disagreement
from oldbytes.translate._originals import keep_originals
from oldbytes.translate._project.settings import is_project
from oldbytes.translate._project.sharing import compare_sheet, send_sheet

from .reporting import all_option, count_errors, report_progress, reported, skip_option

_fill_option = click.option(
    "--fill-repeats", is_flag=True, help="Give untranslated lines the translation of an identical line."
)
_prefer_option = click.option(
    "--prefer", type=click.Choice(["first", "last"]), help="Which file wins a conflict."
)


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
@all_option
@opens_files("text export")
def export_command(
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
    with reported(out, show_all=show_all):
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
    out.done(f"Exported {count} to {target}.", output=str(target), **report_progress(progress, out))


@command("import")
@click.argument("path", type=PATH)
@click.argument("inputs", metavar="IN...", nargs=-1, required=True, type=PATH)
@output_option("The translated file or folder. To change the game where it lies, give PATH again.")
@click.option("--dry-run", is_flag=True, help="Check and report, and write nothing.")
@_prefer_option
@_fill_option
@click.option("--allow", multiple=True, metavar="CODE", help="Only warn of this error, such as lost-code.")
@skip_option
@force_option
@overwrite_option
@all_option
@opens_files("text import")
def import_command(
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
    with reported(out, show_all=show_all) as problems:
        result = import_messages(
            catalog, inputs, prefer=prefer, fill_repeats=fill_repeats, allow=allow, skip_errors=skip_errors
        )
        # A damaged file or scenario stops the import only through the rows that are meant for it.
        heard = [replace(each, severity="warning") if each.severity == "error" else each for each in problems]
        problems[:] = [*result.problems, *heard]
        facts = report_progress(result.progress, out)
    changed = plural(result.changed, "message")
    if result.transaction is None:
        sentence, output = f"Nothing was written: {plural(count_errors(problems), 'error')}.", None
    elif output is None or dry_run:
        sentence, output = f"{changed} would change. Nothing was written.", None
    else:
        if result.sources and is_in_place(workspace, output):
            with listening(lambda problem: None):
                keep_originals(catalog, result.sources)
        save_translated(workspace, output, force=force, allow=allow, overwrite=overwrite)
        sentence = f"Changed {changed} and wrote {output}."
    out.done(sentence, output=output and str(output), messages_changed=result.changed, **facts)
    return int(count_errors(problems) > 0)


def _take_back(
    folder: Path,
    inputs: Sequence[Path],
    prefer: Preference | None,
    *,
    dry_run: bool,
    show_all: bool,
    out: Output,
) -> int:
    with reported(out, show_all=show_all) as problems, Project(folder, open_workspace) as project:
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
    left_out = f" {plural(count_errors(problems), 'row')} left out." * bool(count_errors(problems))
    facts = report_progress(progress, out)
    out.done(sentence + left_out, output=str(folder), messages_changed=len(received.changed), **facts)
    return int(count_errors(problems) > 0)
