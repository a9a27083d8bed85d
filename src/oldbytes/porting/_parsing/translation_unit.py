"""The structs of one parse under one ABI: those that are sound laid out, and for the others the reason."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from oldbytes.core import Error, LimitError, Problem, UnsupportedError, limits

from .._abi.c_types import Placed, Struct
from .._abi.holes import find_holes
from .._abi.platforms import Abi
from . import sizeof
from .diagnostics import Complaint, Wording
from .doubts import Doubts
from .libclang import Cursor, Unit
from .parser import Parser
from .probes import Questions
from .struct_names import Names
from .type_reader import Reader


@dataclass(frozen=True)
class Request:
    """The structs with these ``names``, or else all that the file ``header`` defines."""

    header: str
    names: Sequence[str]
    shown: Callable[[str], str]
    """Gives a file's name for a message."""
    definers: Callable[[str], list[str]]
    """Gives the files that define a missing name."""


@dataclass
class Answer:
    structs: dict[str, Struct] = field(default_factory=dict)
    refused: dict[str, Callable[[str], Error]] = field(default_factory=dict)
    """For each of the others, a function that words the reason, with some ending."""
    warnings: list[Problem] = field(default_factory=list)
    error_count: int = 0


class _Settled(NamedTuple):
    structs: dict[str, Struct | Error]
    unit: Unit
    is_disputed: bool


def lay_out(parser: Parser, abi: Abi, request: Request) -> Answer:
    try:
        return _Layouts(parser, abi, request).answer()
    except RecursionError:
        raise LimitError("its types are nested too deeply to follow") from None


class _Layouts:
    def __init__(self, parser: Parser, abi: Abi, request: Request) -> None:
        self._parser, self._abi, self._request = parser, abi, request
        self._wording = Wording(request.shown, request.definers, parser.text_of)
        self._answer = Answer()

    def answer(self) -> Answer:
        names, doubts, doubted = self._parse()
        sound = self._sort_out(names, doubts, doubted)
        settled = None if self._abi.has_own_rules else self._settle(names, sound)
        if settled is None or settled.is_disputed:
            settled, final = self._by_own_rules(names, sound, doubts)
        else:
            final = doubts
        for name, struct in settled.structs.items():
            if isinstance(struct, Error):
                self._refuse(name, struct)
            elif (suspects := doubts.about_packing(names.find(name))) and find_holes(
                Placed(self._abi, struct)
            ):
                self._doubt(name, suspects, "; it could set the packing, and the struct has padding")
            else:
                self._answer.structs[name] = struct
        self._answer.error_count = len(doubts.errors)
        self._answer.warnings += [*self._warnings(doubts, final), *names.warnings]
        return self._answer

    def _parse(self) -> tuple[Names, Doubts, dict[str, list[Complaint]]]:
        """Parse again for as long as that can settle a doubt."""
        parser, asked = self._parser, self._request.names
        instantiated: set[str] = set()
        while True:
            unit = parser.parse(self._abi)
            names, doubts = Names(parser, unit, self._request.shown), Doubts(parser, unit)
            header = self._request.header
            wanted = asked or [*names.defined_in(header), *doubts.lost_structs(header)]
            cursors = {name: cursor for name in wanted if (cursor := names.get(name)) is not None}
            doubted = {name: doubts.about(cursor) for name, cursor in cursors.items()}
            unused = {whole for cursor in cursors.values() if (whole := names.unused_template(cursor))}
            for whole in sorted(unused - instantiated):
                parser.instantiate(whole)
            pointed_to = (name for reasons in doubted.values() for name in doubts.pointed_to(reasons))
            if not parser.declare_opaque(pointed_to) and unused <= instantiated:
                return names, doubts, {name: doubted.get(name, []) for name in wanted}
            instantiated |= unused

    def _sort_out(self, names: Names, doubts: Doubts, doubted: dict[str, list[Complaint]]) -> list[str]:
        """The names of the structs that no error touches."""
        sound = []
        for name, about in doubted.items():
            cursor = names.get(name)
            is_defined = cursor is not None and cursor.type.get_size() >= 0
            reasons = about or self._undefined_attribute(names, cursor)
            if not is_defined and not reasons:
                reasons = doubts.about_name(name) or doubts.missing_own
            if reasons:
                self._doubt(name, reasons)
            elif is_defined:
                sound.append(name)
            else:
                self._answer.refused[name] = partial(names.absence, name)
        return sound

    def _undefined_attribute(self, names: Names, cursor: Cursor | None) -> list[Complaint]:
        """``struct A { ... } PACKED;`` compiles without ``PACKED``, but not to what the engine has."""
        suspects = ((each, each.unknown_name or "") for each in names.attribute_like(cursor))
        macros = self._parser.sources.macro_definers
        return [each for each, name in suspects if self._request.definers(name) and macros(name)]

    def _doubt(self, name: str, reasons: Sequence[Complaint], why: str = "") -> None:
        self._answer.refused[name] = lambda ending: self._wording.failure(reasons, why + ending)

    def _refuse(self, name: str, error: Error) -> None:
        self._answer.refused[name] = lambda ending: error

    def _warnings(self, doubts: Doubts, final: Doubts) -> Iterable[Problem]:
        wording = self._wording
        for each in doubts.complaints:
            if each.is_ignored_layout and not each.is_error:
                yield wording.problem(each, "warning", "c-ignored", each.text)
        yield from map(wording.assertion, final.assertions)
        if doubts.errors and self._answer.structs:
            first = doubts.errors[0]
            message = f"{first.text}; neither this nor any other error affects the layouts shown"
            yield wording.problem(first, "note", "c-elsewhere", message)

    def _by_own_rules(self, names: Names, sound: list[str], doubts: Doubts) -> tuple[_Settled, Doubts]:
        """Lay out by our own rules, and put the true sizes where the source has ``sizeof``."""
        parser = self._parser
        if not sound or not sizeof.is_used(parser):
            return self._settle(names, sound, own_rules=True), doubts
        marked = parser.parse_again(self._abi, before=sizeof.macros(parser, {}))
        names = Names(parser, marked, self._request.shown)
        sound = self._still_sound(names, Doubts(parser, marked, sizeof.estimates(parser, self._abi)), sound)
        settled = self._settle(names, sound, own_rules=True, corrects_sizes=True)
        final = Doubts(parser, settled.unit)
        sound = self._still_sound(Names(parser, settled.unit, self._request.shown), final, sound)
        return settled._replace(structs={name: settled.structs[name] for name in sound}), final

    def _still_sound(self, names: Names, doubts: Doubts, sound: list[str]) -> list[str]:
        for name in sound:
            cursor = names.get(name)
            if reasons := doubts.errors if cursor is None else doubts.about(cursor):
                self._doubt(name, reasons)
        return [name for name in sound if name not in self._answer.refused]

    def _settle(
        self, names: Names, sound: list[str], *, own_rules: bool = False, corrects_sizes: bool = False
    ) -> _Settled:
        """Read the structs, and again for as long as that raises questions or changes a `sizeof`."""
        parser, abi = self._parser, self._abi
        questions = Questions(parser, abi)
        sizes: dict[int, int] = {}
        for _ in range(limits.nesting + 5):
            reader = Reader(parser, abi, questions, self._request.shown, own_rules=own_rules)
            structs = {name: _read(reader, names.find(name)) for name in sound}
            new_sizes = sizeof.true_values(names.unit, reader, abi) if corrects_sizes else {}
            if questions.settle_packs():
                continue
            if reader.met_dispute or (new_sizes == sizes and not questions.are_open):
                return _Settled(structs, names.unit, reader.met_dispute)
            sizes = new_sizes
            before = sizeof.macros(parser, sizes) if corrects_sizes else ""
            names = Names(
                parser, parser.parse_again(abi, before=before, after=questions.code()), self._request.shown
            )
            questions.take_values(names.unit)
        raise LimitError("its sizes depend on each other too deeply; raise the limit with --limit nesting=N")


def _read(reader: Reader, cursor: Cursor) -> Struct | Error:
    try:
        type_ = reader.type(cursor.type)
    except UnsupportedError as error:
        return error
    assert type_.struct is not None
    return replace(type_.struct, name=cursor.spelling, align_bytes=type_.align_bytes)
