"""What Seven Kingdoms registers."""

from collections.abc import Callable

from oldbytes.core import Format, Lazy, Match, Source, Type
from oldbytes.plugin import Command, Game, Option

from ._format import recognise
from ._format.game_folder import home

PREFIX = "seven-kingdoms/"


def _lazy(reference: str) -> Lazy:
    return Lazy(f"{__package__}.{reference}")


_CHECK = _lazy("_rules.applying:check_game")
_HAZARDS = _lazy("_rules.applying:hazards")


def _family(name: str, title: str, recogniser: Callable[[Source, str], Match], document: str) -> Format:
    return Format(
        PREFIX + name,
        f"Seven Kingdoms {title}",
        recogniser,
        _lazy(f"_documents.{document}"),
        packer=_lazy("_unpacked:GamePacker"),
        check_folder=_CHECK,
        hazards=_HAZARDS,
        shipped_hazards=("missing-font",),
        home=home,
    )


WAVE = _family("wave", "sound", recognise.wave, "simple:WaveDocument")
BMP = _family("bmp", "window icon", recognise.bmp, "simple:IconDocument")
SAVEGAME = _family("savegame", "saved game", recognise.savegame, "saved_game:SavedGameDocument")
PALETTE = _family("palette", "palette", recognise.palette, "palette:PaletteDocument")
SET = _family("set", "set of tables", recognise.table_set, "archives:NamedArchiveDocument")
NAMED_INDEX = _family("named-index", "archive", recognise.named_index, "archives:NamedArchiveDocument")
UNNAMED_INDEX = _family(
    "unnamed-index", "archive without names", recognise.unnamed_index, "archives:UnnamedArchiveDocument"
)
DBF = _family("dbf", "table", recognise.dbf, "table:TableDocument")
FONT = _family("font", "font", recognise.font, "font:FontDocument")
BITMAP = _family("bitmap", "picture", recognise.bitmap, "bitmap:BitmapDocument")
RECORDS = _family("records", "picture file", recognise.records, "records:RecordFileDocument")
TEXT = _family("text", "text", recognise.text, "simple:TextDocument")
RAW = _family("raw", "fog-of-war mask", recognise.raw, "simple:RawDocument")
_FAMILIES = [WAVE, BMP, SAVEGAME, PALETTE, SET, NAMED_INDEX, UNNAMED_INDEX, DBF, FONT, BITMAP, RECORDS, TEXT]
_COMMON = [
    Format("common/wave", "WAV sound", recognise.any_wave, _lazy("_documents.simple:WaveDocument")),
    Format("common/bmp", "BMP picture", recognise.any_bmp, _lazy("_documents.simple:IconDocument")),
]
"""The same files where they are not the game's. They come last, so that the game's own win a tie."""

GAME = Game(
    "seven-kingdoms",
    "Seven Kingdoms",
    [*_FAMILIES, RAW, *_COMMON],
    commands=[
        Command(
            "sprite",
            "List, export and import the animations of Seven Kingdoms' sprites.",
            _lazy("_commands:sprite"),
        )
    ],
    options=[
        Option(
            "language",
            Type("text"),
            "the translation's language, such as pl. Without one, the English itself is reworded.",
            commands=("text import",),
            metavar="CODE",
        )
    ],
    sample=_lazy("_sample:make_sample"),
)
