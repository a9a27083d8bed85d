"""An object: its content, its parameters, and how they change with time. All are replaced, never changed."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from ..assets import Assets
from .motion import Motion

Kind: TypeAlias = Literal["picture", "animation", "filter", "text", "particles", "number", "parent"]
Ending: TypeAlias = Literal["loop", "hold", "free"]

ADJUSTMENTS = range(8)
DEFAULTS = {"alpha": 255, "scale_x": 100, "scale_y": 100, "fine_x": 1000, "fine_y": 1000, "text_size": 14}
DEFAULTS |= {"text_shadow": -1, "show_alpha": 255} | {f"adjust{each}_alpha": 255 for each in ADJUSTMENTS}
"""Any other parameter starts at 0."""


class Content(NamedTuple):
    kind: Kind
    place: int
    """Of the instruction that loaded it."""
    picture: str = ""
    gan: str = ""
    text: bytes = b""
    words: str = ""
    """The text as the player sees it."""
    area: tuple[int, int, int, int] = (0, 0, 0, 0)
    """What a filter covers."""


class Frame(NamedTuple):
    pattern: int
    x: int = 0
    y: int = 0
    alpha: int = 255


class Play(NamedTuple):
    """An animation that was started or queued."""

    start_ms: int
    ending: Ending
    gan_set: int = 0
    frame_ms: int | None = None
    """If it goes through the picture's patterns, and not through a set of the GAN: how long each lasts."""
    paused_ms: int | None = None

    def frames(self, content: Content, assets: Assets) -> Sequence[tuple[Frame, int]]:
        """Each with its length in milliseconds."""
        if self.frame_ms is not None:
            return [(Frame(each), max(0, self.frame_ms)) for each in range(assets.patterns(content.picture))]
        sets = gan.sets if (gan := assets.animation(content.gan)) else ()
        frames = sets[self.gan_set] if 0 <= self.gan_set < len(sets) else ()
        return [(Frame(f.pattern, f.x, f.y, f.alpha), max(0, f.milliseconds)) for f in frames]

    def end_ms(self, content: Content, assets: Assets, now_ms: int) -> int:
        """For a loop, the end of the lap that it is in."""
        length = sum(milliseconds for _, milliseconds in self.frames(content, assets))
        laps = max(0, now_ms - self.start_ms) // length if length and self.ending == "loop" else 0
        return self.start_ms + length * (laps + 1)

    def frame(self, content: Content, assets: Assets, now_ms: int) -> tuple[Frame, int | None]:
        """What shows, and when that next changes. Pattern -1 is nothing."""
        frames = self.frames(content, assets)
        if not frames:  # The files are missing, and the placeholder stands still.
            return Frame(-1 if self.ending == "free" else 0), None
        now_ms = now_ms if self.paused_ms is None else self.paused_ms
        until_ms = self.end_ms(content, assets, now_ms) - sum(milliseconds for _, milliseconds in frames)
        for frame, milliseconds in frames:
            if (until_ms := until_ms + milliseconds) > now_ms:
                return frame, until_ms if self.paused_ms is None else None
        return Frame(-1) if self.ending == "free" else frames[-1][0], None


class Object(NamedTuple):
    """Content and parameters are independent: loading one keeps the other."""

    content: Content | None
    values: dict[str, int]
    """The parameters that were set. One that is moving has its final value here."""
    motions: dict[str, Motion]
    plays: tuple[Play, ...]
    children: "dict[int, Object]"

    def value(self, name: str, now_ms: int) -> int:
        if name in self.motions:
            return self.motions[name].value(now_ms)
        return self.values.get(name, DEFAULTS.get(name, 0))

    def values_at(self, now_ms: int) -> Mapping[str, int]:
        return self.values | {name: motion.value(now_ms) for name, motion in self.motions.items()}

    def with_values(self, values: dict[str, int]) -> "Object":
        content, old, motions, plays, children = self
        if motions:
            motions = {name: motion for name, motion in motions.items() if name not in values}
        return Object(content, old | values, motions, plays, children)

    def without_values(self, *starts: str) -> "Object":
        """With the parameters whose names start so as they were at first."""
        values = {name: value for name, value in self.values.items() if not name.startswith(starts)}
        motions = {name: motion for name, motion in self.motions.items() if name in values}
        return self._replace(values=values, motions=motions)

    def with_motions(self, motions: dict[str, Motion]) -> "Object":
        values = self.values | {name: motion.last for name, motion in motions.items()}
        return self._replace(values=values, motions=self.motions | motions)

    def with_content(self, content: Content | None) -> "Object":
        return Object(content, self.values, self.motions, (), {})

    def play_at(self, now_ms: int) -> Play | None:
        return next((play for play in reversed(self.plays) if play.start_ms <= now_ms), None)


EMPTY = Object(None, {}, {}, (), {})
Layer: TypeAlias = dict[int, Object]
