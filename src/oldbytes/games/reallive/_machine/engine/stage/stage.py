"""The background, both layers of objects, and the effects that act on the whole screen."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

from .canvas import NOTHING, Canvas, Rectangle
from .objects import Layer


class Scene(NamedTuple):
    """What shows behind the windows."""

    background: int
    """A stroke's number."""
    objects: Layer


class Sel(NamedTuple):
    """An entry of ``#SEL``: what is loaded where, and how it comes in."""

    source: Rectangle
    x: int = 0
    y: int = 0
    milliseconds: int = 0
    style: int = 0
    direction: int = 0
    smoothing: int = 0
    x_size: int = 0
    y_size: int = 0
    opacity: int = 255


class Transition(NamedTuple):
    old: Scene
    start_ms: int
    sel: Sel


class Shake(NamedTuple):
    start_ms: int
    offsets: tuple[tuple[int, int, int], ...]
    """x, y, and for how many milliseconds."""
    times: int
    fading_times: int
    """With neither, it never ends."""

    @property
    def lap_ms(self) -> int:
        return max(1, sum(max(0, milliseconds) for _, _, milliseconds in self.offsets))

    @property
    def milliseconds(self) -> int:
        return self.lap_ms * (self.times + self.fading_times)

    def offset(self, now_ms: int) -> tuple[int, int] | None:
        """None once it is over."""
        laps, left_ms = divmod(now_ms - self.start_ms, self.lap_ms)
        total = self.times + self.fading_times
        strength = min(1, (total - laps) / (max(0, self.fading_times) + 1)) if total else 1
        for x, y, milliseconds in self.offsets if strength > 0 else ():
            if (left_ms := left_ms - max(0, milliseconds)) < 0:
                return int(x * strength), int(y * strength)
        return None


class Flash(NamedTuple):
    start_ms: int
    colour: tuple[int, int, int]
    each_ms: int
    """How long it is on, and then off."""
    times: int = 1

    @property
    def end_ms(self) -> int:
        return self.start_ms + self.each_ms * (2 * self.times - 1)


@dataclass(slots=True)
class Stage:
    """Only ``canvas`` and ``layers`` are changed in place."""

    canvas: Canvas = field(default_factory=Canvas)
    layers: tuple[Layer, Layer] = field(default_factory=lambda: ({}, {}))
    """The foreground, which is drawn, and the background, which the next transition brings forward."""
    haikei: int = NOTHING
    """The stroke that shows in place of DC 0."""
    held: Scene | None = None
    """In manual mode, what the latest ``refresh`` showed."""
    transition: Transition | None = None
    shake: Shake | None = None
    flash: Flash | None = None
    last_names: tuple[str, str] = ("", "")
    """What ``???`` stands for in a grp command and in a bgr command."""
    commands: int = 0
    """The size of the engine's graphics stack. A save here holds the strokes, so only scripts care."""

    def copy(self) -> Self:
        layers = self.layers[0].copy(), self.layers[1].copy()
        effects = self.transition, self.shake, self.flash
        return type(self)(
            self.canvas.copy(), layers, self.haikei, self.held, *effects, self.last_names, self.commands
        )

    def scene(self) -> Scene:
        return Scene(self.haikei or self.canvas.dcs.get(0, NOTHING), self.layers[0].copy())

    def shown(self) -> Scene:
        return self.held or self.scene()

    def refresh(self) -> None:
        self.held = self.held and self.scene()

    def promote(self) -> None:
        front, back = self.layers
        kept = {number: each for number, each in front.items() if each.values.get("wipe_copy")}
        self.layers = kept | {number: each for number, each in back.items() if each.content}, {}

    def backgrounds(self) -> list[int]:
        """The strokes that are in use outside the DCs."""
        scenes = self.held, self.transition and self.transition.old
        return [self.haikei, *(scene.background for scene in scenes if scene)]
