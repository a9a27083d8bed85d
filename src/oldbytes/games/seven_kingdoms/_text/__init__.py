"""Help, tutorials, scenario texts and names as messages for the translation tools.

`passages` finds them in the files, and `messages` checks and stores their translations: in those files, or
in one of the game's gettext `catalogues`. `alphabets` has a language's code page and fonts.
"""

from .messages import messages_of

__all__ = ["messages_of"]
