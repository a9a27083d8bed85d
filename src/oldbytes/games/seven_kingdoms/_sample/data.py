"""The sample's tables and sounds."""

import math
from collections.abc import Iterable, Mapping

from oldbytes.core import to_wav

from .._tables.dbase import Row, Table, make_header, parse_columns
from .._tables.schema import engine_columns

_RATE = 11_025
_DATE = (97, 1, 1)

ROWS = {
    "HEADER": ("CODE,DES", "STD,Three Hills"),
    "RACE": ("CODE,NAME,ADJECTIVE,ICONNAME", "HILL,Hill folk,Hill,CROWN", "VALE,Vale folk,Vale,TOWER"),
    "SPRITE": (
        "NAME,TYPE,TURN_RES,LOC_WIDTH,LOC_HEIGHT,SPEED,FRAMESTEP",
        "KNIGHT,U,8,1,1,4,1",
        "ARCHER,U,8,1,1,5,1",
        "ARROW,B,8,0,0,16,1",
        "SPARK,E,1,0,0,0,1",
    ),
    "UNIT": (
        "NAME,SPRITE,RACE,CLASS,MOBILE,VIS_RANGE,HIT_PT,ARMOR,BUILDDAYS,LICONNAME,DIE_EFFECT",
        "Knight,KNIGHT,HILL,HUMAN,L,4,200,7,20,L_KNIGHT,SPARK",
        "Archer,ARCHER,VALE,HUMAN,L,6,120,2,15,L_ARCHER,",
    ),
    "UNITATTK": (
        "SPRITE,ATTK_ID,ATTK_DELAY,ATTK_RANGE,BASIC_DMG,OUT_FRAME,BUL_SPEED,BUL_SPRITE,EFFECT_SPR",
        "KNIGHT,1,3,1,9,3,,,SPARK",
        "ARCHER,1,8,6,5,3,18,ARROW,",
    ),
    "SOUNDRES": (
        "SUBJ_TYPE,SUBJ_CODE,ACTION,OBJ_TYPE,OBJ_ID,OUT_FRAME,FILENAME",
        "R,HILL,RDY,,,1,HORN",
        "S,KNIGHT,A1,*,*,3,CLASH",
        "S,ARCHER,A1,*,*,3,TWANG",
    ),
    "TOWNNAME": ("NAME", "@HILL", "Highmoor", "Stonebury", "@VALE", "Elmford", "Béckwater"),
    "CURSOR": ("FILENAME,HOTSPOT_X,HOTSPOT_Y", "POINTER,1,1", "SHIELD,16,16"),
    "LOCALE": ("LANG,CODESET", "en,ISO-8859-1"),
}


def make_table(role: str, rows: Iterable[Mapping[str, object]] | None = None) -> Table:
    """A table with the engine's columns, and its row numbers and pointers still to be worked out."""
    if rows is None:
        header, *lines = (line.split(",") for line in ROWS[role])
        rows = [dict(zip(header, line, strict=True)) for line in lines]
    table = Table(make_header(parse_columns(engine_columns(role) or ""), _DATE), role=role)
    table.rows = [Row(table.blank_row() | {name: str(cell) for name, cell in row.items()}) for row in rows]
    return table


def _tones(notes: Iterable[tuple[int, float]], overtones: Iterable[float], fade: float) -> bytes:
    """A WAV file of ``notes``, each a frequency and a length in seconds."""
    samples, multiples = bytearray(), list(overtones)
    for hertz, seconds in notes:
        for step in range(count := int(_RATE * seconds)):
            loudness = min(step / 60, 1) * (1 - step / count) ** fade
            level = sum(math.sin(math.tau * hertz * multiple * step / _RATE) for multiple in multiples)
            samples.append(128 + round(110 * loudness * level / len(multiples)))
    return to_wav(samples, rate=_RATE, bits=8)


def make_sounds() -> dict[str, bytes]:
    return {
        "HORN": _tones([(262, 0.2), (330, 0.2), (392, 0.6)], (1, 2, 3), 0.5),
        "CLASH": _tones([(880, 0.4)], (1, 1.51, 2.76, 4.07), 4),
        "TWANG": _tones([(147, 0.32)], (1, 2, 3, 5), 3),
    }
