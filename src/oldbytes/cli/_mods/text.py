"""The commands for translators: text export and text import."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Literal

import click

from oldbytes.core import FolderWriter, Problem, Workspace, listening, plural, warn
from oldbytes.core._model.workspace import relative_name
from oldbytes.plugin.commands import PATH, Opener, Output, command, force_option, opens_files, output_option
from oldbytes.translate import Catalog, Progress, export_messages, import_messages

_SHOWN_OF_A_KIND = 10

_fill_option = click.option(
    "--fill-repeats", is_flag=True, help="Give untranslated lines the translation of an identical line."
)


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
@_fill_option
@opens_files("text export")
def _export(
    path: Path,
    target: Path,
    file_format: str | None,
    groups: tuple[str, ...],
    merge: tuple[Path, ...],
    fill_repeats: bool,
    opener: Opener,
    out: Output,
) -> None:
    """Write the messages of PATH, a game's folder or one of its files, to OUT.

    OUT is a .po, .csv or .xlsx file, a file in a format of the game's own, or a folder, which gets a file
    for each scenario or map. Translations that are in OUT already are kept.
    """
    catalog = Catalog(opener(path))
    progress = export_messages(
        catalog, target, format=file_format, groups=groups, merge_from=merge, fill_repeats=fill_repeats
    )
    count = plural(sum(each.messages for each in progress), "message")
    out.done(f"Exported {count} to {target}.", output=str(target), **_report_progress(progress, out))


@command("import")
@click.argument("path", type=PATH)
@click.argument("inputs", metavar="IN...", nargs=-1, required=True, type=PATH)
@output_option("The translated file or folder. To change the game where it lies, give PATH again.")
@click.option("--dry-run", is_flag=True, help="Check and report, and write nothing.")
@click.option("--prefer", type=click.Choice(["first", "last"]), help="Which file wins a conflict.")
@_fill_option
@click.option("--allow", multiple=True, metavar="CODE", help="Only warn of this error, such as lost-code.")
@click.option("--skip-errors", is_flag=True, help="Leave messages with errors alone, and import the rest.")
@force_option
@opens_files("text import")
def _import(
    path: Path,
    inputs: tuple[Path, ...],
    output: Path | None,
    dry_run: bool,
    prefer: Literal["first", "last"] | None,
    fill_repeats: bool,
    allow: tuple[str, ...],
    skip_errors: bool,
    force: bool,
    opener: Opener,
    out: Output,
) -> int:
    """Put the translations from IN, files or folders of them, into a copy of PATH.

    Everything is checked first. If there is an error, nothing is written.
    """
    if output is None and not dry_run:
        raise click.UsageError("say where to write the result with -o OUT, or use --dry-run")
    if output and output.resolve() in (each.resolve() for each in inputs):
        raise click.UsageError(f"-o {output} would put the game over your translation; choose another name")
    workspace = opener(path)
    heard: list[Problem] = []
    with listening(heard.append):
        result = import_messages(
            Catalog(workspace),
            inputs,
            prefer=prefer,
            fill_repeats=fill_repeats,
            allow=allow,
            skip_errors=skip_errors,
        )
    # A damaged file or scenario stops the import only through the rows that are meant for it.
    problems = [
        *result.problems,
        *(replace(p, severity="warning") if p.severity == "error" else p for p in heard),
    ]
    facts = _report_progress(result.progress, out)
    _report_problems(problems, out)
    errors = sum(problem.severity == "error" for problem in problems)
    changed = plural(result.changed, "message")
    if result.transaction is None:
        sentence, output = f"Nothing was written: {plural(errors, 'error')}.", None
    elif output is None or dry_run:
        sentence, output = f"{changed} would change. Nothing was written.", None
    else:
        _save(workspace, output, force=force)
        sentence = f"Changed {changed} and wrote {output}."
    out.done(sentence, output=output and str(output), messages_changed=result.changed, **facts)
    return int(errors > 0)


def _report_problems(problems: Sequence[Problem], out: Output) -> None:
    """Errors come last, where they are seen, and a flood of lesser problems is cut short."""
    counts: Counter[str] = Counter()
    for problem in problems:
        if problem.severity != "error":
            counts[problem.code] += 1
            if out.as_json or counts[problem.code] <= _SHOWN_OF_A_KIND:
                warn(problem)
    for code, count in counts.items():
        if count > _SHOWN_OF_A_KIND and not out.as_json:
            out.say(f"… and {count - _SHOWN_OF_A_KIND:,} more [{code}]; --json lists them all.")
    for problem in problems:
        if problem.severity == "error":
            warn(problem)


def _save(workspace: Workspace, output: Path, *, force: bool) -> None:
    """If the game put the translation of one file into new files beside it, OUT is a folder of those."""
    changed = workspace.changed_files()
    beside = not workspace.is_folder and changed and changed != workspace.files()
    if not beside or output.resolve() in (workspace.path, workspace.path.parent):
        workspace.save(None if beside else output, force=force)
        return
    with FolderWriter(output, replace=force) as folder:
        for name in changed:
            folder.write(relative_name(workspace, name), workspace.document(name).source)


text_command = click.Group(
    "text", [_export, _import], help="Export a game's messages to PO, CSV or XLSX, and import them again."
)
