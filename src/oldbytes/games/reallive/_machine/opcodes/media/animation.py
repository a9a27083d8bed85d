"""Objects that change by themselves: GANs, runs of patterns, and mutators."""

from collections.abc import Sequence
from functools import partial

from ...._bytecode import MOVING, PROPERTIES, Property
from ...engine.effects import Effect, Sleep
from ...engine.stage.motion import Motion
from ...engine.stage.objects import Ending, Play
from .objects import Slot, command, names_of, set_property

_ANM, _PATTERNS, _GAN, _QUEUED = 1000, 2000, 3000, 3100
_WAYS: dict[int, tuple[Ending, bool]] = {
    1: ("loop", False),
    3: ("hold", False),
    5: ("free", False),
    6: ("hold", True),
    7: ("free", True),
}
"""By the last digit of the opcode: how the animation ends, and whether the script waits for that."""
_LONGEST_QUEUE = 64
_SHOWING = Property("Show", ("show_alpha", "show_x", "show_y"))


def _left_ms(slot: Slot) -> int:
    """Until the animations are over. For a loop, until its lap is."""
    found, now_ms = slot.get(), slot.engine.clock.now_ms
    if not (found.content and found.plays) or found.plays[-1].paused_ms is not None:
        return 0
    return max(0, found.plays[-1].end_ms(found.content, slot.engine.assets, now_ms) - now_ms)


def _play(base: int, ending: Ending, waits: bool, slot: Slot, which: int) -> Effect:
    found, now_ms = slot.get(), slot.engine.clock.now_ms
    before: Sequence[Play] = found.plays[1 - _LONGEST_QUEUE :] if base == _QUEUED else ()
    start_ms = now_ms + (_left_ms(slot) if before else 0)
    play = Play(start_ms, ending, frame_ms=which) if base == _PATTERNS else Play(start_ms, ending, which)
    slot.put(found._replace(plays=(*before, play)))
    return Sleep(_left_ms(slot)) if waits else None


for _base in _ANM, _PATTERNS, _GAN, _QUEUED:
    for _digit, _way in _WAYS.items():
        command("animate", _base + _digit, "i")(partial(_play, _base, *_way))


@command("animate", 0)
@command("animate", 1000, "i", "")
def stop(slot: Slot, pattern: int | None = None) -> None:
    found, engine = slot.get(), slot.engine
    if content := found.content:
        if pattern is None and (play := found.play_at(engine.clock.now_ms)):
            pattern = play.frame(content, engine.assets, engine.clock.now_ms)[0].pattern
        still = content._replace(kind="picture") if content.kind == "animation" else content
        slot.put(found._replace(content=still, plays=()))
    if pattern is not None:
        slot.set(pattern=pattern)


@command("animate", 1)
def pause(slot: Slot) -> None:
    found, now_ms = slot.get(), slot.engine.clock.now_ms
    if (play := found.play_at(now_ms)) and play.paused_ms is None:
        slot.put(found._replace(plays=(play._replace(paused_ms=now_ms),)))


@command("animate", 2)
def resume(slot: Slot) -> None:
    found, now_ms = slot.get(), slot.engine.clock.now_ms
    if (play := found.play_at(now_ms)) and play.paused_ms is not None:
        start_ms = play.start_ms + now_ms - play.paused_ms
        slot.put(found._replace(plays=(play._replace(start_ms=start_ms, paused_ms=None),)))


def _still_going(slot: Slot, left_ms: int) -> int:
    if left_ms > 0:
        slot.engine.poll()
    return int(left_ms > 0)


@command("animate", 3)
def is_playing(slot: Slot) -> int:
    return _still_going(slot, _left_ms(slot))


@command("animate", 4)
def wait_for_animation(slot: Slot) -> Effect:
    return Sleep(_left_ms(slot))


# Mutators


def _mutate(changed: Property, slot: Slot, *arguments: int) -> None:
    names, numbers = names_of(changed, arguments)
    if len(numbers) == len(names):
        set_property(changed, slot, *arguments)
        return
    found, now_ms, (duration_ms, delay_ms, curve) = slot.get(), slot.engine.clock.now_ms, numbers[-3:]
    motions = {
        name: Motion(found.value(name, now_ms), last, now_ms + max(0, delay_ms), duration_ms, curve)
        for name, last in zip(names, numbers, strict=False)
    }
    slot.put(found.with_motions(motions))


def _moving_ms(changed: Property, slot: Slot, *arguments: int) -> int:
    motions, now_ms = slot.get().motions, slot.engine.clock.now_ms
    names = names_of(changed, arguments)[0]
    return max((motions[name].end_ms - now_ms for name in names if name in motions), default=0)


def _end(changed: Property, slot: Slot, *arguments: int) -> None:
    """With 0 the values jump to their targets, and otherwise they stay where they are."""
    (names, (stays,)), found = names_of(changed, arguments), slot.get()
    now_ms = slot.engine.clock.now_ms
    moving = [name for name in names if name in found.motions]
    slot.set(**{name: found.value(name, now_ms) if stays else found.motions[name].last for name in moving})


def _declare_waits(number: int, changed: Property) -> None:
    which = "i" * changed.is_indexed

    @command("set", number + 2000, which)
    def is_moving(slot: Slot, *index: int) -> int:
        return _still_going(slot, _moving_ms(changed, slot, *index))

    @command("set", number + 3000, which)
    def wait(slot: Slot, *index: int) -> Effect:
        return Sleep(_moving_ms(changed, slot, *index))

    @command("set", number + 4000, which)
    def wait_unless_clicked(slot: Slot, *index: int) -> Effect:
        return Sleep(_moving_ms(changed, slot, *index), 0, "click")

    command("set", number + 5000, f"{which} i")(partial(_end, changed))


for _number, _each in MOVING.items():
    _targets = "i " * (_each.is_indexed + len(_each.values))
    command("set", _number + 1000, _targets, f"{_targets} i i i")(partial(_mutate, _each))
    _declare_waits(_number, _each)
_declare_waits(1004, _SHOWING)


@command("set", 2004, "i", "i i i i", "i i i i i i i i")
def show_gradually(slot: Slot, is_shown: int, duration_ms: int = 0, delay_ms: int = 0, *manner: int) -> None:
    slot.put(slot.get().without_values("show_"))
    set_property(PROPERTIES[1004], slot, is_shown)
    if not manner:
        return
    if len(manner) == 1:
        manner = tuple(slot.engine.setting(f"OBJDISP.{manner[0]}", 0, 1, 0, 0, 0))
    _, fades, moves, dx, dy = manner
    start_ms = slot.engine.clock.now_ms + max(0, delay_ms)
    sign = (-1 if is_shown else 1) * bool(moves)
    away, there = (0 if fades else 255, sign * dx, sign * dy), (255, 0, 0)
    ends = zip(_SHOWING.values, *((away, there) if is_shown else (there, away)), strict=True)
    motions = {name: Motion(first, last, start_ms, duration_ms) for name, first, last in ends}
    if not is_shown:
        motions["shown"] = Motion(1, 0, start_ms + max(0, duration_ms), 0)
    found = slot.get()
    slot.put(found._replace(motions=found.motions | motions))
