"""``oldbytes pack``: a game from its editable files."""

import gc
from pathlib import Path

import click

from oldbytes.core import abridged, plural
from oldbytes.plugin._opening import pack_with
from oldbytes.plugin.commands import (
    PATH,
    Opener,
    Output,
    allow_option,
    command,
    force_option,
    opens_files,
    overwrite_option,
)


@command("pack")
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("target", type=PATH)
@click.option("--rebuild", is_flag=True, help="Encode every payload afresh, ignoring cached encodings.")
@force_option
@overwrite_option
@allow_option
@opens_files("pack")
def pack_command(
    folder: Path,
    target: Path,
    rebuild: bool,
    force: bool,
    overwrite: tuple[str, ...],
    opener: Opener,
    out: Output,
) -> None:
    """Build TARGET, a file or a game's folder, from the DIR that unpack made.

    Whatever was not edited comes out identical. Packing again, or into the game itself, writes only the files
    that DIR changed. If anything is wrong, or TARGET changed the same file, nothing is written.
    """
    # Tables are many small objects that all stay, so frequent searches for garbage are futile.
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        packed = pack_with(opener.keywords, folder, target, rebuild=rebuild, force=force, overwrite=overwrite)
    finally:
        gc.set_threshold(*thresholds)
    sentence = f"Packed {plural(packed.count, 'file')} to {target}."
    if len(packed.changed) != packed.count:
        sentence += f" Changed {abridged(packed.changed) or 'nothing'}."
    out.done(sentence, output=str(target), files_written=packed.count, changed_files=packed.changed)
