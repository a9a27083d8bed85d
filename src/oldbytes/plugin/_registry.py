"""Finding the installed games, and keeping somebody else's package from taking the others down."""

from __future__ import annotations

import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import FrameType, NoneType
from typing import Any, TypeVar

from oldbytes.core import Document, Error, Format, Lazy, Match, Problem, StorageError, Type, brief, warn
from oldbytes.core._errors import as_error

from ._declarations import MODULE_PREFIX
from ._manifest import Command, Game, Option, View

_Named = TypeVar("_Named", Format, Command, Option)

_GAME_NAME = re.compile(r"\w[\w-]*")

_KEYWORDS = "path folder target layout offset endian rebuild force overwrite allow"
"""Those of `oldbytes.open` and `oldbytes.pack`, beside which a game's options are given."""

_STORED_LAYOUT = Format(
    "layout/stored",
    "file with a layout of your own",
    lambda source, name: Match.NO,
    Document,
    packer=Lazy("oldbytes.layout:LayoutPacker"),
)
"""Recognises nothing. It lets ``pack`` rebuild what was unpacked with ``--layout``."""


@dataclass(frozen=True)
class _Entry:
    name: str
    package: str
    """The top-level package, by which its code is known in a traceback."""
    distribution: str
    load: Callable[[], object]

    @property
    def is_built_in(self) -> bool:
        return self.package == "oldbytes"

    def __str__(self) -> str:
        return "oldbytes" if self.is_built_in else f"the plug-in {self.name} ({self.distribution})"


@cache
def _entries() -> list[_Entry]:
    """Built-in games come first, so they keep their names and win among equal matches."""
    from importlib.metadata import entry_points

    found = []
    for point in entry_points(group="oldbytes.games"):
        package = point.value.partition(":")[0].partition(".")[0].strip()
        # Reading a distribution's metadata is slow, and only a plug-in's is ever shown.
        origin = (
            f"{point.dist.name} {point.dist.version}" if point.dist and package != "oldbytes" else package
        )
        found.append(_Entry(point.name, package, origin, point.load))
    return sorted(found, key=lambda entry: (not entry.is_built_in, entry.name, entry.distribution))


@cache
def installed_games() -> tuple[Game, ...]:
    """Every game in the entry-point group ``oldbytes.games``. What is broken or clashes is reported."""
    owners = {("option", keyword): "oldbytes" for keyword in _KEYWORDS.split()}
    owners["game", "layout"] = owners["format", _STORED_LAYOUT.name] = "oldbytes"
    games = []
    for entry in _entries():
        try:
            game = _checked(entry.load())
        except (Exception, SystemExit) as error:
            message = f"{entry} could not be loaded, so it is left out ({type(error).__name__}: {error})"
            warn(Problem("broken-plugin", "warning", message))
            continue
        if _claim("game", game.name, entry, owners):
            formats = _unclaimed("format", game.formats, entry, owners)
            games.append(
                replace(
                    game,
                    formats=formats if entry.is_built_in else [_guarded(each, entry) for each in formats],
                    commands=_unclaimed("command", game.commands, entry, owners),
                    options=_unclaimed("option", game.options, entry, owners),
                )
            )
    return tuple(games)


def installed_formats() -> list[Format]:
    return [*(format for game in installed_games() for format in game.formats), _STORED_LAYOUT]


def _checked(game: object) -> Game:
    if not isinstance(game, Game) or not isinstance(game.name, str):
        raise TypeError(f"expected an oldbytes.plugin.Game, found {brief(game)}")
    if not _GAME_NAME.fullmatch(game.name):
        raise ValueError(f"a game's name is letters, digits and hyphens, found {game.name!r}")
    lists = (game.formats, Format), (game.commands, Command), (game.options, Option), (game.views, View)
    for items, kind in lists:
        if not isinstance(items, Sequence) or not all(isinstance(item, kind) for item in items):
            raise TypeError(f"expected a list of {kind.__name__}, found {brief(items)}")
    for command in game.commands:
        if not isinstance(command.target, Lazy) or not isinstance(command.help, str):
            raise TypeError(f"the command {command.name} needs a sentence of help and a Lazy target")
    for option in game.options:
        if not isinstance(option.type, Type):
            raise TypeError(f"the type of the option {option.name} must be an oldbytes.core.Type")
        if not option.name.isidentifier():
            raise ValueError(
                f"an option's name is a Python keyword argument, which {option.name!r} cannot be"
            )
    return game


def _claim(kind: str, name: str, entry: _Entry, owners: dict[tuple[str, str], str]) -> bool:
    # A game's name becomes a folder of the sample, and Windows ignores letter case.
    key = (kind, name.casefold())
    if key in owners:
        report_clash(f"the {kind} {name} of {entry}", owners[key])
        return False
    owners[key] = str(entry)
    return True


def _unclaimed(
    kind: str, items: Sequence[_Named], entry: _Entry, owners: dict[tuple[str, str], str]
) -> list[_Named]:
    return [item for item in items if _claim(kind, item.name, entry, owners)]


def report_clash(loser: str, owner: str) -> None:
    warn(Problem("plugin-clash", "warning", f"{loser} is left out, because {owner} has one of that name"))


def _guarded(format: Format, entry: _Entry) -> Format:
    """``recognise`` and ``home`` are asked about every game's files, so a fault in them must mean "no"."""
    reported: set[str] = set()

    def guard(role: str, function: Callable[..., object], gives: Any, no: object) -> Callable[..., Any]:
        def ask(*arguments: object) -> object:
            try:
                if not isinstance(answer := function(*arguments), gives):
                    raise TypeError(f"it returned {brief(answer)}")
            except StorageError:
                raise
            except Exception as error:
                if role not in reported:
                    reported.add(role)
                    fault = f"{role} of {format.name} failed ({type(error).__name__}: {error})"
                    warn(Problem("broken-plugin", "warning", f"{fault}; this is a fault in {entry}"))
                return no
            return answer

        return ask

    return replace(
        format,
        recognise=guard("recognise", format.recognise, Match, Match.NO),
        home=format.home and guard("home", format.home, (Path, NoneType), None),
    )


def explain_failure(error: Exception) -> Error:
    """`as_error`, but a bug in a plug-in or in the user's own declaration is not put down to oldbytes."""
    failure = as_error(error)
    if failure is error or failure.code != "internal":
        return failure
    reason = f"{type(error).__name__}: {error}"
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        for package in _packages(frame):
            if package.startswith(MODULE_PREFIX):
                message = f"the declaration's own code failed ({reason})"
                return Error(message, file=frame.f_code.co_filename, line=line, code="declaration")
            for entry in _entries():
                if entry.package == package and not entry.is_built_in:
                    advice = "please report it to its makers, with what --debug prints"
                    return Error(f"this is a fault in {entry}: {reason}; {advice}", code="broken-plugin")
    return failure


def _packages(frame: FrameType) -> Iterator[str]:
    yield str(frame.f_globals.get("__name__")).partition(".")[0]
    if frame.f_code is Lazy.load.__code__:  # A mistyped reference fails before any of its code runs.
        yield frame.f_locals["self"].reference.partition(":")[0].partition(".")[0]
