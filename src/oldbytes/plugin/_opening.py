"""Opening and packing with all the installed games, or with the user's own layout."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any, Literal

from oldbytes.core import Format, InvalidValueError, Workspace, allowing, located
from oldbytes.core._model.packing import Packed, pack

from ._declarations import load_record
from ._registry import installed_formats, installed_games

if TYPE_CHECKING:
    from oldbytes.layout import Record

Endian = Literal["little", "big"]


def open_workspace(
    path: str | os.PathLike[str],
    *,
    layout: type[Record] | str | None = None,
    offset: int = 0,
    endian: Endian | None = None,
    **options: object,
) -> Workspace:
    """Open a game's folder or one of its files.

    For a format that is not built in, ``layout`` is a record or ``"FILE.py:Record"``, which starts at
    ``offset``. ``options`` are the games' own settings, such as ``key``.
    """
    return Workspace(path, _formats(layout, offset, endian), _accept_options(options))


def pack_folder(
    folder: str | os.PathLike[str],
    target: str | os.PathLike[str],
    *,
    rebuild: bool = False,
    force: bool = False,
    overwrite: Collection[str] = (),
    allow: Collection[str] = (),
    layout: type[Record] | str | None = None,
    offset: int = 0,
    endian: Endian | None = None,
    **options: object,
) -> int:
    """Build the game's file or folder from what `unpack` wrote; return how many files that made.

    ``rebuild`` encodes every payload afresh. ``force``, ``overwrite`` and ``allow``
    are as in `Workspace.save`.
    """
    with allowing(allow):
        keywords = {"layout": layout, "offset": offset, "endian": endian, **options}
        return pack_with(keywords, folder, target, rebuild=rebuild, force=force, overwrite=overwrite).count


def pack_with(
    keywords: Mapping[str, Any], folder: str | os.PathLike[str], target: str | os.PathLike[str], **how: Any
) -> Packed:
    """The core's `pack`, with the formats and options that the ``keywords`` of `open_workspace` choose."""
    options = dict(keywords)
    formats = _formats(options.pop("layout", None), options.pop("offset", 0), options.pop("endian", None))
    return pack(folder, target, formats, options=_accept_options(options), **how)


def _formats(layout: type[Record] | str | None, offset: int, endian: Endian | None) -> list[Format]:
    if layout is None:
        if offset or endian:
            raise InvalidValueError(
                "an offset or a byte order says how to read a layout; name one with --layout"
            )
        return installed_formats()
    if offset < 0:
        raise InvalidValueError(f"expected an offset of 0 or more, found {offset}")
    from oldbytes.layout import layout_format

    record = load_record(layout) if isinstance(layout, str) else layout
    plain = layout_format(record, offset=offset, endian=endian)
    wrappers = [game.around_layout for game in installed_games() if game.around_layout]
    return [*(format for wrap in wrappers for format in wrap(record, plain)), plain, *installed_formats()]


def _accept_options(given: Mapping[str, object]) -> dict[str, object]:
    known = {option.name: option for game in installed_games() for option in game.options}
    accepted: dict[str, object] = {}
    for name, value in given.items():
        if name not in known:
            raise InvalidValueError(f"no installed game has the option {name!r}; they have {sorted(known)}")
        if value is not None:
            with located(where=name):
                accepted[name] = known[name].type.accept(value)
    return accepted
