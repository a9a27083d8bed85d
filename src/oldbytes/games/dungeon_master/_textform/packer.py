"""A dungeon's file becomes a folder of the same name."""

from collections.abc import Iterator, Mapping, Sequence

from oldbytes.core import Document, Error, UnpackedFolder, Unpacker, UnsupportedError, listening

from .._format import prefix_code
from .._format.containers import wrap
from .._model.dungeon import Dungeon, build_plain
from . import file_names
from .assemble import assemble
from .write import write_form


class DungeonPacker:
    notes = (f"*/{file_names.EXACT_RECORDS}", f"*/{file_names.COMPRESSED}")

    def unpack(self, documents: Sequence[Document], out: Unpacker) -> None:
        for document in documents:
            with out.decoding(document) as name:
                files = write_form(Dungeon.parse(document.data))
                _require_faithful(files, document.data)
                for inner, data in files.items():
                    out.write(f"{name}/{inner}", data)

    def pack(self, files: Mapping[str, str], folder: UnpackedFolder) -> Iterator[tuple[str, bytes]]:
        for name in files:
            dungeon = assemble(dict(_read_files(folder, name)), f"{name}/")
            packed = dungeon.compression
            if packed and packed.original and folder.rebuild:
                plain = build_plain(dungeon)
                table = wrap(packed, plain)[: prefix_code.HEADER_BYTES][-prefix_code.TABLE_BYTES :]
                packed.original = b""
                yield name, wrap(packed, plain, table)
            else:
                yield name, dungeon.build()


def _require_faithful(files: Mapping[str, bytes], original: bytes) -> None:
    """A dungeon can be damaged in ways that nobody foresaw. Better to say so now than to lose bytes later."""
    try:
        with listening(lambda problem: None):
            reason = "" if assemble(files).build() == original else "it would come back different"
    except Error as error:
        reason = str(error)
    if reason:
        raise UnsupportedError(f"the text form cannot hold this dungeon ({reason}); try check --fix first")


def _read_files(folder: UnpackedFolder, name: str) -> Iterator[tuple[str, bytes]]:
    yield file_names.SETTINGS, folder.read(f"{name}/{file_names.SETTINGS}")
    for inner in (file_names.EXACT_RECORDS, file_names.SAVED_GAME, file_names.COMPRESSED):
        if folder.find(f"{name}/{inner}"):
            yield inner, folder.read(f"{name}/{inner}")
    for entry in folder.entries(f"{name}/{file_names.MAPS}"):
        stem, _, suffix = entry.rpartition("/")[2].rpartition(".")
        if suffix.lower() == "txt" and folder.find(entry):
            yield f"{file_names.MAPS}/{stem}.txt", folder.read(entry)
