"""Records as documents, and as parts of other documents."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, TypeVar, cast

from oldbytes.core import (
    Document,
    Format,
    HasMembers,
    Match,
    Node,
    Part,
    Problem,
    Source,
    Stream,
    Transaction,
    UnpackedFolder,
    Unpacker,
    Workspace,
    cached,
    located,
    plural,
    to_json,
)
from oldbytes.core._model.formats import detect

from .._engine import parse_and_build
from .._errors import path_text
from .._record import Record
from .._schema.marks import AsPicture, AsSound
from .._schema.specs import ByteOrder
from .abilities import Abilities, AssetDocument
from .edits import Mount, Steps
from .parts import SpotPart, Tree

T = TypeVar("T")
_READ_WHOLE_BYTES = 256 << 10  # Below this, one read is cheaper than many small ones.


def _data_of(source: Source) -> Any:
    return bytes(source) if len(source) <= _READ_WHOLE_BYTES else parse_and_build.Windowed(source)


def record_part(
    record: type[Record],
    source: Source,
    at: int = 0,
    *,
    endian: ByteOrder | None = None,
    name: str = "",
    where: str = "",
    stream: Stream | None = None,
    write: Callable[[int, int, bytes], object] | None = None,
) -> Part:
    """The part of one record at offset ``at`` of ``source``, to mount in a document's own tree.

    ``write(offset, size, data)`` replaces bytes of ``source``, as `Document.splice` does; without it the
    part is read-only. Give ``stream`` if ``source`` is decoded data. ``where`` starts the paths in errors.
    """
    mount = Mount(record._layout_, parse_and_build.Windowed(source), at, endian, where or name, write)
    return SpotPart(Tree(mount, source, stream), mount.root, name)


class LayoutDocument(Document):
    """A document that is one record. A subclass sets ``record``, and may set the other two.

    Any of the three can be a property, for a byte order that is told from the content.
    """

    record: type[Record]
    endian: ByteOrder | None = None
    offset: int = 0
    _error_root: ClassVar[str] = ""
    _unmarked_members: ClassVar[bool] = False

    @cached
    def _mount(self) -> Mount:
        data = _data_of(self.source)
        layout = self.record._layout_
        return Mount(
            layout,
            data,
            self.offset,
            self.endian,
            self._error_root,
            self._write,
            whole=True,
            shifted=self._shifted,
        )

    @cached
    def abilities(self) -> Abilities:
        return Abilities(self, self._mount, unmarked_members=self._unmarked_members)

    def ability(self, protocol: Callable[..., T]) -> T | None:
        """What a subclass implements itself, or else what the declaration's marks give."""
        return super().ability(protocol) or cast("T | None", self.abilities.provide(protocol))

    def describe(self) -> Part:
        """The record's fields, read as they are asked for."""
        return SpotPart(Tree(self._mount, self.source, None), self._mount.root)

    def parse(self) -> Any:
        """The whole record, as a copy of your own. Change it, then `store` it."""
        with located(file=self.name):
            return parse_and_build.parse(
                self.record._layout_, self.source, self.offset, self.endian, name="", keep_tail=True
            )[0]

    def store(self, record: Record) -> Transaction:
        """Build ``record`` and make that the document's content."""
        with located(file=self.name):
            return self._write(
                self.offset, len(self.source) - self.offset, parse_and_build.build(record, name="")
            )

    def summary(self) -> Mapping[str, object]:
        """The record's name, its single values, and the lengths of its lists."""
        facts: dict[str, object] = {"record": self.record.__name__}
        for node in self.root:
            if node.type.kind == "list":
                facts[node.name] = plural(len(node.children), "item")
            elif node.type.kind not in ("record", "bytes", "gap"):
                facts[node.name] = to_json(node.label or node.value)
        if error := self.root.error:
            raise error
        return facts

    def check(self) -> Iterable[Problem]:
        """The first thing that stops the record from being read; else wrong checksums and broken pointers."""
        return parse_and_build.audit(self.record._layout_, self.source, self.offset, self.endian)

    def member_format(self, holder: Node) -> Format | None:
        """A declared format claims every file, so it is left out when a member is looked at."""
        marked = self.abilities.members.get(holder.path) if self.ability(HasMembers) else None
        if marked and isinstance(marked.mark, AsPicture | AsSound):
            what = "picture" if isinstance(marked.mark, AsPicture) else "sound"
            return Format(f"layout/{what}", what, lambda source, name: Match.NO, AssetDocument)
        content, name = holder.content, self.name_of_member(holder) or ""
        others = [known for known in self.workspace.formats if not known.name.startswith("layout/")]
        return detect(others, content, name)

    def _write(self, offset: int, size: int, data: bytes) -> Transaction:
        if offset == self.offset and offset + size == len(self.source):
            return self.replace(self.source[:offset] + data)
        return self.splice(offset, size, data)

    def _shifted(self, steps: Steps, index: int, inserted: bool) -> None:
        self.shifted(path_text(steps), index, inserted=inserted)


def document_class(record: type[Record], offset: int, endian: ByteOrder | None, **more: object) -> Any:
    parse_and_build.check_endian(endian)
    return type(
        record.__name__,
        (LayoutDocument,),
        {"record": record, "offset": offset, "endian": endian, **more},
    )


def layout_format(record: type[Record], *, offset: int = 0, endian: ByteOrder | None = None) -> Format:
    """The format of a file that is ``record``, from ``offset`` on. It claims every file."""
    return Format(
        f"layout/{record.__name__}",
        f"{record.__name__} record",
        lambda source, name: Match.CERTAIN,
        document_class(record, offset, endian, _unmarked_members=True),
        packer=partial(LayoutPacker, record),
    )


def annotate(record: type[Record], data: Any, at: int, endian: ByteOrder | None) -> Node:
    document = document_class(record, at, endian, _error_root=record.__name__)
    declared = Format(
        f"layout/{record.__name__}", record.__name__, lambda source, name: Match.CERTAIN, document
    )
    source = data if isinstance(data, Source) else Source.of(bytes(data))
    opened = Workspace.in_memory({"data": source}, [declared]).document("data")
    opened.name = ""  # There is no file to name in errors.
    return opened.root


class LayoutPacker:
    """Packs with the declaration that ``unpack`` stored, unless it is given ``record``."""

    def __init__(self, record: type[Record] | None = None) -> None:
        self._record = record

    def unpack(self, documents: Sequence[Document], out: Unpacker) -> None:
        """Write a folder for each document."""
        from .._folder import packer

        for document in documents:
            assert isinstance(document, LayoutDocument)
            with out.decoding(document) as folder:
                installed = self._record is not None and not document.format.name.startswith("layout/")
                for name, data in packer.unpack(document, pack_has_code=installed).items():
                    out.write(f"{folder}/{name}", data)

    def pack(self, files: Mapping[str, str], folder: UnpackedFolder) -> Iterable[tuple[str, bytes]]:
        """Each file's name and bytes, from its folder."""
        from .._folder import packer

        for name in files:
            yield name, packer.pack(packer.Folder(folder, name), self._record, rebuild=folder.rebuild)[1]
