"""Laying out the structs of a header under several ABIs."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

from oldbytes.core import (
    FormatError,
    InvalidValueError,
    NotFoundError,
    Problem,
    abridged,
    located,
    read_file,
    warn,
)

from ._abi.platforms import ABIS, MemoryModel, find_abis
from ._engine import Engine
from ._parsing import libclang
from ._parsing.build_options import BuildOptions, Language, require_unicode
from ._parsing.source_files import normalise, source_files_under
from ._reports.report import Comparison

Path = str | os.PathLike[str]


def open_engine(
    path: Path,
    *,
    source: bytes | None = None,
    abis: Iterable[str] = ABIS,
    defines: Sequence[str] = (),
    include_folders: Sequence[Path] = (),
    forced_includes: Sequence[Path] = (),
    compile_commands: Path | None = None,
    pack: int | None = None,
    memory_model: MemoryModel | None = None,
    language: Language | None = None,
) -> Engine:
    chosen = find_abis(abis, memory_model)
    libclang.cindex()
    file = os.fspath(path)
    folders, files = (
        tuple(os.fspath(each) for each in paths) for paths in (include_folders, forced_includes)
    )
    with located(file=file):
        require_unicode(os.path.abspath(file))
        is_folder = source is None and os.path.isdir(file)
        given = (
            {} if is_folder else {os.path.abspath(file): _code(read_file(file) if source is None else source)}
        )
        options = BuildOptions(tuple(defines), folders, files, pack, language)
        commands = None if compile_commands is None else os.fspath(compile_commands)
        return Engine(file, chosen, options, commands, given, is_pasted=source is not None)


def _code(data: bytes) -> bytes:
    text = normalise(data)
    if b"\0" in text:
        raise FormatError("expected C or C++ source code, found binary data")
    # A struct that is quoted on its own often lacks its semicolon.
    return text + b"\n;" if text.rstrip().endswith(b"}") else text


def compare_layouts(
    path: Path,
    structs: Sequence[str] = (),
    *,
    source: bytes | None = None,
    abis: Iterable[str] = ABIS,
    defines: Sequence[str] = (),
    include_folders: Sequence[Path] = (),
    forced_includes: Sequence[Path] = (),
    compile_commands: Path | None = None,
    pack: int | None = None,
    memory_model: MemoryModel | None = None,
    language: Language | None = None,
) -> list[Comparison]:
    """Lay out the named ``structs``, or all that the file itself defines. ``source`` replaces its content.

    A struct that an error touches raises if it was named, and is otherwise left out with a warning.
    """
    engine = open_engine(
        path,
        source=source,
        abis=abis,
        defines=defines,
        include_folders=include_folders,
        forced_includes=forced_includes,
        compile_commands=compile_commands,
        pack=pack,
        memory_model=memory_model,
        language=language,
    )
    return compare(engine, os.fspath(path), structs)


def compare(
    engine: Engine, path: str, structs: Sequence[str], *, needs_one: bool = False
) -> list[Comparison]:
    with located(file=path):
        header = _definer(engine, path, structs) if os.path.isdir(path) else os.path.abspath(path)
        outcome = engine.lay_out(header, structs, engine.readings(header))
        if needs_one and (count := len(outcome.layouts.keys() | outcome.refused.keys())) > 1:
            raise InvalidValueError(f"it defines {count:,} structs; choose one with --struct")
        if outcome.refused and (structs or needs_one or not outcome.layouts):
            raise next(iter(outcome.refused.values()))
        if not outcome.layouts:
            raise NotFoundError("it defines no struct, union or class that has a name")
        for problem in outcome.warnings:
            warn(problem)
        for name, error in outcome.refused.items():
            reason = Problem.from_error(error.locate(file=path), severity="warning")
            first_line = reason.message.partition("\n")[0]
            warn(replace(reason, code="left-out", message=f"left out {name}: {first_line}"))
    return [Comparison(name, tuple(layouts)) for name, layouts in outcome.layouts.items()]


def _definer(engine: Engine, folder: str, structs: Sequence[str]) -> str:
    """The one file in ``folder`` that defines the struct."""
    if len(structs) != 1:
        raise InvalidValueError("it is a folder; name one struct in it, or one of its files")
    name = structs[0].rpartition("::")[2].split(" ")[-1]
    files = [
        path
        for path in source_files_under(os.path.abspath(folder))
        if engine.sources(path).defines(path, name)
    ]
    if not files:
        raise NotFoundError(f"none of its files defines {name}")
    if len(files) > 1:
        raise NotFoundError(
            f"{abridged(list(map(engine.shown, files)), 6)} each define {name}; name one of them"
        )
    return files[0]
