"""An engine's source, and the ways to read one of its headers: alone, or as a program includes it."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

from oldbytes.core import Error, Problem

from ._abi.c_types import Placed
from ._abi.platforms import Abi, name_abis
from ._parsing.build_options import BuildOptions, find_compile_commands, read_compile_commands
from ._parsing.parser import Parser, likely_languages
from ._parsing.source_files import BUILT_IN, Sources, engine_root
from ._parsing.translation_unit import Answer, Request, lay_out

_MOST_INCLUDERS = 4


@dataclass
class Outcome:
    """What came of one request under all the ABIs."""

    layouts: dict[str, list[Placed]] = field(default_factory=lambda: defaultdict(list))
    refused: dict[str, Error] = field(default_factory=dict)
    """The first reason for each struct that some ABI has no layout of."""
    warnings: list[Problem] = field(default_factory=list)


class Engine:
    """The source around ``start``, a file or a folder. What was pasted has no neighbours."""

    def __init__(
        self,
        start: str,
        abis: Sequence[Abi],
        options: BuildOptions,
        compile_commands: str | None,
        given: Mapping[str, bytes],
        *,
        is_pasted: bool = False,
    ) -> None:
        self.abis = abis
        self._start, self._full_start = start, os.path.abspath(start)
        self._options = options.checked()
        self._is_pasted = is_pasted
        folder = self._full_start if os.path.isdir(start) else os.path.dirname(self._full_start)
        self.commands_file = compile_commands or (None if is_pasted else find_compile_commands(folder))
        self._commands = read_compile_commands(self.commands_file) if self.commands_file else {}
        self._sources_in = cache(lambda root, include_folders: Sources(root, include_folders, given))
        self._options_for = cache(self._options_anew)

    def shown(self, path: str) -> str:
        """A file's name for a message, in the manner in which the user named theirs."""
        if path in (self._full_start, "") or path.startswith(BUILT_IN):
            return self._start
        is_near = os.path.splitdrive(path)[0] == os.path.splitdrive(os.getcwd())[0]
        return os.path.relpath(path) if is_near and not os.path.isabs(self._start) else path

    def sources(self, path: str, options: BuildOptions | None = None) -> Sources:
        folders = (options or self._options_for(path)).include_folders
        return self._sources_in(engine_root(os.path.dirname(path)), folders)

    def _options_anew(self, path: str) -> BuildOptions:
        """A header is compiled with the options of a program that includes it."""
        build = self._commands.get(path)
        for program, options in self._commands.items() if build is None else ():
            if os.path.isfile(program) and path in self.sources(program, self._options.over(options)).closure(
                program
            ):
                build = options
                break
        return self._options.over(build.checked()) if build else self._options

    def parsers(self, path: str) -> Iterator[Parser]:
        """One for each language that the file may be in, the likelier first."""
        options, sources = self._options_for(path), self.sources(path)
        for language in likely_languages(sources, path, options):
            yield Parser(sources, path, options, language, dos_words=any(abi.is_dos for abi in self.abis))

    def readings(self, header: str) -> Iterator[Parser]:
        """The header alone, and then as some of the programs beside it include it."""
        for parser in self.parsers(header):
            if not self._is_pasted:
                parser.distrust_customary_names()
            yield parser
        includers = [] if self._is_pasted else self.sources(header).includers(header)
        built = (path for path in includers if path in self._commands or not self._commands)
        for includer in islice(built, _MOST_INCLUDERS):
            yield next(self.parsers(includer))

    def lay_out(self, header: str, names: Sequence[str], readings: Iterable[Parser]) -> Outcome:
        """The structs ``names``, or all in ``header``, by the first reading that gives the most."""
        definers = cache(lambda name: [] if self._is_pasted else self.sources(header).definers(name))
        request = Request(header, names, self.shown, definers)
        tried: list[tuple[Parser, Answer]] = []
        seen: set[str] = set()
        for parser in readings:
            answer = lay_out(parser, self.abis[0], request)
            tried.append((parser, answer))
            seen |= {*answer.structs, *answer.refused}
            # In the wrong language an error can hide a whole struct, so a second reading is worth its time.
            may_hide = answer.error_count and (not seen or (not names and len(tried) == 1))
            if seen <= answer.structs.keys() and not may_hide:
                break
        parser, first = min(tried, key=_shortfall)
        answers = [first, *(lay_out(parser, abi, request) for abi in self.abis[1:])]
        outcome = self._joined(answers)
        if parser.path != header:
            message = f"it does not compile alone, so it was read as {self.shown(parser.path)} includes it"
            outcome.warnings.insert(0, Problem("c-context", "note", message, file=self.shown(header)))
        return outcome

    def _joined(self, answers: Sequence[Answer]) -> Outcome:
        outcome = Outcome()
        warned: dict[Problem, list[str]] = defaultdict(list)
        for abi, answer in zip(self.abis, answers, strict=True):
            for name, struct in answer.structs.items():
                outcome.layouts[name].append(Placed(abi, struct))
            for name, reason in answer.refused.items():
                if name not in outcome.refused:
                    only_here = (
                        "" if answer is answers[0] else f" (under {abi.name}; --abi chooses other ABIs)"
                    )
                    outcome.refused[name] = reason(only_here)
            for problem in answer.warnings:
                warned[problem].append(abi.name)
        for problem, some in warned.items():
            everywhere = len(set(some)) == len(self.abis)
            under = "" if everywhere else f" (under {name_abis(some, ())})"
            outcome.warnings.append(replace(problem, message=problem.message + under))
        return outcome


def _shortfall(attempt: tuple[Parser, Answer]) -> tuple[int, int]:
    return -len(attempt[1].structs), attempt[1].error_count if not attempt[1].structs else 0
