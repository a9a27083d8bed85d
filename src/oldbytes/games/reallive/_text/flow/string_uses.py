"""Following strings through variables, to tell those that players read from the names of files.

First each variable is given all the uses that anything in it may come to. That settles most strings. Where a
variable serves for both, the string is followed along the script to its first use.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ..._archive.scenario import Scenario
from ..._archive.seen_txt import scenario_name
from ..._bytecode import (
    Call,
    Chain,
    Constant,
    Group,
    Kind,
    Opcode,
    Parameter,
    Print,
    Select,
    String,
    Variable,
    constant_value,
)
from ..control_codes import name_of
from ..markup import spell
from ..passages.labels import TAKERS
from ..passages.literals import has_literal, parameters_of
from ..passages.places import Label
from ..passages.rlbabel_calls import string_at
from ..passages.script import script_of
from .control_flow import ControlFlow, Spot

_FILE, _COMPARED = "file", "compared"
"""The uses that show nothing. Any other is a phrase that says where the string is shown."""
_IN_WINDOW = "in the text window"
_SHOWN_AS = {"title": "as the window's title", "name": "as a name", "text": "on a picture"}
_FACE = Opcode(0, 3, 1000)
_MEDIA_MODULES = range(20, 84)
_COPIES_TO_FIRST = ("strcpy", "strcat", "strsub", "strrsub")
_COPIES_TO_SECOND = ("hantozen", "zentohan", "Uppercase", "Lowercase")
_BABEL_TAKES_TEXT = (10, 11, 22, 102, 105, 200)
_STR_K = 0x0A
_MENTION = re.compile(rb"\$[\x0a\x0c\x12]\[|\$\xff..[\x0c\x12]\0", re.DOTALL)
"""A string variable, or its address for a DLL."""
_PLAIN_COPY = re.compile(
    rb'#\x01\x0a\0\0\x02\0\0\(\$([\x0c\x12]\[\$\xff..)\0\0\],?(?:"[!#-\[\]-~]*"|[0-9A-Z_?]+)\)', re.DOTALL
)
_MOST_STEPS = 200
_ALIKE = "translate all its copies alike, or none"


@dataclass(frozen=True)
class FoundString:
    id: str
    text: str
    note: str
    is_certain: bool


class _Cell(NamedTuple):
    """A string variable. One with a computed index stands for the array that starts at its constant part."""

    bank: int
    start: int
    is_array: bool = False


class _Effects(NamedTuple):
    """Of one command, on what its parameters hold: a cell, or the literal at a position."""

    uses: list[tuple[_Cell | int, str]]
    copies: list[tuple[_Cell | int, _Cell]]
    overwrites: _Cell | None = None
    is_plain: bool = False
    """Whether it only puts one word of ASCII in a variable, as a script does thousands of times."""


def _cell(value: Parameter | None) -> _Cell | None:
    if not (isinstance(value, Variable) and value.is_string):
        return None
    if (index := constant_value(value.index)) is not None:
        return _Cell(value.bank, index)
    sum_ = value.index.inner if isinstance(value.index, Group) else value.index
    terms = (
        [sum_.first, *(term for sign, term in sum_.rest if sign == "+")] if isinstance(sum_, Chain) else []
    )
    return _Cell(value.bank, sum(term.value for term in terms if isinstance(term, Constant)), True)


def _effects(scenario: Scenario, index: int) -> _Effects:
    call, name = scenario.code[index], name_of(scenario.code, index)
    if isinstance(call, Select):
        printed = (
            piece.value for each in call.choices for piece in each.string.pieces if isinstance(piece, Print)
        )
        return _Effects([(cell, "as a choice") for cell in map(_cell, printed) if cell], [])
    values = list(parameters_of(call.arguments)) if isinstance(call, Call) else []
    held = {
        at: cell or at for at, each in enumerate(values) if (cell := _cell(each)) or isinstance(each, String)
    }
    if name == "CallDLL" and len(values) > 2 and constant_value(values[1]) in _BABEL_TAKES_TEXT:
        return _Effects([(cell, _IN_WINDOW) for each in values[2:] if (cell := _cell(string_at(each)))], [])
    if not (held and isinstance(call, Call)):
        return _Effects([], [])
    if name in (*_COPIES_TO_FIRST, *_COPIES_TO_SECOND):
        source, target = (held.get(at) for at in ((1, 0) if name in _COPIES_TO_FIRST else (0, 1)))
        if source is None or not isinstance(target, _Cell):
            return _Effects([], [])
        return _Effects([], [(source, target)], None if name == "strcat" else target)
    if name.endswith(("gosub_with", "farcall_with")):
        return _Effects([], [(each, _Cell(_STR_K, number)) for number, each in enumerate(held.values())])
    use = _use_by(call.opcode, name)
    return _Effects([(each, use) for each in held.values() if use], [])


def _effects_in(scenario: Scenario) -> Iterator[tuple[int, _Effects]]:
    """Of the commands that have a string variable, or a literal that does not simply name a file."""
    code = scenario.code
    plain = {match.start(): match for match in _PLAIN_COPY.finditer(code.data)}
    indices = {code.index_at(match.start()) for match in _MENTION.finditer(code.data)}
    for opcode, uses in code.uses.items():
        name = name_of(code, uses[0])
        if not name or name.endswith("_with") or _use_by(opcode, name):
            wanted = uses if _use_by(opcode, name) != _FILE else ()
            indices.update(index for index in wanted if has_literal(code, index))
    for index in indices:
        if match := plain.get(code.offsets[index]):
            yield index, _plain_copy(match[1])
        elif index < len(code) and Kind.COMMAND <= code.kinds[index] <= Kind.SELECT:
            yield index, _effects(scenario, index)


@lru_cache(maxsize=4096)
def _plain_copy(variable: bytes) -> _Effects:
    cell = _Cell(variable[0], int.from_bytes(variable[-2:], "little"))
    return _Effects([], [(1, cell)], cell, is_plain=True)


def _use_by(opcode: Opcode, name: str) -> str | None:
    if opcode in TAKERS:
        return _SHOWN_AS[TAKERS[opcode][0]]
    if opcode == _FACE or opcode.module in _MEDIA_MODULES or name in ("LoadDLL", "DebugMessage"):
        return _FILE
    if name in ("MessageBox", "MessageBoxOkCancel"):
        return "in a message box"
    return {"strout": _IN_WINDOW, "ruby": "as ruby", "strcmp": _COMPARED, "strpos": _COMPARED}.get(name)


def _shown(uses: Iterable[str]) -> list[str]:
    return sorted(set(uses) - {_FILE, _COMPARED})


def _is_prose(text: str) -> bool:
    return not text.isascii() or " " in text.strip()


class _Game:
    def __init__(self, scenarios: Mapping[int, Scenario]) -> None:
        self._scenarios = scenarios
        self.effects = {number: dict(_effects_in(each)) for number, each in scenarios.items()}
        self._flow = ControlFlow(scenarios, self.effects.__getitem__)
        self._uses: dict[_Cell, set[str]] = defaultdict(set)
        sources: dict[_Cell, set[_Cell]] = defaultdict(set)
        for effects in (each for own in self.effects.values() for each in own.values()):
            for held, use in effects.uses:
                if isinstance(held, _Cell):
                    self._uses[held].add(use)
            for held, target in effects.copies:
                sources[target].update([held] if isinstance(held, _Cell) else ())
        self._arrays = self._arrays_among(
            {*self._uses, *sources, *(c for cs in sources.values() for c in cs)}
        )
        for cell, array in self._arrays.items():
            sources[cell].add(array)
            sources[array].add(cell)
        waiting = list(self._uses)
        while waiting:
            for source in sources[target := waiting.pop()]:
                if not self._uses[target] <= self._uses[source]:
                    self._uses[source] |= self._uses[target]
                    waiting.append(source)

    @staticmethod
    def _arrays_among(cells: set[_Cell]) -> dict[_Cell, _Cell]:
        """An array goes on for as long as the game names its items, from the first or the second."""
        arrays = {}
        for array in sorted(cell for cell in cells if cell.is_array):
            index = array.start + (_Cell(array.bank, array.start) not in cells)
            while (item := _Cell(array.bank, index)) in cells:
                arrays[item], index = array, index + 1
        return arrays

    def may_have_text(self, number: int) -> bool:
        """Without reading all its literals, most of which name files."""
        passages, code = script_of(self._scenarios[number]).passages, self._scenarios[number].code
        for index, effects in self.effects[number].items():
            if effects.is_plain and not _shown(self._uses[effects.copies[0][1]]):
                continue
            at = bisect_right(passages, index, key=lambda passage: passage.start) - 1
            if (at < 0 or index >= passages[at].stop) and has_literal(code, index):
                return True
        return False

    def uses_of(self, number: int, label: Label) -> tuple[set[str], bool]:
        """What may become of a literal, and whether it goes through a variable."""
        effects = self.effects[number].get(label.index) or _effects(self._scenarios[number], label.index)
        target = next((cell for held, cell in effects.copies if held == label.position), None)
        if target is None:
            return {use for held, use in effects.uses if held == label.position}, False
        uses = self._uses[target]
        if _FILE in uses and _shown(uses):
            step = self._flow.step(Spot(number, label.index))
            uses = self._first_uses(step.calls or step.goes, target) or uses
        return uses, True

    def _first_uses(self, spots: Iterable[Spot], cell: _Cell) -> set[str]:
        """Empty if none comes soon. A routine that is called is looked into, and passed over too."""
        waiting, seen, found = [(spot, cell) for spot in spots], set[tuple[Spot, _Cell]](), set[str]()
        while waiting and len(seen) < _MOST_STEPS:
            spot, cell = waiting.pop(0)
            if (state := (stop := self._flow.next_stop(spot), cell)) in seen:
                continue
            seen.add(state)
            effects = self.effects[stop.scenario].get(stop.element) or _Effects([], [])
            if uses := {use for held, use in effects.uses if self._is(held, cell) and use != _COMPARED}:
                found |= uses
                continue
            cells = [target for held, target in effects.copies if self._is(held, cell)]
            cells += [cell] * (effects.overwrites != cell or cell.is_array)
            step = self._flow.step(stop)
            waiting += ((following, each) for following in (*step.calls, *step.goes) for each in cells)
        return found

    def _is(self, held: _Cell | int, cell: _Cell) -> bool:
        return isinstance(held, _Cell) and (
            cell in (held, self._arrays.get(held)) or held == self._arrays.get(cell)
        )


def find_strings(scenarios: Mapping[int, Scenario]) -> list[FoundString]:
    """The literals that players read, and those that they may."""
    game = _Game(scenarios)
    literals = [
        (f"{scenario_name(number)}.{id}", text, *game.uses_of(number, label))
        for number, scenario in scenarios.items()
        if game.may_have_text(number)
        for id, label in script_of(scenario).strings.items()
        if any(map(str.isalpha, text := spell(label.body)))
    ]
    compared = {text for _, text, uses, is_held in literals if _COMPARED in uses and not is_held}
    verdicts = [_verdict(text, uses, text in compared) for _, text, uses, _ in literals]
    shown = {
        literal[1] for literal, verdict in zip(literals, verdicts, strict=True) if verdict and literal[3]
    }
    found = []
    for (id, text, uses, is_held), verdict in zip(literals, verdicts, strict=True):
        if is_held or _COMPARED not in uses:
            found += [FoundString(id, text, *verdict)] if verdict else []
        elif text in shown:
            found.append(FoundString(id, text, f"the script compares a variable with it: {_ALIKE}", False))
    return found


def _verdict(text: str, uses: set[str], is_compared: bool) -> tuple[str, bool] | None:
    """A note for the translator, and whether the string is surely text. None if it is surely not."""
    where = " or ".join(_shown(uses))
    if not where:
        return ("nothing was found that shows it", False) if _is_prose(text) and _FILE not in uses else None
    if _FILE in uses:
        is_name = not _is_prose(text) and bool(re.search("[0-9_]", text))
        return None if is_name else (f"it may be shown {where}, or may name a file", False)
    if is_compared:
        return f"it is shown {where}, but also compared: {_ALIKE}", False
    return f"a string that is shown {where}: one line, not wrapped", True
