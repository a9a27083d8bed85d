"""A whole game as the engine sees it: an archive, the loose scenarios beside it, and Gameexe.ini."""

from __future__ import annotations

import struct
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Self, cast
from weakref import WeakKeyDictionary

from oldbytes.core import (
    Document,
    Error,
    InvalidValueError,
    NotFoundError,
    Problem,
    Transaction,
    Workspace,
    warn,
)

from ._archive.headers import HEADER_BYTES
from ._archive.key_search import NO_KEY, find_key, fits
from ._archive.keys import Key
from ._archive.scenario import ENTRYPOINT_BASE, KEYED_COMPILERS, Scenario, needs_key, read_header
from ._archive.seen_txt import SLOT_COUNT, loose_number, scenario_name
from ._files import ArchiveFile, GameexeFile, ScenarioFile
from ._gameexe import Gameexe
from ._manifest import ARCHIVE, GAMEEXE, SCENARIO

_JURY = 9
"""How many scenarios a given key is tried on, so that opening one does not read them all."""
_MOST_FOR_SEARCH = 500
_settled_keys: WeakKeyDictionary[Workspace, dict[tuple[str, str], Key | Error]] = WeakKeyDictionary()
_listings: WeakKeyDictionary[Workspace, dict[str, tuple[int, dict[int, str]]]] = WeakKeyDictionary()
"""Each game's loose files, and the revision they were listed at. Every one of them asks for the others."""


class Novel:
    """Scenarios by number. A loose ``SEENnnnn.TXT`` takes the place of the archive's scenario ``nnnn``."""

    def __init__(self, anchor: Document, archive: ArchiveFile | None) -> None:
        """Use `of` or `find`."""
        self.workspace = anchor.workspace
        self.archive = archive
        self._anchor = archive or anchor
        self.folder = anchor.file[: anchor.file.rfind("/") + 1]
        """What the names of the game's files start with."""

    @classmethod
    def of(cls, document: Document) -> Self:
        """The game that an archive, a scenario or a Gameexe.ini belongs to."""
        while document.holder and document.format is SCENARIO and document.holder.document.format is ARCHIVE:
            document = document.holder.document
        archive: Document | None = document
        if document.format is not ARCHIVE:
            is_stray = document.format is SCENARIO and loose_number(document.file) is None
            archive = None if is_stray else _beside(document, "SEEN.TXT")
        return cls(document, cast("ArchiveFile", archive) if archive and archive.format is ARCHIVE else None)

    @classmethod
    def find(cls, workspace: Workspace) -> list[Self]:
        """The games in what was opened."""
        documents = [found for found in workspace.documents() if found.format in (ARCHIVE, SCENARIO, GAMEEXE)]
        has_scenarios = {found.file.rpartition("/")[0] for found in documents if found.format is not GAMEEXE}
        novels: dict[str, Self] = {}
        for document in documents:
            if document.format is not GAMEEXE or document.file.rpartition("/")[0] not in has_scenarios:
                novel = cls.of(document)
                novels.setdefault(novel.identity, novel)
        return list(novels.values())

    @property
    def identity(self) -> str:
        """The same for every `Novel` of one game in a workspace."""
        return self._anchor.file if self.archive or self._is_stray else self.folder

    @property
    def _is_stray(self) -> bool:
        """Whether this is one scenario under a name that the engine would not look for."""
        return self._anchor.format is SCENARIO and loose_number(self._anchor.file) is None

    def loose_files(self) -> dict[int, str]:
        """The names of the loose scenario files. A stray scenario counts as number 0."""
        listings = _listings.setdefault(self.workspace, {})
        if listings.get(self.identity, (-1,))[0] != self.workspace.revision:
            listings[self.identity] = (self.workspace.revision, self._list_loose_files())
        return listings[self.identity][1]

    def _list_loose_files(self) -> dict[int, str]:
        if self._is_stray:
            return {0: self._anchor.file}
        if self.archive and _beside(self.archive, "SEEN.TXT") not in (None, self.archive):
            return {}  # They belong to the archive that the engine reads.
        numbered = ((loose_number(name), name) for name in self.workspace.beside(self._anchor.file))
        return {number: name for number, name in numbered if number is not None}

    def numbers(self) -> list[int]:
        return sorted({*self.loose_files(), *(self.archive.numbers() if self.archive else ())})

    def __contains__(self, number: int) -> bool:
        return number in self.loose_files() or bool(self.archive and number in self.archive.slots)

    def document(self, number: int) -> ScenarioFile:
        if name := self.loose_files().get(number):
            document = self.workspace.document(name)
            if document.format is not SCENARIO:
                raise NotFoundError(f"expected a scenario, found a {document.format.title}", file=name)
            return cast("ScenarioFile", document)
        if self.archive is None:
            raise NotFoundError(
                f"there is no scenario {number} here, and no SEEN.TXT", file=self._anchor.name
            )
        return self.archive.scenario_document(number)

    def scenario(self, number: int) -> Scenario:
        return self.document(number).scenario

    def readable_scenarios(self) -> dict[int, Scenario]:
        """All but those that are damaged."""
        found = {}
        for number in self.numbers():
            with suppress(Error):
                if len((scenario := self.scenario(number)).code):
                    found[number] = scenario
        return found

    def entrypoints_of(self, number: int) -> Container[int] | None:
        """From the kidoku table alone. None if the scenario is missing; if it is unreadable, any might do."""
        if number not in self:
            return None
        try:
            source = self.document(number).source
            table = source.read(HEADER_BYTES, read_header(source).kidoku.size_bytes)
        except Error:
            return range(1 << 32)
        return {
            value - ENTRYPOINT_BASE
            for (value,) in struct.iter_unpack("<I", table)
            if value >= ENTRYPOINT_BASE
        }

    def gameexe_document(self) -> GameexeFile | None:
        found = self._anchor if self._anchor.format is GAMEEXE else _beside(self._anchor, "Gameexe.ini")
        return cast("GameexeFile", found) if found and found.format is GAMEEXE else None

    def gameexe(self) -> Gameexe:
        """The settings; empty if the game has no Gameexe.ini."""
        document = self.gameexe_document()
        return document.gameexe if document else Gameexe(b"")

    def store(self, scenarios: Mapping[int, Scenario], *, loose: bool = False) -> Transaction:
        """Replace or add scenarios where the engine reads them; with ``loose``, never in the archive."""
        return self.store_bodies(
            {n: self.keyed(each).to_body() for n, each in scenarios.items()}, loose=loose
        )

    def store_bodies(self, bodies: Mapping[int, bytes], *, loose: bool = False) -> Transaction:
        """The same, for scenarios that are packed already."""
        archived = {}
        files = self.loose_files()
        with self.workspace.edit("Store scenarios") as transaction:
            for number, body in bodies.items():
                if not 0 <= number < SLOT_COUNT:
                    raise InvalidValueError(f"expected a scenario number below {SLOT_COUNT}, found {number}")
                if number in files:
                    self.workspace.document(files[number]).replace(body)
                elif self.archive and not loose:
                    archived[number] = body
                else:
                    self.workspace.create(f"{self.folder}{scenario_name(number)}.TXT", body)
            if self.archive and archived:
                self.archive.store(archived)
        return transaction

    def keyed(self, scenario: Scenario) -> Scenario:
        """The scenario with the game's key, if it has none: it may be new, or was too short for one."""
        given = str(self.workspace.options.get("key", "")).strip()
        if scenario.key or scenario.compiler_version not in KEYED_COMPILERS or not given:
            return scenario
        stored = next(self._enciphered(), None)
        if stored is None and given.lower() == "auto":
            return scenario
        return replace(scenario, key=self.key_for(stored) if stored else Key.parse(given))

    def key_for(self, stored: Scenario) -> Key:
        """The user's key, or the one worked out for ``auto``, once it is known to be this game's.

        The game's scenarios vote, so that one damaged scenario is not blamed on the key, and garbage that
        happens to look sound does not excuse it. Only in a tie does ``stored`` decide.
        """
        given = str(self.workspace.options["key"]).strip()
        settled = _settled_keys.setdefault(self.workspace, {})
        case = (self.identity, given)
        if case not in settled and given.lower() == "auto":
            settled[case] = self._search_key()
        elif case not in settled:
            key = Key.parse(given)
            votes = [fits(juror, key) for juror in islice(self._enciphered(), _JURY)]
            if 2 * sum(votes) == len(votes) and fits(stored, key):
                return key
            if 2 * sum(votes) <= len(votes):
                raise _wrong_key(votes)
            settled[case] = key
        verdict = settled[case]
        if isinstance(verdict, Error):
            raise InvalidValueError(verdict.message, code=verdict.code)
        return verdict

    def _search_key(self) -> Key | Error:
        scenarios = list(islice(self._enciphered(), _MOST_FOR_SEARCH))
        key = find_key(scenarios) if scenarios else None
        if key is None:
            message = (
                f"no key could be worked out from {len(scenarios)} enciphered scenarios; give it with --key"
            )
            return Error(message, code="wrong-key")
        doubt = "; so few scenarios cannot confirm every digit" if len(scenarios) < 4 else ""
        warn(Problem("key-found", "note", f"the key is {key}{doubt}", file=self._anchor.name))
        return key

    def _enciphered(self) -> Iterator[Scenario]:
        """The scenarios that need a key, as they are stored. Those of the archive come first."""
        openers = [partial(self.document, number) for number in sorted(self.loose_files())]
        if self.archive:
            openers[:0] = [partial(self.archive.scenario_document, number) for number in self.archive.slots]
        for open_document in openers:
            with suppress(Error):
                source = open_document().source
                if needs_key(read_header(source)):
                    yield Scenario.from_body(bytes(source), NO_KEY)


def _wrong_key(votes: list[bool]) -> Error:
    if len(votes) > 2:
        found = (
            f"the key is wrong: {votes.count(False)} of the {len(votes)} scenarios tried give garbage with it"
        )
    else:
        found = "the key is wrong, or the scenario is damaged: it gives garbage"
    return InvalidValueError(f"{found}; check it, or try --key auto", code="wrong-key")


def _beside(document: Document, name: str) -> Document | None:
    found = document.workspace.find(document.file[: document.file.rfind("/") + 1] + name)
    return document.workspace.document(found) if found else None
