"""The saves of a made-up game, written the way its GML would write them."""

import json

from ._buffers.buffer import Buffer
from ._buffers.enums import DataType, Kind

_PROGRESS = {
    "room": "rm_lighthouse",
    "gold": 250.0,
    "hero": {"name": "Maren", "hp": 17.5, "has_lantern": True},
    "bag": [{"item": "rope", "count": 2.0}, {"item": "smoked eel", "count": 5.0}],
}
_SETTINGS = {"volume": 0.8, "fullscreen": False, "language": "en"}
_SCORES = {"Maren": 1200, "Tobiah": 950, "Ysé": 400}


def _json_buffer(value: object) -> Buffer:
    buffer = Buffer()
    buffer.write(DataType.STRING, json.dumps(value, separators=(",", ":")))
    return buffer


def _scores() -> Buffer:
    buffer = Buffer(64, Kind.GROW, 4)
    buffer.write(DataType.U8, len(_SCORES))
    for name, points in _SCORES.items():
        buffer.write(DataType.STRING, name)
        buffer.write(DataType.U32, points)
    return buffer


def sample() -> dict[str, bytes]:
    progress, scores = _json_buffer(_PROGRESS), _scores()
    return {
        "slot1.sav": progress.compress(0, progress.tell()).getvalue(),
        "settings.json": _json_buffer(_SETTINGS).getvalue(),
        "scores.dat": scores.to_base64(0, scores.tell()).encode("ascii"),
    }
