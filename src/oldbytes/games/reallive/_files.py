"""What each kind of file holds, and how to store a change to it.

This is all that the game, its text and its machine know of a document. The classes in `_documents` derive
from these, and add the tree of fields, the checks and the operations.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import cast

from oldbytes.core import Document, FormatError, NotFoundError, Transaction, cached, decode_text

from ._archive.scenario import Scenario
from ._archive.seen_txt import loose_number, read_index, rewrite_archive, scenario_name
from ._assembly import Assembled, assemble
from ._gameexe import Gameexe

KEY_PROBLEMS = ("missing-key", "wrong-key", "bad-key")
"""The codes of the errors that are about the whole game, not about one scenario."""


class ScenarioFile(Document, ABC):
    @property
    def number(self) -> int | None:
        """None for a file that is not called ``SEENnnnn.TXT``."""
        return loose_number(f"{self.holder.name}.TXT" if self.holder else self.file)

    @cached
    def scenario(self) -> Scenario:
        scenario = self.read()
        if scenario.readable_code.error:
            scenario.readable_code.error.locate(file=self.name)
        return scenario

    @abstractmethod
    def read(self) -> Scenario:
        """The same as `scenario`, but not kept, for a pass over a whole game."""

    @abstractmethod
    def store(self, scenario: Scenario) -> Transaction:
        """Replace the scenario, under the game's key."""


class ArchiveFile(Document):
    @cached
    def slots(self) -> dict[int, tuple[int, int]]:
        """The offset and length of each scenario, as the index states them."""
        return read_index(self.source)

    def numbers(self) -> list[int]:
        return list(self.slots)

    def scenario_document(self, number: int) -> ScenarioFile:
        if number not in self.slots:
            raise NotFoundError(f"it has no scenario {number}", file=self.name)
        return cast("ScenarioFile", self[f"scenarios.{scenario_name(number)}"].open())

    def store(self, bodies: Mapping[int, bytes | None]) -> Transaction:
        """Replace, add or (with None) remove scenarios, in one edit."""
        return self.replace(rewrite_archive(bytes(self.source), bodies))


class GameexeFile(Document):
    @cached
    def gameexe(self) -> Gameexe:
        gameexe = Gameexe(self.data)
        if gameexe.is_utf16:
            raise FormatError(
                "it was saved as UTF-16, which the engine cannot read; save it as Shift JIS (cp932)",
                code="encoding",
            )
        return gameexe

    def store(self, gameexe: Gameexe) -> Transaction:
        return self.replace(gameexe.data)


class AssemblyFile(Document):
    @cached
    def assembled(self) -> Assembled:
        return assemble(decode_text(self.data), file=self.name)
