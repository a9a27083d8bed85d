"""``oldbytes gamemaker``."""

from pathlib import Path

import click

from oldbytes.core import located, read_file, write_file
from oldbytes.plugin import load_record
from oldbytes.plugin.commands import PATH, Output, command

from ._buffers.dialects import DIALECTS, Dialect
from .layout import convert


@command("convert")
@click.argument("file", type=PATH)
@click.argument("output", type=PATH, metavar="OUT")
@click.option("--layout", required=True, metavar="FILE.py:Record", help="The declaration of the save.")
@click.option(
    "--to", required=True, type=click.Choice(list(DIALECTS)), help="The dialect of OUT. FILE is in the other."
)
def convert_command(file: Path, output: Path, layout: str, to: Dialect, out: Output) -> None:
    """Rewrite a GameMaker save for ENIGMA, or the other way round. Its wrappings are kept."""
    record = load_record(layout)
    with located(file=str(file)):
        converted = convert(read_file(file), record, to=to)
    write_file(output, converted)
    out.done(f"Wrote {output}, in the {to} dialect.", output=str(output), dialect=to)


gamemaker = click.Group("gamemaker", [convert_command], help="Convert GameMaker's saves.")
