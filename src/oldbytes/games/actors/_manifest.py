"""What the level editor registers."""

from collections.abc import Callable

from oldbytes.core import Document, Format, Lazy, Match, Source
from oldbytes.plugin import Command, Game, View

from . import _detect

_MODULE = f"{__package__}:_static/view.js"


def _xml(kind: str, title: str, recognise: Callable[[Source, str], Match], document: str) -> Format:
    made, hazards = Lazy(f"{__package__}.{document}"), Lazy(f"{__package__}._checks.hazards:hazards")
    return Format(f"actors/{kind}", title, recognise, made, home=_detect.home, hazards=hazards)


_FORMATS = [
    _xml("level", "level of actors", _detect.recognise_level, "_documents.level:Level"),
    _xml("archetype", "actor archetype", _detect.recognise_archetype, "_documents.definitions:Archetype"),
    _xml("components", "component schema", _detect.recognise_schema, "_documents.definitions:SchemaFile"),
    _xml(
        "physics",
        "table of materials and densities",
        _detect.recognise_physics,
        "_documents.definitions:PhysicsFile",
    ),
    _xml("strings", "table of strings", _detect.recognise_strings, "_documents.strings:StringsFile"),
    Format("actors/asset", "picture, sound or script of an actor project", _detect.recognise_asset, Document),
]

GAME = Game(
    "actors",
    "Actors and levels",
    _FORMATS,
    commands=[
        Command(
            "actors", "List, settle and build actor levels.", Lazy(f"{__package__}._commands:actors_group")
        )
    ],
    views=[
        View(
            "level", "Level", _MODULE, ("actors/level",), backend=Lazy(f"{__package__}._editor:LevelBackend")
        ),
        View(
            "preview",
            "Preview",
            _MODULE,
            (*(each.name for each in _FORMATS[1:]), "common/bmp"),
            backend=Lazy(f"{__package__}._editor:PreviewBackend"),
        ),
    ],
    sample=Lazy(f"{__package__}._sample:sample"),
)
