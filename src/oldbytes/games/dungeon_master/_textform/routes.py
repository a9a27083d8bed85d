"""Routes and goals as text: one action a line, in the syntax of the text form."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from oldbytes.core import FormatError, brief, decode_text, located, require_version, suggestion, unix_lines

from .._format.things import Square
from .._mechanisms.goals import Goal
from .._mechanisms.player import STEPS, TURNS, Action
from .._mechanisms.search import ABILITIES
from .._mechanisms.world import place
from .._model import vocabulary
from .._model.dungeon import Dungeon
from .syntax import Fields, Line, slug, spelled, split_lines, to_number

VERSION = 1

_MOST_REPEATS = 1000
_MOST_ICON = 511
_SPELLS = ("open_door", "zokathra")
_USAGE = {
    **{verb: f"{verb} [N]" for verb in (*STEPS, "wait", "pace")},
    "turn": "turn left or turn right",
    "click": "click alone, or use ITEM",
    "use": "use ITEM",
    "take": "take [ITEM]",
    "put": "put ITEM [ahead]",
    "throw": "throw ITEM [N]",
    "kill": "kill alone",
    "break": "break alone",
    "cast": "cast open_door or cast zokathra",
}
_ITEMS = {slug(name): icon for icon, name in vocabulary.ICONS.items()}
_CREATURES = {slug(name): kind for kind, name in vocabulary.CREATURES.items()}


def read_route(file: str, data: bytes, dungeon: Dungeon) -> list[tuple[Line, Action]]:
    with located(file=file):
        text = unix_lines(decode_text(data))
    route = []
    for line in split_lines(file, text):
        with line.blamed():
            fields = Fields(line.content)
            if fields.keyword != "version":
                route.append((line, read_action(line.content, dungeon)))
            else:
                require_version(to_number(fields.word("a number"), "the version", _MOST_REPEATS), VERSION)
    return route


def read_action(text: str, dungeon: Dungeon) -> Action:
    fields = Fields(text)
    verb = fields.keyword
    if verb == "expect":
        return Action("expect", goal=read_goal(" ".join(text.split()[1:]), dungeon))
    if verb == "start":
        square = _read_square(fields.word("a square, as in: start 0:5,1"), dungeon)
        facing = fields.number("facing", 3, 0, vocabulary.DIRECTIONS)
        holding = fields.numbers("holding", _MOST_ICON, range(1, 100), vocabulary.ICONS) or ()
        fields.finish()
        return Action("start", number=facing, items=tuple(holding), square=square)
    words = fields.rest()
    count = (
        to_number(words.pop(), "the count", _MOST_REPEATS, least=1) if words and words[-1].isdigit() else 0
    )
    match verb, words, count:
        case _, [], _ if verb in STEPS:
            return Action("step", verb, count or 1)
        case "wait" | "pace", [], _:
            return Action("wait" if verb == "wait" else "pace", number=count or 1)
        case "turn", [way], 0 if way in TURNS:
            return Action("turn", way)
        case "cast", _, 0 if "_".join(words) in _SPELLS:
            return Action("cast", "_".join(words))
        case "click" | "take" | "kill" | "break", [], 0:
            return Action(verb)
        case "use" | "take", [_, *_], 0:
            return Action("click" if verb == "use" else "take", items=_read_item(words))
        case "put", [_, *_], 0:
            ahead = words.pop() if words[1:] and words[-1] == "ahead" else ""
            return Action("put", ahead, items=_read_item(words))
        case "throw", [_, *_], _:
            return Action("throw", number=count, items=_read_item(words))
    if verb not in _USAGE:
        raise FormatError(f"{brief(verb)} is no action; {suggestion(verb, (*_USAGE, 'start', 'expect'))}")
    raise FormatError(f"expected {_USAGE[verb]}, found {brief(text)}")


def _read_item(words: list[str]) -> tuple[int]:
    return (to_number("_".join(words), "the item", _MOST_ICON, vocabulary.ICONS),)


def _read_square(word: str, dungeon: Dungeon) -> Square:
    found = re.fullmatch(r"([0-9]{1,3}) ?: ?([0-9]{1,3}) ?, ?([0-9]{1,3})", word)
    if not found:
        raise FormatError(f"expected a square as map:x,y, such as 0:5,1, found {brief(word)}")
    square = Square(*map(int, found.groups()))
    if not dungeon.contains(square):
        raise FormatError(f"the dungeon has no square {word}")
    return square


def read_goal(text: str, dungeon: Dungeon) -> Goal:
    """The words at, holding and meeting may be left out."""
    kind, _, subject = " ".join(text.lower().split()).partition(" ")
    if kind in ("at", "open", "shut"):
        return Goal(kind, _read_square(subject, dungeon))  # type: ignore[arg-type]
    if kind[:1].isdigit():
        return Goal("at", _read_square(text.strip(), dungeon))
    name = slug(subject if kind in ("holding", "meeting") else text)
    if name == "ending":
        return Goal("ending")
    if name in _ITEMS and kind != "meeting":
        return Goal("holding", number=_ITEMS[name])
    if name in _CREATURES and kind != "holding":
        return Goal("meeting", number=_CREATURES[name])
    advice = suggestion(name, ["ending", *_ITEMS, *_CREATURES])
    raise FormatError(
        f"expected ending, a square such as 0:5,1, an item or a creature, found {brief(text)}; {advice}"
    )


def read_lack(text: str) -> str | int:
    """One of the search's abilities, or an item's icon."""
    name = slug(text)
    if name not in ABILITIES and name not in _ITEMS:
        advice = suggestion(name, [*ABILITIES, *_ITEMS])
        raise FormatError(f"expected an item or one of {', '.join(ABILITIES)}, found {brief(text)}; {advice}")
    return _ITEMS.get(name, name)


def action_line(action: Action) -> str:
    items = [spelled(icon, vocabulary.ICONS) for icon in action.items]
    if action.goal:
        kind, _, subject = str(action.goal).partition(" ")
        return f"expect {kind} {slug(subject) if kind in ('holding', 'meeting') else subject}".rstrip()
    if action.square:
        holding = f" holding={','.join(items)}" if items else ""
        return f"start {place(action.square)} facing={vocabulary.DIRECTIONS[action.number]}{holding}"
    verb = {"step": "", "click": "use" if items else "click"}.get(action.verb, action.verb)
    count = action.number if action.number > 1 or action.verb in ("throw", "pace") else 0
    return " ".join(filter(None, [verb, *items, action.word, str(count or "")]))


def write_route(actions: Iterable[Action]) -> str:
    return "".join(f"{line}\n" for line in (f"version {VERSION}", *map(action_line, _joined(actions))))


def _joined(actions: Iterable[Action]) -> Iterator[Action]:
    """Like steps and waits in a row, as one."""
    for action, run in groupby(actions):
        times = len(list(run))
        if action.verb in ("step", "wait") and action.number * times <= _MOST_REPEATS:
            yield action._replace(number=action.number * times)
        else:
            yield from [action] * times
