"""Between the bytes that `AsPicture` marks and one index, or four bytes of colour, for each pixel."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from oldbytes.core import FormatError

from .._expr.scope import ByteOrder
from .._schema.marks import AsPicture

_GROUP_BYTES = {"word": 2}  # Of one plane, before the next has its turn.


@dataclass(frozen=True)
class Pixels:
    """How a picture of one size is stored. ``bits`` is for an indexed one."""

    mark: AsPicture
    width: int
    height: int
    bits: int
    endian: ByteOrder

    def __post_init__(self) -> None:
        allowed = range(1, 9) if self.mark.planes else (1, 2, 4, 8)
        if self.bits not in allowed or min(self.width, self.height) < 0:
            raise FormatError(f"there is no picture of {self.width}x{self.height} pixels of {self.bits} bits")

    @property
    def _planes(self) -> int:
        return self.bits if self.mark.planes else 1

    @property
    def _pixel_bits(self) -> int:
        """In one plane."""
        return sum(bits for _, bits in self.mark.channel_bits) or self.bits // self._planes

    @property
    def _row_bytes(self) -> int:
        """Of one plane."""
        size = -(-self.width * self._pixel_bits // 8)
        return size + -size % max(self.mark.row_align, _GROUP_BYTES.get(self.mark.planes or "", 1))

    @property
    def _is_plain(self) -> bool:
        return not self.mark.colour and self._pixel_bits == 8 and self._row_bytes == self.width

    def _by_plane(self, stored: Any) -> Any:
        """A view of the stored bytes by plane, row, group and byte."""
        if self.mark.planes == "picture":
            return stored.reshape(self._planes, self.height, 1, self._row_bytes)
        group = _GROUP_BYTES.get(self.mark.planes or "", self._row_bytes)
        groups = self._row_bytes // group if group else 1
        return stored.reshape(self.height, groups, self._planes, group).transpose(2, 0, 1, 3)

    def _shifts(self) -> list[int]:
        """Of the pixels in a byte, or of the bytes in a pixel."""
        bits = self._pixel_bits
        if self.mark.colour:
            is_big = self.endian == "big" or self.mark.colour.isalpha()
            return [*range(0, bits, 8)][:: -1 if is_big else 1]
        return [*range(0, 8, bits)][:: -1 if self.mark.first == "high" else 1]

    def _channels(self) -> list[tuple[int, int, int]]:
        """Each one's place in R, G, B, A, its shift and its mask."""
        found, shift = [], self._pixel_bits
        for letter, bits in self.mark.channel_bits:
            shift -= bits
            found += [("RGBA".index(letter), shift, (1 << bits) - 1)] if letter != "X" else []
        return found

    def decode(self, data: bytes) -> bytes:
        if len(data) != self._planes * self.height * self._row_bytes:
            raise FormatError(
                f"a picture of {self.width}x{self.height} pixels cannot be in {len(data)} bytes"
            )
        if self._is_plain or not data:
            return data
        import numpy as np

        rows = self._by_plane(np.frombuffer(data, np.uint8)).reshape(self._planes, self.height, -1)
        shifts = np.array(self._shifts(), np.uint32 if self.mark.colour else np.uint8)
        if not self.mark.colour:
            values = (rows[..., None] >> shifts & (1 << self._pixel_bits) - 1).reshape(*rows.shape[:2], -1)
            planes = values[..., : self.width] << np.arange(self._planes, dtype=np.uint8)[:, None, None]
            return bytes(planes.sum(0, dtype=np.uint8).tobytes())
        used = rows[0, :, : self.width * len(shifts)].reshape(self.height, self.width, -1)
        words, rgba = (used << shifts).sum(2), np.full((self.height, self.width, 4), 255, np.uint8)
        for place, shift, mask in self._channels():
            rgba[..., place] = ((words >> shift & mask) * 255 + mask // 2) // mask
        return rgba.tobytes()

    def encode(self, pixels: bytes) -> bytes:
        """Bits that belong to no pixel are 0."""
        if self._is_plain or not pixels:
            return pixels
        import numpy as np

        shifts, given = np.array(self._shifts(), np.uint32), np.frombuffer(pixels, np.uint8).astype(np.uint32)
        rows = np.zeros((self._planes, self.height, self._row_bytes), np.uint8)
        if self.mark.colour:
            rgba = given.reshape(self.height, self.width, 4)
            words = sum(
                (rgba[..., place] * mask + 127) // 255 << shift for place, shift, mask in self._channels()
            )
            used = (np.asarray(words)[..., None] >> shifts & 255).reshape(self.height, -1)
        else:
            indices = np.pad(given.reshape(self.height, self.width), ((0, 0), (0, -self.width % len(shifts))))
            planes = indices >> np.arange(self._planes)[:, None, None] & (1 << self._pixel_bits) - 1
            used = (planes.reshape(self._planes, self.height, -1, len(shifts)) << shifts).sum(3)
        rows[..., : used.shape[-1]] = used
        stored = np.zeros(rows.size, np.uint8)
        view = self._by_plane(stored)
        view[...] = rows.reshape(view.shape)
        return stored.tobytes()
