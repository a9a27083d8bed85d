"""The kinds of rule that hold for a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter

from oldbytes.core import Problem

from .._tables.cells import number
from .._tables.dbase import Table
from .._tables.faults import cell_problem
from .._tables.links import Tables
from .._tables.order import order_column, unordered_groups

EVERY_TABLE = "*"
_TOTALS = ("total", "totals", "grand total", "sum")


@dataclass(frozen=True)
class TableRule:
    tables: str
    columns: str

    def faults(self, table: Table, others: Tables) -> Iterator[Problem]:
        raise NotImplementedError


@dataclass(frozen=True)
class Within(TableRule):
    least: int
    most: int
    what: str = ""
    shipped: tuple[str, str] | None = None
    """The first cell of a row that the game came with, and the value with which it breaks the rule."""

    def faults(self, table: Table, others: Tables) -> Iterator[Problem]:
        for column in self.columns.split():
            cells = [row[column] for row in table.rows]
            wrong = {cell for cell in set(cells) if not self.least <= number(cell) <= self.most}
            for position, cell in enumerate(cells if wrong else ()):
                if cell in wrong and (table.rows[position][table.names[0]], cell) != self.shipped:
                    message = (
                        f"the game has room for {self.least} to {self.most}{self.what and ' '}{self.what} "
                        f"here, and {_name_of(table, position)} has {number(cell)}"
                    )
                    yield cell_problem(table, position, column, "out-of-range", message)


def _name_of(table: Table, position: int) -> str:
    return f"row {position + 1} ({table.rows[position][table.names[0]].strip() or 'no name'})"


@dataclass(frozen=True)
class MostRows(TableRule):
    most: int

    def faults(self, table: Table, others: Tables) -> Iterator[Problem]:
        if len(table.rows) > self.most:
            message = f"{table.role} has {len(table.rows):,} rows, and the game has room for {self.most:,}"
            yield Problem("too-many", "error", message, file=table.file, where=table.path or None)


@dataclass(frozen=True)
class Refers(TableRule):
    """The engine follows this row number without looking whether there is one."""

    what: str

    def faults(self, table: Table, others: Tables) -> Iterator[Problem]:
        for position, row in enumerate(table.rows):
            if not number(row[self.columns]):
                message = (
                    f"{_name_of(table, position)} has no {self.what}, and the game needs one; "
                    "if the row is a total or a remark, remove it"
                )
                yield cell_problem(table, position, self.columns, "incomplete-row", message)


@dataclass(frozen=True)
class NoTotal(TableRule):
    """A total that was left under a sheet is known by its label or, in any language, by its sums."""

    def faults(self, table: Table, others: Tables) -> Iterator[Problem]:
        if len(table.rows) < 2:
            return
        *rows, last = table.rows
        summed = [
            name
            for name in table.names
            if table.columns[name].is_number
            and len(terms := [term for row in rows if (term := number(row[name]))]) > 2
            and 0 < sum(terms) == number(last[name])
        ]
        if len(summed) > 1 or last[table.names[0]].strip(" :").lower() in _TOTALS:
            message = f"{_name_of(table, len(rows))} looks like the total of the others; remove it"
            yield cell_problem(table, len(rows), table.names[0], "incomplete-row", message)


@dataclass(frozen=True)
class Unique(TableRule):
    def exempt(self, others: Tables) -> set[str]:
        """The values of the first column that may repeat."""
        return set()

    def faults(self, table: Table, others: Tables) -> Iterator[Problem]:
        columns = self.columns.split()
        keys = ["\0".join(cells).upper() for cells in map(itemgetter(*columns, columns[0]), table.rows)]
        exempt = self.exempt(others)
        firsts: dict[str, int] = {}
        for position, key in enumerate(keys):
            if (
                firsts.setdefault(key, position) != position
                and table.rows[position][columns[0]] not in exempt
            ):
                name = "/".join(table.rows[position][column] for column in columns)
                message = (
                    f"rows {firsts[key] + 1} and {position + 1} are both {name}; "
                    "keep one, as after a merge, or change one"
                )
                yield cell_problem(table, position, columns[0], "duplicate-row", message)


class UniqueButForWeapons(Unique):
    """A weapon has its attacks once for each level of research."""

    def exempt(self, others: Tables) -> set[str]:
        units = others["UNIT"].rows if "UNIT" in others else []
        return {unit.get("SPRITE", "") for unit in units if unit.get("CLASS") == "WEAPON"}


@dataclass(frozen=True)
class InOrder(TableRule):
    def faults(self, table: Table, others: Tables) -> Iterator[Problem]:
        for name, positions in unordered_groups(table).items():
            column = order_column(table) or ""
            message = f"the game takes the rows of {name} as they lie, not by {column}; sort them by that"
            yield cell_problem(table, positions[0], column, "out-of-order", message)


@dataclass(frozen=True)
class Actions(TableRule):
    directions: dict[str, int]
    """How many the engine has room for in each action."""

    def faults(self, table: Table, others: Tables) -> Iterator[Problem]:
        for position, row in enumerate(table.rows):
            action, direction = row["ACTION"], number(row["DIRID"])
            if action not in self.directions:
                message = f"the game has no action {action!r}; it has {', '.join(self.directions)}"
                yield cell_problem(table, position, "ACTION", "unknown-action", message)
            elif not 0 <= direction < self.directions[action]:
                message = f"{action} has the directions 0 to {self.directions[action] - 1}, not {direction}"
                yield cell_problem(table, position, "DIRID", "unknown-action", message)


@dataclass(frozen=True)
class Groups(TableRule):
    """Names that lie under headings, each of which is one of ``marks`` and a people's code."""

    marks: tuple[str, ...]
    most: int | None = None

    def faults(self, table: Table, others: Tables) -> Iterator[Problem]:
        names = [row[self.columns] for row in table.rows]
        races = [row.get("CODE") for row in others["RACE"].rows] if "RACE" in others else []
        headings = {f"{mark}{race}" for mark in self.marks for race in races}
        starts = [position for position, name in enumerate(names) if name.startswith("@")]
        unsort = "each name belongs to the heading above it, so if you sorted the table, undo that"
        found = (
            [(0, "bad-group", f"it comes before any heading; {unsort}")] if names and 0 not in starts else []
        )
        for start, stop in zip(starts, [*starts[1:], len(names)], strict=False):
            name, count = names[start], stop - start - 1
            if races and name not in headings:
                found.append(
                    (start, "bad-group", f"{name} is not {' or '.join(self.marks)} and a CODE of RACE")
                )
            elif names.index(name) != start:
                found.append((start, "bad-group", f"{name} is there twice, and the game takes only one"))
            elif not count:
                found.append((start, "bad-group", f"{name} has no names; {unsort}"))
            elif self.most and count > self.most:
                found.append(
                    (start, "too-many", f"{name} has {count} names, and there is room for {self.most}")
                )
        for position, code, message in found:
            yield cell_problem(table, position, self.columns, code, message)
