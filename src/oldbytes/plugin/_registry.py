"""Finding the installed games."""

from functools import cache

from oldbytes.core import Document, Format, Lazy, Match, Problem, warn

from ._manifest import Game

_STORED_LAYOUT = Format(
    "layout/stored",
    "file with a layout of your own",
    lambda source, name: Match.NO,
    Document,
    packer=Lazy("oldbytes.layout:LayoutPacker"),
)
"""Recognises nothing. It lets ``pack`` rebuild what was unpacked with ``--layout``."""


@cache
def installed_games() -> tuple[Game, ...]:
    """Every game in the entry-point group ``oldbytes.games``, by name. One that is broken is reported."""
    from importlib.metadata import entry_points

    games = {}
    for entry in entry_points(group="oldbytes.games"):
        try:
            game = entry.load()
            if not isinstance(game, Game):
                raise TypeError(f"{entry.value} is not an oldbytes.plugin.Game")
        except Exception as error:  # Somebody else's package must not take the other games down.
            message = f"the game {entry.name} could not be loaded, so it is left out: {error!r}"
            warn(Problem("broken-plugin", "warning", message))
        else:
            games[game.name] = game
    return tuple(games[name] for name in sorted(games))


def installed_formats() -> list[Format]:
    return [*(format for game in installed_games() for format in game.formats), _STORED_LAYOUT]
