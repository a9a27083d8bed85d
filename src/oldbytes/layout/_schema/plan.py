"""What building needs to know about all the types inside one outermost record."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from .._expr.terms import Path, Position
from .._kinds.base import Kind, Trait
from .._kinds.lists import Items
from .._kinds.slices import Slices
from .layout import Field, Layout


class Plan:
    """``uses`` counts what rests on each field's value: 1 for one count, size, offset, flag or tag.

    A field that is ``patchable`` can change after it has been written, with nothing else to look at again.
    ``writers`` is the generated code, which notes where those lie.
    """

    def __init__(self, root: Layout) -> None:
        self.writers: dict[object, Callable[..., None]] = {}
        self.uses: Counter[Field] = Counter()
        self._by_name: dict[str, list[Field]] = defaultdict(list)
        fields = [member for layout in root.reachable for member in layout.fields.values()]
        for member in fields:
            self._by_name[member.name].append(member)
        for layout in root.reachable:
            for step in layout.steps:
                for path, is_sole in _uses(step.kind, 0):
                    self.uses.update(self.fields_at(layout, path) * (1 if is_sole else 2))
        self.patchable = {
            member
            for member in fields
            if member.stored
            and member.constant is None
            and self.uses[member] == (member.derivation is None)
            and not _is_entangled(member.kind)
        }

    @staticmethod
    def of(root: Layout) -> Plan:
        plan: Plan = root.once(Plan, lambda: Plan(root))
        return plan

    def fields_at(self, layout: Layout, path: Path) -> list[Field]:
        """Those that ``path`` may lead to."""
        member = layout.field_at(path)[0] if path.is_own else None
        return [member] if member else self._by_name[path.names[-1]] if path.names else []


def _uses(kind: Any, lists: int) -> Iterator[tuple[Path, bool]]:
    """Each field that is used, and whether each value of it is used just once."""
    # Not a formula or an argument.
    is_direct = (kind.stored and not kind.is_record) or bool(kind.inner_kinds())
    for term in kind.terms():
        repeats = (
            lists + isinstance(kind, Slices) + 2 * (isinstance(kind, Items) and term in kind.other_terms())
        )
        for path in term.value_paths():
            positions = [step for step in path.steps if not isinstance(step, str)]
            yield path, is_direct and path.is_own and repeats < 2 and positions == [Position()] * repeats
    for inner in kind.inner_kinds():
        yield from _uses(inner, lists + isinstance(kind, Items))


def _is_entangled(kind: Kind) -> bool:
    """Whether its bytes cannot be made on their own."""
    return bool(kind.traits & ~Trait.OUTER)
