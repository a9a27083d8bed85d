"""What the play view's panes show of a run. Nothing here changes it."""

import sys
import time
from bisect import bisect_right
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from oldbytes.core import Error
from oldbytes.debug import Address, Choice, Debugger, Instruction, Span, show_value

from .._wire import Json
from ._play_run import Drawing, Run

_MOST_FRAMES = 100
_MOST_AT_A_POINT = 100
_MOST_BYTES = 32
_METER_SECONDS = 1.0


def page_of(items: Sequence[object], start: int, count: int) -> Json:
    return {"total": len(items), "items": items[start : start + count]}


def _choice(choice: Choice) -> Json:
    return {**choice._asdict(), "area": choice.area and choice.area._asdict()}


def _drawing(debugger: Debugger, drawing: Drawing) -> Json:
    span = drawing.span
    code = debugger.code.disassemble(span.address, 1)
    return {
        **span._asdict(),
        "step": drawing.step,
        "place": debugger.code.name_of(span.address),
        "instruction": code[0].text if code else "",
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
            name = debugger.variable_of(text)
            return [{"name": name, "alias": "", "value": debugger.evaluate(name, frame)}]
        except Error:
            return []
    return rows


class _Row(NamedTuple):
    start: int
    """The offset of the first hidden marker before it, or else its own."""
    instruction: Instruction
    label: str | None = None


class Listing:
    """A unit's instructions, each under its label if it has one."""

    def __init__(self, debugger: Debugger, unit: int, *, markers: bool) -> None:
        """Without ``markers``, a marker counts as a part of the instruction after it."""
        self.key = unit, markers
        self._has_source = not debugger.code.source(unit).is_listing
        self._rows: list[_Row] = []
        labels = debugger.code.labels(unit)
        start: int | None = None
        for each in debugger.code.disassemble(Address(unit, 0), sys.maxsize):
            start = each.address.offset if start is None else start
            if label := labels.get(each.address.offset):
                self._rows.append(_Row(start, each, label))
            if markers or not each.is_marker:
                self._rows.append(_Row(start, each))
                start = None

    def row_of(self, offset: int) -> int:
        return max(bisect_right(self._rows, offset, key=lambda row: row.start) - 1, 0)

    def page(self, start: int, count: int) -> Json:
        rows = self._rows[start : start + count]
        return {"total": len(self._rows), "items": [self._describe(*row) for row in rows]}

    def _describe(self, start: int, instruction: Instruction, label: str | None) -> Json:
        if label:
            return {"address": instruction.address, "start": start, "label": label}
        return {
            "address": instruction.address,
            "start": start,
            "text": instruction.text,
            "bytes": instruction.data[:_MOST_BYTES].hex(" "),
            "line": instruction.line if self._has_source else None,
            "marker": instruction.is_marker,
            "constants": [
                {"operand": at, "value": each.constant}
                for at, each in enumerate(instruction.operands)
                if each.constant is not None
            ],
        }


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
