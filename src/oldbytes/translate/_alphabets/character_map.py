"""Characters that a game lacks, stored under the codes of others that it does not use."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from oldbytes.core import Document, FormatError, convert_json, dump_json, load_json, located, versioned

MAP_FILE = "oldbytes-characters.json"
FONT_FILE = "oldbytes-font.ttf"
"""A build has these two beside the files that hold its messages."""


@dataclass(frozen=True)
class _Stored:
    version: int
    characters: dict[str, str]


@dataclass(frozen=True)
class CharacterMap:
    """The stand-in that the game stores for each character. The font draws the one for the other."""

    stand_ins: Mapping[str, str] = field(default_factory=dict, hash=False)
    font: str | None = None
    """The font's name in the workspace, if the build has one."""

    @classmethod
    def beside(cls, document: Document) -> Self:
        """The map of the build that ``document`` is a part of. Any other game has an empty one."""
        workspace, folder = document.workspace, document.file[: document.file.rfind("/") + 1]
        if (name := workspace.find(folder + MAP_FILE)) is None:
            return cls()
        with located(file=name):
            stand_ins = convert_json(versioned(load_json(bytes(workspace.source(name)))), _Stored).characters
            if any(len(each) != 1 for pair in stand_ins.items() for each in pair):
                raise FormatError("expected one character for each; build the translation again")
        return cls(stand_ins, workspace.find(folder + FONT_FILE))

    def to_bytes(self) -> bytes:
        return dump_json(_Stored(1, dict(self.stand_ins))).encode()

    @cached_property
    def _tables(self) -> tuple[dict[int, int], dict[int, int]]:
        forward = {ord(character): ord(stand_in) for character, stand_in in self.stand_ins.items()}
        return forward, {stand_in: character for character, stand_in in forward.items()}

    def stored(self, text: str) -> str:
        """``text`` as the game holds it."""
        return text.translate(self._tables[0]) if self.stand_ins else text

    def shown(self, text: str) -> str:
        """What the player sees of a text that the game holds."""
        return text.translate(self._tables[1]) if self.stand_ins else text
