"""The commands that write whole folders: unpack, pack and demo."""

from pathlib import Path

import click

from oldbytes.core._internal import FolderWriter, plural, unpack
from oldbytes.plugin._internal import installed_games, pack_folder
from oldbytes.plugin.commands import PATH, Opener, Output, command, force_option, opens_files


@command("unpack")
@click.argument("source", type=PATH)
@click.argument("folder", metavar="DIR", type=PATH)
@force_option
@opens_files("unpack")
def unpack_command(source: Path, folder: Path, force: bool, opener: Opener, out: Output) -> None:
    """Turn SOURCE, a file or a whole game's folder, into editable files in DIR.

    Pictures become PNG, sounds WAV, tables CSV and scripts text. What is not decoded is copied.
    """
    workspace = opener(source)
    count = unpack(workspace, folder, force=force)
    sources = plural(len(workspace.files()), "file")
    out.done(
        f"Unpacked {sources} to {plural(count, 'file')} in {folder}.", output=str(folder), files_written=count
    )


@command("pack")
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("target", type=PATH)
@click.option("--rebuild", is_flag=True, help="Encode every payload afresh, ignoring cached encodings.")
@force_option
@opens_files("pack")
def pack_command(folder: Path, target: Path, rebuild: bool, force: bool, opener: Opener, out: Output) -> None:
    """Build TARGET, a file or a game's folder, from the DIR that unpack made.

    Whatever was not edited comes out identical. If anything is wrong, nothing is written.
    """
    count = pack_folder(folder, target, rebuild=rebuild, force=force, **opener.keywords)
    out.done(f"Packed {plural(count, 'file')} to {target}.", output=str(target), files_written=count)


@command("demo")
@click.argument("folder", metavar="DIR", type=PATH)
@force_option
def demo_command(folder: Path, force: bool, out: Output) -> None:
    """Write the built-in sample game to DIR, with a folder for each game system."""
    counts = write_sample(folder, force=force)
    count = sum(counts.values())
    out.done(
        f"Wrote {plural(count, 'file')} to {folder}: {', '.join(counts)}.\n"
        f"Next: oldbytes unpack {folder} work",
        output=str(folder),
        files_written=count,
    )


def write_sample(folder: Path, *, force: bool = False) -> dict[str, int]:
    """Write the sample game, and count the files of each game system."""
    samples = {game.name: game.sample() for game in installed_games() if game.sample}
    with FolderWriter(folder, replace=force) as writer:
        for game, files in samples.items():
            for name, data in files.items():
                writer.write(f"{game}/{name}", data)
    return {game: len(files) for game, files in samples.items()}
