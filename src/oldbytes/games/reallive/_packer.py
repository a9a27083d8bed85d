"""Archives and loose scenarios to assembly files, and back."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from oldbytes.core import (
    Document,
    Error,
    FormatError,
    Problem,
    UnpackedFolder,
    Unpacker,
    located,
    refuse,
    track,
    warn,
)

from ._archive.arrangement import Arrangement
from ._archive.keys import Key
from ._archive.lzss import compress
from ._archive.scenario import KEYED_COMPILERS, Scenario
from ._archive.seen_txt import scenario_name
from ._archive.stripping import strip_debug_data
from ._assembly import SUFFIX, assemble, disassemble
from ._documents import ArchiveDocument, ScenarioDocument
from ._files import KEY_PROBLEMS, ScenarioFile
from ._manifest import ARCHIVE

_PACKED_SUFFIX = ".lz"
_RAW_SUFFIX = ".bin"
_PACKED_FOLDER = "packed"
_MEMBER = re.compile(rf".*/seen([0-9]{{4}})(?:\{SUFFIX}|\{_RAW_SUFFIX})", re.IGNORECASE)


class ScenarioPacker:
    notes = (f"*{_PACKED_SUFFIX}",)

    def unpack(self, documents: Sequence[Document], out: Unpacker) -> None:
        for document in documents:
            with out.decoding(document) as name:
                if isinstance(document, ArchiveDocument):
                    _unpack_archive(document, name, out)
                elif isinstance(document, ScenarioDocument):
                    _unpack_scenario(document, name + SUFFIX, name + _PACKED_SUFFIX, out)

    def pack(self, files: Mapping[str, str], folder: UnpackedFolder) -> Iterator[tuple[str, bytes]]:
        outputs: dict[str, tuple[str, bytes]] = {}
        # Loose scenarios come last, so that they override an archive that is written loose too.
        for name in sorted(files, key=lambda name: files[name] != ARCHIVE.name):
            if files[name] == ARCHIVE.name:
                outputs |= {file.lower(): (file, data) for file, data in _pack_archive(name, folder)}
            else:
                _mark_as_read(name + _PACKED_SUFFIX, folder)
                if folder.find(name + SUFFIX) or len(files) == 1:
                    scenario = _assemble(name + SUFFIX, name + _PACKED_SUFFIX, folder)
                    outputs[name.lower()] = name, _body(scenario, name + SUFFIX, None)
        refuse(*_unassembled(folder))
        return iter(outputs.values())


def _unassembled(folder: UnpackedFolder) -> Iterator[Problem]:
    """Such a file would be copied into the game, which never reads it."""
    for name in folder.unread():
        if name.lower().endswith(SUFFIX):
            message = f"it is not assembled here; put it in the archive's folder, as SEENnnnn{SUFFIX}"
            yield Problem("not-assembled", "error", message, file=name)


def _unpack_scenario(document: ScenarioFile, source_name: str, packed_name: str, out: Unpacker) -> None:
    scenario = document.read()
    with located(file=document.name):
        out.write_text(source_name, disassemble(scenario))
    if compress(scenario.stored_code()) != scenario.packed:
        out.write(packed_name, scenario.packed)


def _unpack_archive(archive: ArchiveDocument, name: str, out: Unpacker) -> None:
    arrangement, errors = Arrangement.of(archive.source)
    decoded = 0
    for number in track(arrangement.numbers(), "Disassembling"):
        document, member = archive.scenario_document(number), scenario_name(number)
        try:
            packed_name = f"{name}/{_PACKED_FOLDER}/{member}{_PACKED_SUFFIX}"
            _unpack_scenario(document, f"{name}/{member}{SUFFIX}", packed_name, out)
            decoded += 1
        except Error as error:
            if error.code in (*KEY_PROBLEMS, "storage", "conflict"):
                raise
            errors.append(error)
            out.write(f"{name}/{member}{_RAW_SUFFIX}", document.source)
    if errors and not decoded:
        raise errors[0]
    for damage in errors:
        problem = Problem.from_error(damage.locate(file=archive.name), "warning")
        warn(replace(problem, message=f"{problem.message} (kept as it is)"))
    arrangement.write(name, out)


def _pack_archive(name: str, folder: UnpackedFolder) -> Iterator[tuple[str, bytes]]:
    for entry in folder.entries(f"{name}/{_PACKED_FOLDER}"):
        _mark_as_read(entry, folder)
    bodies: dict[int, bytes] = {}
    keyless: dict[int, tuple[Scenario, str]] = {}
    key = None
    for number, file in track(_member_files(name, folder).items(), "Assembling"):
        if file.lower().endswith(_RAW_SUFFIX):
            bodies[number] = folder.read(file)
            continue
        scenario = _assemble(file, f"{name}/{_PACKED_FOLDER}/{scenario_name(number)}{_PACKED_SUFFIX}", folder)
        key = key or scenario.key
        if scenario.compiler_version in KEYED_COMPILERS and not scenario.key:
            keyless[number] = scenario, file
        else:
            bodies[number] = _body(scenario, file, None)
    bodies |= {number: _body(scenario, file, key) for number, (scenario, file) in keyless.items()}
    arrangement = Arrangement.read(name, folder)
    if folder.options.get("loose"):
        beside = name[: name.rfind("/") + 1]
        yield from ((f"{beside}{scenario_name(number)}.TXT", body) for number, body in sorted(bodies.items()))
    else:
        yield name, arrangement.build(bodies)


def _member_files(name: str, folder: UnpackedFolder) -> dict[int, str]:
    files: dict[int, str] = {}
    for entry in folder.entries(name):
        if found := _MEMBER.fullmatch(entry):
            if (other := files.setdefault(int(found[1]), entry)) != entry:
                raise FormatError(f"{other} is scenario {int(found[1])} too; remove one", file=entry)
        elif entry.lower().endswith(SUFFIX):
            raise FormatError(
                f"a scenario's file is named by four digits, as in SEEN0001{SUFFIX}", file=entry
            )
    return files


def _assemble(source_name: str, packed_name: str, folder: UnpackedFolder) -> Scenario:
    options = folder.options
    text = folder.read_text(source_name)
    assembled = assemble(text, file=source_name, line_markers=bool(options.get("line_markers")))
    with located(file=source_name):
        scenario = assembled.scenario.with_key(str(options["key"]) if "key" in options else None)
        if options.get("strip"):
            from ._symbols import save_symbols

            scenario = strip_debug_data(scenario)
            save_symbols(assembled, scenario, source_name, text, folder)
    if folder.rebuild or not folder.find(packed_name):
        return scenario
    return replace(scenario, packed=folder.read(packed_name))


def _body(scenario: Scenario, file: str, fallback_key: Key | None) -> bytes:
    with located(file=file):
        return replace(scenario, key=scenario.key or fallback_key).to_body()


def _mark_as_read(name: str, folder: UnpackedFolder) -> None:
    """A packing that is stale or not wanted is still ours, and must not be copied into the game."""
    if folder.find(name):
        folder.source(name)
