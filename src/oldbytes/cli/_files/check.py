"""``oldbytes check``: a game's faults, and their repair."""

from pathlib import Path

import click

from oldbytes.core import Repairable, UnsupportedError, Workspace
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
    save_edits,
)


@command("check")
@click.argument("path", type=PATH)
@click.option("--fix", is_flag=True, help="Repair what has one safe cure, and say what changed.")
@output_option("With --fix: write the repaired copy here, and leave PATH alone.")
@force_option
@overwrite_option
@allow_option
@opens_files("check")
def check_command(
    path: Path,
    fix: bool,
    output: Path | None,
    force: bool,
    overwrite: tuple[str, ...],
    opener: Opener,
    out: Output,
) -> int:
    """Find the faults in a file, or in and between the files of a folder.

    The exit status is 1 if there is an error; warnings and notes leave it 0.
    """
    if output and not fix:
        raise click.UsageError("-o goes with --fix")
    workspace = opener(path, exclusive=fix and output is None)
    if not fix:
        return out.problems(workspace.check())
    repairs = _repair(workspace)
    sentence, facts = save_edits(workspace, output, force=force, overwrite=overwrite)
    for repair in repairs:
        out.line(f"{repair['file']}: fixed: {repair['message']}")
    if (repairs or output) and not out.as_json:
        out.say(sentence)
    return out.problems(workspace.check(), repairs=repairs, **facts)


def _repair(workspace: Workspace) -> list[dict[str, str]]:
    repairable = [
        (found.file, able) for found in workspace.documents() if (able := found.ability(Repairable))
    ]
    if not repairable:
        raise UnsupportedError(
            "oldbytes has no repairs for this format; run check without --fix", file=workspace.path.name
        )
    with workspace.edit("Repair"):
        return [{"file": file, "message": message} for file, able in repairable for message in able.repair()]
