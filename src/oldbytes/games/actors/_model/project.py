"""A project: the Assets folder, its schema and physics tables, and the look-up of names in it."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from oldbytes.core import (
    Document,
    Error,
    FormatError,
    InvalidValueError,
    NotFoundError,
    Source,
    Workspace,
    cached,
    fold_name,
    is_litter,
    located,
)

from .._detect import assets_prefix
from .._xml import Coding, Element, Markup, read_document
from .element_types import ENGINE, Slot, Spec, combined, declared_components, number

SCHEMA_FILE = "Editor\\components.xml"
PHYSICS_FILE = "Config\\physics.xml"
SKY_SIDES = "neswu"
_ROOTS = ("World", "Actor", "Components", "Physics", "strings")


class Material(NamedTuple):
    restitution: float
    friction: float


class Parsed:
    """One reading of a whole file."""

    def __init__(self, root: Element) -> None:
        self.root = root

    @cached_property
    def components(self) -> dict[str, Spec]:
        """Those that it declares, if it is a components.xml."""
        return declared_components(self.root)


class XmlFile(Document):
    """A document that is read whole."""

    @cached
    def parsed(self) -> Parsed:
        coding = Coding.of(self.data)
        root = read_document(Markup(coding.units(self.data), coding))
        root.refuse_miscased(*_ROOTS)
        for table in root.children if root.name == "Physics" else ():
            table.refuse_miscased("PhysicsMaterials", "DensityTable")
        return Parsed(root)

    def text_encoding(self) -> str:
        return Coding.of(self.data).name

    @cached
    def _project_at(self) -> dict[int, Project]:
        return {}

    @property
    def project(self) -> Project:
        """The project as it is now. It is made anew after any edit, so it may remember what it likes."""
        revision, known = self.workspace.revision, self._project_at
        if revision not in known:
            known.clear()
            known[revision] = Project(self.workspace, assets_prefix(self.file))
        return known[revision]


def sky_faces(reference: str) -> list[str]:
    """The five files that a sky's texture stands for; none if the engine could not derive them."""
    before, _, after = reference.partition("_")
    return [f"{before}_{side}{after[1:]}" for side in SKY_SIDES] if after else []


def files_of(slot: Slot, reference: str) -> list[str]:
    """What the engine asks for, given ``reference``."""
    return (sky_faces(reference) if slot.type.name == "Sky" else []) or [reference]


def leaves_assets(reference: str) -> bool:
    return ":" in reference or any(part in ("", ".", "..") for part in re.split(r"[\\/]", reference))


class Project:
    def __init__(self, workspace: Workspace, prefix: str) -> None:
        self.workspace = workspace
        self.prefix = prefix
        self._found: dict[str, str | None] = {}
        self._archetypes: dict[str, Element | Error] = {}
        self._specs: dict[tuple[str, bool], Spec] = {}

    def find(self, reference: str) -> str | None:
        """The workspace's file for a reference, in any case. It takes ``/`` too, which ``check`` reports."""
        if reference not in self._found:
            self._found[reference] = None if leaves_assets(reference) else self._look_up(reference)
        return self._found[reference]

    def _look_up(self, reference: str) -> str | None:
        try:
            return self.workspace.find(self.prefix + reference)
        except NotFoundError:  # Of names that differ only in case, the engine takes the last.
            wanted = fold_name(self.prefix + reference)
            return max(name for name in self.workspace.under(self.prefix) if fold_name(name) == wanted)

    def source(self, reference: str) -> Source | None:
        name = self.find(reference)
        with suppress(Error):
            return self.workspace.document(name).source if name else None
        return None

    def lacks(self, what: str, cure: str) -> str:
        """The sentence for a reference that dangles."""
        if self._is_absent:
            return f"there is no {what}, since this file is not in a project; move it into one's Assets"
        return f"there is no {what} in Assets; {cure}"

    @cached_property
    def _is_absent(self) -> bool:
        return not self.prefix and not self.workspace.is_folder and not self.workspace.under("Actors")

    def asked(self) -> list[str]:
        """Every reference that was looked up."""
        return list(self._found)

    def files(self) -> list[str]:
        """The game's files, from Assets: not the hidden ones, and not those of an Editor folder."""
        names = (name.removeprefix(self.prefix) for name in self.workspace.under(self.prefix))
        return [name for name in names if "Editor" not in name.split("/")[:-1] and not self._is_hidden(name)]

    def _is_hidden(self, name: str) -> bool:
        if is_litter(name):
            return True
        parts = name.split("/")
        with suppress(Error, OSError):  # The file may be in memory only.
            assets = self.workspace.root / self.prefix
            statuses = (os.lstat(assets.joinpath(*parts[: depth + 1])) for depth in range(len(parts)))
            attributes = (getattr(status, "st_file_attributes", 0) for status in statuses)
            return any(bits & stat.FILE_ATTRIBUTE_HIDDEN for bits in attributes)
        return False

    def offer(self, patterns: Sequence[str], kind: str, *, derived: bool) -> list[str]:
        """For the file picker: the references that a field whose type is called ``kind`` takes."""
        names = [name for name in self.files() if _fits(name, patterns) and self._suits(kind, name)]
        return names if derived else [name.replace("/", "\\") for name in names]

    def _suits(self, kind: str, name: str) -> bool:
        if kind == "Sky":
            faces = [self.find(face) for face in sky_faces(name)]
            return bool(faces) and all(faces) and faces[0] == self.prefix + name
        if kind in ("Level", "Archetype"):
            return self.workspace.document(self.prefix + name).format.name == f"actors/{kind.lower()}"
        return True

    def _xml(self, reference: str) -> XmlFile | None:
        name = self.find(reference)
        with suppress(Error):
            document = self.workspace.document(name) if name else None
            if isinstance(document, XmlFile) and document.parsed.root:
                return document
        return None

    def archetype(self, reference: str) -> Element | Error:
        """The archetype's root, or why there is none."""
        if reference not in self._archetypes:
            try:
                self._archetypes[reference] = self._read_archetype(reference)
            except Error as error:
                self._archetypes[reference] = error
        return self._archetypes[reference]

    def _read_archetype(self, reference: str) -> Element:
        name = self.find(reference)
        if name is None:
            raise NotFoundError(
                self.lacks(f"archetype {reference}", "add it, or name another"), code="missing-file"
            )
        try:
            document = self.workspace.document(name)
            if isinstance(document, XmlFile) and document.format.name == "actors/archetype":
                return document.parsed.root
        except Error as error:
            raise FormatError(f"its archetype cannot be read: {error}", code="bad-archetype") from None
        raise FormatError(f"{reference} is not an archetype, whose root is <Actor>", code="bad-archetype")

    @cached_property
    def schema(self) -> dict[str, Spec] | None:
        """The declared components by their names in lower case; None without a readable components.xml."""
        document = self._xml(SCHEMA_FILE)
        return {name.lower(): spec for name, spec in document.parsed.components.items()} if document else None

    def component_names(self) -> list[str]:
        document = self._xml(SCHEMA_FILE)
        names = [*(document.parsed.components if document else ()), *(() if self.is_derived else ENGINE)]
        return sorted({name.lower(): name for name in names}.values())

    @cached_property
    def is_derived(self) -> bool:
        """Whether the schema shows that the engine is not the book's."""
        transform = (self.schema or {}).get("transformcomponent")
        return bool(transform and transform.children and "YawPitchRoll" not in transform.children)

    def component(self, name: str, *, derived: bool) -> Spec:
        """What a component holds. The book's knowledge is not applied to a derived engine."""
        if (name, derived) not in self._specs:
            known = engine_name(name)
            declared = (self.schema or {}).get(name.lower())
            if known and not derived:
                self._specs[name, derived] = combined(known, ENGINE[known], declared)
            else:
                self._specs[name, derived] = declared or Spec(merge="parts")
        return self._specs[name, derived]

    def require_densities(self) -> None:
        """Without them nothing has a weight. A broken physics.xml raises its own error."""
        name = self.find(PHYSICS_FILE)
        if name is None:
            raise NotFoundError(self.lacks(PHYSICS_FILE, "it says what has a weight"), code="missing-file")
        document = self.workspace.document(name)
        with located(file=name):
            if not (isinstance(document, XmlFile) and document.parsed.root.child("DensityTable")):
                raise FormatError("expected <Physics> with a <DensityTable>, which says what has a weight")

    def _physics_table(self, name: str) -> Sequence[Element]:
        document = self._xml(PHYSICS_FILE)
        table = document and document.parsed.root.child(name)
        return table.children if table else ()

    @cached_property
    def materials(self) -> dict[str, Material]:
        return {
            each.name: Material(*(number(each.attributes.get(name)) for name in Material._fields))
            for each in self._physics_table("PhysicsMaterials")
        }

    @cached_property
    def densities(self) -> dict[str, float]:
        return {each.name: number(each.text) for each in self._physics_table("DensityTable")}

    def with_choices(self, slot: Slot) -> Slot:
        """A density or a material becomes a choice among those of physics.xml."""
        kind = slot.type.name
        if kind not in ("PhysicsDensity", "PhysicsMaterial"):
            return slot
        names = self.densities if kind == "PhysicsDensity" else self.materials
        choices = {name: name for name in names}
        return replace(slot, type=replace(slot.type, kind="enum", choices=choices)) if names else slot

    def accept_reference(self, slot: Slot, reference: str, *, derived: bool) -> str:
        """``reference`` as the engine needs it, or an error if it would dangle."""
        if fold_name(reference).startswith(fold_name(self.prefix)) and not self.find(reference):
            reference = reference[len(self.prefix) :]  # It was given as the workspace names it.
        if leaves_assets(reference):
            raise InvalidValueError(
                f"expected a path inside Assets, such as art\\wall.dds, found {reference}"
            )
        if not _fits(reference, slot.takes):
            kinds = ", ".join(dict.fromkeys(slot.takes))
            raise InvalidValueError(f"expected a file of the type {kinds}, found {reference}")
        if slot.type.name == "Sky" and not sky_faces(reference):
            raise InvalidValueError(f"expected a face of a sky, such as art\\sky_n.jpg, found {reference}")
        for name in files_of(slot, reference):
            found = self.find(name)
            if found is None:
                raise InvalidValueError(self.lacks(f"file {name}", "add it first"))
            if slot.type.name == "Level" and self.workspace.document(found).format.name != "actors/level":
                raise InvalidValueError(f"{name} is not a level")
        return reference if derived else reference.replace("/", "\\")


_ENGINE_NAMES = {name.lower(): name for name in ENGINE}


def engine_name(component: str) -> str | None:
    """The book's spelling of one of its components, whose names it takes in any case."""
    return _ENGINE_NAMES.get(component.lower())


def _fits(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name.lower(), pattern.lower()) for pattern in patterns)
