"""What Dungeon Master registers."""

from oldbytes.core import Format, Lazy
from oldbytes.plugin import Command, Game, View

from ._format.detect import recognise_dungeon, recognise_extended, recognise_sequel

_PACKER = Lazy(f"{__package__}._textform:DungeonPacker")
_RELATIVE = Lazy(f"{__package__}._documents.dungeon:RelativeDocument")

GAME = Game(
    "dungeon-master",
    "Dungeon Master",
    [
        Format(
            "dungeon-master/dungeon",
            "Dungeon Master dungeon",
            recognise_dungeon,
            Lazy(f"{__package__}._documents.dungeon:DungeonDocument"),
            packer=_PACKER,
            hazards=Lazy(f"{__package__}._documents.dungeon:hazards"),
        ),
        Format("dungeon-master/dm2", "Dungeon Master II file", recognise_sequel, _RELATIVE, packer=_PACKER),
        Format(
            "dungeon-master/csbwin-extended",
            "CSBwin extended dungeon",
            recognise_extended,
            _RELATIVE,
            packer=_PACKER,
        ),
    ],
    commands=[
        Command(
            "dungeon",
            "Walk, search, convert and draw Dungeon Master's dungeons.",
            Lazy(f"{__package__}._commands:dungeon_group"),
        )
    ],
    views=[
        View(
            "map",
            "Map",
            f"{__package__}:_static/view.js",
            ("dungeon-master/dungeon",),
            backend=Lazy(f"{__package__}._map_backend:MapBackend"),
        )
    ],
    sample=Lazy(f"{__package__}._sample:sample"),
)
