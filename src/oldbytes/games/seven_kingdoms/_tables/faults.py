"""What can be wrong with a table: its columns, its row numbers and its pointers."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from oldbytes.core import Problem, Severity, join_path, uncovered

from .cells import FLAG, number
from .dbase import Table, parse_columns
from .links import Link, Tables, links_from
from .pointers import Catalogue, PointerColumn
from .schema import engine_columns

_NEEDS_PARENT = ("SACTION", "SFRAME")
"""The game's other tables ship with rows that nothing uses."""


def cell_problem(
    table: Table, position: int, column: str, code: str, message: str, severity: Severity = "error"
) -> Problem:
    return Problem(code, severity, message, file=table.file, where=table.cell_path(position, column))


def column_faults(table: Table) -> Iterator[Problem]:
    spelled = engine_columns(table.role)
    if spelled is None:
        return
    expected, found = parse_columns(spelled), list(table.columns.values())[1:]
    known = {column.name for column in expected}
    where = join_path(table.path, "header", "columns")
    for position, wanted in enumerate(expected):
        column = found[position] if position < len(found) else None
        if column is None or column.width != wanted.width or column.name in known - {wanted.name}:
            message = (
                f"expected {wanted} as column {position + 1} of {table.role}, found {column or 'none'}. "
                "The game's columns are fixed, so it would misread every row; restore their order and widths"
            )
            yield Problem("changed-columns", "error", message, file=table.file, where=where)
            return
    if different := [str(column) for column in found if str(column) not in map(str, expected)]:
        message = (
            f"{table.role} has columns that the game does not know: {', '.join(different)}; restore them"
        )
        yield Problem("changed-columns", "warning", message, file=table.file, where=where)


def cell_faults(table: Table) -> Iterator[Problem]:
    for position, row in enumerate(table.rows if table.role else ()):
        if row[FLAG] == "*":
            message = "this row is marked as deleted, but the game still uses it; remove the row itself"
            where = join_path(table.path, "rows", position)
            yield Problem("deleted-row", "warning", message, file=table.file, where=where)


def range_faults(table: Table, tables: Tables) -> Iterator[Problem]:
    for link in links_from(table, tables):
        row_count = len(tables[link.target].rows)
        for position, used in _used_rows(link, table):
            if _is_outside(used, row_count):
                rows = f"row {used.stop}" if len(used) == 1 else f"rows {used.start + 1} to {used.stop}"
                message = f"it refers to {rows} of {link.target}, which has rows 1 to {row_count}; correct it"
                yield cell_problem(table, position, link.first or "", "bad-row-range", message)


def _used_rows(link: Link, table: Table) -> Iterator[tuple[int, range]]:
    """The position of each row that has this link, and those that its numbers lead to."""
    for position, row in enumerate(table.rows):
        if link.first and link.applies_to(row):
            first = number(row[link.first])
            count = (
                number(row[link.count]) - link.count_bias * bool(first) if link.count else int(bool(first))
            )
            yield position, range(first - 1, first - 1 + count)


def _is_outside(used: range, row_count: int) -> bool:
    return used.stop < used.start or (bool(used) and (used.start < 0 or used.stop > row_count))


def link_faults(table: Table, tables: Tables) -> Iterator[Problem]:
    yield from range_faults(table, tables)
    for link in links_from(table, tables):
        if link.first:
            yield from _faults_of_link(link, link.first, table, tables[link.target])


def _faults_of_link(link: Link, column: str, table: Table, target: Table) -> Iterator[Problem]:
    groups = link.groups(target)
    keys = [link.key_of(row) for row in target.rows]
    run_starts = [*(at for at in range(1, len(keys)) if keys[at] != keys[at - 1]), len(keys)]
    claims, excused = [], set()
    for position, used in _used_rows(link, table):
        key = link.key_in(table.rows[position])
        if _is_outside(used, len(target.rows)):
            excused.add(key)
            continue
        claims.append((used.start, used.stop))
        stranger = (
            run_starts[bisect_right(run_starts, used[0])] if used and keys[used[0]] == key else used.start
        )
        if stranger in used:
            owner = "/".join(keys[stranger])
            message = (
                f"this row names {'/'.join(key) or 'nothing'}, but the game goes by the number, and row "
                f"{stranger + 1} of {link.target} is {owner}; correct the name or the number"
            )
            yield cell_problem(table, position, column, "wrong-row", message, "warning")
        elif not used and key[0] and (link.must_resolve or key in groups):
            message = (
                f"this row names {'/'.join(key)}, but has no number for it in {link.target}; correct one"
            )
            yield cell_problem(table, position, column, "wrong-row", message, "warning")
    gaps = uncovered(claims, 0, len(keys)) if link.target in _NEEDS_PARENT else ()
    if unused := [at for gap in gaps for at in range(*gap) if keys[at] not in excused]:
        message = (
            f"no row of {table.role} leads to this row ({len(unused)} such), so the game never uses it; "
            f"check its {link.key.replace(' ', ', ')}"
        )
        yield cell_problem(target, min(unused), link.key.split()[0], "unused-row", message, "warning")


def pointer_faults(
    table: Table, column: PointerColumn, positions: Iterable[int], catalogue: Catalogue
) -> Iterator[Problem]:
    for position in positions:
        row = table.rows[position]
        pointer = row[column.pointer]
        spot = catalogue.by_pointer.get(pointer)
        if spot is None and (pointer or row[column.name].strip()):
            message = (
                f"no picture starts at offset {pointer or '(blank)'} of {catalogue.file}, "
                "so the game would draw garbage or crash; restore both files from the same version"
            )
            yield cell_problem(table, position, column.pointer, "bad-pointer", message)
        elif spot:
            for name, size in zip(column.sizes, spot.size, strict=False):
                if number(row[name]) != size:
                    message = f"the picture in {catalogue.file} has {size}, not {row[name] or 0}; set it"
                    yield cell_problem(table, position, name, "wrong-picture-size", message)
