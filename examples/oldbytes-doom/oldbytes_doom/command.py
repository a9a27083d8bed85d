"""``oldbytes doom-maps``."""

from pathlib import Path

import click

from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files

from .wad import WadDocument


@command("doom-maps")
@click.argument("file", type=PATH)
@opens_files("doom-maps", layout=False)
def doom_maps(file: Path, opener: Opener, out: Output) -> None:
    """List the maps of the WAD FILE, with how many lumps and bytes each has."""
    wad = opener.document(file, WadDocument, "a Doom WAD")
    rows = [
        {"map": name, "lumps": len(lumps), "bytes": sum(len(lump.content) for lump in lumps.values())}
        for name, lumps in wad.maps().items()
    ]
    out.json({"maps": rows})
    out.table([list(row.values()) for row in rows], header=["map", "lumps", "bytes"])
