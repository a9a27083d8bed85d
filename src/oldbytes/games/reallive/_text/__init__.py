"""RealLive's text for translators: whole messages out of the code, and translations back into it."""

from oldbytes.core import Document, HasMessages

from .._documents import GameexeDocument
from .game_text import game_text
from .markup import spell
from .passages.places import Passage
from .passages.script import script_of
from .settings_text import SettingsText

__all__ = ["Passage", "messages_of", "script_of", "spell"]


def messages_of(document: Document) -> HasMessages | None:
    """The messages of an archive, a scenario or Gameexe.ini. None if another opened file gives them."""
    return SettingsText(document) if isinstance(document, GameexeDocument) else game_text(document)
