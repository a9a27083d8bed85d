"""The commands that print or convert a file, whose own code the other targets do not reach."""

from click.testing import CliRunner

from fuzz.harness import Target
from oldbytes import Error
from oldbytes.cli._main import oldbytes

from . import samples
from .examining import write_files

_GENERAL = ["info FILE", "show FILE", "check FILE", "get FILE --json"]
_BY_SUFFIX = {
    ".DAT": [
        "dungeon reach FILE",
        "dungeon draw FILE -o OUT.svg --map 0",
        "dungeon convert FILE OUT.dat --byte-order big --compress",
    ],
    ".SPR": ["sprite list FILE"],
    ".xml": ["actors list FILE"],
}


def _games():
    actors = {name: data for name, data in samples.game("actors").items() if name.endswith(".xml")}
    alone = {**samples.dungeon_files(), **samples.scenario_bodies(), **samples.game("gamemaker")}
    return {
        **{name: {name: data} for name, data in alone.items()},
        "SPRITE/ARROW.SPR": samples.kingdoms_game(),
        "RESOURCE/CURSOR.RES": samples.kingdoms_game(),
        "Assets/World/Compass.xml": actors,
    }


def commands(name, content, scratch):
    path = write_files(scratch / "game", {**_games()[name], name: content}) / name
    for command in (*_GENERAL, *_BY_SUFFIX.get(path.suffix, ())):
        words = [
            word.replace("FILE", str(path)).replace("OUT.", str(scratch / "out.")) for word in command.split()
        ]
        result = CliRunner().invoke(oldbytes, [*words, "--debug"], catch_exceptions=True)
        if result.exception and not isinstance(result.exception, SystemExit | Error):
            raise result.exception
        assert "Usage:" not in result.stderr, result.stderr
        assert "\x1b" not in result.output, "a file's text can steer the terminal"


TARGETS = {"commands": Target(lambda: {name: files[name] for name, files in _games().items()}, commands)}
