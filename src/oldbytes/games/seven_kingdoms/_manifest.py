"""What Seven Kingdoms registers."""

from collections.abc import Callable

from oldbytes.core import Format, Lazy, Match, Source
from oldbytes.plugin import Command, Game

from . import _recognise
from ._places import home

PREFIX = "seven-kingdoms/"


def _lazy(reference: str) -> Lazy:
    return Lazy(f"{__package__}.{reference}")


def _family(name: str, title: str, recognise: Callable[[Source, str], Match], document: str) -> Format:
    return Format(
        PREFIX + name,
        f"Seven Kingdoms {title}",
        recognise,
        _lazy(f"_documents.{document}"),
        packer=_lazy("_unpacked:GamePacker"),
        check_folder=_lazy("_checks:check_game"),
        home=home,
    )


WAVE = _family("wave", "sound", _recognise.wave, "_simple:WaveDocument")
BMP = _family("bmp", "window icon", _recognise.bmp, "_simple:IconDocument")
SAVEGAME = _family("savegame", "saved game", _recognise.savegame, "_simple:SavedGameDocument")
PALETTE = _family("palette", "palette", _recognise.palette, "_palette:PaletteDocument")
SET = _family("set", "set of tables", _recognise.table_set, "_archives:NamedArchiveDocument")
NAMED_INDEX = _family("named-index", "archive", _recognise.named_index, "_archives:NamedArchiveDocument")
UNNAMED_INDEX = _family(
    "unnamed-index", "archive without names", _recognise.unnamed_index, "_archives:UnnamedArchiveDocument"
)
DBF = _family("dbf", "table", _recognise.dbf, "_table:TableDocument")
FONT = _family("font", "font", _recognise.font, "_font:FontDocument")
BITMAP = _family("bitmap", "picture", _recognise.bitmap, "_bitmap:BitmapDocument")
RECORDS = _family("records", "picture file", _recognise.records, "_records:RecordFileDocument")
TEXT = _family("text", "text", _recognise.text, "_simple:TextDocument")
RAW = _family("raw", "fog-of-war mask", _recognise.raw, "_simple:RawDocument")
_FAMILIES = [WAVE, BMP, SAVEGAME, PALETTE, SET, NAMED_INDEX, UNNAMED_INDEX, DBF, FONT, BITMAP, RECORDS, TEXT]
_COMMON = [
    Format("common/wave", "WAV sound", _recognise.any_wave, _lazy("_documents._simple:WaveDocument")),
    Format("common/bmp", "BMP picture", _recognise.any_bmp, _lazy("_documents._simple:IconDocument")),
]
"""The same files where they are not the game's. They come last, so that the game's own win a tie."""

GAME = Game(
    "seven-kingdoms",
    "Seven Kingdoms",
    [*_FAMILIES, RAW, *_COMMON],
    commands=[
        Command(
            "sprite", "List and export the animations of Seven Kingdoms' sprites.", _lazy("_commands:sprite")
        )
    ],
    sample=_lazy("_sample:make_sample"),
)
