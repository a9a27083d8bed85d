"""A palette as a document."""

from collections.abc import Iterator, Mapping

from oldbytes.core import Problem, operation, read_palette

from .._format.layouts import PaletteFile
from .._format.palettes import split_palette
from .base import Decoded


class PaletteDocument(Decoded[tuple[bytes, bytes]]):
    record = PaletteFile

    def decode(self, data: bytes) -> tuple[bytes, bytes]:
        return split_palette(data)

    def summary(self) -> Mapping[str, object]:
        return {"colours": len(self.palette()) // 3}

    def check(self) -> Iterator[Problem]:
        self.palette()
        yield from ()

    def palette(self) -> bytes:
        return self.content[1]

    @operation
    def replace_palette(self, file: bytes) -> None:
        """Take the colours of a .gpl, .pal or .act file, or of an indexed picture. Later ones stay."""
        (header, old), new = self.content, read_palette(file)
        self.replace(header + new + old[len(new) :])
