"""Checking, when a record is defined, the fields that its expressions name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter

from oldbytes.core import did_you_mean

from .._errors import DeclarationError
from .._expr.operations import COMPARISONS, Operation, Sum
from .._expr.places import Measure
from .._expr.terms import Constant, Path, Position, Term
from .._kinds.amounts import Amount
from .._kinds.base import Kind
from .._kinds.choices import Checked, Choice
from .._kinds.custom import Custom
from .._kinds.lists import Array, Items
from .._kinds.pointers import Pointed
from .._kinds.slices import Slices
from .._kinds.strings import Blob
from .._kinds.transforms import Transformed
from .._schema.derived import FromTerm, Summed
from .._schema.layout import Field, Layout, Step
from .._schema.records import Nested

_MOST_STEPS = 100_000  # To work out one computed field.
_SORTS: dict[object, str] = {
    bool: "a number",
    int: "a number",
    float: "a number",
    str: "text",
    bytes: "bytes",
}


@dataclass(frozen=True)
class Use:
    """A path in an expression. ``late`` ones are evaluated when the whole record is known."""

    path: Path
    shown: str
    late: bool = False
    is_origin: bool = False  # Whether a pointer counts from the field's place.
    is_measured: bool = False  # Whether the field's place is wanted, and not its value.
    is_decoded: bool = False
    is_passed_on: bool = False  # Whether it comes from a record inside.
    amount: Amount | None = None
    compared: tuple[object, ...] = ()  # Constants that it has to be able to equal.
    item_size: int | None = None  # Set if the amount counts items, to 0 if they vary in size.


def check_paths(layout: Layout) -> None:
    """Resolve the paths that stay inside ``layout``, and pass on those that leave it."""
    known = set(layout.parameters)
    for step in layout.steps:
        try:
            uses = list(_uses(step.kind)) if step.kind.stored else []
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
        name: {path.steps[0] for path in member.formula.paths() if path.steps}
        for name, member in layout.fields.items()
        if member.formula is not None and member.live
    }
    try:
        order = list(TopologicalSorter[object](needs).static_order())
    except CycleError as error:
        circle = error.args[1]
        reason = f"it is computed from itself: {' from '.join(reversed(circle))}"
        raise DeclarationError(reason, where=f"{layout.name}.{circle[0]}") from None
    steps: dict[object, int] = {}
    for name in order:
        formula = layout.fields[name].formula if isinstance(name, str) and name in needs else None
        steps[name] = 1 + sum(
            steps.get(path.steps[0], 0) for path in (formula.paths() if formula else ()) if path.steps
        )
        if steps[name] > _MOST_STEPS:
            raise DeclarationError("it is computed through too many others", where=f"{layout.name}.{name}")


def _check_foreseeable(step: Step, use: Use) -> None:
    kind = step.kind.bare
    entry = kind.item if isinstance(kind, Array) and (kind.count or kind.to_end) else kind
    if not isinstance(kind, Array | Nested) or entry.size is None:
        raise DeclarationError(
            f"offsets inside {use.shown} can count from it only if it is "
            "a record of a fixed size, or a counted list of such"
        )
    step.foreseen = True


def _field_uses(member: Field) -> Iterator[Use]:
    late = [term for mark in member.marks for term in mark.terms()]
    for term in [*late, member.derivation.term] if isinstance(member.derivation, FromTerm) else late:
        _check_values(term)
        yield from _uses_in(term, late=True)
    if isinstance(member.derivation, Summed):
        paths = filter(None, (member.derivation.first, member.derivation.last))
        is_decoded = member.derivation.decoded
        yield from (
            Use(path, str(path), late=True, is_measured=True, is_decoded=is_decoded) for path in paths
        )
    if member.formula is not None:
        _check_early(member.formula)
        yield from _uses_in(member.formula, late=member.live)


def _uses_in(term: Term, *, late: bool = False) -> Iterator[Use]:
    measured = {node.path for node in term.walk() if isinstance(node, Measure)}
    compared: dict[Term, tuple[object, ...]] = {}
    for node in term.walk():
        if isinstance(node, Operation) and node.symbol in (*COMPARISONS, "one_of"):
            values = tuple(operand.value for operand in node.operands if isinstance(operand, Constant))
            for operand in node.operands:
                compared[operand] = compared.get(operand, ()) + values
                _check_comparable(
                    str(operand),
                    None if isinstance(operand, Constant) else operand.type_in(lambda path: None),
                    values,
                )
    for path in term.paths():
        yield Use(path, str(path), late=late, is_measured=path in measured, compared=compared.get(path, ()))


def _tags(keys: Iterable[object]) -> tuple[object, ...]:
    flat = (
        _tags(key) if isinstance(key, tuple) else (key.start if isinstance(key, range) else key,)
        for key in keys
    )
    return tuple(tag for tags in flat for tag in tags)


def _check_comparable(shown: str, sort: type | None, values: Iterable[object]) -> None:
    """Bytes never equal text, nor either a number, so a default would silently be taken."""
    for value in values:
        own, other = _SORTS.get(sort), _SORTS.get(type(value))
        if own and other and own != other:
            hint = ""
            if isinstance(value, str | bytes) and sort in (str, bytes) and value.isascii():
                hint = f"; write {value.encode() if isinstance(value, str) else value.decode()!r}"
            raise DeclarationError(
                f"{shown} is {own} and {value!r} is {other}, so they can never match{hint}"
            )


def _uses(kind: Kind, *, in_list: bool = False) -> Iterator[Use]:
    for term in kind.terms():
        amount = next((amount for amount in kind.amounts() if amount and amount.term is term), None)
        item_size = (kind.item.size or 0) if isinstance(kind, Array) else None
        _check_term(
            kind,
            term,
            in_list=in_list or isinstance(kind, Slices) or (isinstance(kind, Array) and kind.more is term),
        )
        tags = _tags(kind.cases) if isinstance(kind, Choice) else ()
        _check_comparable(str(term), term.type_in(lambda path: None), tags)
        for use in _uses_in(term):
            if use.path is term and tags:
                yield replace(use, compared=tags)
            elif use.path.base == "item":
                found = resolve(kind.inner_kinds()[0], use.path.steps, use.shown)
                _check_comparable(use.shown, found.bare.value_class if found else None, use.compared)
            else:
                is_origin = (
                    isinstance(kind, Pointed) and isinstance(term, Measure) and term is kind.anchor.term
                )
                yield replace(use, is_origin=is_origin, amount=amount, item_size=item_size)
    if isinstance(kind, Nested):
        for use in list(kind.layout.outer_uses):
            yield replace(use, path=replace(use.path, up=max(0, use.path.up - 1)), is_passed_on=True)
    for inner in kind.inner_kinds():
        yield from _uses(inner, in_list=in_list or isinstance(kind, Items))


def _check_values(term: Term) -> None:
    if isinstance(term, Path) and not term.steps and term.base not in ("item", "previous"):
        raise DeclarationError(f"{term} is a whole record; name one of its fields, as in {term}.size")
    for child in () if isinstance(term, Measure) else term.children():
        _check_values(child)


def _check_term(kind: Kind, term: Term, *, in_list: bool) -> None:
    summed = {path for node in term.walk() if isinstance(node, Sum) for path in node.paths()}
    for path in term.paths():
        if path.base == "item" and not (
            isinstance(kind, Checked) or (isinstance(kind, Array) and kind.last is term)
        ):
            raise DeclarationError(f"{path} has a meaning only in Until(...) and Valid(...)")
        if path.is_own and path.ranged_list() and not in_list and path not in summed:
            raise DeclarationError(f"{path} describes one item, so it goes inside: list[Annotated[...]]")
    if not isinstance(kind, Nested) or not isinstance(term, Path):  # A whole record can be an argument.
        _check_early(term)


def _check_early(term: Term) -> None:
    """For a term that is worked out while its record is being read."""
    _check_values(term)
    for node in term.walk():
        if isinstance(node, Measure) and not node.path.steps and node.what != "start":
            raise DeclarationError(f"{node} is not known until the record has been read")


def _check(layout: Layout, use: Use, known: set[str]) -> None:
    path = use.path
    if path.base == "previous":
        return
    if path.base == "root":  # Which record is the root is not known until one is parsed.
        if use.compared and path.steps and use not in layout.outer_uses:
            layout.outer_uses.append(use)
        _check_comparable(
            use.shown, layout.type_of(replace(path, base="this")) if use.is_passed_on else None, use.compared
        )
        return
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
    if use.is_decoded and not any(isinstance(inner, Transformed) for inner in (kind.walk() if kind else ())):
        raise DeclarationError(f"{use.shown} has no Transform, so it has no decoded bytes")
    _check_comparable(use.shown, kind.bare.value_class if kind else None, use.compared)
    if use.amount is not None and kind is not None:
        _check_amount(use, use.amount, kind.bare)


def resolve(kind: Kind | None, steps: tuple[str | Term, ...], shown: str) -> Kind | None:
    """The kind at the end of ``steps``, or None if only the data can tell."""
    for step in steps:
        kind = kind and kind.bare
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
    if not kind.layout.is_defined:
        return None
    if name not in fields:
        hint = did_you_mean(name, fields) or f"; it has {', '.join(fields)}"
        raise DeclarationError(f"{shown}: {kind.layout.name} has no field {name}{hint}")
    return fields[name].kind if fields[name].stored else None


def _check_amount(use: Use, amount: Amount, kind: Kind) -> None:
    assert amount.term is not None
    path = next(path for path in amount.term.paths() if str(path) == use.shown)
    factor = _factor(amount.term, path)
    if factor is None or isinstance(kind, Choice | Custom):
        return
    if kind.value_class not in (int, bool):
        raise DeclarationError(f"{use.shown} is not a whole number, so it cannot be a count, size or offset")
    unit = getattr(kind, "unit", None)
    if unit is None:
        return
    if amount.unit is None and use.item_size is None and factor == 1:
        amount.unit = unit
    size = amount.scale if use.item_size is None else use.item_size
    if size * factor != unit.size_bytes:
        used = "items" if use.item_size is not None else amount.unit.name if amount.unit else "bytes"
        raise DeclarationError(f"{use.shown} counts {unit.name}, and is used as a number of {used}")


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
