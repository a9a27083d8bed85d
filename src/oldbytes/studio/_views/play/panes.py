"""What the play view's panes show of a run. Nothing here changes it."""

import time
from collections.abc import Sequence
from itertools import islice

from oldbytes.core import Error
from oldbytes.debug import Address, Choice, Debugger, HasScreen, ScreenObject, Span
from oldbytes.debug._debugger import variable_of
from oldbytes.debug._symbols.watch_expressions import show_value

from ..._wire import Json
from .run import Drawing, Run

_MOST_FRAMES = 100
_MOST_AT_A_POINT = 100
_METER_SECONDS = 1.0


def page_of(items: Sequence[object], start: int, count: int) -> Json:
    return {"total": len(items), "items": items[start : start + count]}


def _choice(choice: Choice) -> Json:
    return {**choice._asdict(), "area": choice.area and choice.area._asdict()}


def _drawing(debugger: Debugger, drawing: Drawing) -> Json:
    return {**drawing.span._asdict(), "step": drawing.step, **_origin(debugger, drawing.span.address)}


def _origin(debugger: Debugger, address: Address) -> Json:
    code = debugger.code.disassemble(address, 1)
    return {
        "address": address,
        "place": debugger.code.name_of(address),
        "instruction": code[0].text if code else "",
    }


def screen_object(debugger: Debugger, found: ScreenObject) -> Json:
    return {
        "name": found.name,
        "kind": found.kind,
        "area": found.area._asdict(),
        "isShown": found.is_shown,
        "details": ", ".join(f"{name} {show_value(value)}" for name, value in found.details.items()),
        "origin": found.drawn_by and _origin(debugger, found.drawn_by),
    }


def screen(run: Run) -> Json:
    shown, wait = run.machine.screen(), run.machine.waiting
    return {
        "width": shown.width,
        "height": shown.height,
        "title": shown.title,
        "windows": [{"area": each.area._asdict(), "speaker": each.speaker} for each in shown.windows],
        "drawings": [_drawing(run.debugger, each) for each in run.on_screen()],
        "hotAreas": [_choice(each) for each in shown.hot_areas],
        "modes": sorted(run.machine.modes()) if isinstance(run.machine, HasScreen) else None,
        "wait": wait and wait.kind,
        "choices": [_choice(each) for each in wait.choices] if wait else [],
    }


def _character_at(span: Span, x: float, y: float) -> str | None:
    if not span.y <= y < span.y + span.size:
        return None
    return next((character for character, area in span.characters() if area.holds(x, y)), None)


def drawn_at(run: Run, x: float, y: float) -> list[Json]:
    """The calls so far that drew on a point, latest first."""
    now, shown = run.machine.steps, set(run.on_screen())
    found = (each for each in reversed(run.drawings) if each.step <= now and _character_at(each.span, x, y))
    return [
        {**_drawing(run.debugger, each), "character": _character_at(each.span, x, y), "shown": each in shown}
        for each in islice(found, _MOST_AT_A_POINT)
    ]


def stack(debugger: Debugger) -> list[Json]:
    return [
        {"name": each.name, "address": each.address, "arguments": list(map(show_value, each.arguments))}
        for each in debugger.stack(_MOST_FRAMES)
    ]


def breakpoints(debugger: Debugger) -> list[Json]:
    names = "id", "kind", "target", "address", "enabled", "condition", "hits", "log"
    return [
        {**{name: getattr(each, name) for name in names}, "count": each.hit_count}
        for each in debugger.breakpoints
    ]


def watch(debugger: Debugger, expression: str, frame: int) -> Json:
    try:
        return {"expression": expression, "value": show_value(debugger.evaluate(expression, frame))}
    except Error as error:
        return {"expression": expression, "error": error.message}


def variables(debugger: Debugger, frame: int, text: str) -> list[Json]:
    """Titles and variables. A search for a variable that is blank, and so is not listed, finds it too."""
    rows: list[Json] = []
    for title, scope in debugger.scopes(frame).items():
        found = [each for each in scope if text.casefold() in f"{each.name}\n{each.alias}".casefold()]
        rows += [{"title": title}] if found else []
        rows += [{"name": each.name, "alias": each.alias, "value": each.value} for each in found]
    if text and not rows:
        try:
            name = variable_of(debugger, text)
            return [{"name": name, "alias": "", "value": debugger.evaluate(name, frame)}]
        except Error:
            return []
    return rows


class Meter:
    """The instruction rate and the script's memory. While it runs they change slowly enough to be read."""

    def __init__(self) -> None:
        self._steps, self._seconds, self._rate = 0, 0.0, 0
        self._read_at = 0.0
        self._reading: Json = {}

    def count(self, steps: int, seconds: float) -> None:
        self._steps += abs(steps)
        self._seconds += seconds

    def read(self, run: Run, *, is_running: bool) -> Json:
        if not self._reading or not is_running or time.monotonic() > self._read_at + _METER_SECONDS:
            if self._steps and self._seconds:
                self._rate = round(self._steps / self._seconds)
            values = run.machine.variables().values()
            self._reading = {
                "rate": self._rate,
                "numbers": sum(isinstance(each, int) for each in values),
                "strings": sum(isinstance(each, str) for each in values),
                "characters": sum(len(each) for each in values if isinstance(each, str)),
                "depth": run.machine.depth,
            }
            self._steps, self._seconds, self._read_at = 0, 0.0, time.monotonic()
        return self._reading
