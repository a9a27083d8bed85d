"""Laying out objects."""

import math
import re
import zlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from oldbytes.debug import Area

from ..engine import Engine
from ..engine.assets import Pattern
from ..engine.pointer import HELD
from ..engine.stage.objects import DEFAULTS, Content, Frame, Layer, Object
from ..engine.windows.fonts import LARGEST
from ..engine.windows.metrics import colour_of, edges_of
from .parts import FRAME_MS, PLAIN, Cutout, Filter, Look, Part, Piece, Words, around, lettering, overlap

Values: TypeAlias = Mapping[str, int]

_DRIFT = "count animated first last cycle_ms fall_ms sway_ms sway wind unknown wind_ms x1 y1 x2 y2"
PARTICLE_OPTIONS = [f"drift_{name}" for name in _DRIFT.split()]
_MOST_PARTICLES = 1000
_MOST_DIGITS = 20
_PLUS, _MINUS, _EITHER = 10, 11, 12
_TEXT_CODE = re.compile(r"#([cCsSxXyY])(-?[0-9]{0,9})(?:##)?|#([dD])|#(#)|(.)", re.DOTALL)


class _Frame(NamedTuple):
    """What a parent passes on to its children."""

    x: float = 0
    y: float = 0
    alpha: float = 1
    scale: tuple[float, float] = (1, 1)
    clip: Area | None = None
    look: Look = PLAIN
    is_shown: bool = True


def _number(engine: Engine, content: Content, values: Values) -> Iterator[Piece]:
    number, count = values.get("number", 0), min(values.get("digits", 0), _MOST_DIGITS)
    text = str(abs(number)).rjust(count, "0" if values.get("zeros") else " ")
    cells: list[int | None] = [None if each == " " else int(each) for each in text]
    if number < 0 or values.get("sign"):
        sign = _MINUS if number < 0 else _PLUS if number else _EITHER
        cells.insert(cells.count(None) if values.get("pack") else 0, sign)
    pitch = values.get("pitch") or engine.assets.pattern(content.picture, 0).width
    for at, cell in enumerate(cells):
        width, height, _, _ = engine.assets.pattern(content.picture, cell or 0)
        source = Cutout(content.picture, cell or 0)
        yield Piece(source, at * pitch, 0, Pattern(width, height), alpha=cell is not None)


def _text(engine: Engine, content: Content, values: Values) -> Iterator[Piece]:
    gameexe, usual_size = engine.program.gameexe, values["text_size"]
    size, colour, x, y = usual_size, values.get("text_colour", 0), 0.0, 0
    shadow = colour_of(gameexe, values["text_shadow"]) if values["text_shadow"] >= 0 else None
    gap_x, gap_y = values.get("text_gap_x", 0), values.get("text_gap_y", 0)
    room = values.get("text_columns", 0) * (usual_size + gap_x)
    for code, digits, is_break, escaped, character in _TEXT_CODE.findall(content.words):
        number = int(digits) if digits.strip("-") else None
        match code.lower():
            case "c":
                colour = values.get("text_colour", 0) if number is None else number
            case "s":
                size = number or usual_size
            case "x":
                x = number or 0
            case "y":
                y = number or 0
        shown = min(max(size, 1), LARGEST)
        if is_break or (not code and 0 < room <= x):
            x, y = 0, y + shown + gap_y
        if text := escaped or character:
            edges = edges_of(text, x, shown)
            piece = lettering(Words(text, edges, shown, colour_of(gameexe, colour), shadow, False), y)
            yield piece
            x = edges_of(text, x, shown + gap_x)[-1]


def _particles(engine: Engine, content: Content, values: Values, now_ms: int) -> Iterator[Piece]:
    count, is_animated, first, last, cycle_ms, fall_ms, sway_ms, sway, wind, _, wind_ms, *corners = (
        values.get(name, 0) for name in PARTICLE_OPTIONS
    )
    left, top, right, bottom = corners if any(corners) else (0, 0, *engine.size)
    width, height = max(1, right - left), max(1, bottom - top)
    for number in range(min(count, _MOST_PARTICLES)):
        across, down, phase, _ = (byte / 256 for byte in zlib.crc32(b"%d" % number).to_bytes(4))
        x = across * width + sway * math.sin(math.tau * (phase + now_ms / max(1, sway_ms)))
        x -= width * now_ms / wind_ms if wind and wind_ms else 0
        y = (down + now_ms / (fall_ms or 10_000)) * height
        step = int((phase + now_ms / max(1, cycle_ms)) * (last - first + 1)) if is_animated else 0
        pattern = first + step % max(1, last - first + 1)
        shape = engine.assets.pattern(content.picture, pattern)
        yield Piece(Cutout(content.picture, pattern), int(left + x % width), int(top + y % height), shape)


def _pieces(engine: Engine, content: Content, values: Values, frame: Frame, now_ms: int) -> list[Piece]:
    """In the object's own coordinates."""
    match content.kind:
        case "picture" | "animation" if frame.pattern >= 0:
            shape = engine.assets.pattern(content.picture, frame.pattern)
            if values.get("origin_x") or values.get("origin_y"):
                shape = Pattern(shape.width, shape.height)
            return [Piece(Cutout(content.picture, frame.pattern), frame.x, frame.y, shape, frame.alpha / 255)]
        case "number":
            return list(_number(engine, content, values))
        case "text":
            return list(_text(engine, content, values))
        case "particles":
            return list(_particles(engine, content, values, now_ms))
        case "filter":
            x, y, width, height = content.area
            return [Piece(Filter(), x, y, Pattern(max(0, width), max(0, height)))]
    return []


def _frame_of(engine: Engine, item: Object, values: Values, now_ms: int) -> tuple[Frame, int | None]:
    """The frame of its animation or its own pattern, and when that changes."""
    assert item.content
    later = [play.start_ms for play in item.plays if play.start_ms > now_ms]
    if play := item.play_at(now_ms):
        frame, changes_ms = play.frame(item.content, engine.assets, now_ms)
        if frame.pattern >= 0:
            frame = frame._replace(pattern=frame.pattern + values.get("pattern_offset", 0))
        return frame, changes_ms or min(later, default=None)
    return Frame(-1 if item.content.kind == "animation" else max(0, values.get("pattern", 0))), None


def _clip(values: Values, which: str, x: float = 0, y: float = 0) -> Area | None:
    if f"{which}_x" not in values:
        return None
    left, top, width, height = (values.get(f"{which}_{side}", 0) for side in ("x", "y", "width", "height"))
    return Area(x + left, y + top, width, height)


def _within(parent: _Frame, values: Values) -> _Frame:
    x, y, alpha = values.get("x", 0), values.get("y", 0), parent.alpha
    for name, value in values.items():
        if name.startswith(("adjust", "show_")) or name == "alpha":
            x, y = x + value * name.endswith("_x"), y + value * name.endswith("_y")
            alpha *= min(max(value, 0), 255) / 255 if name.endswith("alpha") else 1
    across, down = parent.scale
    left, top, clip = parent.x + x * across, parent.y + y * down, parent.clip
    for area in _clip(values, "clip"), _clip(values, "own_clip", left, top):
        clip = overlap(area, clip) if area else clip
    across *= values.get("scale_x", 100) * values.get("fine_x", 1000) / 100_000
    down *= values.get("scale_y", 100) * values.get("fine_y", 1000) / 100_000
    look = (
        Look(*[values.get(name, 0) for name in Look._fields]) if values.keys() & Look._fields else parent.look
    )
    return _Frame(left, top, alpha, (across, down), clip, look, parent.is_shown and bool(values.get("shown")))


def _on_screen(piece: Piece, frame: _Frame, values: Values) -> Piece:
    pivot_x, pivot_y = values.get("pivot_x", 0), values.get("pivot_y", 0)
    width, height, x, y = piece.shape
    x += values.get("origin_x", 0) + pivot_x - int(piece.x)
    y += values.get("origin_y", 0) + pivot_y - int(piece.y)
    return Piece(
        piece.source,
        frame.x + pivot_x,
        frame.y + pivot_y,
        Pattern(width, height, x, y),
        piece.alpha * frame.alpha,
        frame.scale,
        values.get("angle", 0) % 3600 / 10,
        frame.look,
        values.get("blend", 0),
        frame.clip,
    )


def _is_switched_on(engine: Engine, number: int) -> bool:
    flags = engine.numbers_of(f"OBJECT.{number}") or engine.numbers_of("OBJECT.999")
    if not any(flags):
        return True
    _, goes_with_window, switch, _, _, _, is_weather = [*flags, *[0] * 7][:7]
    options = [f"ShowObject{switch}"] * (switch in (1, 2)) + ["ShowWeather"] * bool(is_weather)
    return all(map(engine.options.get, options)) and not (goes_with_window and engine.console.state.is_hidden)


def _as_button(engine: Engine, values: Values, frame: Frame, hit: int | None) -> Frame:
    is_hit = hit == values.get("button_number")
    is_pushed = values.get("button_held") or (is_hit and engine.pointer.left == HELD)
    state = "PUSH" if is_pushed else "HIT" if is_hit else "NORMAL"
    key = f"BTNOBJ.ACTION.{values.get('button_action')}.{state}"
    pattern, _, x, y = engine.setting(key, frame.pattern, 0, 0, 0)
    return Frame(pattern, frame.x + x, frame.y + y, frame.alpha)


def _parts_of(
    engine: Engine, name: str, item: Object, parent: _Frame, now_ms: int, hit: int | None
) -> Iterator[Part]:
    values = item.values_at(now_ms) if item.motions else item.values
    placed, content = _within(parent, values), item.content
    changes = [
        max(each.start_ms, now_ms + FRAME_MS) for each in item.motions.values() if now_ms < each.end_ms
    ]
    is_button = engine.pointer.group is not None and values.get("button_group") == engine.pointer.group
    if content or is_button:
        pieces, details = [], dict[str, int | str](values)
        if content:
            frame, changes_ms = _frame_of(engine, item, values, now_ms)
            frame = _as_button(engine, values, frame, hit) if is_button else frame
            own = _pieces(
                engine, content, {**DEFAULTS, **values} if content.kind == "text" else values, frame, now_ms
            )
            pieces = [_on_screen(piece, placed, values) for piece in own]
            changes += [changes_ms] if changes_ms else [now_ms + FRAME_MS] * (content.kind == "particles")
            texts = {"picture": content.picture, "animation": content.gan, "text": content.words}
            details = {title: text for title, text in texts.items() if text} | details
        kind, place = (content.kind, content.place) if content else ("button", None)
        button = values.get("button_number") if is_button else None
        yield Part(name, kind, place, pieces, details, placed.is_shown, min(changes, default=None), button)
    for number, child in sorted(item.children.items()):
        yield from _parts_of(engine, f"{name}.{number}", child, placed, now_ms, hit)


def object_parts(engine: Engine, objects: Layer, now_ms: int, hit: int | None = None) -> Iterator[Part]:
    """From back to front. ``hit`` is the number of the button under the pointer."""

    def rank(number: int) -> tuple[int, ...]:
        values = objects[number].values
        return values.get("order", 0), values.get("layer", 0), values.get("depth", 0), number

    for number in sorted(objects, key=rank):
        root = _Frame(is_shown=_is_switched_on(engine, number))
        yield from _parts_of(engine, f"object {number}", objects[number], root, now_ms, hit)


def size_of(engine: Engine, item: Object) -> tuple[int, int]:
    """Scaled, and neither turned nor clipped."""
    now_ms = engine.clock.now_ms
    if not item.content:
        return 0, 0
    values = {**DEFAULTS, **item.values_at(now_ms)}
    frame = Frame(max(0, _frame_of(engine, item, values, now_ms)[0].pattern))
    _, _, width, height = around(
        [piece.area for piece in _pieces(engine, item.content, values, frame, now_ms)]
    )
    across, down = _within(_Frame(), values).scale
    return int(width * across), int(height * down)


def buttons(engine: Engine) -> list[Part]:
    """Those of the group that can be pressed now, from back to front."""
    if (group := engine.pointer.group) is None:
        return []
    objects = {}
    for number, item in engine.stage.layers[0].items():
        children = {
            at: each for at, each in item.children.items() if each.values.get("button_group") == group
        }
        if children or item.values.get("button_group") == group:
            objects[number] = item._replace(children=children)
    return [part for part in object_parts(engine, objects, engine.clock.now_ms) if part.button is not None]


def button_under_pointer(engine: Engine) -> int | None:
    pointer = engine.pointer
    if pointer.aimed is not None:
        return pointer.aimed
    under = (
        each for each in reversed(buttons(engine)) if each.is_shown and each.area.holds(pointer.x, pointer.y)
    )
    return next((each.button for each in under), None)
