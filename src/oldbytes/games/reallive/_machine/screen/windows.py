"""Laying out the text windows and the options on offer."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from oldbytes.debug import Area, Choice

from ..engine import Engine
from ..engine.assets import Pattern, file_name
from ..engine.options import WINDOW_ATTR
from ..engine.pointer import HELD
from ..engine.windows.fonts import LARGEST
from ..engine.windows.metrics import Pane, Waku, cells_of, colour_of, cornered, edges_of
from ..program import place_of
from .parts import Backing, Cutout, Part, Piece, Words, lettering, piece_in

_BUTTONS = {
    "CLEAR": (8, "ClearButton"),
    "MSGBKLEFT": (24, "MsgBkButton"),
    "MSGBKRIGHT": (32, "MsgBkButton"),
    "READJUMP": (104, "ReadJumpButton"),
    "AUTOMODE": (112, "AutoModeButton"),
} | {f"EXBTN_{number:03}": (40 + 8 * number, f"ExButton{number}") for number in range(8)}
"""Each one's first pattern, and the script's switch for it."""
_UNDER_POINTER, _PRESSED, _ON = 1, 2, 4
_EDGES = {0: (0, 0), 1: (1, 0), 2: (2, 0), 3: (0, 1), 6: (2, 1), 9: (0, 2), 10: (1, 2), 11: (2, 2)}
"""The column and row of each pattern of a frame that stretches."""


class Button(NamedTuple):
    name: str
    area: Area


def _name(engine: Engine, key: str) -> str:
    return file_name(engine.program.gameexe.string(key) or b"")


def _sprite(engine: Engine, name: str, pattern: int, x: float, y: float) -> Piece:
    width, height, _, _ = engine.assets.pattern(name, pattern)
    return Piece(Cutout(name, pattern), int(x), int(y), Pattern(width, height))


def _backing(engine: Engine, window: int, area: Area, mask: Cutout | None = None) -> Piece:
    colour = [engine.options.get(name) for name in WINDOW_ATTR]
    if engine.setting(f"WINDOW.{window}.ATTR_MOD", 0) == [1]:
        colour = engine.setting(f"WINDOW.{window}.ATTR", *colour)
    red, green, blue, alpha, is_blended = (min(max(each, 0), 255) for each in colour)
    return piece_in(area, Backing(mask, (red, green, blue), bool(is_blended)), alpha / 255)


def _stretched(engine: Engine, name: str, box: Area) -> Iterator[Piece]:
    first, last = engine.assets.pattern(name, 0), engine.assets.pattern(name, 11)
    columns = box.x, box.x + first.width, box.x + box.width - last.width, box.x + box.width
    rows = box.y, box.y + first.height, box.y + box.height - last.height, box.y + box.height
    for pattern, (column, row) in _EDGES.items():
        piece = _sprite(engine, name, pattern, columns[column], rows[row])
        width, height = columns[column + 1] - columns[column], rows[row + 1] - rows[row]
        yield piece._replace(scale=(width / max(1, piece.shape.width), height / max(1, piece.shape.height)))


def _framed(engine: Engine, window: int, waku: Waku, box: Area) -> Iterator[Piece]:
    """Where the game lacks the pictures, the window's colour alone."""
    size = None if waku.stretches else engine.assets.size(waku.backing)
    has_frame = bool(engine.assets.size(waku.frame))
    if size:
        yield _backing(engine, window, Area(box.x, box.y, *size), Cutout(waku.backing, area=(0, 0, *size)))
    elif waku.stretches or not has_frame:
        top, bottom, left, right = engine.setting(f"{waku.key}.AREA", 0, 0, 0, 0) if has_frame else [0] * 4
        inner = Area(box.x + left, box.y + top, box.width - left - right, box.height - top - bottom)
        yield _backing(engine, window, inner)
    if has_frame:
        yield from (
            _stretched(engine, waku.frame, box)
            if waku.stretches
            else [_sprite(engine, waku.frame, 0, *box[:2])]
        )


def window_buttons(engine: Engine, window: int) -> list[Button]:
    style, found = engine.console.style_of(window), []
    for name, (_, switch) in _BUTTONS.items() if engine.assets.size(style.waku.buttons) else ():
        corner, *numbers = engine.setting(f"{style.waku.key}.{name}_BOX", 0, 0, 0, 0, 0)
        keys = f"WINDOW_{name.partition('_')[0]}_USE", f"WINDOW.{window}.{name}_USE"
        if (
            any(numbers)
            and engine.options.get(switch, 1)
            and all(engine.setting(key, 1) != [0] for key in keys)
        ):
            found.append(Button(name, cornered(corner, Area(*numbers), style.box)))
    return found


def _button(engine: Engine, picture: str, button: Button) -> Piece:
    pointer = engine.pointer
    is_on = {"READJUMP": engine.is_skipping, "AUTOMODE": engine.options.get("AutoMode")}.get(button.name)
    state = _ON if is_on else 0
    if button.area.holds(pointer.x, pointer.y):
        state = _PRESSED if pointer.left == HELD else _UNDER_POINTER
    return _sprite(engine, picture, _BUTTONS[button.name][0] + state, *button.area[:2])


def _name_box(engine: Engine, window: int, speaker: str) -> Iterator[Piece]:
    def setting(key: str, *defaults: int) -> list[int]:
        return engine.setting(f"WINDOW.{window}.NAME_{key}", *defaults)

    style = engine.console.style_of(window)
    size = min(max(1, *setting("MOJI_SIZE", style.size)), LARGEST)
    cell, (pad_x, pad_y) = max(1, size + setting("MOJI_REP", 0)[0]), setting("MOJI_POS", 8, 4)
    waku, used = Waku.of(engine.program.gameexe, setting("WAKU_SETNO", -1)[0]), cells_of(speaker) * cell / 2
    room = max(used, setting("MOJI_MIN", 0)[0] * cell)
    width, height = waku.size(engine.assets) or (room + 2 * pad_x, size + 2 * pad_y)
    x, y = setting("POS", 0, 0)
    box = Area(style.box.x + x, style.box.y + y - height, width, height)
    yield from _framed(engine, window, waku, box)
    left = box.x + ((width - used) / 2 if setting("CENTERING", 0) == [1] else pad_x)
    words = Words(speaker, edges_of(speaker, left, cell), size, colour_of(engine.program.gameexe, 0))
    yield lettering(words, box.y + pad_y)


def _key_cursor(engine: Engine, window: int, pane: Pane, now_ms: int) -> Iterator[Part]:
    key, area = f"CURSOR.{engine.console.state.cursor}", engine.console.style_of(window).area
    name, (width, height) = _name(engine, f"{key}.NAME"), engine.setting(f"{key}.SIZE", 0, 0)
    if engine.assets.size(name) and width > 0 < height:
        count, lap_ms = (
            max(1, *engine.setting(f"{key}.CONT", 1)),
            max(1, *engine.setting(f"{key}.SPEED", 800)),
        )
        kind, x, y = engine.setting(f"WINDOW.{window}.KEYCUR_MOD", 0, 0, 0)
        left, top = {0: (area.width - width, area.height - height), 1: (pane.x, pane.y)}.get(kind, (x, y))
        step = now_ms * count // lap_ms
        source = Cutout(name, area=(step % count * width, 0, width, height))
        piece = piece_in(Area(area.x + left, area.y + top, width, height), source)
        changes_ms = -(-(step + 1) * lap_ms // count) if count > 1 else None
        yield Part("key cursor", "cursor", engine.place, [piece], {"picture": name}, changes_ms=changes_ms)


def _window(engine: Engine, window: int, pane: Pane, now_ms: int) -> Iterator[Part]:
    style, name = engine.console.style_of(window), f"window {window}"
    place = place_of(pane.spans[0].address) if pane.spans else None
    pieces = list(_framed(engine, window, style.waku, style.box))
    pieces += [_button(engine, style.waku.buttons, each) for each in window_buttons(engine, window)]
    yield Part(name, "window", place, pieces, {"picture": style.waku.frame} if style.waku.frame else {})
    fronts = []
    for slot, picture, opened_at in sorted(pane.faces):
        x, y, is_behind = engine.setting(f"WINDOW.{window}.FACE.{slot}", 0, 0, 0)
        piece = _sprite(engine, picture, 0, style.box.x + x, style.box.y + y)
        face = Part(f"{name} face {slot}", "face", opened_at, [piece], {"picture": picture})
        fronts += [face] * (not is_behind)
        yield from [face] * bool(is_behind)
    if pane.speaker and pane.name_mode == 1:
        pieces = list(_name_box(engine, window, pane.speaker))
        yield Part(f"{name} name", "name", place, pieces, {"text": pane.speaker})
    yield from fronts
    for address, spans in groupby(pane.spans, lambda span: span.address):
        shown = list(spans)
        pieces = [lettering(Words(s.text, s.edges, s.size, s.colour), s.y) for s in shown]
        yield Part(
            f"{name} text", "text", place_of(address), pieces, {"text": "".join(s.text for s in shown)}
        )
    if window == engine.console.state.window and engine.waiting and engine.waiting.kind == "pause":
        yield from _key_cursor(engine, window, pane, now_ms)


def _option(engine: Engine, choice: Choice, area: Area) -> Iterator[Piece]:
    console, gameexe, pointer = engine.console, engine.program.gameexe, engine.pointer
    window, size, colour = console.state.window, console.style.size, colour_of(gameexe, 0)
    is_hit = choice.enabled and area.holds(pointer.x, pointer.y)
    styles = map(console.style_of, console.open_panes())
    around = next((each for each in styles if each.area.holds(area.x, area.y)), None)
    is_inside, size = bool(around), around.size if around else size
    if console.state.has_buttons and not engine.system.menu:
        state = "DONTSEL" if not choice.enabled else "NORMAL" if not is_hit else "SELECT"
        pattern, x, y = engine.setting(
            f"SELBTN.0.{'PUSH' if is_hit and pointer.left == HELD else state}", 0, 0, 0
        )
        area, is_inside = area._replace(x=area.x + x, y=area.y + y), False
        if engine.assets.size(backing := _name(engine, "SELBTN.0.BACK")):
            yield _backing(engine, window, area, Cutout(backing, pattern))
        yield _sprite(engine, _name(engine, "SELBTN.0.NAME"), pattern, area.x, area.y)
        size = min(max(1, *engine.setting("SELBTN.0.MOJISIZE", size)), LARGEST)
        colour = colour_of(
            gameexe, *engine.setting(f"SELBTN.0.MOJI{'SELECT' if is_hit else 'DEFAULT'}COL", 0)
        )
    else:
        yield from [_backing(engine, window, area)] * (not is_inside)
        yield from [piece_in(area, Backing(None, (255, 255, 255), True), 0.25)] * is_hit
    used = cells_of(choice.text) * size / 2
    cell = size * min(1, area.width / max(1, used))
    left = area.x if is_inside else area.x + max(0, area.width - used) / 2
    words = Words(
        choice.text, edges_of(choice.text, left, cell), size, colour if choice.enabled else "#808080"
    )
    yield lettering(words, area.y + (area.height - size) / 2)


def window_parts(engine: Engine, now_ms: int) -> Iterator[Part]:
    for window, pane in sorted(engine.console.open_panes().items()):
        yield from _window(engine, window, pane, now_ms)
    are_objects = engine.pointer.group is not None and not engine.system.menu
    is_hidden = engine.console.state.is_hidden or not engine.options.get("SelButtons", 1)
    choices: Sequence[Choice] = (
        engine.waiting.choices if engine.waiting and not (are_objects or is_hidden) else ()
    )
    for choice in choices:
        if choice.area:
            pieces = list(_option(engine, choice, choice.area))
            yield Part(f"option {choice.number}", "option", engine.place, pieces, {"text": choice.text})
