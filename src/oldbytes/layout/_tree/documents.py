"""Records as documents, and as parts of other documents."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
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
    Workspace,
    cached,
    located,
    plural,
    to_json,
)
from oldbytes.core._model.formats import detect

from .._engine.reader import Reader, Windowed
from .._errors import EvaluationError, path_text
from .._expr.scope import ByteOrder
from .._schema import running
from .._schema.marks import AsPicture, AsSound
from .._schema.values import Values
from .abilities import Abilities, AssetDocument
from .edits import Mount, Steps
from .parts import SpotPart, Tree

T = TypeVar("T")
_READ_WHOLE_BYTES = 64 << 20  # Below this, one read and generated code are cheaper than many small reads.


def _data_of(source: Source) -> Any:
    return bytes(source) if len(source) <= _READ_WHOLE_BYTES else Windowed(source)


def record_part(
    record: type[Values],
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
    mount = Mount(record._layout_, Windowed(source), at, endian, where or name, write)
    return SpotPart(Tree(mount, source, stream), mount.root, name)


class LayoutDocument(Document):
    """A document that is one record. A subclass sets ``record``, and may set the other two.

    Any of the three can be a property, for a byte order that is told from the content.
    """

    record: type[Any]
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
            files=self._beside,
            commit=self._commit,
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
            return self._read()[0]

    def _read(self) -> tuple[Any, Reader]:
        return running.read_whole(
            self.record._layout_, self._mount.data, self.offset, self.endian, name="", files=self._beside
        )

    def store(self, record: Values) -> Transaction:
        """Build ``record`` and make that the document's content."""
        with located(file=self.name):
            return self._commit(self._mount.build(record, adapt=False))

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
        return running.audit(self._read()[1])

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

    def _commit(self, built: running.Built) -> Transaction:
        return self._write(self.offset, len(self.source) - self.offset, built.data)

    def _beside(self, name: str) -> bytes:
        raise EvaluationError(name)

    def _shifted(self, steps: Steps, index: int, inserted: bool) -> None:
        self.shifted(path_text(steps), index, inserted=inserted)


def document_class(record: type[Values], offset: int, endian: ByteOrder | None, **more: object) -> Any:
    running.check_endian(endian)
    return type(
        record.__name__,
        (LayoutDocument,),
        {"record": record, "offset": offset, "endian": endian, **more},
    )


def annotate(record: type[Values], data: Any, at: int, endian: ByteOrder | None) -> Node:
    document = document_class(record, at, endian, _error_root=record.__name__)
    declared = Format(
        f"layout/{record.__name__}", record.__name__, lambda source, name: Match.CERTAIN, document
    )
    source = data if isinstance(data, Source) else Source.of(bytes(data))
    opened = Workspace.in_memory({"data": source}, [declared]).document("data")
    opened.name = ""  # There is no file to name in errors.
    return opened.root
