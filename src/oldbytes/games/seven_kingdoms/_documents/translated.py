"""The game looks its translations up by the English text, so an edit to that parts it from them."""

from contextlib import suppress

from oldbytes.core import Document, Error, Problem

from .._format.game_folder import base_name, locate
from .._tables.dbase import Table


def is_translated(document: Document) -> bool:
    """Whether this text is one that is shown, in a game that has other languages."""
    languages = locate(document.workspace, document.file, "LOCALE.RES")
    with suppress(Error):
        if languages and not base_name(document.file).endswith(".TXT"):
            return len(Table.decode(bytes(document.workspace.source(languages))).rows) > 1
    return False


def lost_translations(file: str | None = None) -> Problem:
    message = (
        "the game finds its translations by the English text, so the paragraphs that you changed "
        "now show as you wrote them in every language; translate them again"
    )
    return Problem("untranslated", "warning", message, file=file)
