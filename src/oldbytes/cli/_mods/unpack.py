"""``oldbytes unpack``: a game as editable files."""

from pathlib import Path

import click

from oldbytes.core import plural
from oldbytes.core._model.packing import unpack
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
