"""The commands that share a mod: patch make, apply, undo, list and show."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

import click

from oldbytes.core import plural
from oldbytes.plugin.commands import PATH, Opener, Output, allow_option, command, opens_files, output_option
from oldbytes.translate import FileChange, applied_patches, apply_patch, make_patch, undo_patch
from oldbytes.translate._patches.patch_file import file_changes, read_patch


def _report(changes: Sequence[FileChange], out: Output) -> list[dict[str, object]]:
    out.table((change.kind, change.file) for change in changes)
    return [{"kind": change.kind, **asdict(change)} for change in changes]


def _takes_layout_options(function: Callable[..., None]) -> Callable[..., None]:
    """Making a patch needs no layout, but a script may give every command the same options."""
    for flag in ("--layout", "--offset", "--endian"):
        function = click.option(flag, hidden=True, expose_value=False)(function)
    return function


@command("make")
@click.argument("base", type=PATH)
@click.argument("new", type=PATH)
@output_option("The patch to write.", required=True)
@click.option(
    "--name", default="", metavar="TEXT", help="The mod's name. It replaces an applied patch of that name."
)
@click.option("--version", default="", metavar="TEXT", help="The mod's version.")
@click.option("--description", default="", metavar="TEXT", help="What it does.")
@click.option("--remove", is_flag=True, help="Remove all that NEW lacks, even if that is most of the game.")
@_takes_layout_options
def _make(base: Path, new: Path, output: Path, remove: bool, out: Output, **about: str) -> None:
    """Write the changes from BASE to NEW: two files, or two folders. NEW may hold only what changed."""
    changes = make_patch(base, new, output, remove=remove, **about)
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
@allow_option
@opens_files("patch apply")
def _apply(
    file: Path, game: Path, output: Path | None, dry_run: bool, force: bool, opener: Opener, out: Output
) -> None:
    """Apply the patch FILE to GAME, a folder or a file, and merge it with the patches that GAME has.

    If GAME is not the patch's base, or two patches conflict, nothing changes.
    """
    changes = apply_patch(file, opener(game, any_format=True), out=output, force=force, dry_run=dry_run)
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
@click.argument("which", metavar="[PATCH]", required=False)
@opens_files("patch undo")
def _undo(game: Path, which: str | None, opener: Opener, out: Output) -> None:
    """Take back the latest patch, or PATCH: its name, its file's name, or its number in patch list."""
    changes = undo_patch(opener(game, any_format=True), which)
    out.done(f"Restored {plural(len(changes), 'file')}.", changes=_report(changes, out))


@command("list")
@click.argument("game", type=PATH)
def _list(game: Path, out: Output) -> None:
    """List the patches that were applied to GAME, oldest first."""
    patches = applied_patches(game)
    out.table((str(number), each.title, each.description) for number, each in enumerate(patches, 1))
    out.done(f"Patches applied: {len(patches) or 'none'}.", patches=patches)


@command("show")
@click.argument("file", type=PATH)
def _show(file: Path, out: Output) -> None:
    """Say what the patch FILE is, and list the files that it adds, removes and changes."""
    patch = read_patch(file)
    for line in filter(None, (patch.about.title, patch.about.description)):
        out.line(line)
    out.json({**asdict(patch.about), "changes": _report(file_changes(patch.changes), out)})


patch_command = click.Group(
    "patch", [_make, _apply, _undo, _list, _show], help="Make and apply mods that hold only the changes."
)
