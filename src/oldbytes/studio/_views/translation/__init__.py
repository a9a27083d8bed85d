"""The translation view, which edits a project's files and never the game.

`projects` finds or starts the project of a document. A `desk` is what all windows share of one, and the
`backend` answers the page from it or, while there is no project, from the game's own messages in `browsing`.
`playing` serves the play view.
"""

from .backend import TranslationBackend
from .playing import Playing
from .projects import open_for_studio

__all__ = ["Playing", "TranslationBackend", "open_for_studio"]
