"""The game as editable files, and back. docs/reference/seven-kingdoms.md describes the folder."""

from collections.abc import Iterable, Mapping, Sequence

from oldbytes.core import Document, Source, UnpackedFolder, Unpacker

from .notes import BOOKKEEPING, CONTAINER_NOTES, FOLDER_NOTES
from .pack import Packing
from .unpack import Unpacking


class GamePacker:
    notes = tuple(f"*{file}:{key}" for file in (CONTAINER_NOTES, FOLDER_NOTES) for key in BOOKKEEPING)

    def unpack(self, documents: Sequence[Document], out: Unpacker) -> None:
        Unpacking(documents, out).run()

    def pack(self, files: Mapping[str, str], folder: UnpackedFolder) -> Iterable[tuple[str, bytes | Source]]:
        return Packing(files, folder).run()
