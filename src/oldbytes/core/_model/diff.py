"""The differences between two games or files, by field."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal, Protocol, Self, runtime_checkable

from .._errors import Error, NotFoundError
from .._reporting import track
from .._storage.sources import Source, same_bytes
from .documents import UNKNOWN, Document
from .nodes import Node
from .parts import Part
from .paths import chain_paths, join_path
from .transactions import common_prefix
from .types import Value, to_json
from .workspace import Workspace, relative_name

_SHOWN_BYTES = 32
MOST_RUNS = 1000
_LONGEST_ALIGNMENT = 20_000
"""Lining up longer runs of changed items can take quadratic time; they are compared by position."""
Kind = Literal["changed", "added", "removed"]


@dataclass(frozen=True, slots=True)
class Difference:
    """One thing that `diff` found changed, added or removed.

    ``old`` and ``new`` are None for the side that lacks the thing, and for long bytes: see ``detail``.
    """

    file: str
    where: str
    kind: Kind
    old: Value = None
    new: Value = None
    detail: str = ""

    def to_json(self) -> object:
        return to_json({name: getattr(self, name) for name in self.__dataclass_fields__})


@runtime_checkable
class HasDifferences(Protocol):
    """A document that words its own differences, where its fields would say little to a reader."""

    def differences(self, newer: Self) -> Iterable[Difference]:
        """Against a document of the same format whose bytes differ. ``file`` is filled in by the caller."""


def diff(old: Workspace, new: Workspace, *, most_runs: int | None = MOST_RUNS) -> Iterator[Difference]:
    """Every difference, going into archives. Yields nothing only if all the bytes are the same.

    Two files of an unknown format differ by runs of bytes. After ``most_runs``, one stands for the rest.
    """
    if not old.is_folder and not new.is_folder:
        before, after = old.document(), new.document()
        if before.format is after.format is UNKNOWN:
            yield from _runs(after.file, before.data, after.data, most_runs)
        else:
            yield from _Comparison(after.file).documents(before, after, "")
        return
    old_names = {relative_name(old, name): name for name in old.files()}
    new_names = {relative_name(new, name): name for name in new.files()}
    for name in track(sorted(old_names.keys() | new_names.keys()), "Comparing"):
        if name not in new_names:
            yield Difference(name, "", "removed")
        elif name not in old_names:
            yield Difference(name, "", "added")
        elif not same_bytes(old.source(old_names[name]), new.source(new_names[name])):
            before, after = old.document(old_names[name]), new.document(new_names[name])
            yield from _Comparison(name).documents(before, after, "")


def _runs(file: str, old: bytes, new: bytes, most: int | None) -> Iterator[Difference]:
    """Each is placed as ``0xOFFSET+SIZE``: in the new file, unless it was removed."""
    from .changed_runs import changed_runs, readings  # It needs NumPy, which is slow to import.

    for number, run in enumerate(changed_runs(old, new)):
        if number == most:
            detail = f"more changes from here on, after the {most:,} runs that are listed"
            yield Difference(file, f"0x{run.new.start:X}..", "changed", detail=detail)
            return
        kind: Kind = "changed" if run.old and run.new else "added" if run.new else "removed"
        place = run.new or run.old
        was, now = (data[at.start : at[:_SHOWN_BYTES].stop] for data, at in ((old, run.old), (new, run.new)))
        is_cut = len(place) > _SHOWN_BYTES
        detail = " -> ".join(side.hex(" ") + " ..." * is_cut for side in (was, now) if side)
        if kind == "changed":
            moved = [f"was at 0x{run.old.start:X}"] * (run.old != run.new)
            detail = "; ".join([detail, *readings(old, new, run), *moved])
        else:
            detail = f"{kind} {detail}"
        values = (None, None) if is_cut else (was or None, now or None)
        yield Difference(file, f"0x{place.start:X}+{len(place)}", kind, *values, detail)


@dataclass(frozen=True)
class _Comparison:
    file: str
    with_derived: bool = False

    def documents(self, old: Document, new: Document, path: str) -> Iterator[Difference]:
        if same_bytes(old.source, new.source):
            return
        found = False
        reason = ""
        if old.format.name != new.format.name:
            reason = f" (a {old.format.title}, then a {new.format.title})"
        try:
            if _comparable(old, new):
                for difference in self._fields(old, new, path):
                    found = True
                    yield difference
                # Values that are worked out from others are listed only if nothing else in the file differs.
                if not found and not self.with_derived:
                    for difference in replace(self, with_derived=True)._fields(old, new, path):
                        found = True
                        if new.holder:
                            break
                        yield difference
        except Error as error:
            found, reason = False, f" ({error})"
        if not found:
            yield Difference(
                self.file, path, "changed", detail=_describe_bytes(old.source, new.source) + reason
            )

    def _fields(self, old: Document, new: Document, path: str) -> Iterator[Difference]:
        if (own := old.ability(HasDifferences)) and old.format.name == new.format.name:
            for each in own.differences(new):  # type: ignore[arg-type]
                yield replace(each, file=self.file, where=chain_paths(path, each.where))
        else:
            yield from self.nodes(old.root, new.root, path)

    def nodes(self, old: Node, new: Node, base: str) -> Iterator[Difference]:
        if old.part.placement and new.part.placement and not self.with_derived:
            return
        if old.type.is_container and new.type.is_container:
            yield from self._containers(old, new, base)
        elif {old.type.kind, new.type.kind} <= {"bytes", "gap"}:
            yield from self._bytes(old, new, base)
        elif self._fingerprint(old.part) != self._fingerprint(new.part):
            yield Difference(self.file, chain_paths(base, new.path), "changed", old.value, new.value)

    def _containers(self, old: Node, new: Node, base: str) -> Iterator[Difference]:
        before, after = old.part.children, new.part.children
        if error := old.error or new.error:
            raise error
        pairs = self._pairs(old.part, new.part)
        for was, now in pairs:
            if (was is None or self._is_implied(before[was])) and (
                now is None or self._is_implied(after[now])
            ):
                continue
            if was is not None and now is not None:
                yield from self.nodes(old.children[was], new.children[now], base)
            elif was is not None:
                node = old.children[was]
                yield Difference(self.file, _place(base, node), "removed", old=_brief(node))
            elif now is not None:
                node = new.children[now]
                yield Difference(self.file, _place(base, node), "added", new=_brief(node))

    def _is_implied(self, part: Part) -> bool:
        """Whether it is inherited, or a few zeros of padding, which follow from the sizes around them."""
        if part.inherited:
            return True
        if self.with_derived or part.type.kind != "gap":
            return False
        return len(content := part.content()) <= _SHOWN_BYTES and not any(bytes(content))

    def _pairs(self, old: Part, new: Part) -> "_Pairs":
        """The positions of the children that may differ."""
        was, now = (None, None) if self.with_derived else (old.child_keys(), new.child_keys())
        if new.type.kind == "list":
            if was is None or now is None:
                was, now = ([self._fingerprint(part) for part in side.children] for side in (old, new))
            return _align_items(was, now)
        return _align_fields(old.children, new.children, was, now)

    def _bytes(self, old: Node, new: Node, base: str) -> Iterator[Difference]:
        if same_bytes(old.content, new.content):
            return
        if new.document.name_of_member(new) is not None:
            yield from self.documents(old.open(), new.open(), _place(base, new))
        elif max(len(old.content), len(new.content)) <= _SHOWN_BYTES:
            yield Difference(self.file, _place(base, new), "changed", old.value, new.value)
        else:
            detail = _describe_bytes(old.content, new.content)
            yield Difference(self.file, _place(base, new), "changed", detail=detail)

    def _fingerprint(self, part: Part) -> int:
        if part.placement and not self.with_derived:
            return 0
        if part.type.is_container:
            if (whole := part.value_at_once()) is not None:
                return hash(repr(whole))
            found = hash(
                tuple(
                    (child.name, self._fingerprint(child)) for child in part.children if not child.inherited
                )
            )
            if part.error:
                raise part.error
            return found
        if part.type.kind in ("bytes", "gap"):
            return hash(tuple(map(hash, part.content().chunks())))
        # By spelling, because hash(-1) == hash(-2), 0.0 == -0.0, and NaN equals nothing.
        return hash(repr(part.value))


def _comparable(old: Document, new: Document) -> bool:
    """Whether the two have the same fields, as one content in two wrappings has."""
    if UNKNOWN in (old.format, new.format):
        return False
    if old.format.name == new.format.name:
        return True
    before, after = ({node.name for node in side.root if node.type.kind != "gap"} for side in (old, new))
    return before == after


def _place(base: str, node: Node) -> str:
    """The node's path; for a member, by its name if that leads to it."""
    name = node.document.name_of_member(node) if node.type.kind == "bytes" else None
    with suppress(NotFoundError):
        if name and node.document[join_path("", name)] is node:
            return join_path(base, name)
    return chain_paths(base, node.path)


def _brief(node: Node) -> Value:
    """The value, unless it is too long to be read in a list of differences."""
    if node.type.kind in ("bytes", "gap") and len(node.content) > _SHOWN_BYTES:
        return None
    value = node.value
    return value if len(repr(value)) <= 2000 else None


_Pairs = Iterator[tuple[int | None, int | None]]


def _align_fields(
    before: Sequence[Part],
    after: Sequence[Part],
    old: Sequence[Hashable] | None,
    new: Sequence[Hashable] | None,
) -> _Pairs:
    """Pair up by name. Those that share a name, as gaps do, are lined up by their keys."""
    positions: dict[str, tuple[list[int], list[int]]] = {}
    for side, parts in enumerate((before, after)):
        for position, part in enumerate(parts):
            positions.setdefault(part.name, ([], []))[side].append(position)
    for was, now in positions.values():
        if old is None or new is None:
            yield from zip_longest(was, now)
            continue
        keys = [
            [object() if side[at] is None else side[at] for at in ats]
            for side, ats in ((old, was), (new, now))
        ]
        for a, b in _align_items(*keys):
            yield None if a is None else was[a], None if b is None else now[b]


def _align_items(old: Sequence[Hashable], new: Sequence[Hashable]) -> _Pairs:
    """Pair up the items whose fingerprints differ, so that one insert is one difference."""
    start, old_stop, new_stop = 0, len(old), len(new)
    while start < min(old_stop, new_stop) and old[start] == new[start]:
        start += 1
    while start < min(old_stop, new_stop) and old[old_stop - 1] == new[new_stop - 1]:
        old_stop, new_stop = old_stop - 1, new_stop - 1
    pairs = [
        (was, now)
        for was, now in zip_longest(range(start, old_stop), range(start, new_stop))
        if was is None or now is None or old[was] != new[now]
    ]
    if len(pairs) > 1 and max(old_stop, new_stop) - start <= _LONGEST_ALIGNMENT:
        runs = SequenceMatcher(None, old[start:old_stop], new[start:new_stop]).get_opcodes()
        aligned = [
            pair
            for tag, a, b, c, d in runs
            if tag != "equal"
            for pair in zip_longest(range(start + a, start + b), range(start + c, start + d))
        ]
        pairs = min(pairs, aligned, key=len)
    return iter(pairs)


def _describe_bytes(old: Source, new: Source) -> str:
    first = 0
    for ours, theirs in zip(old.chunks(), new.chunks(), strict=False):
        first += common_prefix(ours, theirs)
        if ours != theirs:
            break
    sizes = f"{len(old):,} bytes" if len(old) == len(new) else f"{len(old):,} bytes became {len(new):,}"
    return f"{sizes}; the first difference is at 0x{first:X}"
