"""The scenarios that a machine runs, loaded when they are first needed, from archives or from assembly."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial

from oldbytes.core import (
    Document,
    Error,
    FormatError,
    NotFoundError,
    UnsupportedError,
    Workspace,
    abridged,
    located,
    read_file,
)
from oldbytes.debug import Address, Unit
from oldbytes.translate import CharacterMap

from .._archive.scenario import ENTRYPOINT_BASE, Scenario
from .._archive.seen_txt import loose_number, scenario_name
from .._assembly import SUFFIX, default_labels
from .._bytecode import Element, Kind
from .._files import AssemblyFile
from .._game import Novel
from .._gameexe import Gameexe
from .._manifest import SCENARIO

UNIT_SHIFT = 32
"""A *place* is an address as one number: the scenario's, shifted by this, plus the offset."""
OFFSET_MASK = (1 << UNIT_SHIFT) - 1

_SOURCE_NAME = re.compile(rf"(?:.*/)?seen([0-9]{{4}})(\.txt)?\{SUFFIX}", re.IGNORECASE)
_BABEL_STEP = re.compile(
    rb"#\x02\x01\x0c\0...\(\$\xff(.)\0\0\0,?\$\xff\x0c\0\0\0,?\$\xff..[\x0c\x12]\0", re.DOTALL
)
"""``CallDLL(slot, 12, the address of a string, …``, which is the heart of rlBabel's display loop."""


def address_of(place: int) -> Address:
    return Address(place >> UNIT_SHIFT, place & OFFSET_MASK)


def place_of(address: Address) -> int:
    return address.unit << UNIT_SHIFT | address.offset


@dataclass(eq=False)
class Script:
    """A scenario, with the symbols of its source if it was assembled here."""

    number: int
    scenario: Scenario
    source: Document | None = None
    source_labels: Mapping[str, int] = field(default_factory=dict)
    source_lines: Sequence[int] = ()
    tweaks: dict[int, Element] = field(default_factory=dict)
    """What runs in place of some elements, by index. The offsets stay as they are."""
    stored: bytes = b""
    """The code as it was when the tweaks were last written to the workspace."""

    def __post_init__(self) -> None:
        self.code = self.scenario.code
        self.transform = self.scenario.transform
        self.start = self.number << UNIT_SHIFT
        self.name = scenario_name(self.number)

    def element(self, index: int) -> Element:
        return self.tweaks.get(index) or self.code[index]

    def index_of(self, place: int) -> int:
        return self.code.index_at(place & OFFSET_MASK)

    def is_entrypoint(self, marker: int) -> bool:
        return marker < len(self.scenario.kidoku) and self.scenario.kidoku[marker] >= ENTRYPOINT_BASE

    def line_of(self, index: int) -> int | None:
        if self.source_lines:
            return self.source_lines[min(index, len(self.source_lines) - 1)]
        marker = self.code.kinds.rfind(Kind.LINE, 0, index + 1)
        return None if marker < 0 else int.from_bytes(self.code.raw(marker)[1:], "little")

    @cached_property
    def labels(self) -> dict[int, str]:
        names = {offset: f"entry_{number}" for number, offset in self.scenario.entrypoints.items()}
        if self.source is None:
            return names | default_labels(self.scenario)
        return names | {offset: name for name, offset in reversed(list(self.source_labels.items()))}

    @cached_property
    def label_offsets(self) -> list[int]:
        return sorted(self.labels)

    @cached_property
    def unit(self) -> Unit:
        digest = hashlib.sha256(self.scenario.data).hexdigest()
        return Unit(self.name, digest, self.labels, self.source.file if self.source else None)


class Program:
    def __init__(
        self,
        document: Document,
        folder: str,
        loaders: Mapping[int, Callable[[], Script]],
        gameexe: Gameexe,
        first: int | None = None,
        novel: Novel | None = None,
    ) -> None:
        """``folder`` is what the names of the game's files start with."""
        self.workspace, self.folder, self.gameexe, self.novel = document.workspace, folder, gameexe, novel
        self.letters = CharacterMap.beside(document)
        """What a translated build shows for the characters that it stores."""
        self.numbers = sorted(loaders)
        self._first = first
        self._loaders = loaders
        self.loaded: dict[int, Script] = {}

    @classmethod
    def of_novel(cls, document: Document) -> Program:
        novel = Novel.of(document)

        def load(number: int) -> Script:
            with located(file=novel.document(number).name):
                return Script(number, novel.scenario(number))

        is_singled_out = document.format is SCENARIO and not document.workspace.is_folder
        loaders = {number: partial(load, number) for number in novel.numbers()}
        first = loose_number(document.file) if is_singled_out else None
        return cls(document, novel.folder, loaders, novel.gameexe(), first, novel)

    @classmethod
    def of_assembly(cls, document: Document) -> Program:
        """The files of an unpacked game. One that is not named for a scenario stands alone, as number 1."""
        workspace, root = document.workspace, assembly_root(document.file)
        if not (own := _SOURCE_NAME.fullmatch(document.file)):
            files = {1: document.file}
        else:
            names = workspace.files() if workspace.is_folder else workspace.beside(document.file)
            found = (_SOURCE_NAME.fullmatch(name) for name in names if assembly_root(name) == root)
            # A loose scenario takes the place of the archive's.
            files = {int(m[1]): m[0] for m in sorted(filter(None, found), key=lambda m: bool(m[2]))}
        loaders = {number: partial(_assembled, workspace, name, number) for number, name in files.items()}
        first = int(own[1]) if own and not workspace.is_folder else None
        return cls(document, root, loaders, Gameexe(_settings_near(workspace, root)), first)

    @property
    def first(self) -> int:
        """The scenario to start in."""
        if not self.numbers:
            raise NotFoundError("there is no scenario to run", file=str(self.workspace.path))
        stated = self.gameexe.number("SEEN_START", -1) if self._first is None else self._first
        return stated if stated in self else self.numbers[0]

    @cached_property
    def apparent_babel_slot(self) -> int | None:
        """The DLL that some scenario calls as rlBabel's display loop does."""
        for number in self.numbers:
            with suppress(Error):
                scenario = self.novel.scenario(number) if self.novel else self._loaders[number]().scenario
                if found := _BABEL_STEP.search(scenario.data):
                    return found[1][0]
        return None

    def __contains__(self, number: int) -> bool:
        return number in self._loaders

    def __getitem__(self, number: int) -> Script:
        if number not in self.loaded:
            if number not in self:
                raise NotFoundError(f"there is no scenario {number}; there are {abridged(self.numbers, 8)}")
            self.loaded[number] = self._loaders[number]()
        return self.loaded[number]

    def at(self, place: int) -> Script:
        return self[place >> UNIT_SHIFT]

    def entry(self, number: int, entrypoint: int) -> int:
        """The place of an entrypoint. A scenario without number 0 starts at its first byte."""
        script = self[number]
        offset = script.scenario.entrypoints.get(entrypoint, None if entrypoint else 0)
        if offset is None:
            known = ", ".join(map(str, sorted(script.scenario.entrypoints))) or "none"
            raise NotFoundError(f"{script.name} has no entrypoint {entrypoint}; it has {known}")
        return script.start + offset

    def holds(self, place: int) -> bool:
        """Whether an element starts here, or a scenario ends."""
        try:
            return self.at(place).code.is_boundary(place & OFFSET_MASK)
        except Error:
            return False


def assembly_root(file: str) -> str:
    """The folder of the unpacked game that a source belongs to, with its slash."""
    return re.sub(r"(?i)(?:(?<![^/])seen\.txt/)?[^/]*$", "", file, count=1)


def is_numbered_source(file: str) -> bool:
    return bool(_SOURCE_NAME.fullmatch(file))


def _assembled(workspace: Workspace, name: str, number: int) -> Script:
    document = workspace.document(name)
    if not isinstance(document, AssemblyFile):
        raise FormatError(f"expected assembly, found a {document.format.title}", file=name)
    assembled = document.assembled
    return Script(number, assembled.scenario, document, assembled.labels, assembled.element_lines)


def _settings_near(workspace: Workspace, root: str) -> bytes:
    if name := workspace.find(f"{root}Gameexe.ini"):
        return workspace.document(name).data
    try:
        folder = workspace.root
    except UnsupportedError:  # It is in memory.
        return b""
    if folder.name.lower() == "seen.txt":
        for path in folder.parent.iterdir():
            if path.name.lower() == "gameexe.ini" and not path.is_symlink():
                return read_file(path)
    return b""
