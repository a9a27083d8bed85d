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
    warn,
)
from oldbytes.translate import Cache, Entry, Preview

from .._archive.seen_txt import scenario_name
from .._files import KEY_PROBLEMS
from .alphabet import EngineAlphabet, options_for
from .flow.string_uses import FoundString
from .markup import parse, spell
from .passages.places import Label, Passage, Place
from .passages.script import SPEAKER_SUFFIX, Script
from .rewriting import whole_message
from .rldev import resources
from .scenarios import Scenarios, scenarios_of
from .translating import Translation, settings_for
from .word_wrap import lay_out, shown_as

SPEAKERS, STRINGS = "speakers", "strings"
"""The groups that only the whole game can fill."""
_ID = re.compile(r"SEEN([0-9]{4})\.(.+)")
_NOTES = {
    "choice": "a choice: one line",
    "title": "the window's title",
    "name": "a name that the script sets",
    "text": "text drawn on a picture; #D starts a new line",
}


def game_text(document: Document) -> "GameText | None":
    scenarios = scenarios_of(document)
    return GameText(scenarios) if scenarios else None


class GameText:
    options_for = staticmethod(options_for)

    def __init__(self, scenarios: Scenarios) -> None:
        self._scenarios = scenarios
        self._workspace = scenarios.workspace
        self._damaged: set[int] = set()
        self._last: tuple[object, Translation] | None = None
        self._exported: Sequence[Entry] = ()
        """The whole export, which each of its files is given again."""
        self._exported_speakers: list[Entry] = []

    def use_cache(self, cache: Cache) -> None:
        self._scenarios.use_cache(cache)

    def alphabet(self) -> EngineAlphabet:
        return EngineAlphabet(self._workspace, self._scenarios.characters)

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
        return [*map(scenario_name, self._scenarios.numbers), STRINGS, SPEAKERS]

    def messages(self) -> Iterator[Message]:
        return (message for group in self.groups() for message in self.messages_in(group))

    def messages_in(self, group: str) -> Sequence[Message]:
        if group == SPEAKERS:
            return self._speakers()
        if group == STRINGS:
            return [_string_message(each) for each in self._scenarios.strings().values() if each.is_certain]
        self._scenarios.warn_if_overridden(int(group[4:]))
        script = self._script(int(group[4:]))
        return [_message(group, id, place) for id, place in script.places.items()] if script else []

    def doubtful_messages(self) -> Sequence[Message]:
        return [_string_message(each) for each in self._scenarios.strings().values() if not each.is_certain]

    def _speaker_uses(self) -> dict[int, dict[str, str]]:
        """By scenario, each name and the id of the first message that has it there."""

        def find() -> dict[int, dict[str, str]]:
            found: dict[int, dict[str, str]] = {}
            for number in self._scenarios.numbers:
                for id, name in script.speakers.items() if (script := self._script(number)) else ():
                    found.setdefault(number, {}).setdefault(name, f"{scenario_name(number)}.{id}")
            return found

        return self._scenarios.cache.get("speakers", dict[int, dict[str, str]], find)

    def _speakers(self) -> list[Message]:
        """Each name once, under the id of the first message that has it."""
        first: dict[str, str] = {}
        for names in self._speaker_uses().values():
            first |= {name: id for name, id in names.items() if name not in first}
        return [_speaker_message(id, name) for name, id in first.items()]

    def _split(self, id: str) -> tuple[int, str] | None:
        match = _ID.fullmatch(id)
        return (int(match[1]), match[2]) if match and int(match[1]) in self._scenarios.numbers else None

    def find_message(self, id: str) -> Message | None:
        if (found := self._split(id)) is None:
            return None
        if ".string" in id:
            return _string_message(string) if (string := self._scenarios.strings().get(id)) else None
        number, own = found
        if (script := self._script(number)) and own in script.speakers:
            return _speaker_message(id, script.speakers[own])
        return (
            _message(scenario_name(number), own, script.places[own])
            if script and own in script.places
            else None
        )

    def preview(self, id: str, text: str) -> Preview | None:
        if (found := self._split(id)) is None:
            raise _unknown(id)
        settings, place = (
            settings_for(self._scenarios, found[0]),
            self._scenarios.script(found[0]).places.get(found[1]),
        )
        try:
            tokens = parse(text)
        except InvalidValueError:
            return None
        if place is None or (window := settings.window(place)) is None:
            return None
        if isinstance(place, Label):
            return Preview(window.columns, 1, [["".join(shown_as(token, window) for token in tokens)]])
        whole = replace(place, tokens=whole_message(place, tokens))
        own_transform = self._scenarios.scenario(found[0]).transform
        transform = own_transform if settings.transform is None else settings.transform
        speaker = "" if window.name_inline else "".join(shown_as(token, window) for token in whole.speaker)
        return Preview(window.columns, window.rows, lay_out(whole.tokens, window, transform).pages, speaker)

    def _translation(self, texts: Mapping[str, str]) -> Translation:
        """An import checks and then translates the same texts, so the last answer is kept."""
        question = self._scenarios.cache, dict(self._workspace.options), dict(texts)
        if self._last is None or self._last[0] != question:
            by_scenario: dict[int, dict[str, str]] = {}
            names = {}
            uses = self._speaker_uses() if any(id.endswith(SPEAKER_SUFFIX) for id in texts) else {}
            for id, text in texts.items():
                if (found := self._split(id)) is None:
                    raise _unknown(id)
                if not id.endswith(SPEAKER_SUFFIX):
                    by_scenario.setdefault(found[0], {})[found[1]] = text
                    continue
                first_here = (name for name, first in uses.get(found[0], {}).items() if first == id)
                if (
                    name := next(first_here, None) or self._scenarios.script(found[0]).speakers.get(found[1])
                ) is None:
                    raise _unknown(id)
                names[name] = id, text
            self._last = question, Translation(self._scenarios, by_scenario, names, uses)
        return self._last[1]

    def check_translations(self, texts: Mapping[str, str]) -> Sequence[Problem]:
        return list(self._translation(texts).problems)

    def translate(self, texts: Mapping[str, str]) -> Transaction:
        translation, self._last = self._translation(texts), None
        return translation.store()

    def message_file_suffixes(self) -> Sequence[str]:
        return list(resources.ENCODINGS)

    def read_message_file(self, name: str, data: bytes) -> Sequence[Entry]:
        return list(resources.read_file(name, data, self._scenarios.numbers, self._scenarios.scenario))

    def write_message_file(self, suffix: str, entries: Sequence[Entry], exported: Sequence[Entry]) -> bytes:
        ids = (entry.id for entry in entries if not entry.id.endswith(SPEAKER_SUFFIX))
        numbers = sorted({found[0] for id in ids if (found := self._split(id)) and self.find_message(id)})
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


def _string_message(string: FoundString) -> Message:
    return Message(string.id, string.text, group=STRINGS, note=string.note)


def _unknown(id: str) -> NotFoundError:
    return NotFoundError("the game has no message with this id", where=id, code="unknown-id")
