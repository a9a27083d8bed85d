"""Modules Grp, Bgr and Shk: the DCs, transitions, and effects on the whole screen."""

from collections.abc import Sequence
from functools import partial

from oldbytes.core import LimitError, limits
from oldbytes.debug import ScriptError

from ...engine import Engine
from ...engine.assets import file_name
from ...engine.effects import Effect, Sleep
from ...engine.memory import Reference
from ...engine.stage.canvas import DCS, NOTHING, Rectangle, Stroke, Tool
from ...engine.stage.stage import Flash, Sel, Shake, Transition
from ...operands import Datum
from ..arrays import fill
from ..declaring import opcode
from ..settings import mark_as_seen

_MOST_STROKES = 2000
"""A DC that has been drawn on more often than this is kept as pixels."""
_STACK_SIZE = 127
_GRP, _BGR = range(2)


def from_corners(left: int, top: int, right: int, bottom: int) -> Rectangle:
    return left, top, right - left + 1, bottom - top + 1


def _area(is_grp: bool, numbers: Sequence[int]) -> Rectangle:
    x, y, a, b = numbers[:4]
    return from_corners(x, y, a, b) if is_grp else (x, y, a, b)


# The DCs


def _put(engine: Engine, dc: int, stroke: Stroke) -> None:
    stage = engine.stage
    canvas = stage.canvas
    canvas.dcs[dc] = canvas.add(stroke)
    stage.commands = min(stage.commands + 1, _STACK_SIZE)


def _tidy(engine: Engine) -> None:
    """Call this before a command takes hold of any stroke's number."""
    stage = engine.stage
    if (canvas := stage.canvas).is_cluttered:
        canvas.sweep(stage.backgrounds())
        if canvas.kept > _MOST_STROKES:
            roots = {*canvas.dcs.values(), *stage.backgrounds()} - {NOTHING}
            canvas.strokes = {root: engine.bitmaps.flattened(canvas.strokes, root) for root in sorted(roots)}
            canvas.kept = len(roots)


def _dc(engine: Engine, dc: int) -> tuple[int, Stroke]:
    """Its latest stroke. One that is new is black, and as large as the screen."""
    if not 0 <= dc < DCS:
        raise ScriptError(f"there is no DC {dc}: they are 0 to {DCS - 1}", code="bad-index")
    canvas = engine.stage.canvas
    if dc not in canvas.dcs:
        canvas.dcs[dc] = canvas.add(Stroke("blank", *engine.size, engine.place))
    return canvas.dcs[dc], canvas.strokes[canvas.dcs[dc]]


def _paint(
    engine: Engine, dc: int, tool: Tool, area: Rectangle | None, colour: Sequence[int], opacity: int = 255
) -> None:
    _tidy(engine)
    base, (_, width, height, *_) = _dc(engine, dc)
    red, green, blue = colour
    stroke = Stroke(tool, width, height, engine.place, base, area or (0, 0, width, height))
    _put(engine, dc, stroke._replace(colour=(red, green, blue), opacity=opacity))


def _blit(
    engine: Engine, source: int, area: Rectangle | None, to: Sequence[int], dc: int, tool: Tool, opacity: int
) -> None:
    """``to`` is x and y, or a whole rectangle to stretch it to."""
    base, under = _dc(engine, dc)
    whole = engine.stage.canvas.strokes[source]
    area = area or (0, 0, whole.width, whole.height)
    x, y, width, height, *_ = (*to, *area[2:])
    size, target = (under.width, under.height), (x, y, width, height)
    _put(engine, dc, Stroke(tool, *size, engine.place, base, target, source, area, opacity=opacity))


def _picture(engine: Engine, name: bytes, kind: int = _GRP) -> int:
    """The stroke of a whole file."""
    picture = engine.stage.last_names[kind] if name == b"???" else file_name(name)
    engine.assets.require("picture", picture)
    mark_as_seen(engine, picture)
    size = engine.assets.size(picture) or engine.size
    return engine.stage.canvas.add(
        Stroke("picture" if picture else "blank", *size, engine.place, text=picture)
    )


@opcode("allocDC", "i i i")
def allocate(engine: Engine, dc: int, width: int, height: int) -> None:
    _tidy(engine)
    _dc(engine, dc)
    least_width, least_height = engine.size if dc < 2 else (1, 1)
    width, height = engine.size if dc == 0 else (max(width, least_width), max(height, least_height))
    try:
        limits.require("member_bytes", width * height * 4, f"the size of DC {dc} in bytes")
    except LimitError as error:
        raise ScriptError(error.message, code="bitmap-limit") from None
    _put(engine, dc, Stroke("blank", width, height, engine.place))


@opcode("freeDC", "i")
def free(engine: Engine, dc: int) -> None:
    if dc:
        engine.stage.canvas.dcs.pop(dc, None)


@opcode("wipe", "i i i i")
def wipe(engine: Engine, dc: int, *colour: int) -> None:
    _paint(engine, dc, "fill", None, colour)


@opcode("grpTextout", "s i i i i i i i")
def write(engine: Engine, text: bytes, x: int, y: int, dc: int, size: int, *colour: int) -> None:
    _paint(engine, dc, "text", (x, y, 0, size), colour)
    number, stroke = _dc(engine, dc)
    engine.stage.canvas.strokes[number] = stroke._replace(text=engine.decode(engine.console.with_names(text)))


@opcode("GetDCPixel", "i i i I I I")
def get_pixel(engine: Engine, x: int, y: int, dc: int, *targets: Reference) -> None:
    number, stroke = _dc(engine, dc)
    is_inside = 0 <= x < stroke.width and 0 <= y < stroke.height
    pixel = (
        engine.bitmaps.pixels(engine.stage.canvas.strokes, number)[y, x].tolist() if is_inside else [0] * 3
    )
    fill(engine, targets, pixel)


def _load(is_grp: bool, tool: Tool, engine: Engine, name: bytes, dc: int, *rest: int) -> None:
    _tidy(engine)
    _dc(engine, dc)
    source, opacity = _picture(engine, name), rest[-1] if len(rest) % 2 else 255
    _, width, height, *_ = engine.stage.canvas.strokes[source]
    if len(rest) > 1:
        _blit(engine, source, _area(is_grp, rest), rest[4:6], dc, tool, opacity)
    elif dc > 1:
        engine.stage.canvas.dcs[dc] = source
    else:
        if dc == 1 and (width > engine.size[0] or height > engine.size[1]):
            allocate(engine, dc, width, height)
            source = _picture(engine, name)
        _blit(engine, source, None, (0, 0), dc, tool, opacity)


def _copy(is_grp: bool, tool: Tool, engine: Engine, *numbers: int) -> None:
    _tidy(engine)
    opacity = numbers[-1] if len(numbers) % 2 else 255
    if len(numbers) < 8:
        _blit(engine, _dc(engine, numbers[0])[0], None, (0, 0), numbers[1], tool, opacity)
    else:
        source, x, y, dc = numbers[4:8]
        _blit(engine, _dc(engine, source)[0], _area(is_grp, numbers), (x, y), dc, tool, opacity)


def _stretch(is_grp: bool, tool: Tool, engine: Engine, *numbers: int) -> None:
    _tidy(engine)
    source, area, target = _dc(engine, numbers[4])[0], _area(is_grp, numbers), _area(is_grp, numbers[5:])
    _blit(engine, source, area, target, numbers[9], tool, numbers[10] if len(numbers) > 10 else 255)


def _on_area(is_grp: bool, tool: Tool, count: int, engine: Engine, *numbers: int) -> None:
    """An optional rectangle, a DC, ``count`` values for the colour, and an optional opacity."""
    area = _area(is_grp, numbers) if len(numbers) > count + 2 else None
    dc, *rest = numbers[4:] if area else numbers
    colour = rest[:3] if count == 3 else rest[:count] * 3 or (0, 0, 0)
    _paint(engine, dc, tool, area, colour, *rest[count:])


def _fade(is_grp: bool, engine: Engine, *numbers: int) -> Effect:
    area, rest = (_area(is_grp, numbers), numbers[4:]) if len(numbers) > 4 else (None, numbers)
    colour, rest = (
        (rest[:3], rest[3:])
        if len(rest) > 2
        else (engine.setting(f"COLOR_TABLE.{rest[0]}", 0, 0, 0), rest[1:])
    )
    _begin(engine)
    _paint(engine, 0, "fill", area, colour)
    return _finish(engine, Sel((0, 0, *engine.size), milliseconds=rest[0] if rest else 0))


# Transitions


def _sel(engine: Engine, is_grp: bool, numbers: Sequence[int]) -> Sel:
    """From a number in Gameexe.ini, which a rectangle and an opacity may follow; or from all 16 values."""
    if len(numbers) >= 16:
        return Sel(_area(is_grp, numbers), *numbers[4:12], opacity=numbers[14])  # type: ignore[misc]
    keys = ((f"{key}.{number}", key == "SEL") for number in (numbers[0], 0) for key in ("SEL", "SELR"))
    stated = ((found, has_corners) for key, has_corners in keys if len(found := engine.numbers_of(key)) >= 6)
    found, has_corners = next(stated, ([0, 0, *engine.size], False))
    sel = _sel(engine, has_corners, [*found, *[*[0] * 14, 255, 0][len(found) :]])
    if len(numbers) > 6:
        sel = sel._replace(source=_area(is_grp, numbers[1:]), x=numbers[5], y=numbers[6])
    return sel if len(numbers) % 2 else sel._replace(opacity=numbers[-1])


def _begin(engine: Engine) -> None:
    """Note the frame as it is."""
    _tidy(engine)
    engine.stage.transition = Transition(engine.stage.shown(), engine.clock.now_ms, Sel((0, 0, 0, 0)))


def _finish(engine: Engine, sel: Sel) -> Effect:
    stage = engine.stage
    stage.refresh()
    if engine.options.get("SkipAnimations"):
        sel = sel._replace(milliseconds=0)
    stage.transition = stage.transition and stage.transition._replace(sel=sel)
    return Sleep(sel.milliseconds, until="click")


def _show(engine: Engine, sel: Sel, haikei: int = NOTHING) -> Effect:
    engine.stage.haikei = haikei
    engine.stage.promote()
    if engine.options.get("WipeClosesWindows"):
        engine.console.close_all()
    return _finish(engine, sel)


def _remember(engine: Engine, kind: int, name: bytes) -> None:
    if name not in (b"???", b"?"):
        grp, bgr = engine.stage.last_names
        engine.stage.last_names = (grp, file_name(name)) if kind == _BGR else (file_name(name), bgr)


def _overlay(engine: Engine, is_grp: bool, dc: int, special: Datum) -> None:
    match special:
        case (int(tag), bytes(name), *rest) if all(isinstance(each, int) for each in rest):
            numbers = [each for each in rest if isinstance(each, int)]
            area, to, opacity = None, (0, 0), numbers[-1] if tag in (2, 4) and numbers else 255
            if len(numbers) >= 6:
                area, to = _area(is_grp, numbers), (numbers[4], numbers[5])
            elif numbers:
                sel = _sel(engine, is_grp, numbers[:1])
                area, to = sel.source, (sel.x, sel.y)
            if name:
                _blit(engine, _picture(engine, name), area, to, dc, "mask", opacity)
        case _:
            engine.note(
                "not-modelled", "a part of this picture is of a kind that is not known, and is left out"
            )


def _open(
    is_grp: bool, tool: Tool, is_background: bool, engine: Engine, what: bytes | int, *rest: Datum
) -> Effect:
    """The picture goes onto a copy of the screen in DC 1, and from there to the screen."""
    numbers = [each for each in rest if isinstance(each, int)]
    if len(numbers) not in (1, 2, 7, 8, 16):
        raise ScriptError(
            f"a transition takes 1, 2, 7, 8 or 16 numbers, not {len(numbers)}", code="bad-arguments"
        )
    sel, dcs = _sel(engine, is_grp, numbers), engine.stage.canvas.dcs
    _begin(engine)
    if what != b"?":
        source = _dc(engine, what)[0] if isinstance(what, int) else _picture(engine, what)
        dcs[1] = _dc(engine, 0)[0]
        _blit(engine, source, sel.source, (sel.x, sel.y), 1, tool, sel.opacity)
    for special in rest[len(numbers) :]:
        _overlay(engine, is_grp, 1, special)
    staged, stroke = _dc(engine, 1)
    if (stroke.width, stroke.height) == engine.size:
        dcs[0] = staged
    else:
        _blit(engine, staged, None, (0, 0), 0, "copy", 255)
    if is_background and isinstance(what, bytes):
        _remember(engine, _GRP, what)
        engine.stage.commands = 1
    return _show(engine, sel)


def _declare_twins(prefix: str, is_grp: bool) -> None:
    def counts(*numbers: int, first: str = "") -> list[str]:
        return [f"{first} {'i ' * count}" for count in numbers]

    tools: dict[str, Tool] = {"": "copy", "Mask": "mask"}
    for mask, tool in tools.items():
        for name in ("Load", "Buffer") if is_grp else ("Load",):
            opcode(f"{prefix}{mask}{name}", *counts(1, 2, 7, 8, first="s"))(partial(_load, is_grp, tool))
        opcode(f"{prefix}{mask}Copy", *counts(2, 3, 8, 9))(partial(_copy, is_grp, tool))
        opcode(f"{prefix}{mask}StretchBlt", *counts(10, 11))(partial(_stretch, is_grp, tool))
        opcode(f"{prefix}{mask}Open", "s i i*")(partial(_open, is_grp, tool, False))
    opcode(f"{prefix}OpenBg", "s i i*")(partial(_open, is_grp, "copy", True))
    opcode(f"{prefix}Display", "i i i*")(partial(_open, is_grp, "copy", False))
    for name in "Multi", "MultiFromDC":
        opcode(f"{prefix}{name}", "s i v*", "i i v*")(partial(_open, is_grp, "copy", True))
    painters: dict[Tool, int] = {"fill": 3, "outline": 3, "invert": 0, "mono": 0, "colour": 3}
    for tool, count in painters.items():
        signatures = counts(count + 1, count + 2, count + 5, count + 6)
        opcode(f"{prefix}{tool.title()}", *signatures)(partial(_on_area, is_grp, tool, count))
    opcode(f"{prefix}Light", *counts(2, 6))(partial(_on_area, is_grp, "colour", 1))
    opcode(f"{prefix}Fade", *counts(*range(1, 9)))(partial(_fade, is_grp))


_declare_twins("grp", True)
_declare_twins("rec", False)


@opcode("bgrLoadHaikei", "i", "s i", "s i i i", "s i i i i i")
@opcode("bgrMulti", "s i v*")
def load_haikei(engine: Engine, *arguments: Datum) -> Effect:
    name, number, *rest = arguments if len(arguments) > 1 else (b"", *arguments)
    assert isinstance(name, bytes)
    assert isinstance(number, int)
    _begin(engine)
    canvas, scratch = engine.stage.canvas, DCS - 1
    kept = canvas.dcs.pop(scratch, None)
    match rest:
        case [int(x), int(y), *_]:
            _blit(engine, _picture(engine, name, _BGR), None, (-x, -y), scratch, "copy", 255)
        case _:
            _blit(engine, _picture(engine, name, _BGR), None, (0, 0), scratch, "copy", 255)
            for special in rest:
                _overlay(engine, False, scratch, special)
    haikei = canvas.dcs.pop(scratch)
    canvas.dcs |= {scratch: kept} if kept else {}
    _remember(engine, _BGR, name)
    engine.stage.commands = 1
    return _show(engine, _sel(engine, False, [number]), haikei)


def _get_last_name(kind: int, engine: Engine, target: Reference) -> None:
    engine.memory.write_string(*target, engine.stage.last_names[kind].encode("cp932", "replace"))


for _kind, _name in (_GRP, "Grp"), (_BGR, "Bgr"):
    opcode(f"Default{_name}", "S")(partial(_get_last_name, _kind))
    opcode(f"SetDefault{_name}", "s")(lambda engine, name, kind=_kind: _remember(engine, kind, name))


# The screen


@opcode("DrawAuto")
@opcode("DrawSemiAuto")
def draw_at_once(engine: Engine) -> None:
    engine.stage.held = None


@opcode("DrawManual")
def draw_on_request(engine: Engine) -> None:
    engine.stage.held = engine.stage.shown()


@opcode("refresh")
def refresh(engine: Engine) -> None:
    engine.stage.refresh()
    if engine.is_live:
        engine.poll()


@opcode("stackSize")
def stack_size(engine: Engine) -> int:
    return engine.stage.commands


@opcode("stackClear")
@opcode("stackTrunc", "i")
def cut_stack(engine: Engine, size: int = 0) -> None:
    engine.stage.commands = max(0, min(size, engine.stage.commands))


@opcode("stackPop", "i")
def pop_stack(engine: Engine, count: int) -> None:
    cut_stack(engine, engine.stage.commands - count)


@opcode("stackNop", "i")
def pad_stack(engine: Engine, count: int) -> None:
    engine.stage.commands = min(engine.stage.commands + max(0, count), _STACK_SIZE)


def _shake(
    engine: Engine, offsets: Sequence[tuple[int, int, int]], times: int, fading: int, waits: bool
) -> Effect:
    shake = engine.stage.shake = Shake(engine.clock.now_ms, tuple(offsets), max(0, times), max(0, fading))
    return Sleep(shake.milliseconds, until="click") if waits and offsets else None


def _shake_by_spec(waits: bool, engine: Engine, spec: int, times: int = 1, fading: int = 0) -> Effect:
    numbers = engine.numbers_of(f"SHAKE.{spec}")
    return _shake(
        engine, list(zip(numbers[::3], numbers[1::3], numbers[2::3], strict=False)), times, fading, waits
    )


def _sway(
    x: int, y: int, waits: bool, engine: Engine, amount: int, lap_ms: int, times: int, fading: int
) -> Effect:
    offsets = [(x * amount * side, y * amount * side, max(1, lap_ms // 4)) for side in (1, 0, -1, 0)]
    return _shake(engine, offsets, times, fading, waits)


opcode("shake", "i")(partial(_shake_by_spec, True))
for _suffix in "", "Ex":
    opcode(f"ShakeSpec{_suffix}", "i i i")(partial(_shake_by_spec, bool(_suffix)))
    opcode(f"ShakeVertically{_suffix}", "i i i i")(partial(_sway, 0, 1, bool(_suffix)))
    opcode(f"ShakeHorizontally{_suffix}", "i i i i")(partial(_sway, 1, 0, bool(_suffix)))


@opcode("ShakeStop", "i", "")
def stop_shaking(engine: Engine, milliseconds: int = 0) -> None:
    engine.stage.shake = None


@opcode("Flicker", "i i i i", "i i i i i")
def flicker(engine: Engine, red: int, green: int, blue: int, times: int, milliseconds: int = 50) -> None:
    engine.stage.flash = Flash(engine.clock.now_ms, (red, green, blue), max(1, milliseconds), times)


@opcode("Flash", "i i i", "i i i i")
def flash(engine: Engine, red: int, green: int, blue: int, milliseconds: int = 50) -> Effect:
    flicker(engine, red, green, blue, 1, milliseconds)
    return Sleep(milliseconds)
