"""Laying out the structs of a header under several ABIs."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from oldbytes.core import LimitError, NotFoundError, Problem, limits, located, read_file, track, warn

from ._abi.c_types import Placed, Struct
from ._abi.platforms import ABIS, M68K, Abi, find_abi, name_abis
from ._parsing import libclang, sizeof
from ._parsing.diagnostics import judge
from ._parsing.libclang import Unit
from ._parsing.parser import Language, Parser
from ._parsing.probes import Questions
from ._parsing.source_files import normalise
from ._parsing.struct_names import Names
from ._parsing.type_reader import Reader
from ._reports.report import Comparison


def compare_layouts(
    path: str | os.PathLike[str],
    structs: Sequence[str] = (),
    *,
    source: bytes | None = None,
    abis: Iterable[str] = ABIS,
    defines: Sequence[str] = (),
    include_folders: Sequence[str | os.PathLike[str]] = (),
    pack: int | None = None,
    language: Language | None = None,
) -> list[Comparison]:
    """Lay out the named ``structs``, or all that the file itself defines. ``source`` replaces its content.

    The preprocessor's work depends on the ABI, so the file is parsed for each, but not for each struct.
    """
    chosen = [find_abi(name) for name in dict.fromkeys(abis)]
    libclang.cindex()
    file = os.fspath(path)
    found: dict[str, list[Placed]] = defaultdict(list)
    warned: dict[Problem, list[str]] = defaultdict(list)
    with located(file=file):
        text = normalise(read_file(path) if source is None else source)
        folders = [os.fspath(folder) for folder in include_folders]
        parser = Parser(file, text, defines, folders, pack, language)
        for abi in track(chosen, "Laying out"):
            try:
                laid_out, warnings = _lay_out(parser, abi, structs, is_first=abi is chosen[0])
            except RecursionError:
                raise LimitError("its types are nested too deeply to follow") from None
            for name, struct in laid_out.items():
                found[name].append(Placed(abi, struct))
            for problem in warnings:
                warned[problem].append(abi.name)
    for problem, names in warned.items():
        under = "" if len(set(names)) == len(chosen) else f" (under {name_abis(names, ABIS)})"
        warn(replace(problem, message=problem.message + under))
    if not found:
        raise NotFoundError("it defines no struct, union or class that has a name", file=file)
    return [Comparison(name, tuple(layouts)) for name, layouts in found.items()]


def _lay_out(
    parser: Parser, abi: Abi, wanted: Sequence[str], *, is_first: bool
) -> tuple[dict[str, Struct], list[Problem]]:
    unit, verdict = parser.parse(abi)
    only_here = "" if is_first else f" (under {abi.name}; --abi chooses other ABIs)"
    if verdict.errors:
        raise verdict.failure(only_here)
    names = Names(parser, unit)
    if unused := [whole for name in wanted if (whole := names.unused_template(name, only_here))]:
        for whole in unused:
            parser.instantiate(whole)
        unit, verdict = parser.parse(abi)
        if verdict.errors:
            raise verdict.failure(only_here)
        names = Names(parser, unit)
    for name in wanted:
        names.require(name, only_here)
    warnings = verdict.warnings + names.warnings
    if abi is not M68K:
        settled = _settle(parser, abi, names, wanted)
        if not settled.is_disputed:
            return settled.structs, warnings
    if sizeof.is_used(parser, unit):
        marked = parser.parse_again(abi, before=sizeof.macros(parser, {}))
        if not (errors := judge(marked, parser.shown).errors):
            settled = _settle(parser, abi, Names(parser, marked), wanted, own_rules=True, corrects_sizes=True)
            verdict = judge(settled.unit, parser.shown)
            if verdict.errors:
                raise verdict.failure(only_here)
            return settled.structs, verdict.warnings + names.warnings
        message = "this sizeof cannot be checked against GCC's rules, so clang's estimate is used for each"
        warnings.append(replace(errors[0], severity="warning", message=message))
    return _settle(parser, abi, names, wanted, own_rules=True).structs, warnings


class _Settled(NamedTuple):
    structs: dict[str, Struct]
    unit: Unit
    is_disputed: bool


def _settle(
    parser: Parser,
    abi: Abi,
    names: Names,
    wanted: Sequence[str],
    *,
    own_rules: bool = False,
    corrects_sizes: bool = False,
) -> _Settled:
    """Read the structs, and again for as long as that raises questions or changes a `sizeof`."""
    questions = Questions(parser, abi)
    sizes: dict[int, int] = {}
    for _ in range(limits.nesting + 5):
        reader = Reader(parser, abi, questions, own_rules=own_rules)
        structs = names.read(reader, wanted)
        new_sizes = sizeof.true_values(names.unit, reader, abi) if corrects_sizes else {}
        if questions.settle_packs():
            continue
        if reader.met_dispute or (new_sizes == sizes and not questions.are_open):
            return _Settled(structs, names.unit, reader.met_dispute)
        sizes = new_sizes
        before = sizeof.macros(parser, sizes) if corrects_sizes else ""
        names = Names(parser, parser.parse_again(abi, before=before, after=questions.code()))
        questions.take_values(names.unit)
    raise LimitError("its sizes depend on each other too deeply; raise the limit with --limit nesting=N")
