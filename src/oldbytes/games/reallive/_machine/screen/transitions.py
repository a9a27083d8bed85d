"""A frame on the way from one picture to the next. Styles that are not known cross-fade, as in rlvm."""

import numpy as np
from PIL import Image

from ..engine.stage.stage import Sel

_CUT_AT_START, _CUT_AT_END, _WIPE, _BLINDS = 1, 2, 10, 120
_MOVES = {15: "scroll scroll", 16: "scroll squash", 17: "squash scroll", 18: "squash squash"}
_MOVES |= {20: "scroll stay", 21: "stay scroll"}
"""What the new picture does, and what the old one does."""
_TURNS = {1: Image.Transpose.FLIP_TOP_BOTTOM, 2: Image.Transpose.TRANSPOSE, 3: Image.Transpose.TRANSVERSE}
"""Each makes its direction the downward one, and is its own inverse."""


def between(old: Image.Image, new: Image.Image, sel: Sel, done: float) -> Image.Image:
    if sel.style in (_CUT_AT_START, _CUT_AT_END):
        return new if sel.style == _CUT_AT_START else old
    if sel.style not in (_WIPE, _BLINDS, *_MOVES):
        return Image.blend(old, new, done)
    if (turn := _TURNS.get(sel.direction)) is None:
        return _downwards(old, new, sel, done)
    return _downwards(old.transpose(turn), new.transpose(turn), sel, done).transpose(turn)


def _downwards(old: Image.Image, new: Image.Image, sel: Sel, done: float) -> Image.Image:
    width, height = old.size
    if sel.style in _MOVES:
        frame, edge = old.copy(), min(max(1, round(height * done)), height)
        comes, goes = _MOVES[sel.style].split()
        if goes != "stay" and edge < height:
            frame.paste(old.resize((width, height - edge)) if goes == "squash" else old, (0, edge))
        top = height - edge if comes == "scroll" else 0
        frame.paste(new.resize((width, edge)) if comes == "squash" else new.crop((0, top, width, top + edge)))
        return frame
    rows = np.arange(height)
    if sel.style == _WIPE:
        soft = 2.5 * 2 ** min(sel.smoothing, 12) if sel.smoothing > 0 else 1
        shares = (done * (height + soft) - rows) / soft
    else:
        slat = min(max(1, sel.x_size or sel.y_size), height)
        shares = done * (slat + height / slat) - rows // slat - rows % slat
    column = Image.fromarray((np.clip(shares, 0, 1) * 255).astype(np.uint8)[:, None])
    return Image.composite(new, old, column.resize(old.size, Image.Resampling.NEAREST))
