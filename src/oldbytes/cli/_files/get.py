"""``oldbytes get``: one value."""

import sys
from pathlib import Path

import click

from oldbytes.core import dump_json, to_json
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files

from .field_completion import complete_field


@command("get")
@click.argument("file", type=PATH)
@click.argument("field", default="", shell_complete=complete_field)
@opens_files("get")
def get_command(file: Path, field: str, opener: Opener, out: Output) -> None:
    """Print the value of FIELD, or of the whole FILE. Bytes are printed as hex digits.

    A field is a path such as things.door[0].button or ["SWRD-1"].width; it goes on into archives.
    """
    node = opener(file).document()[field]
    value = to_json(node.value)
    if out.as_json:
        click.echo(dump_json(value), nl=False)
    else:
        text = value if isinstance(value, str) else dump_json(value).rstrip("\n")
        out.line(f"{text}  ({node.label})" if node.label and sys.stdout.isatty() else text)
