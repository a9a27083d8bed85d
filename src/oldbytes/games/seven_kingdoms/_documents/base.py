"""What the documents share: their decoded content, and the game's colours."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar, cast

from oldbytes.core import Document, Error, HasMessages, HasPalette, Source, cached
from oldbytes.layout import LayoutDocument, ParseError

from .._format.bitmaps import GREYS, Colouring
from .._format.game_folder import locate_palette
from .._text import messages_of

T = TypeVar("T")


class Translatable(LayoutDocument):
    """A kind of file of which some, known by their names, have text that players read."""

    def ability(self, protocol: Callable[..., T]) -> T | None:
        return cast("T | None", messages_of(self)) if protocol is HasMessages else super().ability(protocol)


class Decoded(Translatable, Generic[T]):
    """A document whose bytes must obey more than its layout can say."""

    def decode(self, data: bytes) -> T:
        raise NotImplementedError

    @cached
    def _content(self) -> object:
        try:
            return self.decode(self.data)
        except ParseError as error:
            # The engine's paths start with the record's class, and a document's with the field.
            error.where = self.record_path(re.sub(r"^\w+\.?", "", error.where or "")) or None
            raise

    def record_path(self, path: str) -> str:
        """The document's path for one in its record."""
        return path

    @property
    def content(self) -> T:
        """The decoded bytes, which are shared: copy them before changing anything."""
        return self._content  # type: ignore[return-value]

    def decode_former(self, before: Source) -> T | None:
        """What the document held before an edit; None if it was damaged then."""
        try:
            return self.decode(bytes(before))
        except Error:
            return None

    def edited(self, before: Source) -> None:
        """An edit may not ruin a sound document. A damaged one takes any, since it may be the cure."""
        try:
            _ = self.content
        except Error:
            if self.decode_former(before) is not None:
                raise


def colouring_of(document: Document) -> Colouring:
    """With greys if the game's palette is missing or damaged."""
    name = locate_palette(document.workspace, document.file)
    holder = document.workspace.document(name).ability(HasPalette) if name else None
    with suppress(Error):
        if holder:
            return Colouring(document.file, holder.palette())
    return Colouring(document.file, GREYS)
