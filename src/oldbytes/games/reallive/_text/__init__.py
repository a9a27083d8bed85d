"""RealLive's text for translators: whole messages out of the code, and translations back into it.

- `markup` is a message as translators write it. `strings` and `control_codes` turn its parts into code.
- `passages` finds the text in one scenario, and `scenarios` says which scenarios a document speaks for.
- `flow` follows strings and windows through the whole game, and `alphabet` finds its spare characters.
- `rewriting` makes the new code, with `speakers`, `word_wrap` and `translation_checks`, by the `options`.
  `translating` does that to a whole game, and redoes only the scenarios whose texts have changed.
- `rldev` reads and writes rldev's resource files.
- `game_text` and `settings_text` offer the scenarios' text and Gameexe.ini's to `oldbytes.translate`.
"""

from oldbytes.core import Document, HasMessages

from .._files import GameexeFile
from .game_text import game_text
from .markup import spell
from .passages.places import Passage
from .passages.script import script_of
from .settings_text import SettingsText

__all__ = ["Passage", "messages_of", "script_of", "spell"]


def messages_of(document: Document) -> HasMessages | None:
    """The messages of an archive, a scenario or Gameexe.ini. None if another opened file gives them."""
    return SettingsText(document) if isinstance(document, GameexeFile) else game_text(document)
