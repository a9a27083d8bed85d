"""A map's plan as a picture, with a key and an index of its things.

Only plain shapes and attributes are used, so that any viewer shows it. In a browser, things have tooltips.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import groupby
from operator import attrgetter
from textwrap import wrap

from oldbytes.core import printable

from .plan import Plan, PlanSquare, PlanThing, PlanWire

Point = tuple[float, float]

_SIDE = 44
_LEFT, _TOP, _MARGIN = 44, 72, 20
_LINE = 16
_COLUMN, _COLUMN_LETTERS = 310, 44
_KEY_COLUMN = 124
_PAPER, _INK, _FAINT = "#fbf8f1", "#2b2724", "#857c70"
_ROCK, _FLOOR, _RULE, _RED = "#56514c", "#f0e6cf", "#d5c8a9", "#d11a2a"
_WIRES = {"set": "#14934b", "clear": "#e0452b", "toggle": "#e08a00", "hold": "#1f7ae0", "teleport": "#9b45e4"}
_OUTLINE = f'stroke="{_INK}" stroke-width="1" stroke-linejoin="round"'
_MARKS = {
    "sensor": f'<path d="M0-6.5 6.5 0 0 6.5-6.5 0z" fill="#ffd23f" {_OUTLINE}/>',
    "text": f'<rect x="-5.5" y="-5" width="11" height="10" rx="1.5" fill="#fff" {_OUTLINE}/>'
    f'<path d="M-3-2h6M-3 .2h6M-3 2.4h4" {_OUTLINE}/>',
    "champion": f'<path d="M-5.5 6a5.5 6 0 0 1 11 0z" fill="#2bb3a3" {_OUTLINE}/>'
    f'<circle cy="-3" r="3.2" fill="#2bb3a3" {_OUTLINE}/>',
    "weapon": f'<path d="M6-6 5-2.5-1.5 3.5-3.5 1.5 2.5-5z" fill="#dfe7ee" {_OUTLINE}/>'
    f'<path d="M-5 0 0 5M-2.5 2.5-5.5 5.5" stroke="#b0722d" stroke-width="2"/>',
    "armour": f'<path d="M-5-5h10v5q0 4-5 6.5Q-5 4-5 0z" fill="#7fa8d6" {_OUTLINE}/>',
    "scroll": f'<path d="M-3-6h8v2h-2v10h-8V4h2z" fill="#fff3b8" {_OUTLINE}/>',
    "potion": f'<path d="M-1.5-6h3v4a4.2 4.2 0 1 1-3 0z" fill="#ee6fb0" {_OUTLINE}/>',
    "container": f'<path d="M-6.5 5v-6q0-4 4-4h5q4 0 4 4v6zM-6.5-.5h13" fill="#c98a3d" {_OUTLINE}/>',
    "junk": f'<circle r="4" fill="#8fce62" {_OUTLINE}/>',
    "projectile": f'<path d="M-6-4 6 0-6 4-3 0z" fill="#ff8a3d" {_OUTLINE}/>',
    "explosion": f'<path d="M0-7 2-2 7 0 2 2 0 7-2 2-7 0-2-2z" fill="#ff5a3d" {_OUTLINE}/>',
    "group": f'<circle r="9" fill="#b3202c" {_OUTLINE}/>',
    "party": f'<path d="M0-11 9 9 0 4-9 9z" fill="#1668c9" {_OUTLINE}/>',
}
_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))


def draw(plan: Plan, title: str = "") -> str:
    """The content of an SVG file."""
    width = max(_LEFT + plan.width * _SIDE + _MARGIN + _SIDE, _LEFT + 2 * _COLUMN)
    spots = _spots(plan)
    key_top = _TOP + plan.height * _SIDE + 32
    key, key_height = _key(plan, key_top, width)
    index, index_height = _index(plan, key_top + key_height, width)
    height = key_top + key_height + index_height + _MARGIN
    heading = f"{title}{': ' if title else ''}map {plan.number}"
    facts = f"level {plan.level}, {plan.width} × {plan.height}, origin {plan.origin[0]},{plan.origin[1]}"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif" font-size="11">',
        f"<title>{_safe(heading)}</title>",
        f'<rect width="{width}" height="{height}" fill="{_PAPER}"/>',
        _text((_LEFT, 28), heading, 'font-size="17" font-weight="bold"'),
        _text((_LEFT, 46), facts, colour=_FAINT),
        *_ground(plan),
        *(_wire(plan, wire, spots) for wire in plan.wires if wire.source.map == plan.number),
        *_things(plan, spots),
        *_exits(plan),
        *_faults(plan),
        *key,
        *index,
        "</svg>\n",
    ]
    return "\n".join(part for part in parts if part)


def _safe(text: str) -> str:
    return escape(printable(text))


def _text(at: Point, text: str, style: str = "", colour: str = _INK) -> str:
    return f'<text x="{at[0]:g}" y="{at[1]:g}" fill="{colour}" {style}>{_safe(text)}</text>'


def _placed(at: Point, shapes: str, tip: str = "", transform: str = "") -> str:
    tooltip = f"<title>{_safe(tip)}</title>" if tip else ""
    return f'<g transform="translate({at[0]:g} {at[1]:g}){transform}">{tooltip}{shapes}</g>'


def _centre(x: int, y: int) -> Point:
    return _LEFT + (x + 0.5) * _SIDE, _TOP + (y + 0.5) * _SIDE


def _box(style: str, inset: float = 0) -> str:
    half = _SIDE / 2 - inset
    return f'<rect x="{-half:g}" y="{-half:g}" width="{2 * half:g}" height="{2 * half:g}" {style}/>'


def _ground(plan: Plan) -> Iterator[str]:
    width, height = plan.width * _SIDE, plan.height * _SIDE
    yield f'<rect x="{_LEFT}" y="{_TOP}" width="{width}" height="{height}" fill="{_ROCK}"/>'
    lines = [f"M{_LEFT + x * _SIDE} {_TOP}v{height}" for x in range(1, plan.width)]
    lines += [f"M{_LEFT} {_TOP + y * _SIDE}h{width}" for y in range(1, plan.height)]
    yield f'<path d="{"".join(lines)}" stroke="#615c56"/>' if lines else ""
    for x in range(plan.width):
        yield _text((_centre(x, 0)[0], _TOP - 7), str(x), 'text-anchor="middle"', _FAINT)
    for y, row in enumerate(plan.rows):
        yield _text((_LEFT - 7, _centre(0, y)[1] + 4), str(y), 'text-anchor="end"', _FAINT)
        for x, square in enumerate(row):
            if square.element != "wall":
                leads = f"\nleads to {square.leads_to}" if square.leads_to else ""
                yield _placed(_centre(x, y), _tile(square), f"{x},{y} {square.element} {square.words}{leads}")


def _tile(square: PlanSquare) -> str:
    fields, floor = square.fields, _box(f'fill="{_FLOOR}" stroke="{_RULE}"')
    turned = "" if fields.get("north_south") else ' transform="rotate(90)"'
    match square.element:
        case "door":
            leaf = 15 if fields["state"] == 4 else 4 * fields["state"] % 20
            return (
                f'{floor}<g{turned}><path d="M-15 0h30" stroke="#9a5b22" stroke-dasharray="2 2"/>'
                f'<path d="M-15-4h{leaf}v8h{-leaf}zM15-4h{-leaf}v8h{leaf}z" fill="#b5702c" {_OUTLINE}/>'
                f'<path d="M-22-7h7v14h-7zM15-7h7v14h-7z" fill="{_INK}"/></g>'
            )
        case "stairs":
            steps = "".join(f"M-18 {at}h36" for at in range(-15, 16, 6))
            arrow = "M0-8 8 5H-8z" if fields["up"] else "M0 8 8-5H-8z"
            return (
                f'{floor}<path{turned} d="{steps}" stroke="{_FAINT}" stroke-width="2"/>'
                f'<path d="{arrow}" fill="{"#fff" if fields["up"] else _INK}" {_OUTLINE}/>'
            )
        case "pit":
            fill = (
                "none"
                if not fields["open"]
                else "#a39a8c"
                if fields["imaginary"] or fields["invisible"]
                else "#171412"
            )
            dashes = ' stroke-dasharray="3 2"' if fill != "#171412" else ""
            return floor + _box(f'rx="3" fill="{fill}" {_OUTLINE}{dashes}', 7)
        case "teleporter":
            style = f'stroke="{_WIRES["teleport"]}" stroke-width="1.5"'
            style += "" if fields["visible"] else ' stroke-dasharray="3 2"'
            return f'{floor}<circle r="15" fill="{"#dfc8f7" if fields["active"] else "none"}" {style}/>'
        case "fakewall":
            hatch = "M-22 0 0-22M-22 22 22-22M0 22 22 0M-22-11-11-22M-22 11 11-22M-11 22 22-11M11 22 22 11"
            base = floor if fields["open"] else _box('fill="#8d857a"')
            return f'{base}<path d="{hatch}" stroke="{_ROCK}" stroke-width="1.5"/>'
        case "invalid":
            return floor + _text((0, 6), "?", 'text-anchor="middle" font-size="18"', _RED)
    return floor


def _mark_of(thing: PlanThing) -> str:
    return "champion" if thing.label == "champion" else thing.type


def _spots(plan: Plan) -> dict[str, Point]:
    """Where each thing is drawn. Things in one cell fan out, so that each can be seen."""
    shown = [thing for thing in plan.things if not thing.depth and _mark_of(thing) in _MARKS]
    crowds = Counter((thing.x, thing.y, thing.cell) for thing in shown if thing.type != "group")
    seen: Counter[tuple[int, int, int]] = Counter()
    spots = {}
    for thing in shown:
        (x, y), cell = _centre(thing.x, thing.y), (thing.x, thing.y, thing.cell)
        if thing.type != "group":
            on_wall = plan.rows[thing.y][thing.x].element == "wall"
            step = min(13, 30 / crowds[cell]) if on_wall else min(8, 18 / crowds[cell])
            across, down = (_SIDES if on_wall else _CORNERS)[thing.cell]
            if on_wall:
                along = (seen[cell] - (crowds[cell] - 1) / 2) * step
                x, y = x + 15 * across + along * abs(down), y + 15 * down + along * abs(across)
            else:
                x, y = x + (13 - seen[cell] * step) * across, y + 13 * down
            seen[cell] += 1
        spots[thing.name] = (round(x, 1), round(y, 1))
    return spots


def _things(plan: Plan, spots: dict[str, Point]) -> Iterator[str]:
    if plan.party:
        x, y, direction = plan.party
        yield _placed(_centre(x, y), _MARKS["party"], "the party starts here", f" rotate({90 * direction})")
    for thing in plan.things:
        if thing.name in spots:
            shapes = _MARKS[_mark_of(thing)]
            if thing.type == "group":
                shapes += _text((0, 4), str(thing.count), 'text-anchor="middle" font-weight="bold"', "#fff")
            yield _placed(
                spots[thing.name], shapes, f"{thing.name}: {thing.words}\n{thing.text or ''}".strip()
            )


def _wire(plan: Plan, wire: PlanWire, spots: dict[str, Point]) -> str:
    if wire.target.map != plan.number:
        return ""
    start = spots.get(wire.thing) or _centre(wire.source.x, wire.source.y)
    # A target beyond the map is drawn just past its edge.
    x, y = min(wire.target.x, plan.width), min(wire.target.y, plan.height)
    end = _centre(x, y)
    if (
        wire.target_cell is not None
        and x < plan.width
        and y < plan.height
        and plan.rows[y][x].element == "wall"
    ):
        across, down = _SIDES[wire.target_cell]
        end = end[0] + 8 * across, end[1] + 8 * down
    tip = f"{wire.thing}: {wire.effect} {wire.target.x},{wire.target.y}"
    return f'<g class="wire"><title>{_safe(tip)}</title>{_arrow(start, end, wire.effect)}</g>'


def _arrow(start: Point, end: Point, effect: str, *, straight: bool = False) -> str:
    """Bent to one side, so that wires along a corridor or in both directions stay apart."""
    across, down = end[0] - start[0], end[1] - start[1]
    length = math.hypot(across, down)
    bend = 0 if straight else min(0.22, 60 / length) if length > 1 else 0
    middle = (start[0] + across / 2 - down * bend, start[1] + down / 2 + across * bend)
    path = f"M{start[0]:g} {start[1]:g}Q{middle[0]:.1f} {middle[1]:.1f} {end[0]:g} {end[1]:g}"
    if length <= 1:
        middle = (end[0] - 26, end[1] - 26)
        path = f"M{start[0]:g} {start[1]:g}c26-26-26-26 0 0"
    angle = math.degrees(math.atan2(end[1] - middle[1], end[0] - middle[0]))
    dashes = ' stroke-dasharray="6 3"' if effect == "teleport" else ""
    head = f'<path d="M2 0-9 4.5-6.5 0-9-4.5z" fill="{_WIRES[effect]}" stroke="{_PAPER}" stroke-width=".7"/>'
    return (
        f'<path d="{path}" fill="none" stroke="{_PAPER}" stroke-width="3.6" opacity=".55"/>'
        f'<path d="{path}" fill="none" stroke="{_WIRES[effect]}" stroke-width="1.8"{dashes}/>'
        + _placed(end, head, transform=f" rotate({angle:.0f})")
    )


def _exits(plan: Plan) -> Iterator[str]:
    """A tag stands for each wire that leaves this map or arrives on it."""
    tags: dict[tuple[int, int, bool], list[PlanWire]] = {}
    for wire in plan.wires:
        if wire.source.map != wire.target.map:
            leaves = wire.source.map == plan.number
            here = wire.source if leaves else wire.target
            tags.setdefault((min(here.x, plan.width), min(here.y, plan.height), leaves), []).append(wire)
    for (x, y, leaves), wires in tags.items():
        there = wires[0].target if leaves else wires[0].source
        words = (
            f"→{there.map}:{there.x},{there.y}" if leaves else f"←map {there.map}" + "+" * (len(wires) > 1)
        )
        half, colour = 2.5 * len(words) + 2, _WIRES["teleport"]
        fill, ink = (colour, "#fff") if leaves else ("#fff", colour)
        size = f'x="{-half:g}" y="-6" width="{2 * half:g}" height="11"'
        tag = f'<rect {size} rx="4" fill="{fill}" stroke="{colour}"/>'
        tag += _text((0, 2.5), words, 'text-anchor="middle" font-size="8"', ink)
        centre = _centre(x, y)
        tip = "\n".join(f"{wire.thing}: from {wire.source} to {wire.target}" for wire in wires)
        yield _placed((centre[0], centre[1] + (0 if leaves else 15)), tag, tip)


def _faults(plan: Plan) -> Iterator[str]:
    for fault in sorted(plan.faults, key=lambda fault: fault.severity == "error"):
        if fault.severity != "note":
            colour = _RED if fault.severity == "error" else _WIRES["toggle"]
            frame = _box(f'fill="none" stroke="{colour}" stroke-width="3"', 1.5)
            yield _placed(_centre(fault.x, fault.y), frame, f"{fault.code}: {fault.message}")


def _key(plan: Plan, top: int, width: int) -> tuple[list[str], int]:
    """The signs that this map uses, and how much height they take."""
    tiles: dict[str, str] = {}
    for square in (
        square for row in plan.rows for square in row if square.element not in ("wall", "corridor")
    ):
        way = "" if square.element != "stairs" else " up" if square.fields["up"] else " down"
        tiles.setdefault(square.element + way, f'<g transform="scale(.42)">{_tile(square)}</g>')
    used = {_mark_of(thing) for thing in plan.things if not thing.depth} | (
        {"party"} if plan.party else set()
    )
    effects = {wire.effect for wire in plan.wires if wire.source.map == wire.target.map}
    signs = [*tiles.items(), *((name, mark) for name, mark in _MARKS.items() if name in used)]
    signs += [(name, _arrow((-10, 0), (9, 0), name, straight=True)) for name in _WIRES if name in effects]
    columns = (width - _LEFT) // _KEY_COLUMN
    parts = []
    for position, (name, shapes) in enumerate(signs):
        x, y = _LEFT + 10 + position % columns * _KEY_COLUMN, top + position // columns * 24
        parts += [_placed((x, y), shapes), _text((x + 17, y + 4), name)]
    return parts, math.ceil(len(signs) / columns) * 24 + 10


def _entry(things: Sequence[PlanThing], targets: Mapping[str, str]) -> str:
    """What is on one square, with what each thing holds in brackets."""
    entry, depth = "", 0
    for thing in things:
        entry += " (" if thing.depth > depth else ")" * (depth - thing.depth) + ", " * bool(entry)
        label = {"teleporter": "teleporter ", "sensor": "◆ "}.get(thing.type, "") + thing.label
        label += targets.get(thing.name, "")
        label += f" ×{thing.count}" if thing.count > 1 else ""
        entry += f"{label} “{' '.join(thing.text.split())}”" if thing.text is not None else label
        depth = thing.depth
    return entry + ")" * depth


def _index(plan: Plan, top: int, width: int) -> tuple[list[str], int]:
    """Faults and things by square, in columns."""
    entries = [
        (fault.x, fault.y, f"{fault.code}: {fault.message}", _RED)
        for fault in plan.faults
        if fault.severity != "note"
    ]
    targets = {it.thing: f" → {it.target.x},{it.target.y}" for it in plan.wires if it.effect != "teleport"}
    by_square = attrgetter("x", "y")
    for (x, y), things in groupby(sorted(plan.things, key=by_square), by_square):
        if (entry := _entry(list(things), targets)) != "door":
            entries.append((x, y, entry, _INK))
    blocks = [(f"{x},{y}", wrap(entry, _COLUMN_LETTERS), colour) for x, y, entry, colour in entries]
    rows = math.ceil(sum(len(lines) for _, lines, _ in blocks) / ((width - _LEFT) // _COLUMN))
    parts, column, row, tallest = [], 0, 0, 0
    for place, lines, colour in blocks:
        if row >= rows:
            column, row = column + 1, 0
        left = _LEFT + column * _COLUMN
        parts.append(_text((left + 30, top + row * _LINE), place, 'text-anchor="end"', _FAINT))
        for line in lines:
            parts.append(_text((left + 38, top + row * _LINE), line, 'font-size="10"', colour))
            row += 1
        tallest = max(tallest, row)
    return parts, tallest * _LINE
