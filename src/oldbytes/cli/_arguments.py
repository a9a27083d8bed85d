"""Arguments that several general commands take."""

from pathlib import Path

import click

from oldbytes.core import UNKNOWN, Document, UnsupportedError, Workspace

PATH = click.Path(path_type=Path, readable=False)

force_option = click.option(
    "--force", is_flag=True, help="Write into a folder that has content, keeping backups."
)


def known_document(workspace: Workspace) -> Document:
    """The opened file, which must be in a format that is known."""
    document = workspace.document()
    if document.format is UNKNOWN:
        start = document.source.read(0, 8).hex(" ")
        found = (
            f"its {len(document.source):,} bytes, starting {start}, are" if start else "it is empty, which is"
        )
        raise UnsupportedError(
            f"{found} no format that oldbytes knows; to describe one, use --layout FILE.py:Record",
            file=document.file,
            code="unknown-format",
        )
    return document
