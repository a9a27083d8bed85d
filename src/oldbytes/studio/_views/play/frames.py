"""The game's picture for a window, as the parts that differ from the one that the window has."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

from ..._wire import Json

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_KEPT = 8
"""Enough for several windows, each a frame or two behind."""
_GAP = 16
"""Changes with fewer unchanged rows or columns between them are sent as one."""
_numbers = count(1)
"""For all runs, so that a window's frame is never taken for one of a later run."""


class Frames:
    def __init__(self) -> None:
        self._sent: dict[int, NDArray[np.uint8]] = {}

    def changes(self, picture: NDArray[np.uint8], known: int | None) -> Json:
        """``known`` is the ``frame`` of an earlier answer. Each patch is a PNG file, in base64."""
        height, width = picture.shape[:2]
        before = self._sent.get(known or 0)
        if before is None or before.shape != picture.shape:
            boxes = [(slice(0, height), slice(0, width))]
        else:
            boxes = [] if before is picture else list(_differences(before, picture))
        number = next(_numbers) if boxes or known is None else known
        self._sent.pop(number, None)
        self._sent[number] = picture
        if len(self._sent) > _KEPT:
            del self._sent[next(iter(self._sent))]
        patches = [
            {"x": columns.start, "y": rows.start, "png": _png(picture[rows, columns])}
            for rows, columns in boxes
        ]
        return {"frame": number, "patches": patches}


def _differences(old: NDArray[np.uint8], new: NDArray[np.uint8]) -> Iterator[tuple[slice, slice]]:
    differs = (old != new).reshape(len(new), -1)
    for rows in _runs(differs.any(axis=1)):
        for columns in _runs(differs[rows].any(axis=0).reshape(-1, new.shape[2]).any(axis=1)):
            yield rows, columns


def _runs(marks: NDArray[np.bool_] | np.bool_) -> list[slice]:
    import numpy as np

    marked = np.flatnonzero(marks)
    groups = np.split(marked, np.flatnonzero(np.diff(marked) > _GAP) + 1)
    return [slice(int(group[0]), int(group[-1]) + 1) for group in groups if len(group)]


def _png(pixels: NDArray[np.uint8]) -> str:
    from PIL import Image

    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", compress_level=1)
    return base64.b64encode(file.getvalue()).decode()
