"""The faults that show only in a whole game: files and entries that a table names and that are not there."""

from collections.abc import Iterator
from contextlib import suppress

from oldbytes.core import Document, Error, HasMembers, Problem, Workspace, abridged

from . import _manifest as formats
from ._documents.table import TableDocument
from ._format.game_folder import RESOURCE, base_name, locate, stem
from ._tables.dbase import Table
from ._tables.faults import cell_problem
from ._tables.pointers import picture_folder

_FONTS = ("STD", "SAN", "MID", "SMAL", "NEWS", "CASA")
_SOUND_ARCHIVES = ("A_WAVE1.RES", "A_WAVE2.RES")
_GROUND_ARCHIVES = ("I_TPICT1.RES", "I_TPICT2.RES", "I_TPICT3.RES")
_TUTORIAL_ARCHIVES = ("TUT_TEXT.RES", "TUT_INTR.RES", "TUT_PICT.RES")
_LISTED = 8
_FEW = 3
"""So many absences bury nothing, and are reported one by one even in part of a game."""


def check_game(workspace: Workspace) -> Iterator[Problem]:
    names = _Names(workspace)
    for document in workspace.documents():
        if document.format in (formats.SET, formats.DBF):
            tables = list(_readable_tables(document))
            for table in tables:
                yield from names.check(table)
            yield from _set_faults(document, {table.role: table.content for table in tables})
    yield from names.absences()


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


class _Names:
    """Looks for what tables name. Absent files come last, since they are no fault in part of a game."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._is_here: dict[str, bool] = {}
        self._absences: list[Problem] = []

    def check(self, document: TableDocument) -> Iterator[Problem]:
        table = document.content
        yield from self._picture_files(document)
        if table.role == "SOUNDRES" and table.has("FILENAME"):
            yield from self._entries(table, "FILENAME", _SOUND_ARCHIVES, "missing-sound")
        elif table.role == "TOWNLAY" and table.has("GROUNDNAME"):
            for archive in _GROUND_ARCHIVES:
                yield from self._entries(table, "GROUNDNAME", (archive,), "missing-entry")
        elif table.role == "TUT_LIST" and table.has("CODE"):
            for archive in _TUTORIAL_ARCHIVES:
                yield from self._entries(table, "CODE", (archive,), "missing-entry")
            self._files(table, "CODE", ["{}.TUT"], "TUTORIAL", "missing-file")
        elif table.role == "LOCALE" and table.has("FONTSET"):
            self._files(
                table, "FONTSET", [f"FNT_{font}_{{}}.RES" for font in _FONTS], RESOURCE, "missing-font"
            )

    def absences(self) -> list[Problem]:
        absent = [name for name, is_here in self._is_here.items() if not is_here]
        if len(self._absences) <= _FEW or 2 * len(absent) <= len(self._is_here):
            return self._absences
        message = (
            f"this is only part of a game: {len(absent):,} of the {len(self._is_here):,} files that its "
            f"tables name are not here ({abridged(absent, _LISTED)}), and what leads into them is not checked"
        )
        return [Problem("part-of-a-game", "warning", message, file=self._absences[0].file)]

    def _locate(self, table: Table, name: str, folder: str = RESOURCE) -> str | None:
        found = locate(self._workspace, table.file, name, folder)
        self._is_here[name] = found is not None
        return found

    def _picture_files(self, document: TableDocument) -> Iterator[Problem]:
        table = document.content
        for file, (column, positions) in document.pointing_rows.items():
            user = next((position for position in positions if table.rows[position][column.pointer]), None)
            if user is None:
                continue
            subject = f"{file}, which {table.role} points into,"
            place = (table, user, column.pointer, "missing-file")
            if self._locate(table, file, picture_folder(file)) is None:
                self._absences.append(cell_problem(*place, f"{subject} is missing; restore it"))
            elif document.picture_file(file) is None:
                yield cell_problem(*place, f"{subject} is not a picture file; restore it")

    def _entries(self, table: Table, column: str, archives: tuple[str, ...], code: str) -> Iterator[Problem]:
        """The rows whose ``column`` names an entry that none of ``archives`` has."""
        files = {name: self._locate(table, name) for name in archives}
        try:
            holders = [self._workspace.document(file).ability(HasMembers) for file in files.values() if file]
            present = {member.name for holder in holders if holder for member in holder.members()}
        except Error:
            return
        wanted = {position: row[column].strip() for position, row in enumerate(table.rows)}
        missing = {position: name for position, name in wanted.items() if name and name not in present}
        if missing and (absent := [name for name, file in files.items() if file is None]):
            names = abridged(dict.fromkeys(missing.values()), _LISTED)
            message = f"{RESOURCE} lacks {' and '.join(absent)}, and so {names}; restore what is missing"
            self._absences.append(cell_problem(table, min(missing), column, code, message))
            return
        for position, name in missing.items():
            message = f"there is no entry {name} in {' or '.join(archives)}; add it, or change this row"
            yield cell_problem(table, position, column, code, message)

    def _files(self, table: Table, column: str, patterns: list[str], folder: str, code: str) -> None:
        for position, row in enumerate(table.rows):
            names = [pattern.format(row[column].strip()) for pattern in patterns if row[column].strip()]
            if missing := [name for name in names if self._locate(table, name, folder) is None]:
                subject = f"the language {row['LANG']}" if table.has("LANG") else "this row"
                lack = f"{folder} lacks {', '.join(missing)} for {subject}"
                message = f"{lack}; add what is missing, or remove the row"
                self._absences.append(cell_problem(table, position, column, code, message))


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
