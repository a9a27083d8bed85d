"""Which scenarios a document gives the messages of, and where their translations go."""

import re
from collections.abc import Mapping
from contextlib import suppress

from oldbytes.core import Document, Error, InvalidValueError, Problem, Source, located, warn
from oldbytes.translate import Cache

from .._archive.scenario import Scenario
from .._archive.seen_txt import loose_number
from .._bytecode import BANKS, Constant, Variable
from .._files import ArchiveFile, ScenarioFile
from .._game import Novel
from .._rlbabel import Installation
from .._transforms import Transform
from .alphabet import characters_in_code
from .flow.string_uses import FoundString, find_strings
from .flow.text_windows import windows_of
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
        self._revision, self._sources = self.workspace.revision, self._files()
        self._start_afresh()

    def _files(self) -> list[Source]:
        names = {self._document.file, *self.novel.loose_files().values()}
        return [self.workspace.source(name) for name in sorted(names)]

    def _start_afresh(self) -> None:
        self._read: dict[int, tuple[Scenario, Script]] = {}
        self._cache = Cache()
        self.gameexe = self.novel.gameexe()
        """As it was with these scenarios, so that a translation of its own changes no wrapping halfway."""

    def _follow_edits(self) -> None:
        if self._revision != self.workspace.revision:
            old, self._sources, self._revision = self._sources, self._files(), self.workspace.revision
            if list(map(id, old)) != list(map(id, self._sources)):
                self._start_afresh()

    @property
    def cache(self) -> Cache:
        """For what is worked out from the scenarios as they are now."""
        self._follow_edits()
        return self._cache

    def use_cache(self, cache: Cache) -> None:
        self._cache = cache

    def _opened(self, number: int) -> tuple[Scenario, Script]:
        self._follow_edits()
        if number not in self._read:
            holder = self._holder(number)
            with located(file=holder.name):
                self._read[number] = holder.scenario, script_of(holder.scenario)
        return self._read[number]

    def _readable(self) -> dict[int, Scenario]:
        found = {}
        for number in self.numbers:
            with suppress(Error):
                found[number] = self.scenario(number)
        return found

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

    def store(self, bodies: Mapping[int, bytes]) -> None:
        if self._whole_game:
            self.novel.store_bodies(bodies, loose=bool(self.workspace.options.get("loose")))
        elif isinstance(self._document, ArchiveFile):
            self._document.store(bodies)
        else:
            self._document.replace(next(iter(bodies.values()), self._document.data))

    def strings(self) -> dict[str, FoundString]:
        """The literals that are text, or may be, by id."""
        return self.cache.get(
            "strings",
            dict[str, FoundString],
            lambda: {each.id: each for each in find_strings(self._readable())},
        )

    def windows(self, number: int) -> Mapping[int, list[int]]:
        """By the element at which a text starts, unless it is shown only in window 0."""
        shape, first = dict[int, dict[int, list[int]]], self.gameexe.number("SEEN_START", 0)
        return self.cache.get("windows", shape, lambda: windows_of(self._readable(), first)).get(number, {})

    def characters(self, transform: Transform) -> str:
        """All that the game's code spells out."""
        scenarios = self.novel.readable_scenarios
        return self.cache.get("characters", str, lambda: characters_in_code(scenarios().values(), transform))

    @property
    def _unused_strings(self) -> list[int]:
        """Highest first. A game that computes its indices works near those that it spells out."""

        def find() -> list[int]:
            used: set[int] = set()
            for scenario in self.novel.readable_scenarios().values():
                found = _STRS_USE.findall(scenario.data)
                used.update(int.from_bytes(index or address, "little") for index, address in found)
            return [index for index in reversed(range(BANKS[_STRS].size)) if index not in used]

        return self.cache.get("unused strings", list[int], find)

    @property
    def rlbabel(self) -> Installation:
        return self.cache.get(
            "rlbabel",
            Installation,
            lambda: Installation.plan(self.novel, self._unused_strings[:_MOST_OPTIONS]),
        )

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
