"""The commands for files as such: ``dungeon check-pool``, ``convert`` and ``draw``."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from oldbytes.core import (
    FolderWriter,
    Problem,
    UnsupportedError,
    located,
    plural,
    read_file,
    warn,
    write_file,
)
from oldbytes.layout import ByteOrder
from oldbytes.plugin.commands import PATH, Opener, Output, command, force_option, opens_files, output_option

from .._checks import check
from .._drawing.plan import plan_of
from .._drawing.svg import draw
from .._format.containers import Compression
from .._format.records import DISK_RECORDS, SCUMMVM_RECORDS
from .._format.things import ThingType
from .._model.dungeon import Dungeon
from .._model.list_walk import Survey
from .._model.pools import Pool
from .opening import open_dungeon


@command("check-pool")
@click.argument("file", type=PATH)
@click.argument("kind", type=click.Choice([str(each) for each in ThingType]), metavar="KIND")
@click.option("--scummvm", is_flag=True, help="The records are laid out as in ScummVM's memory.")
@click.option(
    "--byte-order",
    type=click.Choice(["big", "little"]),
    default="little",
    help="Of its words (default: little).",
)
def check_pool_command(file: Path, kind: str, scummvm: bool, byte_order: ByteOrder, out: Output) -> int:
    """Check the records of one KIND, such as projectile, that were dumped from an engine's memory to FILE."""
    records = SCUMMVM_RECORDS.values() if scummvm else DISK_RECORDS.values()
    record = dict(zip(map(str, DISK_RECORDS), records, strict=True))[kind]
    with located(file=str(file)):
        problems = check(Pool(record, read_file(file), byte_order=byte_order))
    return out.problems([replace(problem, file=str(file)) for problem in problems])


@command("convert")
@click.argument("file", type=PATH)
@click.argument("output", metavar="OUT", type=PATH)
@click.option(
    "--byte-order",
    type=click.Choice(["big", "little"]),
    help="big: Atari ST, Amiga, X68000, Macintosh. little: PC, PC-98, FM-Towns, Apple IIGS.",
)
@click.option("--compress/--decompress", default=None, help="Add or remove Chaos Strikes Back's compression.")
@click.option("--checksum/--no-checksum", default=None, help="Add or remove the closing checksum.")
@click.option(
    "--dungeon-id", type=click.IntRange(0, 0xFFFF), metavar="N", help="The id of a compressed file."
)
@opens_files("dungeon convert", layout=False)
def convert_command(
    file: Path,
    output: Path,
    byte_order: ByteOrder | None,
    compress: bool | None,
    checksum: bool | None,
    dungeon_id: int | None,
    opener: Opener,
    out: Output,
) -> None:
    """Write the dungeon in FILE to OUT for another platform.

    What is not asked for stays as it is, except that a change to little-endian also decompresses. From a
    saved game, the dungeon alone is written.
    """
    document = open_dungeon(opener, file)
    dungeon = document.parse()
    if dungeon.saved_game:
        if output.exists() and output.samefile(file):
            raise UnsupportedError(
                "only its dungeon would be written; choose another name", file=document.name
            )
        message = "this is a saved game; only its dungeon is written, without the party"
        warn(Problem("saved-game", "warning", message, file=document.name))
        dungeon.saved_game = b""
    _convert(dungeon, byte_order or dungeon.byte_order, compress)
    if checksum is not None:
        dungeon.has_checksum = checksum
    if dungeon_id is not None:
        if dungeon.compression is None:
            raise click.UsageError("--dungeon-id goes with --compress")
        dungeon.compression.dungeon_id = dungeon_id
    with located(file=document.name):
        data = dungeon.build()
    write_file(output, data)
    packed = dungeon.compression is not None
    out.done(
        f"Wrote {output}: {dungeon.byte_order}-endian, {'' if packed else 'not '}compressed, "
        f"{'with' if dungeon.has_checksum else 'without'} a checksum, {plural(len(data), 'byte')}.",
        output=str(output),
        byte_order=dungeon.byte_order,
        compressed=packed,
        checksum=dungeon.stored.checksum if dungeon.has_checksum else None,
        size=len(data),
    )


def _convert(dungeon: Dungeon, order: ByteOrder, compress: bool | None) -> None:
    changed = order != dungeon.byte_order
    dungeon.byte_order = order
    if compress is None:
        compress = dungeon.compression is not None and not (changed and order == "little")
    dungeon.compression = (dungeon.compression or Compression()) if compress else None
    if dungeon.compression and order == "big":
        dungeon.compression.byte_order = "big"


@command("draw")
@click.argument("file", type=PATH)
@output_option("An .svg file, or a folder for one picture a map.", required=True)
@click.option(
    "--map",
    "number",
    type=int,
    metavar="N",
    help="The map to draw (default: 0 for a file, all for a folder).",
)
@force_option
@opens_files("dungeon draw", layout=False)
def draw_command(
    file: Path, output: Path, number: int | None, force: bool, opener: Opener, out: Output
) -> None:
    """Draw a map of FILE as SVG, with its things, its faults, and the wires of sensors and teleporters."""
    document = open_dungeon(opener, file)

    def pictures(numbers: list[int]) -> Iterator[bytes]:
        survey = Survey(document.parse())
        for each in numbers:
            with located(file=document.name):
                plan = plan_of(survey, each)
            yield draw(plan, file.name).encode()

    if output.suffix.lower() == ".svg":
        numbers = [number or 0]
        write_file(output, next(pictures(numbers)))
    elif output.suffix.lower() in (".png", ".jpg", ".pdf", ".dat"):
        raise UnsupportedError(
            "the picture is SVG; end the name with .svg, or name a folder", file=str(output)
        )
    else:
        numbers = list(range(len(document.parse().maps))) if number is None else [number]
        with FolderWriter(output, replace=force) as folder:
            for each, picture in zip(numbers, pictures(numbers), strict=True):
                folder.write(f"map-{each:02}.svg", picture)
    out.done(f"Drew {plural(len(numbers), 'map')} to {output}.", output=str(output), maps=numbers)
