"""``oldbytes pack``: a game from its editable files."""

from pathlib import Path

import click

from oldbytes.core import plural
from oldbytes.plugin._opening import pack_folder
from oldbytes.plugin.commands import PATH, Opener, Output, command, force_option, opens_files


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
