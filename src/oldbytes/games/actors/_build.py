"""Assets.zip, as the engine's reader needs it."""

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from oldbytes.core import (
    ConflictError,
    Error,
    LimitError,
    Problem,
    Severity,
    Source,
    UnsupportedError,
    Workspace,
    fold_name,
    limits,
    located,
    read_file,
    refuse,
    track,
    write_file,
)

from ._checks.actors import Reporter
from ._checks.hazards import hazards
from ._checks.levels import read_whole
from ._detect import assets_prefix
from ._documents.definitions import Archetype
from ._documents.level import Level
from ._model.actor import Actor
from ._model.element_types import RESOURCE, Slot
from ._model.project import SCHEMA_FILE, Project, XmlFile, files_of, sky_faces
from ._model.references import references
from ._xml import Coding, Markup, read_document

_LONGEST_NAME = 259
_MS_DOS, _ARCHIVE_BIT = 0, 0x20
_SCRIPTS = (".lua", ".fx", ".hlsl")
_INSIDE = "Assets/"

Place = Callable[[str, Severity, str], Problem]


@dataclass(frozen=True, slots=True)
class Build:
    """A zip that was written."""

    path: Path
    members: Sequence[str]
    renamed: Mapping[str, str]
    """The members whose names are not those of their files, by the file's name."""
    problems: Sequence[Problem]
    """Warnings, such as a value that looks like a path and names no file."""


def build(workspace: Workspace, output: str | os.PathLike[str] | None = None) -> Build:
    """Pack the opened project, unsaved edits included, into ``output`` or else Game/Assets.zip.

    Nothing is written if renaming would make two files one, or if the game could not load the zip.
    """
    return build_project(find_project(workspace), output)


def find_project(workspace: Workspace) -> Project:
    names = [name for name in workspace.files() if name.lower().endswith(".xml") and "/." not in f"/{name}"]
    prefixes = sorted(
        {assets_prefix(n) for n in names if isinstance(workspace.document(n), Level | Archetype)}
    )
    if len(prefixes) > 1:
        prefixes = [prefix for prefix in prefixes if f"/{prefix.lower()}".endswith("/assets/")] or prefixes
    if len(prefixes) != 1:
        found = (
            f"several projects, {' and '.join(prefixes[:3])}; name one"
            if prefixes
            else "no level or archetype"
        )
        raise UnsupportedError(
            f"expected a project with an Assets folder, found {found}", file=str(workspace.path)
        )
    return Project(workspace, prefixes[0])


def build_project(project: Project, output: str | os.PathLike[str] | None = None) -> Build:
    path = (
        Path(output) if output else (project.workspace.root / project.prefix).parent / "Game" / "Assets.zip"
    )
    with suppress(UnsupportedError):  # The project may be in memory only.
        if Path(os.path.realpath(path)).is_relative_to(project.workspace.root / project.prefix):
            raise ConflictError("the next build would pack this one; write it outside Assets", file=str(path))
    names = _member_names(project)
    packer = _Packer(project, {old: new for old, new in names.items() if old != new})
    data = packer.pack(names)
    files = [project.prefix + name for name in names]
    described = [file for file in files if isinstance(project.workspace.document(file), XmlFile)]
    found = dict.fromkeys([*packer.problems, *packer.verify(data), *hazards(project.workspace, described)])
    old = packer.missing_from(path)
    problems = [
        replace(each, severity="warning") if (each.file, each.message) in old else each for each in found
    ]
    refuse(*(problem for problem in problems if problem.severity == "error"))
    write_file(path, data)
    warnings = [problem for problem in problems if problem.severity != "error"]
    return Build(path, list(names.values()), packer.renamed, warnings)


def normalised(name: str) -> str:
    """A path in ASCII without spaces. Its slashes stay as they are, and no character becomes one."""
    parts = (unicodedata.normalize("NFKD", part) for part in re.split(r"([\\/])", name))
    kept = (re.sub(r"[^ -~]" if at % 2 else r"[^ -~]|[\\/]", "", part) for at, part in enumerate(parts))
    return "".join(kept).replace(" ", "_")


def _member_names(project: Project) -> dict[str, str]:
    names = {name: normalised(name) for name in project.files()}
    taken: dict[str, str] = {}
    for name, member in names.items():
        with located(file=project.prefix + name):
            if (other := taken.setdefault(fold_name(member), name)) != name:
                message = f"it and {other} would both be {member.lower()} to the engine; rename one"
                raise ConflictError(message, code="name-collision")
            if any(not part or part.startswith(".") for part in member.split("/")):
                message = f"in ASCII its name shrinks to {member}; rename it with Latin letters"
                raise ConflictError(message, code="name-collision")
            if len(member) > _LONGEST_NAME:
                raise LimitError(
                    f"its name has {len(member)} characters, and the engine reads {_LONGEST_NAME}"
                )
    return dict(sorted(names.items(), key=lambda pair: pair[1]))


@dataclass
class _Packer:
    project: Project
    renamed: dict[str, str]
    problems: list[Problem] = field(default_factory=list)
    rewritten: dict[str, str] = field(default_factory=dict)
    """What each rewritten reference was."""

    def pack(self, names: Mapping[str, str]) -> bytes:
        buffer = io.BytesIO()
        try:
            with zipfile.ZipFile(buffer, "w", allowZip64=False) as archive:
                for name, member in track(names.items(), "Packing"):
                    info = zipfile.ZipInfo(member)  # Dated 1980, so that a build can be repeated.
                    info.create_system, info.external_attr = _MS_DOS, _ARCHIVE_BIT
                    archive.writestr(info, self._content(name), zipfile.ZIP_DEFLATED)
        except zipfile.LargeZipFile:
            raise LimitError("the engine reads no zip of over 65,535 files or 2 GiB") from None
        return buffer.getvalue()

    def _content(self, name: str) -> bytes:
        file = self.project.prefix + name
        document = self.project.workspace.document(file)
        data = bytes(document.source)
        if name.lower().endswith(_SCRIPTS):
            self.problems += self._names_in_script(file, data)
        elif name.lower().endswith(".xml"):
            try:
                return self._rewrite(data)
            except Error as error:
                severity: Severity = "error" if isinstance(document, XmlFile) else "warning"
                self.problems.append(Problem.from_error(error.locate(file=file), severity))
        return data

    def _rewrite(self, data: bytes) -> bytes:
        """Give the new name to every value that names a renamed file."""
        coding = Coding.of(data)
        units = coding.units(data)
        changes = []
        for element in read_document(Markup(units, coding)).walk():
            if element.text_span and (new := self._new_name(element.text)):
                changes.append((*element.text_span, coding.escape(new)))
            for name, value in element.attributes.items():
                if new := self._new_name(value):
                    _, span = element.attribute_spans(name)
                    changes.append((*span, coding.escape(new, units[span.stop])))
        pieces, position = [], 0
        for start, stop, new in sorted(changes):
            pieces += [units[position:start], new]
            position = stop
        return coding.data("".join(pieces) + units[position:])

    def _new_name(self, value: str) -> str | None:
        if not self.renamed or (value.isascii() and " " not in value) or len(value) > 4 * _LONGEST_NAME:
            return None
        for name in (value, *sky_faces(value)):
            if (self.project.find(name) or "").removeprefix(self.project.prefix) in self.renamed:
                self.rewritten[normalised(value)] = value
                return normalised(value)
        return None

    def _names_in_script(self, file: str, data: bytes) -> Iterator[Problem]:
        lines = re.sub(r"/+", "/", fold_name(data.decode(Coding.of(data).name, "replace"))).split("\n")
        for old, new in self.renamed.items():
            path = fold_name(old)
            base = path.rpartition("/")[2]
            wanted = base if normalised(base) != base else path
            # Lua's require leaves the extension out.
            wanted = wanted.removesuffix(".lua")
            if line := next((number for number, text in enumerate(lines, 1) if wanted in text), None):
                message = f"it seems to name {old}, which the zip has as {new}; rename it in both places"
                yield Problem("renamed-in-script", "error", message, file=file, line=line)

    def missing_from(self, former: Path) -> set[tuple[str | None, str]]:
        """The file and message of each reference that the zip which is there now does not resolve either."""
        try:
            return {(problem.file, problem.message) for problem in self.verify(read_file(former))}
        except Exception:  # There is none, or it is damaged, for which zipfile has many kinds of exception.
            return set()

    def verify(self, data: bytes) -> Iterator[Problem]:
        """Read the finished zip back, and ask for every reference in it as the engine would."""
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.namelist()
            size = sum(info.file_size for info in archive.infolist() if info.filename[-4:].lower() == ".xml")
            limits.require("member_bytes", size, "the size of the zip's XML in bytes")
            files = {
                _INSIDE + name: Source.of(archive.read(name))
                for name in members
                if name[-4:].lower() == ".xml"
            }
        known = {name.lower().replace("/", "\\") for name in members}
        if schema := self.project.source(SCHEMA_FILE):
            files[_INSIDE + SCHEMA_FILE.replace("\\", "/")] = schema
        originals = {new: old for old, new in self.renamed.items()}
        for document in Workspace.in_memory(files, self.project.workspace.formats).documents():
            member = document.file.removeprefix(_INSIDE)
            file = self.project.prefix + originals.get(member, member)
            if isinstance(document, Level | Archetype) and not any(p.file == file for p in self.problems):
                yield from (
                    replace(problem, file=file) for problem in self._unresolved(document, known, file)
                )

    def _unresolved(self, document: Level | Archetype, known: set[str], file: str) -> Iterator[Problem]:
        for slot, reference, is_derived, place in _references_of(document):
            for name in files_of(slot, reference):
                if (name.replace("/", "\\") if is_derived or slot.guessed else name).lower() in known:
                    continue
                old = self.rewritten.get(reference)
                if old and "/" not in old and all(map(self.project.find, files_of(slot, old))):
                    raise ConflictError(
                        f"{old} becomes {reference}, from which the engine makes {name}; rename it so that "
                        "its path has no space before the _ of the sky's side",
                        file=file,
                        code="renamed-reference",
                    )
                hint = "; the engine needs \\ for /" if "/" in name and self.project.find(name) else ""
                severity: Severity = "warning" if slot.guessed else "error"
                yield place("missing-file", severity, f"the engine will not find {name} in the zip{hint}")


def _references_of(document: Level | Archetype) -> Iterator[tuple[Slot, str, bool, Place]]:
    markup = document.parsed.root.markup
    if isinstance(document, Archetype):
        actors: Iterable[Actor] = [document.actor]
    else:
        properties, actors = read_whole(document.contents)
        for value in references([properties]):
            yield value.slot, value.text, document.contents.derived, partial(Reporter(markup).at, value.field)
    for actor in actors:
        report = Reporter(markup, f"actors[{actor.index}]" if actor.id else "")
        if actor.id and actor.resource:
            yield (
                RESOURCE,
                actor.resource,
                actor.merged.derived,
                partial(report, position=actor.merged.element.start),
            )
        for value in references(actor.merged.fields.values()):
            yield value.slot, value.text, actor.merged.derived, partial(report.at, value.field)
