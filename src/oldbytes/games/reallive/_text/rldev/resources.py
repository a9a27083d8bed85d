"""rldev's .utf and .sjs resource files as translation files."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import PurePath

from oldbytes.core import FormatError, InvalidValueError, Problem, decode_text, located, warn
from oldbytes.translate import Entry

from ..._archive.scenario import Scenario
from ..._archive.seen_txt import scenario_name
from ..._transforms import Transform
from ..markup import Control, Token, joined, parse, speaker_span, spell
from ..passages.places import Passage, Place
from ..passages.script import SPEAKER_SUFFIX, script_of
from ..rewriting import whole_message
from ..speakers import parse_name, renamed
from ..strings import IN_CHOICE, tokens_in
from .numbering import Keyed, keyed_strings
from .syntax import Resource, read_resources, write_resource

ENCODINGS = {".utf": "utf-8", ".sjs": "cp932"}
_NAME_IN_CHOICE = re.compile("[＊％][Ａ-Ｚ]{1,2}[０-９]?")
"""kprl makes a control code of this in a message, but not in a choice."""


def read_file(
    name: str, data: bytes, numbers: Collection[int], scenario: Callable[[int], Scenario]
) -> Iterator[Entry]:
    """The scenario is the one in the file's first comment, or in its name, or the game's only one."""
    path = PurePath(name)
    resources = read_resources(decode_text(data, encoding=ENCODINGS[path.suffix.lower()]))
    named = re.search("SEEN([0-9]{4})", path.stem, re.IGNORECASE)
    usual = int(named[1]) if named else min(numbers) if len(numbers) == 1 else None
    for stated, group in groupby(resources, lambda resource: resource.scenario):
        number = usual if stated is None else stated
        if number is None:
            raise FormatError(f"it does not say which scenario it is for; call it SEENnnnn{path.suffix}")
        if number not in numbers:
            raise FormatError(f"it is for {scenario_name(number)}, which the game does not have")
        yield from _entries(name, scenario_name(number), scenario(number), list(group))


def _entries(file: str, prefix: str, scenario: Scenario, resources: Sequence[Resource]) -> Iterator[Entry]:
    places = script_of(scenario).places
    strings = {string.key: string for string in keyed_strings(scenario)}
    keys = {resource.key for resource in resources}
    for _, key, text, line in resources:
        string = strings.get(key)
        if string and not string.ids:
            if _differs(text, string.tokens):
                reason = f"<{key}> has no words in the game, so the change to it is left out"
                warn(Problem("not-a-message", "warning", reason, file=file, line=line))
            continue
        id = string.ids[0] if string else key.removeprefix(f"{prefix}.")
        if string is None and id not in places:
            yield Entry(f"{prefix}<{key}>", "", text, line=line)
            continue
        if string and any(f"{prefix}.{other}" not in keys for other in string.ids[1:]):
            if not _differs(text, string.tokens):
                continue
            others = ", ".join(f"{prefix}.{other}" for other in string.ids[1:])
            reason = f"a jump lands inside <{key}>; move the end of its translation to {others}"
            warn(Problem("split-message", "warning", reason, file=file, line=line, where=f"{prefix}.{id}"))
        yield Entry(f"{prefix}.{id}", "", _translation(text, places[id], string), line=line)


def _trimmed(tokens: Sequence[Token]) -> str:
    return spell(tokens).rstrip(" ")


def _differs(text: str, tokens: Sequence[Token]) -> bool:
    return text.rstrip(" ") != _trimmed(tokens)


def _translation(text: str, place: Place, string: Keyed | None) -> str:
    """What a sheet would hold: nothing if it is the source, and no speaker if that is the same."""
    if not isinstance(place, Passage):
        text = _NAME_IN_CHOICE.sub(_as_code, text) if place.kind == "choice" else text
        return text if _differs(text, place.body) and (not string or _differs(text, string.tokens)) else ""
    with suppress(InvalidValueError):
        tokens = parse(text)
        # kprl leaves codes such as a colour at the very start in the script, where we count them in.
        lead = _lead(place, string)
        tokens = tokens if tokens[: len(lead)] == lead or not tokens else [*lead, *tokens]
        if _trimmed(tokens) == _trimmed(place.tokens):
            return ""
        span = speaker_span(tokens)
        same_speaker = span and span[0] == 0 and tokens[: span[1]] == place.tokens[: span[1]]
        return spell(tokens[span[1] :] if span and same_speaker else tokens)
    return text


def _as_code(name: re.Match[str]) -> str:
    return spell(joined(tokens_in(name[0].encode("cp932"), Transform.NONE, IN_CHOICE)))


def _lead(passage: Passage, string: Keyed | None) -> list[Token]:
    if string is None or passage.display or string.index <= passage.start or not string.tokens:
        return []
    lead: list[Token] = []
    for token in passage.tokens:
        if token == string.tokens[0] or not isinstance(token, Control):
            break
        lead.append(token)
    return lead


def write_file(suffix: str, entries: Sequence[Entry], scenarios: Mapping[int, Scenario]) -> bytes:
    """Each string is its translation, or else the source. Speakers are translated where they stand."""
    ready = {entry.id: entry for entry in entries if entry.is_ready}
    names = {e.source: parse_name(e.translation) for e in ready.values() if e.id.endswith(SPEAKER_SUFFIX)}
    lines = []
    for number, scenario in scenarios.items():
        prefix, places = scenario_name(number), script_of(scenario).places
        texts: dict[str, Sequence[Token]] = {}
        for id, place in places.items():
            with located(where=f"{prefix}.{id}"):
                entry = ready.get(f"{prefix}.{id}")
                texts[id] = renamed(_whole(place, entry.translation if entry else ""), names)
        lines.append(f"// Resources for {prefix}.TXT\n\n")
        for string in keyed_strings(scenario):
            lines.append(
                write_resource(string.key, texts.pop(string.ids[0]) if string.ids else string.tokens)
            )
        lines += [write_resource(f"{prefix}.{id}", tokens) for id, tokens in texts.items()] + ["\n"]
    try:
        return "".join(lines).removesuffix("\n").encode(ENCODINGS[suffix])
    except UnicodeEncodeError as error:
        raise InvalidValueError(
            f"a {suffix} file cannot hold {error.object[error.start]}; use .utf", code="unencodable"
        ) from None


def _whole(place: Place, translation: str) -> Sequence[Token]:
    if not isinstance(place, Passage):
        return parse(translation) if translation else place.body
    return joined(whole_message(place, parse(translation) if translation else place.body))
