"""What GameMaker registers."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from oldbytes.core import Format, Lazy
from oldbytes.plugin import Command, Game

from ._saves.recognising import recognise, recognise_bare

if TYPE_CHECKING:
    from oldbytes.layout import Record

_HERE = "oldbytes.games.gamemaker"

WRAPPED_SAVE = Format(
    "gamemaker/wrapped-save",
    "buffer wrapped as GameMaker games save it",
    recognise,
    Lazy(f"{_HERE}._saves.documents:WrappedSave"),
    packer=Lazy(f"{_HERE}._saves.packer:SavePacker"),
)
BARE_JSON = Format(
    "gamemaker/json", "JSON text, as GameMaker games save it", recognise_bare, WRAPPED_SAVE.document
)
"""It has no packer, since it can be edited as it is."""


def _around_layout(record: type[Record], bare: Format) -> Sequence[Format]:
    # Whoever declared a BufferRecord has imported its module; other layouts need not pay for that.
    types = sys.modules.get(f"{_HERE}.layout")
    if types is None or not issubclass(record, types.BufferRecord):
        return ()
    from ._saves.declared import formats_around

    return formats_around(bare, WRAPPED_SAVE)


GAME = Game(
    "gamemaker",
    "GameMaker",
    [WRAPPED_SAVE, BARE_JSON],
    commands=[Command("gamemaker", "Convert GameMaker's saves.", Lazy(f"{_HERE}._commands:gamemaker"))],
    sample=Lazy(f"{_HERE}._sample:sample"),
    around_layout=_around_layout,
)
