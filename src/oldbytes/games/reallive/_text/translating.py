"""Translating a whole game. What comes of each scenario is cached, so one edit costs one scenario."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TypeVar

from oldbytes.core import InvalidValueError, Problem, Transaction, abridged, located, track

from .._archive.seen_txt import scenario_name
from .._transforms import Transform
from .markup import Token, spell
from .options import chosen_transform, chosen_window, common_window, has_rlbabel
from .passages.places import Place
from .passages.script import start_of
from .rewriting import Rewrite, Settings
from .scenarios import Scenarios
from .speakers import parse_name, with_renamed_table
from .strings import encode
from .translation_checks import needs_rlbabel, report
from .word_wrap import Window

T = TypeVar("T")

_UNSTORABLE = ("unencodable", "broken-code", "no-scratch", "unknown-id")


@dataclass(frozen=True)
class _Checked:
    problems: list[Problem]
    routed: int
    labels: int
    has_plain_text: bool
    is_plain_text_ascii: bool


@dataclass(frozen=True)
class _Written:
    body: bytes
    """Empty if the scenario is as it was."""
    has_moved: bool
    transform: Transform
    garbled: int


def settings_for(scenarios: Scenarios, number: int) -> Settings:
    options, gameexe = scenarios.workspace.options, scenarios.gameexe
    usual = chosen_window(options, gameexe)
    common = cache(lambda numbers: common_window(numbers, gameexe))

    def window(place: Place) -> Window | None:
        numbers = None if "window" in options else scenarios.windows(number).get(start_of(place))
        return (numbers and common(tuple(numbers))) or usual

    rlbabel = scenarios.rlbabel if options.get("rlbabel") else None
    return Settings(
        chosen_transform(options), window, options.get("wrap") != "none", scenarios.scratch, rlbabel
    )


class Translation:
    """``texts`` go by scenario and by its own ids. ``names`` has an id and a text for some speakers.

    ``speakers`` has each scenario's names, with the id of their first use there.
    """

    def __init__(
        self,
        scenarios: Scenarios,
        texts: Mapping[int, Mapping[str, str]],
        names: Mapping[str, tuple[str, str]],
        speakers: Mapping[int, Mapping[str, str]],
    ) -> None:
        self._scenarios, self._texts, self._speakers = scenarios, texts, speakers
        self._transform = chosen_transform(scenarios.workspace.options)
        self._name_ids = {old: id for old, (id, _) in names.items()}
        self._names: dict[str, list[Token]] = {}
        self._rewrites: dict[int, Rewrite] = {}
        self.problems: list[Problem] = []
        for old, (id, text) in names.items():
            self._add_name(old, id, text)
        self.problems += self._merged_speakers()
        self._checked = [
            self._cached("check", _Checked, self._check, number)
            for number in track(sorted(texts), "Translating")
        ]
        self.problems = list(
            dict.fromkeys([*self.problems, *(p for each in self._checked for p in each.problems)])
        )

    def _add_name(self, old: str, id: str, text: str) -> None:
        try:
            name = parse_name(text)
            words = "".join(token for token in name if isinstance(token, str))
            is_known = self._transform is not None or words.isascii()
            transform = self._transform if is_known else self._scenarios.scenario(int(id[4:8])).transform
            encode(words, transform or Transform.NONE)
            self._names[old] = name
        except InvalidValueError as error:
            self.problems.append(Problem.from_error(error.locate(where=id)))

    def _merged_speakers(self) -> Iterator[Problem]:
        by_name: dict[str, dict[str, None]] = defaultdict(dict)
        for old in (old for names in self._speakers.values() for old in names):
            by_name[spell(self._names[old]) if old in self._names else old][old] = None
        for olds in by_name.values():
            for old in filter(self._names.__contains__, olds) if len(olds) > 1 else ():
                others = abridged(other for other in olds if other != old)
                message = f"{others} gets the same name, so the game will not tell these speakers apart"
                yield Problem("same-speaker", "warning", message, where=self._name_ids[old])

    def _names_in(self, number: int) -> dict[str, list[Token]]:
        return {old: self._names[old] for old in self._speakers.get(number, ()) if old in self._names}

    def _cached(self, step: str, shape: type[T], compute: Callable[[int], T], number: int) -> T:
        key = self._texts.get(number), self._names_in(number), self._scenarios.workspace.options
        return self._scenarios.cache.get(f"{step} {number}", shape, partial(compute, number), key)

    def _rewrite(self, number: int) -> Rewrite:
        scenario, settings = self._scenarios.scenario(number), settings_for(self._scenarios, number)
        return Rewrite(scenario, self._texts.get(number, {}), self._names_in(number), settings)

    def _problems_of(self, number: int, rewrite: Rewrite) -> list[Problem]:
        """Under the whole game's ids."""
        speakers = self._scenarios.script(number).speakers
        return [
            replace(
                problem,
                where=self._name_ids[speakers[own]] if own in speakers else f"{scenario_name(number)}.{own}",
            )
            for problem in rewrite.problems
            if (own := problem.where or "")
        ]

    def _check(self, number: int) -> _Checked:
        rewrite = self._rewrites[number] = self._rewrite(number)
        problems = self._problems_of(number, rewrite)
        return _Checked(
            problems, rewrite.routed, rewrite.label_count, rewrite.has_plain_text, rewrite.is_plain_text_ascii
        )

    def _write(self, number: int) -> _Written:
        rewrite = self._rewrites.pop(number, None) or self._rewrite(number)
        _refuse_unstorable(self._problems_of(number, rewrite))
        with located(where=scenario_name(number)):
            old, new = rewrite.scenario, rewrite.result()
        body = b"" if new is old else self._scenarios.novel.keyed(new).to_body()
        return _Written(body, len(old.data) != len(new.data), new.transform, rewrite.garbled)

    def store(self) -> Transaction:
        _refuse_unstorable(self.problems)
        scenarios = self._scenarios
        numbers = sorted({*self._texts, *filter(self._names_in, self._speakers)})
        written = {n: self._cached("code", _Written, self._write, n) for n in track(numbers, "Moving jumps")}
        with scenarios.workspace.edit("Translate") as transaction:
            is_routed = any(each.routed for each in self._checked)
            installed = scenarios.rlbabel.finish(scenarios.novel) if is_routed else ()
            report([*installed, *self._rename_in_settings(), *self._consequences(written, is_routed)])
            scenarios.store({number: each.body for number, each in written.items() if each.body})
        return transaction

    def _rename_in_settings(self) -> Iterator[Problem]:
        if not (self._names and (document := self._scenarios.novel.gameexe_document())):
            return
        old = self._scenarios.scenario(min(self._speakers)).transform if b"NAMAE" in document.data else None
        if old is None:
            return
        new = old if self._transform is None else self._transform
        if (renamed := with_renamed_table(document.gameexe, self._names, old, new)) is document.gameexe:
            return
        if self._scenarios.workspace.is_folder:
            document.store(renamed)
        else:
            message = "its #NAMAE lines keep the old names; translate the game's whole folder"
            yield Problem("name-table", "warning", message, file=document.name)

    def _consequences(self, written: Mapping[int, _Written], is_routed: bool) -> Iterator[Problem]:
        options, gameexe = self._scenarios.workspace.options, self._scenarios.novel.gameexe()
        if moved := [number for number, each in written.items() if each.has_moved]:
            yield Problem(
                "saves-shift",
                "warning",
                f"saved positions in {_some(moved)} shift, so games saved there may not load; "
                "read flags are kept",
            )
        has_plain_text = any(each.has_plain_text for each in self._checked)
        texts = [
            *(text for own in self._texts.values() for text in own.values()),
            *map(spell, self._names.values()),
        ]
        is_used = any(each.body and each.transform is self._transform for each in written.values())
        if self._transform and is_used and not all(map(str.isascii, texts)):
            bypassed = not all(each.is_plain_text_ascii for each in self._checked)
            yield needs_rlbabel(self._transform, loaded=is_routed or has_rlbabel(gameexe), bypassed=bypassed)
        if options.get("rlbabel") and (labels := sum(each.labels for each in self._checked)):
            message = f"choices, titles and other strings ({labels:,} here) are not laid out by rlBabel"
            yield Problem("left-out-of-rlbabel", "note", message)
        if garbled := [number for number, each in written.items() if each.garbled]:
            count = sum(each.garbled for each in written.values())
            message = f"the new transform cannot show {count:,} of the untranslated texts in {_some(garbled)}"
            yield Problem("garbled", "error", f"{message}; translate them too, or use a project with a font")
        if options.get("wrap") != "none" and has_plain_text and not chosen_window(options, gameexe):
            yield Problem(
                "not-wrapped",
                "warning",
                "no Gameexe.ini beside the scenarios gives the size of window 0, so nothing is wrapped; "
                "give its full-width columns and rows, as in --window 24x3",
            )


def _refuse_unstorable(problems: Sequence[Problem]) -> None:
    for problem in problems:
        if problem.code in _UNSTORABLE:
            raise InvalidValueError(problem.message, where=problem.where, code=problem.code)


def _some(numbers: Sequence[int]) -> str:
    return abridged(map(scenario_name, numbers), 3)
