"""The sound channels. What they play, and how far they have come, follows from the clock."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .stage.motion import Motion

MUSIC, VOICE = "music", "voice"
FULL = Motion(255, 255, 0, 0)


class Track(NamedTuple):
    kind: Literal["sound", "voice"]
    name: str
    serial: int
    start_ms: int
    from_ms: int
    to_ms: int
    """A file that is missing has no length."""
    loop_from_ms: int | None = None
    fade: Motion = FULL
    """It stops when this has come down to 0."""
    paused_ms: int | None = None

    @property
    def end_ms(self) -> int | None:
        """None if it goes on until the script stops it."""
        is_endless = self.loop_from_ms is not None or self.paused_ms is not None
        ends = [self.start_ms + self.to_ms - self.from_ms] * (not is_endless)
        return min(ends + [self.fade.end_ms] * (self.fade.last == 0), default=None)

    def position_ms(self, now_ms: int) -> int:
        position = self.from_ms + (now_ms if self.paused_ms is None else self.paused_ms) - self.start_ms
        if self.loop_from_ms is None or position < self.to_ms:
            return position
        return self.loop_from_ms + (position - self.to_ms) % max(1, self.to_ms - self.loop_from_ms)


@dataclass(slots=True)
class Mixer:
    """The fields are replaced and never changed in place, so a shallow copy is a snapshot."""

    tracks: dict[str, Track] = field(default_factory=dict)
    """By channel: ``music``, ``voice``, ``effect N`` or ``interface N``."""
    volumes: dict[str, Motion] = field(default_factory=dict)
    started: int = 0

    def playing(self, channel: str, now_ms: int) -> Track | None:
        track = self.tracks.get(channel)
        return track if track and ((end_ms := track.end_ms) is None or now_ms < end_ms) else None

    def put(self, channel: str, track: Track) -> None:
        self.tracks = self.tracks | {channel: track}

    def stop(self, channel: str) -> None:
        if channel in self.tracks:
            self.tracks = {name: track for name, track in self.tracks.items() if name != channel}

    def volume(self, channel: str, now_ms: int) -> int:
        return self.volumes.get(channel, FULL).value(now_ms)
