"""What every command does with the paths on its line: expand patterns, and keep its output off its input."""

import glob
import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

import click

from oldbytes.core import ConflictError, Match, Source, abridged, natural_order
from oldbytes.core._storage.safe_writes import checking_targets
from oldbytes.core._storage.sources import FileSource

from .._declarations import declaration_files
from .._registry import installed_formats

_OUTPUTS = ("output", "target")
"""The names of the parameters that say where to write."""


def expand_patterns(command: click.Command, values: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    """The paths that have ``*`` or ``?`` in them, expanded, since the shells of Windows do not."""
    for parameter in command.params:
        name = parameter.name or ""
        value = values.get(name)
        if not isinstance(parameter.type, click.Path) or name in _OUTPUTS:
            continue
        if isinstance(value, tuple):
            yield name, tuple(path for pattern in value for path in _matches(pattern))
        elif isinstance(value, Path):
            first, *others = paths = _matches(value)
            if others:
                message = f"{value} matches {abridged(paths)}, and only one is taken here"
                raise click.BadParameter(message, param=parameter)
            yield name, first


def _matches(pattern: Path) -> list[Path]:
    text = os.fspath(pattern)
    if os.path.lexists(text) or not ("*" in text or "?" in text):
        return [pattern]
    found = glob.glob(text.replace("[", "[[]"))
    return [Path(name) for name in sorted(found, key=natural_order)] or [pattern]


def sparing_inputs(command: click.Command, values: Mapping[str, object]) -> AbstractContextManager[None]:
    """Refuse to put a result in place of a file that the command reads, or of a game's file in its folder.

    Saving an edit is no such write, nor is a conversion whose own OUT argument names the file again.
    """

    def check(target: Path, content: Source) -> None:
        inputs: list[Path] = []
        converted: list[Path] = []
        for parameter in command.params:
            if isinstance(parameter, click.Argument) or parameter.opts == ["--layout"]:
                paths = map(os.path.realpath, _paths_in(values.get(parameter.name or "")))
                (converted if parameter.name in _OUTPUTS else inputs).extend(map(Path, paths))
        for path in () if target in converted else filter(os.path.exists, inputs):
            if target.samefile(path) or (target.is_relative_to(path) and _changes_kind(target, content)):
                raise ConflictError("the result would replace what it is made from; choose another name")

    return checking_targets(check)


def _paths_in(value: object) -> list[Path]:
    """An argument's paths. Text may name a declaration."""
    if isinstance(value, tuple):
        return [path for each in value for path in _paths_in(each)]
    return declaration_files(value) if isinstance(value, str) else [value] if isinstance(value, Path) else []


def _changes_kind(path: Path, content: Source) -> bool:
    """Whether the file is of a known format, and the new content is not of that one."""
    old = FileSource(path, is_limited=False)
    formats = [each for each in installed_formats() if each.recognise(old, path.name) >= Match.LIKELY]
    return bool(formats) and all(each.recognise(content, path.name) < Match.LIKELY for each in formats)
