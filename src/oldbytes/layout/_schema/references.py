"""Checking, when a record is defined, the fields that its expressions name."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter

from oldbytes.core import did_you_mean

from .._errors import DeclarationError
from .._expr.terms import Constant, Measure, Operation, Path, Position, Sum, Term, paths_in
from .._kinds.base import Amount, Kind
from .._kinds.choices import Choice
from .._kinds.custom import Custom
from .._kinds.derived import Formula, Summed
from .._kinds.lists import Array, Items, Slices
from .._kinds.numbers import Integer
from .._kinds.pointers import Pointed
from .._kinds.sized import Wrapper
from .._kinds.strings import Blob
from .record_layout import Field, Layout, Nested, Step


@dataclass(frozen=True)
class Use:
    """A path in an expression. ``late`` ones are evaluated when the whole record is known."""

    path: Path
    shown: str
    late: bool = False
    is_origin: bool = False  # Whether a pointer counts from the field's place.
    is_measured: bool = False  # Whether the field's place is wanted, and not its value.
    amount: Amount | None = None
    item_size: int | None = None  # Set if the amount counts items, to 0 if they vary in size.


def value_kind(kind: Kind) -> Kind:
    """The kind that gives the value, inside whatever frames or places it."""
    while isinstance(kind, Wrapper):
        kind = kind.inner
    return kind


def innermost(kind: Kind) -> list[Kind]:
    """The kinds of the single values and records in a field, through its lists and unions."""
    kind = value_kind(kind)
    return [found for inner in kind.inner_kinds() for found in innermost(inner)] or [kind]


def check_paths(layout: Layout) -> None:
    """Resolve the paths that stay inside ``layout``, and pass on those that leave it."""
    known: set[str] = set()
    for step in layout.steps:
        try:
            uses = list(_uses(step.kind))
            for member in step.fields:
                uses += _field_uses(member)
            for use in uses:
                if use.is_origin and use.path == Path("this", 0, (step.name,)):
                    _check_foreseeable(step, use)
                else:
                    _check(layout, use, known)
        except DeclarationError as error:
            raise error.locate(where=f"{layout.name}.{step.name}") from None
        known.update(member.name for member in step.fields)
    _check_circles(layout)


def _check_circles(layout: Layout) -> None:
    needs = {
        name: {path.steps[0] for path in paths_in(member.formula) if path.steps}
        for name, member in layout.fields.items()
        if member.formula is not None and member.live
    }
    try:
        TopologicalSorter[object](needs).prepare()
    except CycleError as error:
        circle = error.args[1]
        reason = f"it is computed from itself: {' from '.join(reversed(circle))}"
        raise DeclarationError(reason, where=f"{layout.name}.{circle[0]}") from None


def _check_foreseeable(step: Step, use: Use) -> None:
    kind = value_kind(step.kind)
    entry = kind.item if isinstance(kind, Array) and (kind.count or kind.to_end) else kind
    if not isinstance(kind, Array | Nested) or entry.size is None:
        raise DeclarationError(
            f"offsets inside {use.shown} can count from it only if it is "
            "a record of a fixed size, or a counted list of such"
        )
    step.foreseen = True


def _field_uses(member: Field) -> Iterator[Use]:
    late = [term for mark in member.marks for term in mark.terms()]
    for term in [*late, member.derivation.term] if isinstance(member.derivation, Formula) else late:
        _check_values(term)
        yield from _uses_in(term, late=True)
    if isinstance(member.derivation, Summed):
        yield from (Use(path, str(path), late=True, is_measured=True) for path in member.derivation.terms())
    if member.formula is not None:
        _check_early(member.formula)
        yield from _uses_in(member.formula, late=member.live)


def _uses_in(term: Term, *, late: bool = False) -> Iterator[Use]:
    measured = {node.path for node in term.walk() if isinstance(node, Measure)}
    return (Use(path, str(path), late=late, is_measured=path in measured) for path in paths_in(term))


def _uses(kind: Kind, *, in_list: bool = False) -> Iterator[Use]:
    for term in kind.terms():
        amount = next((amount for amount in kind.amounts() if amount and amount.term is term), None)
        item_size = (kind.item.size or 0) if isinstance(kind, Array) else None
        _check_term(kind, term, in_list=in_list or isinstance(kind, Slices))
        for use in _uses_in(term):
            if use.path.base == "item":
                assert isinstance(kind, Array)
                resolve(kind.item, use.path.steps, use.shown)
            else:
                is_origin = (
                    isinstance(kind, Pointed) and isinstance(term, Measure) and term is kind.anchor.term
                )
                yield replace(use, is_origin=is_origin, amount=amount, item_size=item_size)
    if isinstance(kind, Nested):
        for use in list(kind.layout.outer_uses):
            yield replace(use, path=replace(use.path, up=use.path.up - 1))
    for inner in kind.inner_kinds():
        yield from _uses(inner, in_list=in_list or isinstance(kind, Items))


def _check_values(term: Term) -> None:
    if isinstance(term, Path) and not term.steps and term.base != "item":
        raise DeclarationError(f"{term} is a whole record; name one of its fields, as in {term}.size")
    for child in () if isinstance(term, Measure) else term.children():
        _check_values(child)


def _check_term(kind: Kind, term: Term, *, in_list: bool) -> None:
    summed = {path for node in term.walk() if isinstance(node, Sum) for path in paths_in(node)}
    for path in paths_in(term):
        if path.base == "item" and not (isinstance(kind, Array) and kind.last is term):
            raise DeclarationError(f"{path} has a meaning only in Until(...)")
        local = path.base == "this" and not path.up
        if local and path.each_list() and not in_list and path not in summed:
            raise DeclarationError(f"{path} describes one item, so it goes inside: list[Annotated[...]]")
    _check_early(term)


def _check_early(term: Term) -> None:
    """For a term that is worked out while its record is being read."""
    _check_values(term)
    for node in term.walk():
        if isinstance(node, Measure) and not node.path.steps and node.what != "start":
            raise DeclarationError(f"{node} is not known until the record has been read")


def _check(layout: Layout, use: Use, known: set[str]) -> None:
    path = use.path
    if path.base == "root":
        return  # Which record is the root is not known until one is parsed.
    if path.up:
        if use not in layout.outer_uses:
            layout.outer_uses.append(use)
        return
    if not path.steps:
        return
    kind = resolve(Nested(layout), path.steps, use.shown)
    if not use.late and path.steps[0] not in known:
        raise DeclarationError(f"{use.shown} has not been read at this point; it must come earlier")
    if use.is_measured and any(step.is_lazy and step.name == path.steps[0] for step in layout.steps):
        raise DeclarationError(f"the place of {use.shown} is needed, so its pointer cannot be lazy")
    if use.amount is not None and kind is not None:
        _check_amount(use, use.amount, value_kind(kind))


def resolve(kind: Kind | None, steps: tuple[str | Term, ...], shown: str) -> Kind | None:
    """The kind at the end of ``steps``, or None if only the data can tell."""
    for step in steps:
        kind = kind and value_kind(kind)
        if kind is None or isinstance(kind, Choice | Custom):
            return None
        if isinstance(step, str):
            kind = _field_kind(kind, step, shown)
        elif isinstance(kind, Items | Blob):
            kind = kind.item if isinstance(kind, Items) else None
        else:
            name = ".each" if isinstance(step, Position) else f"[{step}]"
            raise DeclarationError(f"{shown} has {name} after something that is not a list")
    return kind


def _field_kind(kind: Kind, name: str, shown: str) -> Kind | None:
    if not isinstance(kind, Nested):
        hint = f"; write .each.{name} or [0].{name}" if isinstance(kind, Items) else ""
        raise DeclarationError(f"{shown} has .{name} after something that is not a record{hint}")
    fields = kind.layout.fields
    if name not in fields:
        hint = did_you_mean(name, fields) or f"; it has {', '.join(fields)}"
        raise DeclarationError(f"{shown}: {kind.layout.name} has no field {name}{hint}")
    return fields[name].kind if fields[name].stored else None


def _check_amount(use: Use, amount: Amount, kind: Kind) -> None:
    assert amount.term is not None
    path = next(path for path in paths_in(amount.term) if str(path) == use.shown)
    factor = _factor(amount.term, path)
    if factor is None or isinstance(kind, Choice | Custom):
        return
    if not isinstance(kind, Integer):
        raise DeclarationError(f"{use.shown} is not a whole number, so it cannot be a count, size or offset")
    if kind.unit is None:
        return
    if amount.unit is None and use.item_size is None and factor == 1:
        amount.unit = kind.unit
    size = amount.scale if use.item_size is None else use.item_size
    if size * factor != kind.unit.size_bytes:
        used = "items" if use.item_size is not None else amount.unit.name if amount.unit else "bytes"
        raise DeclarationError(f"{use.shown} counts {kind.unit.name}, and is used as a number of {used}")


def _factor(term: Term, path: Path) -> Fraction | None:
    """What ``path`` is multiplied by in ``term``, if that is plain to see."""
    if term == path:
        return Fraction(1)
    if not isinstance(term, Operation) or len(term.operands) != 2:
        return None
    for inner, other in (term.operands, term.operands[::-1]):
        factor = _factor(inner, path)
        if factor is None:
            continue
        number = other.value if isinstance(other, Constant) and isinstance(other.value, int) else 0
        if term.symbol in ("+", "-"):
            return factor
        if number > 0 and (term.symbol == "*" or inner is term.operands[0]):
            scale = 1 << number % 64 if term.symbol in ("<<", ">>") else number
            return {
                "*": factor * scale,
                "<<": factor * scale,
                "//": factor / scale,
                ">>": factor / scale,
            }.get(term.symbol)
    return None
