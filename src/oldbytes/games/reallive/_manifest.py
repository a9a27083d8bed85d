"""What RealLive registers: its formats, how to tell them by content, and its options."""

import re
import struct
from collections.abc import Callable
from itertools import islice

from oldbytes.core import Format, Lazy, Match, Source, Type
from oldbytes.plugin import Command, Game, Option

from . import _recognise
from ._archive.seen_txt import AVG32_MAGIC, INDEX_BYTES, loose_number

_HERE = "oldbytes.games.reallive"
_VERSIONS = {struct.pack("<I", version) for version in (10002, 110002, 1110002)}
_SLOTS_TRIED = 8
_SETTING = re.compile(rb"(?:\xef\xbb\xbf)?\s*#[A-Z][A-Z0-9_]*(?:\.[^=\s]+)?\s*=")


def _base_name(name: str) -> str:
    return name.rpartition("/")[2].lower()


def _recognise_scenario(source: Source, name: str) -> Match:
    start = source[:8]
    if start[4:] in _VERSIONS:
        if start[:4] == struct.pack("<I", 0x1D0):
            return Match.CERTAIN
        if start[:4] == struct.pack("<I", 0x1CC) or start[:2] in (b"KP", b"RD"):
            return Match.DAMAGED
    if loose_number(name) is not None:
        return Match.DAMAGED
    return Match.NO


def _recognise_archive(source: Source, name: str) -> Match:
    """There is no signature, so look where the first few slots point."""
    if source[:4] == AVG32_MAGIC:
        return Match.DAMAGED
    index = source[: INDEX_BYTES if len(source) >= INDEX_BYTES else len(source) // 8 * 8]
    first = (len(index) - len(index.lstrip(b"\0"))) // 8 * 8
    slots = struct.iter_unpack("<II", memoryview(index)[first:])
    offsets = list(islice((offset for offset, _ in slots if offset), _SLOTS_TRIED))
    if any(at >= INDEX_BYTES and _recognise_scenario(source.window(at, 8), "") for at in offsets):
        return Match.CERTAIN
    if _base_name(name) == "seen.txt":
        return Match.DAMAGED if b"\0" in index else Match.NAME
    is_mostly_empty = index.count(0) * 2 > len(index) >= 64
    return Match.WEAK if INDEX_BYTES in offsets[:2] and is_mostly_empty else Match.NO


def _recognise_gameexe(source: Source, name: str) -> Match:
    lines = [line for line in source[:2048].splitlines() if line.strip() and line.lstrip()[0] not in b";/"]
    settings = sum(bool(_SETTING.match(line)) for line in lines)
    if _base_name(name) == "gameexe.ini":
        return Match.CERTAIN if settings else Match.DAMAGED
    if settings * 3 > len(lines) * 2:
        return (
            Match.LIKELY if "gameexe" in _base_name(name) or _base_name(name).endswith(".ini") else Match.WEAK
        )
    return Match.NO


_PACKER = Lazy(f"{_HERE}._packer:ScenarioPacker")
ARCHIVE = Format(
    "reallive/archive",
    "RealLive scenario archive",
    _recognise_archive,
    Lazy(f"{_HERE}._documents:ArchiveDocument"),
    packer=_PACKER,
)
SCENARIO = Format(
    "reallive/scenario",
    "RealLive scenario",
    _recognise_scenario,
    Lazy(f"{_HERE}._documents:ScenarioDocument"),
    packer=_PACKER,
)
GAMEEXE = Format(
    "reallive/gameexe",
    "RealLive settings file",
    _recognise_gameexe,
    Lazy(f"{_HERE}._documents:GameexeDocument"),
    hazards=Lazy(f"{_HERE}._documents.gameexe:find_hazards"),
)
ASSEMBLY = Format(
    "reallive/assembly",
    "RealLive assembly file",
    lambda source, name: Match.LIKELY if name.lower().endswith(".rlasm") else Match.NO,
    Lazy(f"{_HERE}._documents:AssemblyDocument"),
)

_MEDIA_PACKER = Lazy(f"{_HERE}._media_packer:MediaPacker")


def _media(kind: str, title: str, recognise: Callable[[Source, str], Match], *, packs: bool = True) -> Format:
    document = Lazy(f"{_HERE}._documents.media:{kind.title().replace('-', '')}Document")
    return Format(f"reallive/{kind}", title, recognise, document, packer=_MEDIA_PACKER if packs else None)


KOE_VOICE = _media("koe-voice", "RealLive voice", lambda source, name: Match.NO, packs=False)
_MEDIA = [
    _media("g00", "RealLive picture", _recognise.g00),
    _media("pdt", "RealLive PDT picture", _recognise.pdt),
    _media("gan", "RealLive animation", _recognise.gan),
    _media("nwa", "RealLive sound", _recognise.nwa),
    _media("ovk", "RealLive archive of Ogg voices", _recognise.ovk),
    _media("nwk", "RealLive archive of NWA voices", _recognise.nwk),
    _media("koe", "RealLive archive of KOE voices", _recognise.koe),
    _media("siglus", "SiglusEngine file", _recognise.siglus, packs=False),
]

_FLAG = Type("bool")
_OPTIONS = [
    Option(
        "key",
        Type("text"),
        "the game's key: 32 hex digits, START:LENGTH:DIGITS segments with commas between, or auto.",
        metavar="KEY",
    ),
    Option("line_markers", _FLAG, "mark the code with the assembly files' line numbers.", commands=("pack",)),
    Option("strip", _FLAG, "leave out line markers and other debug data.", commands=("pack",)),
    Option(
        "loose",
        _FLAG,
        "write scenarios as SEENnnnn.TXT files, not into the archive.",
        commands=("pack", "text init", "text import"),
    ),
    Option(
        "transform",
        Type("enum", choices={name: name for name in ("none", "western", "chinese", "korean")}),
        "the text transform to write (default: each scenario's own).",
        commands=("text init", "text import", "studio"),
    ),
    Option(
        "window",
        Type("text"),
        "wrap to this #WINDOW, or to full-width columns and rows such as 24x3 (default: each message's own).",
        commands=("text init", "text import", "studio"),
        metavar="N|CxR",
    ),
    Option(
        "font",
        Type("text"),
        "the TrueType or OpenType font whose widths rlBabel wraps by (default: Aileron).",
        commands=("run", "compare", "explore", "soak", "bisect", "profile", "debug", "dap", "studio"),
        metavar="FILE",
    ),
    Option(
        "rlbabel",
        _FLAG,
        "show the translated messages through rlBabel, installing it where the game lacks it.",
        commands=("text init", "text import"),
    ),
    Option(
        "wrap",
        Type("enum", choices={"words": "words", "none": "none"}),
        "add line and page breaks between words, or none (default: words).",
        commands=("text init", "text import"),
    ),
]

GAME = Game(
    "reallive",
    "RealLive",
    [SCENARIO, ARCHIVE, GAMEEXE, ASSEMBLY, *_MEDIA],
    commands=[
        Command(
            "reallive",
            "Assemble and disassemble single RealLive scenarios.",
            Lazy(f"{_HERE}._commands:group"),
        )
    ],
    options=_OPTIONS,
    sample=Lazy(f"{_HERE}._sample:files"),
    more_samples={"illustrated": Lazy(f"{_HERE}._sample.illustrated:files")},
)
