"""Showing an asset: as a picture, a sound or text. Nothing is ever run."""

import io

from oldbytes.core import Document, Source, located, open_image

from .._model.project import XmlFile
from .._xml import Coding

_LARGEST_SIDE = 2048
_TEXT_BYTES = 1 << 19


def as_png(source: Source) -> bytes:
    """A picture in a form that a browser reads."""
    image, buffer = open_image(bytes(source)).convert("RGBA"), io.BytesIO()
    image.thumbnail((_LARGEST_SIDE, _LARGEST_SIDE))
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


class PreviewBackend:
    def __init__(self, document: Document) -> None:
        self._document = document

    def describe(self) -> dict[str, object]:
        source = self._document.source
        head = source.read(0, _TEXT_BYTES)
        if head.startswith(b"OggS") or head[8:12] == b"WAVE":
            return {"kind": "sound"}
        if self._document.name.lower().endswith((".xml", ".lua", ".fx", ".hlsl", ".txt")):
            text = head.decode(Coding.of(head).name, "replace").removeprefix("\ufeff")
            has_fields = isinstance(self._document, XmlFile)
            return {"kind": "text", "text": text, "isCut": len(source) > _TEXT_BYTES, "hasFields": has_fields}
        with located(file=self._document.name):
            width, height = open_image(bytes(source)).size
        return {"kind": "picture", "width": width, "height": height}

    def files(self, patterns: list[str], kind: str = "") -> list[str]:
        if not isinstance(self._document, XmlFile):
            return []
        project = self._document.project
        return project.offer(patterns, kind, derived=project.is_derived)

    def picture(self) -> bytes:
        return as_png(self._document.source)
