"""Meeting a pass's demands, by running expressions backwards."""

from __future__ import annotations

import re
from typing import Any

from oldbytes.core import brief, limits

from .._errors import BuildError, path_text
from .._expr.scope import Scope
from .._expr.terms import EvaluationError, Operation, Path, Term
from .._schema.specs import Const, Derived, Role
from .writer import Cell, Demand, Writing


def settle(writing: Writing) -> bool:
    """Rewrite what the demands name. True if the pass's bytes stand; raises on a contradiction."""
    all_met = True
    for demand in writing.demands:
        try:
            wanted = demand.wanted()
            if isinstance(demand.target, Cell):
                writing.assign(demand.target, "value", wanted)
            elif demand.target.evaluate(demand.scope) != wanted:
                all_met = False
                _solve(writing, demand, demand.target, wanted)
        except EvaluationError:
            all_met = False  # It may come right once other demands are met.
    for derive in writing.derivations:
        derive()
    if not writing.settled():
        return False
    if not all_met:
        writing.contradicted = True
        for demand in writing.demands:
            _verify(demand)
    return True


def _verify(demand: Demand) -> None:
    target = demand.target
    try:
        wanted = demand.wanted()
        found = target.value if isinstance(target, Cell) else target.evaluate(demand.scope)
    except EvaluationError as error:
        raise BuildError(str(error), where=path_text(demand.trail)) from None
    if found != wanted:
        name = str(target)
        said = f"the declaration says {name}" if name == repr(found) else f"{name} is {brief(found)}"
        meaning = re.sub(r"\b(1 [a-z]+)s\b", r"\1", demand.meaning.format(brief(wanted)))
        reason = f"{meaning}, but {said}"
        raise BuildError(reason, where=path_text(demand.trail))


def _solve(writing: Writing, demand: Demand, term: Term, wanted: Any) -> None:
    scope = demand.scope
    if isinstance(term, Path):
        role = _role(term, scope)
        if not isinstance(role, Const) and (isinstance(role, Derived) or not demand.polite):
            writing.assign(*term.slot(scope), wanted)
    elif isinstance(term, Operation) and term.symbol == "length_of":
        _resize(writing, demand, term.operands[0], wanted)
    elif isinstance(term, Operation):
        side = _unknown_side(term, scope)
        if side is not None:
            operand = _invert(term, side, wanted, scope)
            if operand is not None:
                _solve(writing, demand, term.operands[side], operand)


def _resize(writing: Writing, demand: Demand, items: Term, length: int) -> None:
    """A derived list of numbers, such as a table of offsets, grows and shrinks as needed."""
    if isinstance(items, Path) and isinstance(_role(items, demand.scope), Derived):
        old = list(items.evaluate(demand.scope))
        if all(isinstance(number, int) for number in old):
            limits.require("member_bytes", 8 * length, f"the size in bytes of {items}")
            writing.assign(*items.slot(demand.scope), (old + [0] * length)[:length])


def _role(path: Path, scope: Scope) -> Role | None:
    """The role of the last named field on ``path``."""
    for at in reversed(range(len(path.steps))):
        name = path.steps[at]
        if isinstance(name, str):
            holder = Path(path.base, path.up, path.steps[:at]).evaluate(scope)
            field = holder._layout_.fields.get(name) if hasattr(holder, "_layout_") else None
            if field is None or not field.stored:
                return Const(None)
            role: Role | None = field.role
            return role
    return Const(None)


def is_derived(term: Term, scope: Scope) -> bool:
    """Whether ``term`` rests on a field that is declared ``derived()``."""
    return any(isinstance(_role(path, scope), Derived) for path in _unknowns(term))


def _unknowns(term: Term) -> list[Path]:
    if isinstance(term, Path):
        return [term]
    if isinstance(term, Operation) and term.symbol != "length_of":
        return [path for operand in term.operands for path in _unknowns(operand)]
    return []


def _unknown_side(term: Operation, scope: Scope) -> int | None:
    """Which operand to solve for: the one with the only field, or the only derived one."""
    found = [(side, path) for side, part in enumerate(term.operands) for path in _unknowns(part)]
    if len(found) > 1:
        found = [(side, path) for side, path in found if isinstance(_role(path, scope), Derived)]
    return found[0][0] if len(found) == 1 else None


def _invert(term: Operation, side: int, wanted: Any, scope: Scope) -> Any:
    """The operand that makes ``term`` come to ``wanted``, or None if there is no one answer."""
    symbol = term.symbol
    if symbol == "bool":
        return _invert_truth(term.operands[0], wanted, scope)
    if symbol == "~":
        return not wanted if isinstance(wanted, bool) else ~wanted
    if len(term.operands) != 2:
        return None
    known = term.operands[1 - side].evaluate(scope)
    if symbol == "==" and wanted is True:
        return known
    if not isinstance(known, int):
        return None
    match symbol, side:
        case "+", _:
            return wanted - known
        case "-", 0:
            return wanted + known
        case "-", 1:
            return known - wanted
        case "*", _ if known and wanted % known == 0:
            return wanted // known
        case "<<", 0 if wanted % (1 << known) == 0:
            return wanted >> known
        case "^", _:
            return wanted ^ known
        case "&", _ if wanted & ~known == 0:
            return term.operands[side].number(scope) & ~known | wanted
    return None


def _invert_truth(condition: Term, wanted: bool, scope: Scope) -> Any:
    """A flag is set to True or False, and ``flags & 4`` to 4 or 0."""
    if wanted and isinstance(condition, Operation) and condition.symbol == "&":
        mask = condition.operands[1].evaluate(scope)
        return mask if not _unknowns(condition.operands[1]) else None
    return wanted
