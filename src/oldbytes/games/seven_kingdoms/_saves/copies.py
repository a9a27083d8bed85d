"""Keeping a saved game in step with the tables.

A save has an entry for each row of some tables, with what each nation knows of it and with copies of its
numbers. `detach` takes out what only repeats the tables, and `attach` puts in what other tables say.
"""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from oldbytes.core import Problem
from oldbytes.layout import Record, describe

from .._format.game_folder import RESOURCE, Files, base_name, locate
from .._format.layouts import NamedArchive
from .._tables.cells import number
from .._tables.dbase import Row, Table
from .._tables.schema import engine_columns
from .layouts import SavedFirm, SavedGame, SavedGod, SavedTech, SavedTechClass, SavedUnit

SET_FILE = "STD.SET"
SUFFIXES = (".SCN", ".TUT")
_FOLDERS = ("SCENARIO", "SCENARI2", "TUTORIAL")
_AS_THE_TABLE = -1
SECOND_EDITION = 200
"""An older save has the rows of its day, and the engine takes any later ones from the tables."""


class _Section(NamedTuple):
    field: str
    record: type[Record]
    shipped_rows: int
    columns: Mapping[str, str]
    """The column that each field is a copy of."""
    can_grow: bool = True


_SECTIONS = {
    "UNIT": _Section("units", SavedUnit, 44, {}),
    "FIRM": _Section(
        "firms",
        SavedFirm,
        10,
        {
            "terrain": "TERA_TYPE",
            "lives_in_town": "LIVEINTOWN",
            "hit_points": "HITPOINTS",
            "setup_cost": "SETUP_COST",
            "year_cost": "YEAR_COST",
            "links_to_town": "LINKTOTOWN",
        },
        can_grow=False,
    ),
    "TECHCLAS": _Section("tech_classes", SavedTechClass, 2, {}),
    "TECH": _Section(
        "techs",
        SavedTech,
        8,
        {
            "tech_class": "CLASSID",
            "highest_level": "MAXTECHLVL",
            "complexity": "COMPLEXLVL",
            "unit": "UNITID",
            "firm": "FIRMID",
            "parent_unit": "PUNITID",
            "parent_firm": "PFIRMID",
            "parent_level": "PLEVEL",
        },
    ),
    "GOD": _Section(
        "gods",
        SavedGod,
        10,
        {
            "race": "RACE_ID",
            "unit": "UNIT_ID",
            "exist_points": "EXISTPRAY",
            "power_points": "POWERPRAY",
            "can_cast": "CANCAST",
            "cast_range": "CASTRANGE",
        },
    ),
}


class Copy(NamedTuple):
    """What a save holds of one row."""

    values: dict[str, int]
    start: dict[str, int]
    """What else a new game gives it, if that is not 0."""


Copies: TypeAlias = dict[str, list[Copy]]
"""By table."""


def saves_of(files: Files, set_file: str) -> list[str]:
    """The scenarios and tutorials that the game plays with this set of tables."""
    game, folder = posixpath.split(posixpath.dirname(set_file))
    if base_name(set_file) != SET_FILE or base_name(folder) != RESOURCE:
        return []
    folders = (spelled for name in _FOLDERS for spelled in (name, name.lower(), name.title()))
    names = (name for place in folders for name in files.beside(posixpath.join(game, place, "")))
    return list(
        dict.fromkeys(files.find(name) or name for name in names if base_name(name).endswith(SUFFIXES))
    )


def has_saves(files: Files, table_file: str) -> bool:
    """Whether the game that a table belongs to has any."""
    found = locate(files, table_file, SET_FILE)
    return bool(found and saves_of(files, found))


def set_of(files: Files, save: str) -> str | None:
    """The set of tables that the game plays this scenario or tutorial with."""
    found = locate(files, save, SET_FILE)
    return found if found and save in saves_of(files, found) else None


def copies_in(table_set: bytes) -> Copies:
    archive = NamedArchive.parse(table_set)
    payloads = {
        slot.name: entry for slot, entry in reversed([*zip(archive.index, archive.entries, strict=False)])
    }
    tables = {role: Table.decode(payloads[role], role) for role in _SECTIONS if role in payloads}
    rows = {role: table.rows for role, table in tables.items() if _has_engine_columns(table)}
    copies = {role: [_copy_of(row, _SECTIONS[role]) for row in rows[role]] for role in rows}
    for firm in copies.get("FIRM", ()):
        firm.values["is_buildable"] = int(firm.values["setup_cost"] > 0)
    classes = [tech.values["tech_class"] for tech in copies.get("TECH", ())]
    for class_number, copy in enumerate(copies.get("TECHCLAS", ()), 1):
        first = classes.index(class_number) + 1 if class_number in classes else 0
        copy.values.update(first_tech=first, tech_count=classes.count(class_number))
    return copies


def _has_engine_columns(table: Table) -> bool:
    return table.has(*(column.partition(":")[0] for column in (engine_columns(table.role) or "").split()))


def _copy_of(row: Row, section: _Section) -> Copy:
    values = {field: number(row[column]) for field, column in section.columns.items()}
    return Copy(values, {"levels": int(row.get("ALL_KNOW") == "1"), "icon": int(bool(row.get("ICONNAME")))})


def row_counts(copies: Copies) -> dict[str, int]:
    return {role: len(rows) for role, rows in copies.items()}


def _fitted(record: type[Record]) -> Callable[[str, int], int]:
    """A number as the engine stores it in a field, which may be too small for it."""
    halves = {field.name: 128 << 8 * ((field.size_bytes or 1) - 1) for field in describe(record).fields}
    return lambda field, value: (value + halves[field]) % (2 * halves[field]) - halves[field]


def _new_entry(section: _Section, position: int, copy: Copy) -> Record:
    """As a new game starts with it. The game has one picture for all research."""
    fields = {field.name: field for field in describe(section.record).fields if field.constant is None}
    fit = _fitted(section.record)
    given = {"number": position + 1, **copy.start, **copy.values}
    values = {name: fit(name, given.get(name, 0)) for name in fields}
    return section.record(
        **{
            name: [value] * fields[name].shape[0] if fields[name].shape else value
            for name, value in values.items()
        }
    )


def _sections(save: SavedGame, copies: Copies) -> Iterator[tuple[_Section, list[Any], list[Copy]]]:
    for role, rows in copies.items():
        yield _SECTIONS[role], getattr(save, _SECTIONS[role].field), rows


def detach(data: bytes, copies: Copies) -> bytes:
    """The save without the entries of added rows that nobody has used, and with -1 for each true copy.

    It is then the same whatever a mod did to the tables, and what a scenario has of its own stays.
    """
    save = SavedGame.parse(data)
    for section, entries, rows in _sections(save, copies):
        while (
            section.can_grow
            and section.shipped_rows < len(entries) <= len(rows)
            and entries[-1] == _new_entry(section, len(entries) - 1, rows[len(entries) - 1])
        ):
            entries.pop()
        fit = _fitted(section.record)
        for entry, copy in zip(entries, rows, strict=False):
            for field, value in copy.values.items():
                if getattr(entry, field) == fit(field, value):
                    setattr(entry, field, _AS_THE_TABLE)
    return save.build()


def attach(data: bytes, copies: Copies) -> bytes:
    """The save with an entry for each new row, and with the tables' numbers where `detach` took some out."""
    save = SavedGame.parse(data)
    for section, entries, rows in _sections(save, copies):
        fit = _fitted(section.record)
        for entry, copy in zip(entries, rows, strict=False):
            for field, value in copy.values.items():
                if getattr(entry, field) == _AS_THE_TABLE:
                    setattr(entry, field, fit(field, value))
        if section.can_grow and save.version >= SECOND_EDITION:
            entries += [_new_entry(section, at, rows[at]) for at in range(len(entries), len(rows))]
    return save.build()


def stale_faults(save: SavedGame, copies: Copies, file: str) -> Iterator[Problem]:
    for role, rows in copies.items() if save.version >= SECOND_EDITION else ():
        section = _SECTIONS[role]
        if (count := len(getattr(save, section.field))) == len(rows):
            continue
        if count > len(rows):
            cure = "put the rows back"
        elif section.can_grow:
            cure = f"give it the new ones with: oldbytes do FILE fit_to tables={RESOURCE}/{SET_FILE}"
        else:
            cure = "such rows cannot be added to a save, so take them out"
        message = (
            f"it was saved with {count} rows in {role}, which has {len(rows)}, "
            f"so the game would refuse or misread it; {cure}"
        )
        yield Problem("stale-save", "error", message, file=file, where=section.field)
