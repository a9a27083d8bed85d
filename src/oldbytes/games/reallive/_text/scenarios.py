"""Which scenarios a document gives the messages of, and where their translations go."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from oldbytes.core import Document, Error, InvalidValueError, Problem, Transaction, located, warn

from .._archive.scenario import Scenario
from .._archive.seen_txt import loose_number
from .._bytecode import BANKS, Constant, Variable
from .._files import ArchiveFile, ScenarioFile
from .._game import Novel
from .._rlbabel import Installation
from .passages.script import Script, script_of

_MOST_OPTIONS = 32
"""How many spare strings are kept for the options of one selection."""
_STRS = 0x12
_STRS_USE = re.compile(rb"\$\x12\[\$\xff(..)\0\0\]|\$\xff(..)\x12\0", re.DOTALL)
"""A constant index into strS, or such a variable's address for a DLL."""


class Scenarios:
    """In a folder, a game's scenarios as the engine reads them. A file opened alone gives only its own."""

    def __init__(self, document: ArchiveFile | ScenarioFile, *, whole_game: bool) -> None:
        self.workspace = document.workspace
        self.novel = Novel.of(document)
        self._document = document
        self._whole_game = whole_game
        if whole_game:
            numbers = self.novel.numbers()
        else:
            numbers = document.numbers() if isinstance(document, ArchiveFile) else [document.number or 0]
        self.numbers = dict.fromkeys(numbers).keys()
        self._read: dict[int, tuple[Scenario, Script]] = {}
        self._revision = self.workspace.revision

    def _opened(self, number: int) -> tuple[Scenario, Script]:
        if self._revision != self.workspace.revision:
            self._read, self._revision = {}, self.workspace.revision
        if number not in self._read:
            holder = self._holder(number)
            with located(file=holder.name):
                self._read[number] = holder.scenario, script_of(holder.scenario)
        return self._read[number]

    def scenario(self, number: int) -> Scenario:
        return self._opened(number)[0]

    def script(self, number: int) -> Script:
        return self._opened(number)[1]

    def _holder(self, number: int) -> ScenarioFile:
        if self._whole_game:
            return self.novel.document(number)
        if isinstance(self._document, ScenarioFile):
            return self._document
        return self._document.scenario_document(number)

    def warn_if_overridden(self, number: int) -> None:
        override = self.novel.loose_files().get(number)
        if override and isinstance(self._document, ArchiveFile) and not self._whole_game:
            message = (
                "the game reads this in place of the archive's scenario; open their folder to include it"
            )
            warn(Problem("overridden", "warning", message, file=override))

    def store(self, scenarios: Mapping[int, Scenario]) -> Transaction:
        if self._whole_game:
            return self.novel.store(scenarios, loose=bool(self.workspace.options.get("loose")))
        if isinstance(self._document, ArchiveFile):
            return self._document.store({number: new.to_body() for number, new in scenarios.items()})
        return self._document.store(next(iter(scenarios.values()), self._document.scenario))

    @cached_property
    def _unused_strings(self) -> list[int]:
        """Highest first. A game that computes its indices works near those that it spells out."""
        used: set[int] = set()
        for number in self.novel.numbers():
            with suppress(Error):
                found = _STRS_USE.findall(self.novel.scenario(number).data)
                used.update(int.from_bytes(index or address, "little") for index, address in found)
        return [index for index in reversed(range(BANKS[_STRS].size)) if index not in used]

    @cached_property
    def rlbabel(self) -> Installation:
        return Installation(self.novel, reserved=self._unused_strings[:_MOST_OPTIONS])

    def scratch(self, number: int) -> Variable:
        """A string variable that no scenario names. Each number gives another."""
        if number >= len(self._unused_strings):
            raise InvalidValueError(
                "it needs a spare strS variable, and the game has none; leave out its quotes and codes",
                code="no-scratch",
            )
        return Variable(_STRS, Constant(self._unused_strings[number]))


def scenarios_of(document: Document) -> Scenarios | None:
    """In a folder one document speaks for a whole game, so that each speaker is listed once."""
    workspace = document.workspace
    if isinstance(document, ArchiveFile):
        return Scenarios(document, whole_game=workspace.is_folder or bool(workspace.options.get("loose")))
    if not isinstance(document, ScenarioFile):
        return None
    if document.holder or not workspace.is_folder or loose_number(document.file) is None:
        return Scenarios(document, whole_game=False)
    novel = Novel.of(document)
    is_first = novel.archive is None and document.file == next(iter(novel.loose_files().values()))
    return Scenarios(document, whole_game=True) if is_first else None
