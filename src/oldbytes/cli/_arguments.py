"""The check that several general commands make of their file argument."""

from oldbytes.core import Document, UnsupportedError, Workspace
from oldbytes.core._internal import UNKNOWN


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
