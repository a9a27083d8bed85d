"""The files that mutations start from: the sample games, cut down for speed, and the tests' own."""

from functools import cache
from pathlib import Path
from typing import Annotated

from oldbytes import layout
from oldbytes.games.dungeon_master import Compression, Dungeon
from oldbytes.games.dungeon_master._model.dungeon import build_plain
from oldbytes.games.gamemaker.layout import BufferRecord, buffer_string, buffer_u8, buffer_u32
from oldbytes.games.reallive._archive.scenario import Scenario
from oldbytes.games.reallive._assembly import assemble
from oldbytes.layout import Count, Record, this, u8, u16
from oldbytes.plugin._registry import installed_games
from tests.games.dungeon_master import dungeons
from tests.layout import formats

from .examining import opened

EVERY_STATEMENT = (Path(__file__).parents[1] / "seeds" / "every-statement.rlasm").read_text("utf-8")
_LINKED = ("STD.SET", "PAL_STD.RES", "ARROW.SPR", "SPARK.SPR", "CURSOR.RES", "I_CURSOR.RES")


@cache
def game(name):
    return next(each for each in installed_games() if each.name == name).sample()


@cache
def kingdoms_files():
    """Files that stand alone, the members of archives among them."""
    files = game("seven-kingdoms")
    small = {name: data for name, data in files.items() if len(data) < 3000}
    workspace = opened(files)
    return {
        **small,
        "RESOURCE/SOUND.WAV": workspace.document("RESOURCE/A_WAVE1.RES").member("TWANG").data,
        "RESOURCE/UNIT.DBF": workspace.document("RESOURCE/STD.SET").member("UNIT").data,
        "IMAGE/SWORD.ICN": workspace.document("RESOURCE/I_IF.RES").member("SWRD-1").data,
    }


@cache
def kingdoms_game():
    """Tables, and the files that they point into."""
    return {name: data for name, data in game("seven-kingdoms").items() if name.endswith(_LINKED)}


@cache
def dungeon_files():
    big, compressed = dungeons.small(), dungeons.small()
    big.byte_order = "big"
    compressed.compression = Compression()
    # It still unpacks, with broken lists, odd texts and a wrong checksum for the exact records to keep.
    faulty = bytearray(dungeons.small_bytes())
    for offset, bit in {61: 32, 68: 2, 95: 16, 130: 2, 189: 128, 234: 1, 332: 1}.items():
        faulty[offset] ^= bit
    return {
        "SAMPLE.DAT": build_plain(Dungeon.parse(game("dungeon-master")["DUNGEON.DAT"])),
        "LITTLE.DAT": dungeons.small_bytes(),
        "FAULTY.DAT": bytes(faulty),
        "BIG.DAT": big.build(),
        "PACKED.DAT": compressed.build(),
    }


@cache
def scenario_bodies():
    archive = opened(game("reallive")).document("SEEN.TXT")
    bodies = {f"SEEN{number:04}.TXT": archive.member(number - 1).data for number in (1, 2, 3)}
    return {**bodies, "SEEN0004.TXT": assemble(EVERY_STATEMENT).scenario.to_body()}


@cache
def scenarios():
    return {name: Scenario.from_body(body) for name, body in scenario_bodies().items()}


class Score(BufferRecord, align=4):
    name: buffer_string
    points: buffer_u32


class Scores(BufferRecord, align=4):
    entries: Annotated[list[Score], Count(buffer_u8)]


class Line(Record, endian="big"):
    speaker: Annotated[str, layout.Text(4, "cp932", pad=" ")]
    text: Annotated[str, layout.CText("utf-8"), layout.AsMessage(speaker=this.speaker)]


class Script(Record, endian="big"):
    """Has the specs that the other records lack."""

    kind: u8
    extra: Annotated[u16 | None, layout.If(this.kind & 1), layout.Align(2)]
    body: Annotated[object, layout.Switch(this.kind, {1: layout.f32, 2: Line}, default=u8)]
    title: Annotated[str, layout.Pad(1), layout.Text(u8, "utf-16-le")]
    marks: Annotated[list[u8], layout.Until(0)]
    packed: Annotated[bytes, layout.Bytes(u8), layout.Transform(layout.Zlib())]
    lines: Annotated[list[Line], Count(u8), layout.AsTable()]
    total: layout.u32 = layout.checksum("crc32")


@cache
def declared():
    """Each record with a file of it."""
    lines = [Line(speaker="あ", text="Good day")] * 2
    script = Script(kind=1, extra=5, body=1.5, title="Ré", marks=[3, 4], packed=b"a" * 20, lines=lines)
    return {
        "script": (Script, script.build()),
        "archive": (
            formats.Archive,
            formats.archive_bytes((b"A\0junk", b"one"), (b"B", b"two"), gap=b"?", tail=b"!"),
        ),
        "wad": (
            formats.Wad,
            formats.wad_bytes(b"abcdefgh", (b"A", 0, 3), (b"B", 0, 3), (b"C", 5, 2), tail=b"!"),
        ),
        "game": (formats.Game, formats.sample_game().build()),
        "scores": (Scores, Scores(entries=[Score(name="Ysé", points=400)] * 2).build()),
    }
