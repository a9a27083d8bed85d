"""The options of the commands that open a game's files."""

import functools
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from oldbytes.core import Document, UnsupportedError, Workspace
from oldbytes.core._model.documents import UNKNOWN

from .._manifest import Game, Option
from .._opening import open_workspace
from .._registry import installed_games
from ._arguments import NUMBER

Callback = Callable[..., int | None]
D = TypeVar("D", bound=Document)

_PREFIX = "_open_"
"""Keeps these options' values apart from the command's own parameters."""

_LAYOUT_OPTIONS: dict[str, dict[str, Any]] = {
    "layout": {
        "metavar": "FILE.py:Record",
        "help": "Read the file with this declaration, or with a FILE.ksy.",
        "shell_complete": lambda context, parameter, start: [CompletionItem(start, "file")],
    },
    "offset": {"metavar": "N", "type": NUMBER, "help": "Where the layout starts in the file."},
    "endian": {"type": click.Choice(["little", "big"]), "help": "Read the layout in this byte order."},
}


@dataclass(frozen=True)
class Opener:
    """Opens paths with the options that the user gave. The workspaces close when the command ends."""

    keywords: Mapping[str, Any]
    """Those options, as keywords of `oldbytes.open`."""

    def __call__(
        self, path: str | os.PathLike[str], *, any_format: bool = False, exclusive: bool = False
    ) -> Workspace:
        """A folder, or a file, which must be in a known format unless ``any_format`` is set.

        A command that saves in place sets ``exclusive``, so that several of them take turns.
        """
        context = click.get_current_context()
        workspace = context.with_resource(open_workspace(path, **self.keywords))
        if exclusive:
            context.with_resource(workspace.exclusive())
        if not any_format and not workspace.is_folder:
            _require_known(workspace.document())
        return workspace

    def document(
        self, path: str | os.PathLike[str], kind: type[D], expected: str, *, exclusive: bool = False
    ) -> D:
        """A file whose document is a ``kind``. ``expected`` says that in words, such as "a level"."""
        document = self(path, any_format=True, exclusive=exclusive).document()
        _require_known(document, lead=f"expected {expected}, but ")
        if not isinstance(document, kind):
            found = f"{document.format.title} ({document.format.name})"
            raise UnsupportedError(f"expected {expected}, found: {found}", file=document.name)
        return document


def _require_known(document: Document, lead: str = "") -> None:
    if document.format is not UNKNOWN:
        return
    start = document.source.read(0, 8).hex(" ")
    found = f"its {len(document.source):,} bytes, starting {start}, are" if start else "it is empty, which is"
    takes_layout = any("--layout" in each.opts for each in click.get_current_context().command.params)
    advice = "; to describe one, use --layout FILE.py:Record" * takes_layout
    raise UnsupportedError(
        f"{lead}{found} no format that oldbytes knows{advice}", file=document.file, code="unknown-format"
    )


class GameOption(click.Option):
    """A game's own flag, which gives way to a command's flag of the same name."""

    def __init__(self, declarations: list[str], *, game: Game, option: Option) -> None:
        self.game = game
        self._choices = choices = [str(choice) for choice in option.type.choices]
        super().__init__(
            declarations,
            default=None,
            is_flag=option.type.kind == "bool",
            metavar=option.metavar or (f"[{'|'.join(choices)}]" if choices else None),
            help=f"{game.title}: {option.help}",
        )

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        if self.metavar in ("FILE", "DIR", "PATH"):
            return [CompletionItem(incomplete, "file")]
        return [CompletionItem(choice) for choice in self._choices if choice.startswith(incomplete)]


def opener_keywords(parameters: Mapping[str, object]) -> dict[str, Any]:
    """Those of a command's parameters that are keywords of `oldbytes.open`."""
    return {
        name.removeprefix(_PREFIX): value
        for name, value in parameters.items()
        if name.startswith(_PREFIX) and value is not None
    }


def opens_files(command_name: str, *, layout: bool = True) -> Callable[[Callback], Callback]:
    """Add ``--layout`` and the games' options for ``command_name``, and pass an `Opener` as ``opener``."""

    def decorate(function: Callback) -> Callback:
        @functools.wraps(function)
        def run(**arguments: object) -> int | None:
            own = {name: value for name, value in arguments.items() if not name.startswith(_PREFIX)}
            keywords = opener_keywords(arguments)
            if "layout" not in keywords and (keywords.get("offset") or keywords.get("endian")):
                raise click.UsageError(
                    "--offset and --endian say how to read a layout; name one with --layout"
                )
            return function(opener=Opener(keywords), **own)

        options = dict(_LAYOUT_OPTIONS) if layout else {}
        for game, option in _game_options(command_name, function.__module__):
            options[option.name] = {"cls": GameOption, "game": game, "option": option}
        for name, settings in reversed(options.items()):
            click.option(f"--{name.replace('_', '-')}", _PREFIX + name, **settings)(run)
        return run

    return decorate


def _game_options(command_name: str, module: str) -> Iterator[tuple[Game, Option]]:
    """An option that names no commands is on the general ones and its game's, not on another game's."""
    word, package = command_name.partition(" ")[0], module.partition(".")[0]
    owners = [
        game
        for game in installed_games()
        for command in game.commands
        if command.name == word and command.target.reference.startswith((f"{package}.", f"{package}:"))
    ]
    for game in installed_games():
        for option in game.options:
            if command_name in option.commands if option.commands else not owners or game in owners:
                yield game, option
