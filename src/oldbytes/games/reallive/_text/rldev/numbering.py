"""Numbering a scenario's strings as ``kprl -d`` does, so that its resource files fit our messages."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..._archive.scenario import Scenario
from ..._bytecode import END_TEXT, Command, Kind, Select, String, Text
from ..control_codes import added_break, control_of
from ..markup import Token, joined
from ..passages.labels import TAKERS, string_tokens
from ..passages.places import Label, Passage, balanced
from ..passages.plain import text_tokens
from ..passages.script import script_of

_START_A_STRING = ("s", "i", "ruby", "/ruby")
"""kprl joins any code to the string before it, but only these begin one."""


@dataclass
class Keyed:
    """One string of a resource file."""

    key: str
    index: int
    """Its first element."""
    tokens: list[Token] = field(default_factory=list)
    position: int | None = None
    """Which choice or argument of that element it is."""
    ids: list[str] = field(default_factory=list)
    """The messages that begin in it. There are several if a jump lands inside."""


def _numbered(scenario: Scenario) -> Iterator[tuple[int, int | None, list[Token], bool]]:
    """The element, position and tokens of each piece of a string, and whether it begins one."""
    code, transform = scenario.code, scenario.transform
    entries = {code.index_at(offset) for offset in scenario.entrypoints.values()}
    is_open, size = False, None
    for index, kind in enumerate(code.kinds):
        if kind in (Kind.LINE, Kind.COMMA, Kind.MARKER) and index not in entries:
            continue
        element = code[index] if kind in (Kind.TEXT, Kind.COMMAND, Kind.SELECT) else None
        tokens: list[Token] = []
        begins = False
        if isinstance(element, Text) and END_TEXT not in element.string.text:
            tokens = joined(text_tokens(element.string, transform))
            begins = True
        elif isinstance(element, Command) and (replaced := added_break(code, index)) is not None:
            tokens = [replaced]
        elif isinstance(element, Command) and (found := control_of(element, transform)):
            tokens, begins = [found], found.name in _START_A_STRING
            if found.name == "size" and not (is_open or size):
                size = index, tokens
                continue
        elif isinstance(element, Command | Select):
            yield from ((index, at, string_tokens(s, transform), True) for at, s in _strings(element))
        if tokens and size:
            yield size[0], None, size[1], True
        is_open, was_open = bool(tokens and (is_open or size or begins)), bool(is_open or size)
        size = None
        if is_open:
            yield index, None, tokens, not was_open


def _strings(call: Command | Select) -> Iterator[tuple[int, String]]:
    if isinstance(call, Select):
        yield from ((at, choice.string) for at, choice in enumerate(call.choices) if choice.string.pieces)
    elif call.opcode in TAKERS and call.opcode.type == 1 and TAKERS[call.opcode][0] != "name":
        at = TAKERS[call.opcode][1]
        if at < len(call.arguments) and isinstance(string := call.arguments[at], String):
            yield at, string


def keyed_strings(scenario: Scenario) -> list[Keyed]:
    strings: list[Keyed] = []
    holders: dict[tuple[int, int | None], Keyed] = {}
    for index, position, tokens, begins in _numbered(scenario):
        if begins:
            strings.append(Keyed(f"{len(strings):04}", index, position=position))
        strings[-1].tokens += tokens
        holders[index, position] = strings[-1]
    for string in strings:
        string.tokens = balanced(string.tokens)
    for id, place in script_of(scenario).places.items():
        if holder := next(filter(None, map(holders.get, _spots(place))), None):
            holder.ids.append(id)
    return strings


def _spots(place: Passage | Label) -> Iterator[tuple[int, int | None]]:
    if isinstance(place, Label):
        yield place.index, place.position
    elif place.display:
        # kprl cannot see this text, but it numbers the empty variable that is printed just before.
        yield from ((index, None) for index in range(place.start - 1, place.start - 4, -1))
    else:
        yield from ((index, None) for index in range(place.start, place.stop))
