"""A porter's to-do list: the structs that an engine treats as raw bytes, and which of them need work."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from oldbytes.core import Error, NotFoundError, Problem, located, track

from ._engine import Engine
from ._parsing.libclang import errors_of
from ._parsing.parser import Parser
from ._parsing.raw_uses import RawUse, has_sites, raw_uses
from ._parsing.source_files import PROGRAM_SUFFIXES, source_files_under
from ._reports.report import Comparison
from ._reports.to_do import RawStruct, Use


@dataclass
class Survey:
    structs: list[RawStruct] = field(default_factory=list)
    file_count: int = 0
    files_with_errors: list[str] = field(default_factory=list)
    """In these, a use may have been missed."""


def survey(engine: Engine, folder: str) -> Survey:
    with located(file=folder):
        files = source_files_under(os.path.abspath(folder))
        if not files:
            raise NotFoundError("it holds no C or C++ files")
        found = Survey(file_count=len(files))
        uses: dict[tuple[str, str], dict[RawUse, None]] = defaultdict(dict)
        first_seen: dict[Parser, list[tuple[str, str]]] = defaultdict(list)
        for parser, use in _all_uses(engine, files, found):
            if (key := (use.defined_in, use.struct)) not in uses:
                first_seen[parser].append(key)
            uses[key][use] = None
        # A struct is laid out as the file that uses it sees it. One parse serves all of that file's.
        for parser, keys in track(first_seen.items(), "Laying out"):
            outcome = engine.lay_out(parser.path, [name for _, name in keys], [parser])
            for file, name in keys:
                layouts, error = outcome.layouts.get(name), outcome.refused.get(name)
                comparison = Comparison(name, tuple(layouts)) if layouts else None
                places = _places(engine, uses[file, name])
                found.structs.append(RawStruct(name, engine.shown(file), places, comparison, _reason(error)))
    found.structs.sort(key=lambda struct: (struct.urgency, struct.file, struct.name))
    return found


def _all_uses(engine: Engine, files: Sequence[str], found: Survey) -> Iterator[tuple[Parser, RawUse]]:
    """Programs come first, so that a header is searched as it is really compiled."""
    unsearched = {path for path in files if has_sites(engine.sources(path).code(path))}
    for path in track(
        sorted(files, key=lambda path: not path.lower().endswith(PROGRAM_SUFFIXES)), "Searching"
    ):
        if path not in unsearched:
            continue
        parser = next(engine.parsers(path))
        unit = parser.parse(engine.abis[0], bodies=True)
        faulty = {
            error.location.file.name
            for error in errors_of(unit)
            if error.location.file and "file not found" not in error.spelling
        }
        for file in (path, *(each.include.name for each in unit.get_includes())):
            if file in unsearched:
                unsearched.remove(file)
                found.files_with_errors += [engine.shown(file)] * (file in faulty)
                in_file = raw_uses(unit, file, parser.code_of(file), cplusplus=parser.language == "c++")
                yield from ((parser, use) for use in in_file)


def _places(engine: Engine, uses: dict[RawUse, None]) -> list[Use]:
    """A cast on the line of a read or a write is only a part of that."""
    moved = {(use.file, use.line) for use in uses if use.how != "cast"}
    kept = (use for use in uses if use.how != "cast" or (use.file, use.line) not in moved)
    return sorted(
        (Use(use.how, engine.shown(use.file), use.line) for use in kept), key=lambda use: use.how == "cast"
    )


def _reason(error: Error | None) -> Problem | None:
    return None if error is None else Problem.from_error(error, severity="warning")
