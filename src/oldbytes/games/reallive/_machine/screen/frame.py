"""The parts of a whole frame, in order."""

from collections.abc import Iterator

from ..engine import Engine
from ..engine.assets import Pattern
from ..engine.stage.stage import Scene
from .parts import FRAME_MS, Backdrop, Part, Piece
from .sprites import button_under_pointer, object_parts
from .windows import window_parts


def scene_parts(engine: Engine, scene: Scene, now_ms: int) -> Iterator[Part]:
    strokes = engine.stage.canvas.strokes
    if stroke := strokes.get(scene.background):
        name = strokes.get(stroke.source, stroke).text
        piece = Piece(Backdrop(scene.background), 0, 0, Pattern(stroke.width, stroke.height))
        yield Part("background", "background", stroke.place, [piece], {"picture": name} if name else {})
    yield from object_parts(engine, scene.objects, now_ms, button_under_pointer(engine))


def front_parts(engine: Engine, now_ms: int) -> list[Part]:
    return [*scene_parts(engine, engine.stage.shown(), now_ms), *window_parts(engine, now_ms)]


def every_part(engine: Engine) -> list[Part]:
    """With the objects that wait for the next transition."""
    now_ms = engine.clock.now_ms
    waiting = object_parts(engine, engine.stage.layers[1], now_ms)
    later = [part._replace(name=f"next {part.name}", is_shown=False) for part in waiting]
    return [*later, *front_parts(engine, now_ms)]


def progress(engine: Engine, now_ms: int) -> float | None:
    """How far the transition has come, if one is under way."""
    transition = engine.stage.transition
    if transition is None or not 0 <= now_ms - transition.start_ms < transition.sel.milliseconds:
        return None
    return (now_ms - transition.start_ms) / transition.sel.milliseconds


def next_change_ms(engine: Engine, now_ms: int) -> int | None:
    shake, flash = engine.stage.shake, engine.stage.flash
    is_shaking = shake and shake.offset(now_ms) is not None
    if progress(engine, now_ms) is not None or is_shaking or (flash and now_ms < flash.end_ms):
        return now_ms + FRAME_MS
    return min((part.changes_ms for part in front_parts(engine, now_ms) if part.changes_ms), default=None)
