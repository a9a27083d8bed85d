"""Doom's WAD files for oldbytes. Every command imports this manifest, so it names the rest with `Lazy`."""

from oldbytes.core import Format, Lazy, Match, Source
from oldbytes.plugin import Command, Game, View


def recognise(source: Source, name: str) -> Match:
    return Match.CERTAIN if source.read(0, 4) in (b"IWAD", b"PWAD") else Match.NO


WAD = Format(
    "doom/wad",
    "Doom WAD",
    recognise,
    Lazy("oldbytes_doom.wad:WadDocument"),
    packer=Lazy("oldbytes.layout:LayoutPacker"),
)
MAPS = Command("doom-maps", "List the maps of a Doom WAD.", Lazy("oldbytes_doom.command:doom_maps"))
AUTOMAP = View(
    "automap",
    "Automap",
    "oldbytes_doom:static/view.js",
    (WAD.name,),
    backend=Lazy("oldbytes_doom.automap:Automap"),
)
GAME = Game("doom", "Doom", [WAD], commands=[MAPS], views=[AUTOMAP])
