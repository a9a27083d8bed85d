"""The files and entries that a table names, and that are not there."""

from collections.abc import Iterator

from oldbytes.core import Document, Error, HasMembers, Problem, Workspace, abridged

from .._documents.table import TableDocument
from .._format.game_folder import RESOURCE, base_name, locate, stem
from .._tables.dbase import Table
from .._tables.faults import cell_problem
from .._tables.pointers import picture_folder

_FONTS = ("STD", "SAN", "MID", "SMAL", "NEWS", "CASA")
_SOUND_ARCHIVES = ("A_WAVE1.RES", "A_WAVE2.RES")
_GROUND_ARCHIVES = ("I_TPICT1.RES", "I_TPICT2.RES", "I_TPICT3.RES")
_TUTORIAL_ARCHIVES = ("TUT_TEXT.RES", "TUT_INTR.RES", "TUT_PICT.RES")
_LISTED = 8
_FEW = 3
"""So many absences bury nothing, and are reported one by one even in part of a game."""


class References:
    """Looks for what tables name. Absent files come last, since they are no fault in part of a game."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._is_here: dict[str, bool] = {}
        self._absences: list[Problem] = []

    def check(self, document: TableDocument) -> Iterator[Problem]:
        table = document.content
        for file, place in _first_users(document):
            if self._locate(table, file, picture_folder(file)) is None:
                message = f"{file}, which {table.role} points into, is missing; restore it"
                self._absences.append(cell_problem(table, *place, "missing-file", message))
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

    def check_picture_files(self, document: TableDocument) -> Iterator[Problem]:
        table = document.content
        for file, place in _first_users(document):
            if self._locate(table, file, picture_folder(file)) and document.picture_file(file) is None:
                message = f"{file}, which {table.role} points into, is not a picture file; restore it"
                yield cell_problem(table, *place, "missing-file", message)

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


def _first_users(document: TableDocument) -> Iterator[tuple[str, tuple[int, str]]]:
    """Each picture file that a table points into, and the first cell that does."""
    rows = document.content.rows
    for file, (column, positions) in document.pointing_rows.items():
        if (user := next((at for at in positions if rows[at][column.pointer]), None)) is not None:
            yield file, (user, column.pointer)


def set_faults(document: Document, tables: dict[str, Table]) -> Iterator[Problem]:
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
