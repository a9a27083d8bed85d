"""The faults that show only in a whole game: files and entries that a table names and that are not there."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from oldbytes.core import Document, Error, HasMembers, Problem, Workspace

from . import _manifest as formats
from ._documents._table import TableDocument
from ._places import RESOURCE, base_name, locate, stem
from ._tables._dbase import Table
from ._tables._faults import cell_problem
from ._tables._pointers import locate_pictures

_FONTS = ("STD", "SAN", "MID", "SMAL", "NEWS", "CASA")
_SOUND_ARCHIVES = ("A_WAVE1.RES", "A_WAVE2.RES")
_GROUND_ARCHIVES = ("I_TPICT1.RES", "I_TPICT2.RES", "I_TPICT3.RES")
_TUTORIAL_ARCHIVES = ("TUT_TEXT.RES", "TUT_INTR.RES", "TUT_PICT.RES")
_LISTED = 8


def check_game(workspace: Workspace) -> Iterator[Problem]:
    for document in workspace.documents():
        if document.format in (formats.SET, formats.DBF):
            tables = list(_readable_tables(document))
            for table in tables:
                yield from _missing_picture_files(table)
                yield from _missing_names(workspace, table.content)
            yield from _set_faults(document, {table.role: table.content for table in tables})


def _readable_tables(document: Document) -> Iterator[TableDocument]:
    """A damaged one reports that itself."""
    candidates = [document]
    with suppress(Error):
        if archive := document.ability(HasMembers):
            candidates = [document.member(position) for position in range(len(archive.members()))]
    for candidate in candidates:
        with suppress(Error):
            if isinstance(candidate, TableDocument) and candidate.content.role:
                yield candidate


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    return ", ".join(names[:_LISTED]) + (f" and {len(names) - _LISTED} more" if len(names) > _LISTED else "")


def _missing_picture_files(document: TableDocument) -> Iterator[Problem]:
    table = document.content
    for file, (column, positions) in document.pointing_rows.items():
        found = locate_pictures(document.workspace, table.file, file)
        users = [position for position in positions if table.rows[position][column.pointer]]
        if users and (found is None or document.picture_file(file) is None):
            fault = "is missing" if found is None else "is not a picture file"
            message = f"{file}, which {table.role} points into, {fault}; restore it"
            yield cell_problem(table, users[0], column.pointer, "missing-file", message)


def _missing_names(workspace: Workspace, table: Table) -> Iterator[Problem]:
    if table.role == "SOUNDRES" and table.has("FILENAME"):
        yield from _missing_entries(workspace, table, "FILENAME", _SOUND_ARCHIVES, "missing-sound")
    elif table.role == "TOWNLAY" and table.has("GROUNDNAME"):
        for archive in _GROUND_ARCHIVES:
            yield from _missing_entries(workspace, table, "GROUNDNAME", (archive,), "missing-entry")
    elif table.role == "TUT_LIST" and table.has("CODE"):
        for archive in _TUTORIAL_ARCHIVES:
            yield from _missing_entries(workspace, table, "CODE", (archive,), "missing-entry")
        yield from _missing_files(workspace, table, "CODE", ["{}.TUT"], "TUTORIAL", "missing-file")
    elif table.role == "LOCALE" and table.has("FONTSET"):
        patterns = [f"FNT_{font}_{{}}.RES" for font in _FONTS]
        yield from _missing_files(workspace, table, "FONTSET", patterns, RESOURCE, "missing-font")


def _missing_entries(
    workspace: Workspace, table: Table, column: str, archives: tuple[str, ...], code: str
) -> Iterator[Problem]:
    """The rows whose ``column`` names an entry that none of ``archives`` has."""
    files = {name: locate(workspace, table.file, name) for name in archives}
    try:
        holders = [workspace.document(file).ability(HasMembers) for file in files.values() if file]
        present = {member.name for holder in holders if holder for member in holder.members()}
    except Error:
        return
    wanted = {position: row[column].strip() for position, row in enumerate(table.rows)}
    missing = {position: name for position, name in wanted.items() if name and name not in present}
    if missing and (absent := [name for name, file in files.items() if file is None]):
        names = _listed(dict.fromkeys(missing.values()))
        message = f"{' and '.join(absent)} is missing, and with it {names}; restore it"
        yield cell_problem(table, min(missing), column, code, message)
        return
    for position, name in missing.items():
        message = f"there is no entry {name} in {' or '.join(archives)}; add it, or change this row"
        yield cell_problem(table, position, column, code, message)


def _missing_files(
    workspace: Workspace, table: Table, column: str, patterns: list[str], folder: str, code: str
) -> Iterator[Problem]:
    for position, row in enumerate(table.rows):
        names = [pattern.format(row[column].strip()) for pattern in patterns if row[column].strip()]
        if missing := [name for name in names if locate(workspace, table.file, name, folder) is None]:
            subject = f"the language {row['LANG']}" if table.has("LANG") else "this row"
            message = (
                f"{folder} lacks {_listed(missing)} for {subject}; add what is missing, or remove the row"
            )
            yield cell_problem(table, position, column, code, message)


def _set_faults(document: Document, tables: dict[str, Table]) -> Iterator[Problem]:
    header = tables.get("HEADER")
    if header and header.rows and header.has("CODE") and base_name(document.file).endswith(".SET"):
        code = header.rows[0]["CODE"].strip()
        if code.upper() != stem(document.file):
            message = (
                f"the game reads every .SET file here, then opens the one that its code names, {code}.SET; "
                "if this is a backup, give it another extension"
            )
            yield cell_problem(header, 0, "CODE", "stray-set", message, "warning")
    built, destroyed = tables.get("FBUILD"), tables.get("FDBUILD")
    if built and destroyed and len(destroyed.rows) < len(built.rows):
        message = (
            f"the game uses one row number for FBUILD and FDBUILD, which have {len(built.rows)} and "
            f"{len(destroyed.rows)} rows; give every building a row in both"
        )
        yield Problem("bad-row-range", "error", message, file=document.file, where=destroyed.path)
