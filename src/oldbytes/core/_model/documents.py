"""Documents: a file, or a member of one, opened in its format."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Concatenate, Generic, ParamSpec, Self, TypeVar, cast, overload

from .._errors import Error, InvalidValueError, LimitError, NotFoundError, UnsupportedError, located
from .._limits import limits
from .._problems import Problem
from .._storage.sources import IN_MEMORY_BYTES, Source
from .abilities import HasMembers
from .formats import Format, Match, detect
from .nodes import Node
from .operations import OPERATION_MARK, Operation, operations_of
from .parts import GAP, RECORD, Branch, Leaf, Location, Part
from .paths import chain_paths
from .transactions import Shift, Splice, Transaction, differing_spans
from .types import Value

if TYPE_CHECKING:
    from .workspace import Workspace

P = ParamSpec("P")
T = TypeVar("T")
D = TypeVar("D", bound="Document")

_FRAMES_PER_MEMBER = 9
"""An edit to a member is an edit to each archive around it."""


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a document's bytes are. A subclass that has an ``__init__`` only passes this on."""

    workspace: Workspace
    format: Format
    file: str
    holder: Node | None = None
    member_name: str = ""


class cached(Generic[D, T]):  # noqa: N801 - used like `property`
    """A document's property that is worked out again only after the document's own bytes change."""

    def __init__(self, compute: Callable[[D], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    @overload
    def __get__(self, document: None, owner: type) -> Self: ...
    @overload
    def __get__(self, document: D, owner: type) -> T: ...
    def __get__(self, document: D | None, owner: type) -> Self | T:
        if document is None:
            return self
        cache = document.current_cache()
        if self not in cache:
            with located(file=document.name):
                cache[self] = self._compute(document)
        return cast("T", cache[self])


def operation(method: Callable[Concatenate[D, P], None]) -> Callable[Concatenate[D, P], Transaction]:
    """Make a document's method one transaction, which it then returns, and list it in `operations`.

    Annotate its arguments with ``int``, ``float``, ``bool``, ``str``, ``bytes``, an enum, a ``Literal``,
    a sequence or mapping of these, any of them ``| None``, or ``Annotated[..., Type(...)]``.
    """
    label = method.__name__.replace("_", " ").capitalize()

    @functools.wraps(method)
    def run(document: D, /, *arguments: P.args, **keywords: P.kwargs) -> Transaction:
        with located(file=document.name), document.workspace.edit(f"{label}: {document.name}") as transaction:
            method(document, *arguments, **keywords)
        return transaction

    setattr(run, OPERATION_MARK, True)
    return run


class Document:
    """An open file or member, as a tree of nodes that is read on demand.

    The bytes are the only state. A format overrides `describe`, and usually `summary` and `check`;
    it edits by calling `splice` or `replace`, and gets undo, saving and the journal from that.
    """

    def __init__(self, origin: Origin) -> None:
        self.workspace = origin.workspace
        self.format = origin.format
        self.file = origin.file
        """The name in the workspace of the file that this is, or is inside."""
        self.holder = origin.holder
        """For a member, the node in the archive that holds its bytes."""
        self.name: str = f"{self.holder.document.name}/{origin.member_name}" if self.holder else self.file
        """For messages: the file's name, then the member's."""
        self.root = Node(self, None, 0)
        self._source = Source.of(b"")
        self._seen_revision = -1
        self._cache: dict[object, object] = {}
        self._members: dict[Node, Document] = {}
        self._member_names: tuple[int, Mapping[str, str]] = -1, {}

    def describe(self) -> Part:
        """The root of the tree, for the bytes as they are now. Called again after every edit."""
        size = len(self.source)
        data = Leaf("data", GAP, self.source, [Location.of_bytes(0, size)], store=self._store_all)
        return Branch("", RECORD, [data], data.locations)

    def summary(self) -> Mapping[str, object]:
        """The few facts that ``info`` prints, in JSON's types. Raises if the file is unreadable."""
        return {}

    def check(self) -> Iterable[Problem]:
        """This document's own faults. An error raised here is reported as one more."""
        for node in self.root.walk():
            if node.type.is_container:
                len(node.children)
            if node.error:
                raise node.error
        return ()

    def edited(self, before: Source) -> None:
        """Called inside the transaction after each new edit, to bring other files into step or refuse."""

    def after_splice(self, offset: int, removed: int, added: int) -> None:
        """Called after any change to a file's bytes, undo included, so that a format can re-read only that.

        It must neither edit nor raise.
        """

    def member_format(self, holder: Node) -> Format | None:
        """The format of a member. Override this where the archive knows better than detection."""
        return detect(self.workspace.formats, holder.content, self.name_of_member(holder) or "")

    def ability(self, protocol: Callable[..., T]) -> T | None:
        """This document as ``protocol``, such as `HasMessages`, if it can do that."""
        return cast("T", self) if isinstance(self, cast("type", protocol)) else None

    @property
    def source(self) -> Source:
        """The bytes, unsaved edits included."""
        self._refresh()
        return self._source

    @cached
    def data(self) -> bytes:
        """All of `source`, in memory."""
        return bytes(self.source)

    @property
    def path(self) -> str:
        """For a member, the path to it from the root of its file."""
        return chain_paths(self.holder.document.path, self.holder.path) if self.holder else ""

    def current_cache(self) -> dict[object, object]:
        """What `cached` has worked out from the bytes as they are now."""
        self._refresh()
        return self._cache

    def _refresh(self) -> None:
        if self._seen_revision == self.workspace.revision:
            return
        source = self.holder.content if self.holder else self.workspace.source(self.file)
        if source is not self._source:
            # An edit to one member gives all of them new sources; most still hold the same bytes.
            known = self._cache.get(Document.__dict__["data"])
            if not (self.holder and len(source) <= IN_MEMORY_BYTES and known == bytes(source)):
                self._cache.clear()
            self._source = source
        self._seen_revision = self.workspace.revision

    def __getitem__(self, path: str) -> Node:
        return self.root[path]

    def get(self, path: str = "") -> Value:
        return self[path].value

    def set(self, path: str, value: object) -> Transaction:
        return self[path].set(value)

    def operations(self) -> Mapping[str, Operation]:
        """The named edits that this document offers."""
        return operations_of(self)

    def member(self, name: str | int) -> Document:
        """The member of this archive with that name, or at that position."""
        archive = self.ability(HasMembers)
        if archive is None:
            raise UnsupportedError(f"a {self.format.title} has no members", file=self.name)
        members = archive.members()
        if isinstance(name, int):
            found = members[name : name + 1 or None]
        else:
            found = [member for member in members if member.name == name]
        if len(found) != 1:
            raise NotFoundError(f"it has {len(found) or 'no'} members called {name!r}", file=self.name)
        return self.open_member(self[found[0].path], found[0].name)

    def name_of_member(self, holder: Node) -> str | None:
        """The name of the member that ``holder`` holds, if it is one of this archive's."""
        # Another file's tables may name the members, so any edit can change them.
        if self._member_names[0] != self.workspace.revision:
            archive = self.ability(HasMembers)
            names = {member.path: member.name for member in archive.members()} if archive else {}
            self._member_names = self.workspace.revision, names
        return self._member_names[1].get(holder.path)

    def open_member(self, holder: Node, name: str | None = None) -> Document:
        if holder not in self._members:
            with located(file=self.name, where=holder.path):
                depth, outer = 1, self
                while outer.holder:
                    depth, outer = depth + 1, outer.holder.document
                limits.require("nesting", depth, "the depth of members inside members")
                if depth * _FRAMES_PER_MEMBER > sys.getrecursionlimit():
                    raise LimitError(f"members {depth} deep are more than Python's recursion limit allows")
                member_format = self.member_format(holder) or UNKNOWN
            origin = Origin(
                self.workspace,
                member_format,
                self.file,
                holder,
                name or self.name_of_member(holder) or holder.path,
            )
            self._members[holder] = member_format.document(origin)
        return self._members[holder]

    def problems(self) -> Iterator[Problem]:
        """The faults of this document, each with its file and its path from that file's root."""
        try:
            for problem in self.check():
                yield self._placed(problem)
        except Error as error:
            yield self._placed(Problem.from_error(error))

    def _placed(self, problem: Problem) -> Problem:
        if problem.file not in (None, self.name):
            return problem
        return replace(problem, file=self.file, where=chain_paths(self.path, problem.where) or None)

    def splice(self, offset: int, size: int, data: bytes) -> Transaction:
        """Replace ``size`` bytes at ``offset`` with ``data``, which may be longer or shorter."""
        if not 0 <= offset <= offset + size <= len(self.source):
            raise InvalidValueError(
                f"{size} bytes from here are not inside its {len(self.source)}", file=self.name, offset=offset
            )
        return self._edit([] if self.source.read(offset, size) == data else [(offset, size, data)])

    def replace(self, data: bytes) -> Transaction:
        """Replace all the bytes. Only the difference is recorded."""
        return self._edit(list(differing_spans(self.source, data)))

    def _store_all(self, value: Value) -> None:
        assert isinstance(value, bytes)
        self.replace(value)

    def _edit(self, spans: list[tuple[int, int, bytes]]) -> Transaction:
        with located(file=self.name), self.workspace.edit(f"Edit {self.name}") as transaction:
            before = after = self.source
            for offset, size, data in spans:
                if self.holder:
                    after = after.spliced(offset, size, data)
                else:
                    self.workspace.record(Splice(self.file, offset, self.source.read(offset, size), data))
            if spans and self.holder:
                self.holder.set(bytes(after))
            if spans:
                self.edited(before)
        return transaction

    def shifted(self, path: str, index: int, *, inserted: bool) -> None:
        """Say, inside an operation, that its edit added or removed an item of the list at ``path``.

        The nodes of the other items then follow them. `Node.insert` and `Node.remove` do this themselves.
        """
        self.workspace.record(Shift(self.file, chain_paths(self.path, path), index, inserted))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({self.format.name})>"


UNKNOWN = Format("unknown", "file of an unknown format", lambda source, name: Match.NO, Document)
"""The format of whatever no format recognises: one gap."""
