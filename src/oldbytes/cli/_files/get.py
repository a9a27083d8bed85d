"""``oldbytes get``: one value."""

import sys
from pathlib import Path

import click

from oldbytes.core import (
    HasPicture,
    HasSound,
    InvalidValueError,
    Node,
    Source,
    dump_json,
    plural,
    to_json,
    to_png,
    write_file,
)
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files, output_option

from .field_completion import complete_field

_SIGNATURES = {".png": b"\x89PNG", ".wav": b"RIFF"}


@command("get")
@click.argument("file", type=PATH)
@click.argument("field", default="", shell_complete=complete_field)
@output_option("Save it as a file: a picture as .png, a sound as .wav, and else its bytes.")
@opens_files("get")
def get_command(file: Path, field: str, output: Path | None, opener: Opener, out: Output) -> None:
    """Print the value of FIELD, or of the whole FILE. Bytes are printed as hex digits.

    A field is a path such as things.door[0].button or ["SWRD-1"].width; it goes on into archives.
    """
    node = opener(file).document()[field]
    if output:
        write_file(output, data := _as_file(node, output.suffix.lower()))
        out.json({"output": str(output), "size": len(data)})
        out.say(f"Wrote {output} ({plural(len(data), 'byte')}).")
        return
    value = to_json(node.value)
    if out.as_json:
        click.echo(dump_json(value), nl=False)
    else:
        text = value if isinstance(value, str) else dump_json(value).rstrip("\n")
        out.line(f"{text}  ({node.label})" if node.label and sys.stdout.isatty() else text)


def _as_file(node: Node, suffix: str) -> bytes | Source:
    """Bytes that are a PNG or WAV file already stay as they are."""
    if suffix not in _SIGNATURES:
        return node.content if node.parent else node.document.source
    is_bytes = node.type.kind == "bytes"
    if is_bytes and node.content[:4] == _SIGNATURES[suffix]:
        return node.content
    document = node.open() if is_bytes else node.document if node.parent is None else None
    if document and suffix == ".png" and (drawing := document.ability(HasPicture)):
        return to_png(drawing.picture())
    if document and suffix == ".wav" and (playing := document.ability(HasSound)):
        return playing.sound()
    what = "picture" if suffix == ".png" else "sound"
    reason = f"it is not known to be a {what}; for its bytes, give the file another extension"
    raise InvalidValueError(reason, file=node.document.name, where=node.path)
