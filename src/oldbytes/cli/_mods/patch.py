"""The commands that share a mod: patch make, apply, undo and show."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

import click

from oldbytes.core import plural
from oldbytes.plugin.commands import PATH, Output, command, output_option
from oldbytes.translate import FileChange, apply_patch, make_patch, patch_changes, undo_patch


def _report(changes: Sequence[FileChange], out: Output) -> list[dict[str, object]]:
    out.table((change.kind, change.file) for change in changes)
    return [{"kind": change.kind, **asdict(change)} for change in changes]


def _takes_layout_options(function: Callable[..., None]) -> Callable[..., None]:
    """A patch is made of bytes and needs no layout, but a script may give every command the same options."""
    for flag in ("--layout", "--offset", "--endian"):
        function = click.option(flag, hidden=True, expose_value=False)(function)
    return function


@command("make")
@click.argument("base", type=PATH)
@click.argument("new", type=PATH)
@output_option("The patch to write.", required=True)
@_takes_layout_options
def _make(base: Path, new: Path, output: Path, out: Output) -> None:
    """Write the changes from BASE to NEW: two files, or two folders."""
    changes = make_patch(base, new, output)
    what = f"changes {plural(len(changes), 'file')}" if changes else "changes nothing: the two are the same"
    size = output.stat().st_size
    sentence = f"Wrote {output} ({plural(size, 'byte')}). It {what}."
    out.done(sentence, output=str(output), size=size, changes=_report(changes, out))


@command("apply")
@click.argument("file", type=PATH)
@click.argument("game", type=PATH)
@output_option("Write a patched copy here, and leave GAME alone.")
@click.option("--dry-run", is_flag=True, help="Only check that the patch fits.")
@click.option(
    "--force",
    is_flag=True,
    help="Write into an OUT that has content; add files to a game that is not recognised.",
)
@_takes_layout_options
def _apply(file: Path, game: Path, output: Path | None, dry_run: bool, force: bool, out: Output) -> None:
    """Apply the patch FILE to GAME, a folder or a file. If it is not the patch's base, nothing changes."""
    changes = apply_patch(file, game, out=output, force=force, dry_run=dry_run)
    if dry_run:
        sentence = f"The patch fits, and would change {plural(len(changes), 'file')}."
    elif output:
        sentence = f"Wrote {output}."
    elif changes:
        sentence = f"Patched {plural(len(changes), 'file')}. To take it back: oldbytes patch undo {game}"
    else:
        sentence = "The patch is applied already; nothing was written."
    out.done(sentence, output=None if dry_run else output and str(output), changes=_report(changes, out))


@command("undo")
@click.argument("game", type=PATH)
def _undo(game: Path, out: Output) -> None:
    """Take back the latest patch that was applied to GAME."""
    changes = undo_patch(game)
    out.done(f"Restored {plural(len(changes), 'file')}.", changes=_report(changes, out))


@command("show")
@click.argument("file", type=PATH)
def _show(file: Path, out: Output) -> None:
    """List the files that the patch FILE adds, removes and changes."""
    out.json({"changes": _report(patch_changes(file), out)})


patch_command = click.Group(
    "patch", [_make, _apply, _undo, _show], help="Make and apply mods that hold only the changes."
)
