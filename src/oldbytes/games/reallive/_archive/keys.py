"""The second XOR, which some games lay over a part of each scenario's unpacked code."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from oldbytes.core import InvalidValueError

KEY_BYTES = 16
USUAL_START = 256
USUAL_LENGTH = 257
_SEGMENT = re.compile(r"(?:(0x[0-9a-f]{1,8}|[0-9]{1,9}):(0x[0-9a-f]{1,8}|[0-9]{1,9}):)?([0-9a-f]{32})")


class Segment(NamedTuple):
    start: int
    length: int
    mask: bytes


@dataclass(frozen=True, slots=True)
class Key:
    segments: tuple[Segment, ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        """32 hex digits, or ``START:LENGTH:DIGITS`` segments with commas between them."""
        segments = []
        for part in re.split("[,;]", "".join(text.lower().split())):
            found = _SEGMENT.fullmatch(part if ":" in part else part.removeprefix("0x"))
            if found is None:
                raise InvalidValueError(
                    "expected a key of 32 hex digits, segments such as 256:128:DIGITS,384:128:DIGITS, "
                    f"or auto; found {text[:80]!r}",
                    code="bad-key",
                )
            start, length = (int(word, 16 if "x" in word else 10) for word in found.groups("0")[:2])
            place = (start, length) if found[1] else (USUAL_START, USUAL_LENGTH)
            segments.append(Segment(*place, bytes.fromhex(found[3])))
        return cls(tuple(segments))

    def __str__(self) -> str:
        if [segment[:2] for segment in self.segments] == [(USUAL_START, USUAL_LENGTH)]:
            return self.segments[0].mask.hex()
        return ",".join(f"{start}:{length}:{mask.hex()}" for start, length, mask in self.segments)

    def covers(self, start: int, stop: int) -> bool:
        """Whether any byte of this range is enciphered."""
        return any(
            start < segment.start + segment.length and segment.start < stop for segment in self.segments
        )

    def apply(self, code: bytes) -> bytes:
        """Encipher or decipher."""
        result = bytearray(code)
        for start, length, mask in self.segments:
            for at in range(start, min(start + length, len(code))):
                result[at] ^= mask[(at - start) % KEY_BYTES]
        return bytes(result)
