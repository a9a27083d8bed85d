"""The light description of a game that its package registers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING

from oldbytes.core import Format, Lazy, Type

if TYPE_CHECKING:
    from oldbytes.layout import Record


@dataclass(frozen=True, slots=True)
class Command:
    """A game's own command, ``oldbytes NAME``.

    ``target`` is a click command or group, imported only when it runs.
    """

    name: str
    help: str
    target: Lazy


@dataclass(frozen=True, slots=True)
class Option:
    """A game's own setting on the general commands, which its documents find in ``workspace.options``.

    ``name`` is the keyword of `oldbytes.open`; the flag is that with hyphens. It is absent unless given.
    """

    name: str
    type: Type
    help: str
    _: KW_ONLY
    commands: tuple[str, ...] = ()
    """Such as ``("pack", "text import")``. Empty means every command that opens files."""
    metavar: str | None = None


@dataclass(frozen=True, slots=True)
class View:
    """A studio view: a built ES module that exports ``mount(element, host)``."""

    name: str
    title: str
    module: str
    """``package:path/inside/it.js``."""
    formats: tuple[str, ...]
    """The names of the formats whose documents it shows."""
    _: KW_ONLY
    backend: Lazy | None = None
    """A class made with the document. The view calls its public methods, with JSON in and out."""


@dataclass(frozen=True, slots=True)
class Game:
    """What an entry point in the group ``oldbytes.games`` names. Importing it must stay quick."""

    name: str
    title: str
    formats: Sequence[Format]
    _: KW_ONLY
    commands: Sequence[Command] = ()
    options: Sequence[Option] = ()
    views: Sequence[View] = ()
    sample: Callable[[], Mapping[str, bytes]] | None = None
    """Makes the files of a small game of this kind, which ``oldbytes demo`` puts in a folder ``name``."""
    more_samples: Mapping[str, Callable[[], Mapping[str, bytes]]] = field(default_factory=dict, hash=False)
    """Further ones, each for a folder ``name-KEY``."""
    around_layout: Callable[[type[Record], Format], Sequence[Format]] | None = None
    """Given a ``--layout`` record and its format: formats to try first, which read it inside a wrapping."""
