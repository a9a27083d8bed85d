"""Three Hills: a small game in Seven Kingdoms' formats, drawn by code and written by our own writers."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from .._format.archives import build_archive
from .._format.bitmaps import Bitmap, Form
from .._format.layouts import IndexEntry, RecordFile, UnnamedArchive
from .._format.palettes import STANDARD_HEADER
from .._tables.dbase import Table
from .._tables.links import COMPASS
from .._tables.numbering import names_to_numbers
from .._tables.pointers import Catalogue, names_to_pointers, spots_of
from .._tables.schema import is_standalone
from .data import ROWS, make_sounds, make_table
from .figures import Drawing, Stance, arrow, icon, soldier, spark
from .lettering import make_font
from .menu import main_menu, plaque
from .paint import make_palette

_EAST_SIDE = range(5)
_HELP = "CROWN\r\nYour King\r\nKeep him alive.\r\n~\r\nCOINS\r\nTreasury\r\nSpend it wisely.\r\n~\r\n"
_STORY = "Three Hills\r\nDifficulty:1\r\nBonus:10\r\n----------\r\nHold the castle until nightfall.\r\n"

Animations = dict[tuple[str, int], list[Drawing]]
"""By action and direction."""


def _soldier_animations(*, archer: bool) -> Animations:
    stances = {
        **{("M", way): [Stance(way, stride) for stride in (0, 1, 0, -1)] for way in _EAST_SIDE},
        **{("S", way): [Stance(way)] for way in _EAST_SIDE},
        **{("A1", way): [Stance(way, 0, swing) for swing in (0, -25, 60, 105)] for way in _EAST_SIDE},
        ("D", 0): [Stance(4, 0, 60, fall) for fall in (10, 35, 65, 90)],
    }
    return {key: [soldier(stance, archer=archer) for stance in frames] for key, frames in stances.items()}


def _sprite_rows(
    sprites: Mapping[str, Animations],
) -> tuple[Table, Table, dict[str, dict[str, Bitmap]]]:
    """SACTION, SFRAME, and the pictures of each sprite's file. Westward rows share the eastward pictures."""
    actions: list[Mapping[str, object]] = []
    frames: list[Mapping[str, object]] = []
    pictures: dict[str, dict[str, Bitmap]] = {}
    for code, animations in sprites.items():
        for action in dict.fromkeys(action for action, _ in animations):
            for way in range(8 if (action, 1) in animations else 1):
                drawn = min(way, 8 - way)
                actions.append({"SPRITE": code, "ACTION": action, "DIRID": way})
                for number, (bitmap, x, y) in enumerate(animations[action, drawn], 1):
                    name = f"{action}-{COMPASS[drawn]}-{number}"
                    pictures.setdefault(f"SPRITE/{code}.SPR", {})[name] = bitmap
                    place = {"OFFSET_X": x if way == drawn else 32 - x - bitmap.width, "OFFSET_Y": y}
                    row = {"SPRITE": code, "ACTION": action, "DIR": COMPASS[way], "FRAME": number}
                    frames.append({**row, **place, "FILENAME": name})
    return make_table("SACTION", actions), make_table("SFRAME", frames), pictures


def _archive(entries: Mapping[str, bytes]) -> bytes:
    return build_archive([IndexEntry(name=name) for name in (*entries, "")], list(entries.values()))


def _icons(names: Iterable[str], form: Form = Form.PLAIN) -> dict[str, Bitmap]:
    return {name: icon(name, form) for name in names}


def _tables_and_their_pictures() -> dict[str, bytes]:
    sprites = {
        "KNIGHT": _soldier_animations(archer=False),
        "ARCHER": _soldier_animations(archer=True),
        "ARROW": {("M", way): [arrow(way)] for way in _EAST_SIDE},
        "SPARK": {("D", 0): [spark(step) for step in range(4)]},
    }
    actions, frames, pictures = _sprite_rows(sprites)
    portraits = {f"L_{code}": sprites[code]["S", 4][0].bitmap for code in ("KNIGHT", "ARCHER")}
    pictures["RESOURCE/I_UNITLI.RES"] = {
        name: replace(art, form=Form.PLAIN) for name, art in portraits.items()
    }
    pictures["RESOURCE/I_RACE.RES"] = _icons(("CROWN", "TOWER"))
    pictures["RESOURCE/I_CURSOR.RES"] = _icons(("POINTER", "SHIELD"))
    files, catalogues = {}, {}
    for file, bitmaps in pictures.items():
        entries = [bitmap.encode() for bitmap in bitmaps.values()]
        files[file] = RecordFile(entries=entries).build()
        catalogues[file.partition("/")[2]] = Catalogue(file, list(bitmaps), spots_of(entries))
    tables = {role: make_table(role) for role in ROWS} | {"SACTION": actions, "SFRAME": frames}
    names_to_numbers(tables)
    for table in tables.values():
        names_to_pointers(table, catalogues.get)
    encoded = {role: table.encode() for role, table in tables.items()}
    files |= {f"RESOURCE/{role}.RES": data for role, data in encoded.items() if is_standalone(role)}
    files["RESOURCE/STD.SET"] = _archive(
        {role: data for role, data in encoded.items() if not is_standalone(role)}
    )
    return files


def make_sample() -> dict[str, bytes]:
    font = make_font()
    menu = main_menu(font)
    screens = {"M_MAIN": menu.bitmap(), "SWRD-1": plaque(font, "New Kingdom", lit=True)}
    buttons = _icons(("SHIELD", "CROWN", "COINS", "TOWER"), Form.COMPRESSED)
    goods = [bitmap.encode() for bitmap in _icons(("COINS", "CROWN")).values()]
    files = {
        "RESOURCE/PAL_STD.RES": STANDARD_HEADER + make_palette(),
        "RESOURCE/I_IF.RES": _archive({name: bitmap.encode() for name, bitmap in screens.items()}),
        "RESOURCE/I_BUTTON.RES": _archive({name: bitmap.encode() for name, bitmap in buttons.items()}),
        "RESOURCE/I_RAW.RES": UnnamedArchive(offsets=[0] * (len(goods) + 1), entries=goods).build(),
        "RESOURCE/A_WAVE1.RES": _archive(make_sounds()),
        "RESOURCE/FNT_STD.RES": font.encode(),
        "RESOURCE/HELP.RES": _HELP.encode(),
        "SCENARIO/HILLS.SCT": _STORY.encode(),
        "SCENARIO/HILLS.SCP": menu.bitmap(box=(21, 200, 779, 342)).encode(),
    }
    return dict(sorted((files | _tables_and_their_pictures()).items()))
