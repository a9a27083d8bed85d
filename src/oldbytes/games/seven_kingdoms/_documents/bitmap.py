"""A picture as a document: a file of its own, an archive's entry or a font's glyph."""

from collections.abc import Iterator, Mapping
from typing import Protocol, runtime_checkable

from oldbytes.core import FormatError, Picture, Problem, Transaction, operation
from oldbytes.layout import Record

from .._format.bitmaps import SIZE_BYTES, Bitmap, Form, usual_form
from .._format.layouts import BitmapSize, CompressedBitmap, PlainBitmap
from .base import Decoded, colouring_of


@runtime_checkable
class RepeatsSizes(Protocol):
    """An archive whose index repeats its pictures' sizes, so that it has to store them itself."""

    def store_picture(self, path: str, bitmap: Bitmap) -> Transaction: ...


class BitmapDocument(Decoded[Bitmap]):
    @property
    def record(self) -> type[Record]:  # type: ignore[override]
        if self.holder is None or len(self.source) < SIZE_BYTES:
            return PlainBitmap
        size = BitmapSize.parse(self.source[:SIZE_BYTES])
        is_plain = len(self.source) >= SIZE_BYTES + size.width * size.height
        return PlainBitmap if is_plain else CompressedBitmap

    def decode(self, data: bytes) -> Bitmap:
        if self.holder is None:
            _refuse_short_file(data)
        return Bitmap.decode(data, usual_form(self.file))

    @property
    def is_solid(self) -> bool:
        return self.holder is None or self.content.fills_screen

    def summary(self) -> Mapping[str, object]:
        bitmap = self.content
        return {"width": bitmap.width, "height": bitmap.height, "form": bitmap.form.value}

    def check(self) -> Iterator[Problem]:
        if self.content.form is Form.PLAIN and usual_form(self.file) is Form.COMPRESSED:
            message = "it uses indices 248 to 254, which the game reads as runs in this file; use others"
            yield Problem("reserved-colour", "error", message, where="pixels")

    def picture(self) -> Picture:
        return colouring_of(self).picture(self.content, solid=self.is_solid)

    @operation
    def replace_picture(self, image: bytes) -> None:
        """Take a picture file in the game's colours. The tables that point here follow a new size."""
        colouring = colouring_of(self)
        if self.decode_former(self.source) is None:
            bitmap = colouring.bitmap(image, usual_form(self.file), solid=self.holder is None)
        else:
            bitmap = colouring.bitmap(image, self.content.form, solid=self.is_solid, original=self.picture())
        if self.holder and (archive := self.holder.document.ability(RepeatsSizes)):
            archive.store_picture(self.holder.path, bitmap)
        else:
            self.replace(bitmap.encode())


def _refuse_short_file(data: bytes) -> None:
    """A picture that is a file of its own is never compressed."""
    size = BitmapSize.parse(data[:SIZE_BYTES])
    if (found := len(data) - SIZE_BYTES) != size.width * size.height:
        raise FormatError(
            f"{size.width}x{size.height} pixels need {size.width * size.height:,} bytes, found {found:,}",
            where="pixels",
            offset=SIZE_BYTES,
            code="bad-picture",
        )
