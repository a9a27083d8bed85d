"""Records as documents, and as parts of other documents."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePosixPath
from typing import Any, ClassVar, TypeVar, cast

from oldbytes.core import (
    Document,
    Error,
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
from .._engine.remainder import is_alignment
from .._errors import EvaluationError, path_text
from .._expr.scope import ByteOrder
from .._kinds.frames import Frame
from .._kinds.gaps import Gap
from .._kinds.slices import Slices
from .._schema import running
from .._schema.marks import AsPicture, AsSound
from .._schema.values import Values
from .abilities import Abilities, AssetDocument
from .edits import Mount, Steps, report_moves
from .parts import SpotPart, Tree, all_kinds

T = TypeVar("T")
_READ_WHOLE_BYTES = 64 << 20  # Below this, one read and generated code are cheaper than many small reads.


def _data_of(source: Source) -> Any:
    return bytes(source) if len(source) <= _READ_WHOLE_BYTES else Windowed(source)


def file_beside(own: str, name: str) -> str:
    """The file that a pointer in ``own`` calls ``name``. One that starts with a dot is another extension."""
    if not name or "/" in name or "\\" in name:
        raise EvaluationError(f"{name!r} is not the name of a file beside this one")
    path = PurePosixPath(own)
    return str(path.with_name(path.stem + name if name.startswith(".") else name))


def record_part(
    record: type[Values],
    source: Source | bytes,
    at: int = 0,
    *,
    endian: ByteOrder | None = None,
    name: str = "",
    where: str = "",
    stream: Stream | None = None,
    write: Callable[[int, int, bytes], object] | None = None,
    arguments: Mapping[str, object] | None = None,
) -> Part:
    """The part of one record at offset ``at`` of ``source``, to mount in a document's own tree.

    ``write(offset, size, data)`` replaces bytes of ``source``, as `Document.splice` does; without it the
    part is read-only. Give ``stream`` if ``source`` is decoded data. ``where`` starts the paths in errors.
    """
    data, source = (source, Source.of(source)) if isinstance(source, bytes) else (Windowed(source), source)
    mount = Mount(record._layout_, data, at, endian, where or name, write, arguments=arguments)
    return SpotPart(Tree(mount, source, stream), mount.root, name)


class LayoutDocument(Document):
    """A document that is one record. A subclass sets ``record``, and may set the other two.

    Any of the three can be a property, for a byte order that is told from the content.
    """

    record: type[Any]
    endian: ByteOrder | None = None
    offset: int = 0
    _error_root: ClassVar[str] = ""
    _is_ad_hoc: ClassVar[bool] = False  # Whether a user named the layout, which may be a guess.
    _depends_on: int | None = None  # The workspace's revision when another file was last read.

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
        return Abilities(self, self._mount, unmarked_members=self._is_ad_hoc)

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
        for name in self.record._layout_.fields:
            node = self.root[self.root.part.find(name)[0]] if self.root.part.find(name) else None
            if node and node.type.kind == "list":
                facts[name] = plural(len(node.children), "item")
            elif node and node.type.kind not in ("record", "bytes"):
                facts[name] = to_json(node.label or node.value)
        if error := self.root.error:
            raise error
        with located(file=self.name), contextlib.suppress(Error):  # Damage further in is for `check`.
            facts |= {"explained_bytes": self._own_bytes - self._unexplained_bytes} if self._is_ad_hoc else {}
        return facts

    @property
    def _own_bytes(self) -> int:
        return len(self.source) - self.offset

    @cached
    def _unexplained_bytes(self) -> int:
        body = self._mount.root.body
        if type(self._mount.data) is not bytes and not any(
            isinstance(kind, Frame | Slices | Gap) for kind in all_kinds(body.kind)
        ):
            holes = body.stream_holes(len(self.source))  # A huge file need not be read for this.
            return sum(
                hole.end - hole.start
                for hole in holes
                if hole.name != "(gap)" or not is_alignment(hole.start, hole.end - hole.start)
            )
        if body.parsed is None:
            return running.unexplained_bytes(self._read()[1])
        after, _ = body.parsed.after, body.claims  # Counting uses the claims up.
        after.reading.remainder(after.stream, after.pos, has_pointers=self.record._layout_.has_pointers)
        return running.unexplained_bytes(after)

    def check(self) -> Iterable[Problem]:
        """The first thing that stops the record from being read; else wrong checksums and broken pointers."""
        reader = self._read()[1]
        yield from running.audit(reader)
        if self._is_ad_hoc and (unexplained := running.unexplained_bytes(reader)):
            share = f"{(self._own_bytes - unexplained) * 1000 // self._own_bytes / 10:g}%"  # Never 100.
            size = plural(unexplained, "byte")
            message = f"{self.record.__name__} explains {share} of the file, so {size} went unchecked"
            yield Problem("unexplained", "note", message)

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
        with located(file=self.name), self.workspace.edit(f"Edit {self.name}") as transaction:
            report_moves(built, is_embedded=self.offset > 0)
            for name, data in built.files.items():
                self.workspace.document(self._find_beside(name)).replace(data)
            self._write(self.offset, self._own_bytes, built.data)
        return transaction

    def _find_beside(self, name: str) -> str:
        wanted = file_beside(self.file, name)
        if (found := self.workspace.find(wanted)) is None:
            raise EvaluationError(f"it lies in {wanted}, which is missing")
        return found

    def _beside(self, name: str) -> bytes:
        self._depends_on = self.workspace.revision
        return bytes(self.workspace.source(self._find_beside(name)))

    def current_cache(self) -> dict[object, object]:
        """What was read from another file may be out of date after any edit."""
        cache = super().current_cache()
        if self._depends_on not in (None, self.workspace.revision):
            self._depends_on = None
            cache.clear()
        return cache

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
