"""Between row numbers, which the engine reads, and names, which survive inserts and merges."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from oldbytes.core import InvalidValueError, did_you_mean

from .cells import number
from .dbase import Row, Table
from .links import Key, Link, Tables, links_from
from .overrides import as_literal, literal

_SKIP = re.compile(r"(.*)\+([0-9]{1,6})")
_IN_STEP = {"FBUILD": "FDBUILD"}
"""The engine uses one row number for a building and for its destruction."""


class _Resolver:
    """Finds the rows that one link leads to, in the tables as they are now."""

    def __init__(self, link: Link, tables: Tables, former_units: Sequence[str] = ()) -> None:
        self.link = link
        self.table = tables[link.table]
        self.target = tables[link.target]
        self.groups = link.groups(self.target)
        if link.target == "UNIT":
            # UNIT's rows never move, so a unit that was given another sprite still answers to its old code.
            for position, code in reversed(list(enumerate(former_units[: len(self.target.rows)]))):
                key = (code.strip().upper(),)
                if key[0]:
                    self.groups[key] = [position, *(p for p in self.groups.get(key, ()) if p != position)]

    def rows(self) -> Iterator[Row]:
        return filter(self.link.applies_to, self.table.rows)

    def wanted(self, row: Row, override: str) -> tuple[Key, int]:
        """The key that a row asks for, and how many of the rows that have it to pass over."""
        if not override.strip():
            return self.link.key_in(row), 0
        skipping = _SKIP.fullmatch(override.strip())
        name, skip = (skipping[1], int(skipping[2])) if skipping else (override, 0)
        return tuple(part.strip().upper() for part in name.split("/")), skip

    def positions(self, row: Row, override: str = "") -> Sequence[int] | None:
        """The rows that ``row`` refers to; None if it names one that should be there and is not."""
        key, skip = self.wanted(row, override)
        found = self.groups.get(key, [])[skip:]
        return None if not found and (override.strip() or (key[0] and self.link.must_resolve)) else found

    def first(self, positions: Sequence[int]) -> str:
        return self.link.spell(positions[0]) if positions else self.link.no_first

    def count(self, positions: Sequence[int]) -> str:
        return str(len(positions) + self.link.count_bias) if positions else self.link.no_count

    def override_for(self, row: Row, cell: str) -> str:
        """The least that must be said for `positions` to lead to the number in ``cell``."""
        candidates = [""]
        if 0 <= (position := number(cell) - 1) < len(self.target.rows):
            key = self.link.key_of(self.target.rows[position])
            if key in self.groups:
                skip = self.groups[key].index(position)
                candidates.append("/".join(key) + (f"+{skip}" if skip else ""))
        for candidate in candidates:
            found = self.positions(row, candidate)
            if found is not None and self.first(found) == cell and as_literal(candidate) is None:
                return candidate
        return literal(cell)

    def missing(self, row: Row, override: str) -> InvalidValueError:
        name = "/".join(self.wanted(row, override)[0])
        others = (known for key in self.groups if (known := "/".join(key)) != name)
        hint = did_you_mean(name, others) or "; add that row, or change this one"
        error = InvalidValueError(
            f"{self.link.target} has no row whose {self.link.key} is {override.strip() or name}{hint}",
            code="unknown-row",
        )
        column = self.link.first if override.strip() and self.link.first else self.link.by.split()[0]
        self.table.blame(error, row, column)
        return error


def _resolvers(tables: Tables, former_units: Sequence[str] = ()) -> Iterator[_Resolver]:
    for table in tables.values():
        for link in links_from(table, tables):
            yield _Resolver(link, tables, former_units)


def _is_run(positions: Sequence[int]) -> bool:
    return not positions or positions[-1] - positions[0] == len(positions) - 1


def numbers_to_names(tables: Tables) -> None:
    """Empty every cell that `names_to_numbers` would work out again, and put overrides in the others."""
    for resolver in _resolvers(tables):
        link = resolver.link
        for row in resolver.rows():
            override = ""
            if link.first:
                override = row[link.first] = resolver.override_for(row, row[link.first])
            if link.count:
                found = resolver.positions(row, override) if as_literal(override) is None else None
                derivable = found is not None and (not link.first or _is_run(found))
                agrees = derivable and resolver.count(found or ()) == row[link.count]
                row[link.count] = "" if agrees else literal(row[link.count])


def names_to_numbers(tables: Tables, former_units: Sequence[str] = ()) -> None:
    """Bring together the rows that must be adjacent, then fill in every number.

    ``former_units`` are the sprite codes that UNIT's rows had when the other tables were written.
    """
    for resolver in _resolvers(tables):
        if resolver.link.first and resolver.link.count:
            _gather_for(resolver, tables)
    for resolver in _resolvers(tables, former_units):
        for row in resolver.rows():
            _number_row(resolver, row)


def _number_row(resolver: _Resolver, row: Row) -> None:
    link = resolver.link
    override = row[link.first] if link.first else ""
    first = as_literal(override)
    found = resolver.positions(row, override if first is None else "")
    if first is None and found is None:
        raise resolver.missing(row, override)
    if link.first:
        row[link.first] = resolver.first(found or ()) if first is None else first
    if link.count:
        count = as_literal(row[link.count])
        row[link.count] = (row[link.count].strip() or resolver.count(found or ())) if count is None else count


def _gather_for(resolver: _Resolver, tables: Tables) -> None:
    link = resolver.link
    assert link.first
    assert link.count
    counted = (row for row in resolver.rows() if not row[link.count].strip())
    wanted = [resolver.wanted(row, row[link.first]) for row in counted if as_literal(row[link.first]) is None]
    scattered = {key for key, skip in wanted if not _is_run(resolver.groups.get(key, [])[skip:])}
    if scattered:
        _gather(resolver.target, scattered, resolver.groups)
        if (partner := tables.get(_IN_STEP.get(link.target, ""))) and partner.has(*link.key.split()):
            _gather(partner, scattered, link.groups(partner))


def _gather(table: Table, keys: set[Key], groups: Mapping[Key, Sequence[int]]) -> None:
    """Move the rows with each key to the longest run of them, keeping their order."""
    ranks = list(range(len(table.rows)))
    for key in keys & groups.keys():
        runs = groupby(enumerate(groups[key]), lambda pair: pair[1] - pair[0])
        _, anchor = max((list(run) for _, run in runs), key=len)[0]
        for position in groups[key]:
            ranks[position] = anchor
    table.rows[:] = [table.rows[position] for position in sorted(range(len(ranks)), key=ranks.__getitem__)]


def follow_name(tables: Tables, table: Table, row: Row, column: str) -> None:
    """Bring a row's numbers into step with the name that was just put in its ``column``."""
    for link in links_from(table, tables):
        if link.applies_to(row) and column in (*link.by.split(), link.subject_type and "SUBJ_TYPE"):
            resolver = _Resolver(link, tables)
            found = resolver.positions(row)
            if found is None:
                raise resolver.missing(row, "")
            if link.count and not (found and _is_run(found)):
                continue  # The row was renamed, and keeps the rows that it had.
            if link.first:
                row[link.first] = resolver.first(found)
            if link.count:
                row[link.count] = resolver.count(found)
