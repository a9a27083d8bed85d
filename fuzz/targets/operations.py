"""The named edits of ``do`` and the studio: odd arguments, and sound ones on a damaged file."""

import json
from functools import cache

from PIL import ImageFont

from fuzz.harness import Target
from oldbytes import core
from oldbytes.core import load_json

from . import samples
from .examining import opened

_LEVEL = "Assets/World/Compass.xml"


def _place(x, y):
    return {"map": 0, "x": x, "y": y}


@cache
def _files():
    """By the file that is edited, all the files of its workspace."""
    kingdoms = {**samples.kingdoms_files(), **samples.kingdoms_game()}
    return {
        **dict.fromkeys(kingdoms, kingdoms),
        **dict.fromkeys(samples.game("reallive"), samples.game("reallive")),
        **dict.fromkeys(samples.game("actors"), samples.game("actors")),
        "LITTLE.DAT": {"LITTLE.DAT": samples.dungeon_files()["LITTLE.DAT"]},
    }


def _calls():
    png = core.to_png(
        opened(_files()["IMAGE/SWORD.ICN"]).document("RESOURCE/I_RACE.RES").member(0).picture()
    ).hex()
    return {
        "LITTLE.DAT": [
            ("add_map", {"width": 3, "height": 2, "level": 2}),
            ("add_thing", {"thing": "weapon sword cell=se", **_place(1, 1)}),
            ("add_thing", {"thing": "scroll", "inside": "container[0]", "text": "HELLO"}),
            ("move_thing", {"thing": "weapon[0]", **_place(4, 1), "cell": 1}),
            ("paint_square", {**_place(1, 1), "element": "door", "fields": "state=open"}),
            ("remove_thing", {"thing": "group[0]"}),
            ("wire", {"thing": "teleporter[0]", **_place(1, 1)}),
            ("repair_lists", {}),
        ],
        "Gameexe.ini": [("set_setting", {"key": "WINDOW.0.MOJI_CNT", "value": "20,3"})],
        "SEEN.TXT": [
            ("put_scenario", {"number": 7, "file": samples.scenario_bodies()["SEEN0004.TXT"].hex()}),
            ("remove_scenario", {"number": 2}),
            ("strip_debug_data", {}),
        ],
        "RESOURCE/I_BUTTON.RES": [
            ("add_entry", {"name": "NEW", "file": png, "position": 1}),
            ("rename_entry", {"name": "#1", "new_name": "OTHER"}),
            ("replace_entry", {"name": "TOWER", "file": png}),
        ],
        "RESOURCE/I_CURSOR.RES": [
            ("add_entry", {"file": png, "position": 0}),
            ("replace_entry", {"name": "#0", "file": png}),
        ],
        "RESOURCE/I_RAW.RES": [("remove_entry", {"name": "#0"})],
        "RESOURCE/CURSOR.RES": [
            ("add_row", {"values": {"FILENAME": "NEW", "HOTSPOT_X": 1}, "position": 1, "image": png}),
            ("remove_row", {"position": 1}),
        ],
        "RESOURCE/FNT_STD.RES": [
            ("set_glyph", {"code": 200, "image": png, "y_offset": 1}),
            ("add_glyph", {"letter": "ß", "image": png}),
            ("add_glyphs", {"font": ImageFont.load_default(10).font_bytes.hex(), "letters": "Q&"}),
            ("remove_glyph", {"code": 65}),
        ],
        _LEVEL: [
            ("add_component", {"id": 1, "component": "AudioComponent"}),
            ("create_actor", {"resource": "actors\\ball.xml", "name": "Ball", "position": [1, 2, 3]}),
            ("delete_actor", {"id": 1}),
            ("duplicate_actor", {"id": 2, "name": "Twin"}),
            (
                "modify",
                {"xml": '<Actor id="1"><TransformComponent><Position x="1"/></TransformComponent></Actor>'},
            ),
            ("place_actor", {"id": 1, "position": [1, 2, 3], "yaw_pitch_roll": [90, 0, 0]}),
            ("rename_actor", {"id": 1, "name": "Other"}),
            ("reset", {"id": 2, "field": "TransformComponent"}),
        ],
    }


def _seeds():
    """Each is the arguments, then pairs of an offset in the file and the bits to flip there."""
    return {
        f"{file}:{name}:{number}": json.dumps([arguments, [[9, 0], [70, 0], [333, 0]]]).encode()
        for file, calls in _calls().items()
        for number, (name, arguments) in enumerate(calls)
    }


def operation(seed, content, scratch):
    file, name, _ = seed.split(":")
    data = bytearray(_files()[file][file])
    match load_json(content):
        case [dict(arguments), list(flips)]:
            for flip in flips:
                match flip:
                    case [int(offset), int(bits)]:
                        data[(offset + bits // 3) % len(data)] ^= bits & 0xFF
        case _:
            return
    workspace = opened({**_files()[file], file: bytes(data)})
    document = workspace.document(file)
    if name in document.operations():
        try:
            document.operations()[name](arguments)
        except core.Error:
            assert not workspace.changed_files(), "an operation that was refused changed a file"
            raise
        list(document.problems())
        workspace.undo()
        assert document.data == data, "undo did not restore the bytes"


TARGETS = {"operations": Target(_seeds, operation)}
