"""The messages of a game's scenarios, as `oldbytes.translate` asks for them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from oldbytes.core import (
    Document,
    Error,
    InvalidValueError,
    Message,
    NotFoundError,
    Problem,
    Transaction,
    abridged,
    located,
    track,
    warn,
)
from oldbytes.translate import Entry, Preview

from .._archive.scenario import Scenario
from .._archive.seen_txt import scenario_name
from .._files import KEY_PROBLEMS
from .markup import Token, parse, spell
from .options import chosen_transform, chosen_window, has_rlbabel
from .passages.places import Label, Passage, Place
from .passages.script import SPEAKER_SUFFIX, Script
from .rewriting import Rewrite, Settings, whole_message
from .rldev import resources
from .scenarios import Scenarios, scenarios_of
from .speakers import parse_name
from .translation_checks import needs_rlbabel
from .word_wrap import lay_out, shown_as

SPEAKERS = "speakers"
_ID = re.compile(r"SEEN([0-9]{4})\.(.+)")
_NOTES = {
    "choice": "a choice: one line",
    "title": "the window's title",
    "name": "a name that the script sets",
    "text": "text drawn on a picture; #D starts a new line",
}
_UNSTORABLE = ("unencodable", "broken-code", "no-scratch")


def game_text(document: Document) -> "GameText | None":
    scenarios = scenarios_of(document)
    return GameText(scenarios) if scenarios else None


class GameText:
    def __init__(self, scenarios: Scenarios) -> None:
        self._scenarios = scenarios
        self._workspace = scenarios.workspace
        self._damaged: set[int] = set()
        self._last: tuple[object, tuple[dict[int, Rewrite], list[Problem]]] | None = None
        self._exported: Sequence[Entry] = ()
        """The whole export, which each of its files is given again."""
        self._exported_speakers: list[Entry] = []

    def _script(self, number: int) -> Script | None:
        """None for a damaged scenario, which is reported once and hides no other."""
        if number in self._damaged:
            return None
        try:
            return self._scenarios.script(number)
        except Error as error:
            if error.code in KEY_PROBLEMS or len(self._scenarios.numbers) == 1:
                raise
            self._damaged.add(number)
            warn(Problem.from_error(error))
            return None

    def groups(self) -> Sequence[str]:
        return [*map(scenario_name, self._scenarios.numbers), SPEAKERS]

    def messages(self) -> Iterator[Message]:
        return (message for group in self.groups() for message in self.messages_in(group))

    def messages_in(self, group: str) -> Sequence[Message]:
        if group == SPEAKERS:
            return self._speakers()
        self._scenarios.warn_if_overridden(int(group[4:]))
        script = self._script(int(group[4:]))
        return [_message(group, id, place) for id, place in script.places.items()] if script else []

    def _speakers(self) -> list[Message]:
        """Each name once, under the id of the first message that has it."""
        first: dict[str, str] = {}
        for number in self._scenarios.numbers:
            for id, name in script.speakers.items() if (script := self._script(number)) else ():
                first.setdefault(name, f"{scenario_name(number)}.{id}")
        return [_speaker_message(id, name) for name, id in first.items()]

    def _locate(self, id: str) -> tuple[int, str, Script] | None:
        match = _ID.fullmatch(id)
        if match and int(match[1]) in self._scenarios.numbers and (script := self._script(int(match[1]))):
            return (
                (int(match[1]), match[2], script)
                if match[2] in script.places or match[2] in script.speakers
                else None
            )
        return None

    def _require(self, id: str) -> tuple[int, str, Script]:
        if found := self._locate(id):
            return found
        raise NotFoundError("the game has no message with this id", where=id, code="unknown-id")

    def find_message(self, id: str) -> Message | None:
        if (found := self._locate(id)) is None:
            return None
        number, own, script = found
        if own in script.speakers:
            return _speaker_message(id, script.speakers[own])
        return _message(scenario_name(number), own, script.places[own])

    def _settings(self) -> Settings:
        options = self._workspace.options
        window = chosen_window(options, self._scenarios.novel.gameexe())
        rlbabel = self._scenarios.rlbabel if options.get("rlbabel") else None
        return Settings(
            chosen_transform(options), window, options.get("wrap") != "none", self._scenarios.scratch, rlbabel
        )

    def preview(self, id: str, text: str) -> Preview | None:
        number, own, script = self._require(id)
        settings, place = self._settings(), script.places.get(own)
        try:
            tokens = parse(text)
        except InvalidValueError:
            return None
        if (window := settings.window) is None or place is None:
            return None
        if isinstance(place, Label):
            return Preview(window.columns, 1, [["".join(shown_as(token, window) for token in tokens)]])
        whole = replace(place, tokens=whole_message(place, tokens))
        transform = (
            self._scenarios.scenario(number).transform if settings.transform is None else settings.transform
        )
        speaker = "" if window.name_inline else "".join(shown_as(token, window) for token in whole.speaker)
        return Preview(window.columns, window.rows, lay_out(whole.tokens, window, transform).pages, speaker)

    def _rewrites(self, texts: Mapping[str, str]) -> tuple[dict[int, Rewrite], list[Problem]]:
        """An import checks and then translates the same texts, so the last answer is kept."""
        question = self._settings(), dict(texts)
        if (
            self._last is None
            or self._last[0] != question
            or any(each.scenario is not self._scenarios.scenario(n) for n, each in self._last[1][0].items())
        ):
            self._last = question, self._rewrite(texts)
        return self._last[1]

    def _rewrite(self, texts: Mapping[str, str]) -> tuple[dict[int, Rewrite], list[Problem]]:
        by_scenario: dict[int, dict[str, str]] = {}
        names: dict[str, list[Token]] = {}
        name_ids: dict[str, str] = {}
        problems = []
        for id, text in texts.items():
            number, own, script = self._require(id)
            if own not in script.speakers:
                by_scenario.setdefault(number, {})[own] = text
                continue
            try:
                names[script.speakers[own]], name_ids[script.speakers[own]] = parse_name(text), id
            except InvalidValueError as error:
                problems.append(Problem.from_error(error.locate(where=id)))
        settings, rewrites = self._settings(), {}
        for number in track(self._scenarios.numbers if names else sorted(by_scenario), "Translating"):
            if (known := self._script(number)) is None:
                continue
            scenario = self._scenarios.scenario(number)
            rewrite = rewrites[number] = Rewrite(scenario, by_scenario.get(number, {}), names, settings)
            for problem in rewrite.problems:
                own = problem.where or ""
                id = (
                    name_ids[known.speakers[own]]
                    if own in known.speakers
                    else f"{scenario_name(number)}.{own}"
                )
                problems.append(replace(problem, where=id))
        return rewrites, list(dict.fromkeys(problems))

    def check_translations(self, texts: Mapping[str, str]) -> Sequence[Problem]:
        return list(self._rewrites(texts)[1])

    def translate(self, texts: Mapping[str, str]) -> Transaction:
        rewrites, problems = self._rewrites(texts)
        for problem in problems:
            if problem.code in _UNSTORABLE:
                raise InvalidValueError(problem.message, where=problem.where, code=problem.code)
        changed: dict[int, tuple[Scenario, Scenario]] = {}
        for number, rewrite in track(rewrites.items(), "Moving jumps"):
            with located(where=scenario_name(number)):
                old, new = self._scenarios.scenario(number), rewrite.result()
            if new is not old:
                changed[number] = old, new
        with self._workspace.edit("Translate") as transaction:
            is_routed = any(rewrite.routed for rewrite in rewrites.values())
            for problem in self._scenarios.rlbabel.finish() if is_routed else ():
                warn(problem)
            for problem in self._consequences(rewrites, changed):
                warn(problem)
            self._last = None
            self._scenarios.store({number: new for number, (_, new) in changed.items()})
        return transaction

    def _consequences(
        self,
        rewrites: Mapping[int, Rewrite],
        changed: Mapping[int, tuple[Scenario, Scenario]],
    ) -> Iterator[Problem]:
        if moved := [n for n, (old, new) in changed.items() if len(old.data) != len(new.data)]:
            yield Problem(
                "saves-shift",
                "warning",
                f"saved positions in {_some(moved)} shift, so games saved there may not load; "
                "read flags are kept",
            )
        settings = self._settings()
        has_plain_text = any(rewrite.has_plain_text for rewrite in rewrites.values())
        if settings.transform and any(new.transform is settings.transform for _, new in changed.values()):
            loaded = has_rlbabel(self._scenarios.novel.gameexe())
            yield needs_rlbabel(settings.transform, loaded=loaded, bypassed=has_plain_text)
        if garbled := [number for number, rewrite in rewrites.items() if rewrite.garbled]:
            count = sum(rewrite.garbled for rewrite in rewrites.values())
            message = f"the new transform cannot show {count:,} of the untranslated texts in {_some(garbled)}"
            yield Problem("garbled", "warning", f"{message}; translate them too")
        if settings.wraps and not settings.window and has_plain_text:
            yield Problem(
                "not-wrapped",
                "warning",
                "no Gameexe.ini beside the scenarios gives the size of window 0, so nothing is wrapped; "
                "give its full-width columns and rows, as in --window 24x3",
            )

    def message_file_suffixes(self) -> Sequence[str]:
        return list(resources.ENCODINGS)

    def read_message_file(self, name: str, data: bytes) -> Sequence[Entry]:
        return list(resources.read_file(name, data, self._scenarios.numbers, self._scenarios.scenario))

    def write_message_file(self, suffix: str, entries: Sequence[Entry], exported: Sequence[Entry]) -> bytes:
        ids = (entry.id for entry in entries if not entry.id.endswith(SPEAKER_SUFFIX))
        numbers = sorted({found[0] for id in ids if (found := self._locate(id))})
        if self._exported is not exported:
            self._exported = exported
            self._exported_speakers = [entry for entry in exported if entry.id.endswith(SPEAKER_SUFFIX)]
        return resources.write_file(
            suffix, [*entries, *self._exported_speakers], {n: self._scenarios.scenario(n) for n in numbers}
        )


def _message(group: str, id: str, place: Place) -> Message:
    if isinstance(place, Passage):
        note = "goes on from the message before" if "." in id else ""
        return Message(
            f"{group}.{id}", spell(place.body), speaker=spell(place.speaker), group=group, note=note
        )
    return Message(f"{group}.{id}", spell(place.body), group=group, note=_NOTES[place.kind])


def _speaker_message(id: str, name: str) -> Message:
    return Message(id, name, group=SPEAKERS, note="a speaker: translated here for every message")


def _some(numbers: Sequence[int]) -> str:
    return abridged(map(scenario_name, numbers), 3)
