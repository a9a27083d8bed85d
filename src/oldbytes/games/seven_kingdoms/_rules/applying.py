"""Running the rules: on what an edit changed, and on a whole game."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from oldbytes.core import Error, Problem, Workspace

from .. import _manifest as formats
from .._documents.table import TableDocument, readable_tables
from .._format.game_folder import base_name, locate
from .._saves.copies import SET_FILE, copies_in, saves_of, set_of, stale_faults
from .._saves.layouts import SavedGame
from .._tables.faults import column_faults, range_faults
from .._tables.schema import generic
from .files import FileRule, OwnFaults
from .limits import NEEDED_FILES, RULES
from .references import References, set_faults
from .tables import EVERY_TABLE, TableRule

_NAMING = (SET_FILE, "TUT_LIST.RES", "LOCALE.RES")
_NAMED = re.compile(r".*\.(SPR|TUT)|(A_WAVE|I_TPICT|TUT_|FNT_).*")


def hazards(workspace: Workspace, names: Sequence[str]) -> Iterator[Problem]:
    present = [name for name in names if workspace.find(name)]
    for name in names:
        if name not in present and re.fullmatch(NEEDED_FILES, base_name(name)):
            yield Problem("missing-file", "error", "the game opens this file by name; restore it", file=name)
    for name in present:
        faults = _rule_faults(workspace, name, [rule for rule in RULES if isinstance(rule, FileRule)])
        yield from (fault for fault in faults if fault.severity != "warning")
        for document in _tables_in(workspace, name):
            own = [*column_faults(document.content), *range_faults(document.content, document.relatives())]
            yield from (fault for fault in own if fault.severity == "error")
    naming = {
        file: None
        for name in names
        for file in (locate(workspace, name, table) for table in _NAMING)
        if file and (file == name or _NAMED.fullmatch(base_name(name)))
    }
    references = References(workspace)
    for document in (document for file in naming for document in _tables_in(workspace, file)):
        yield from references.check(document)
    yield from (absence for absence in references.absences() if absence.severity == "error")
    yield from _stale_saves(workspace, present)


def check_game(workspace: Workspace) -> Iterator[Problem]:
    """Documents report their own faults, and a note is of something that this game never had."""
    rules = [rule for rule in RULES if isinstance(rule, FileRule) and not isinstance(rule, OwnFaults)]
    references = References(workspace)
    names = [name for name in workspace.files() if _is_ours(workspace, name)]
    for name in names:
        yield from (fault for fault in _rule_faults(workspace, name, rules) if fault.severity != "note")
        for document in _tables_in(workspace, name):
            yield from references.check(document)
            yield from references.check_picture_files(document)
    yield from references.absences()
    yield from _stale_saves(workspace, names)


def _is_ours(workspace: Workspace, name: str) -> bool:
    with suppress(Error):
        return workspace.document(name).format.name.startswith(formats.PREFIX)
    return False


def _tables_in(workspace: Workspace, name: str) -> list[TableDocument]:
    document = workspace.document(name)
    return readable_tables(document) if document.format in (formats.SET, formats.DBF) else []


def _rule_faults(workspace: Workspace, name: str, file_rules: Sequence[FileRule]) -> Iterator[Problem]:
    for rule in file_rules:
        if re.fullmatch(rule.files, base_name(name)):
            with suppress(Error):  # It reports its own damage.
                yield from rule.faults(workspace.document(name))
    tables = {document.role: document.content for document in reversed(_tables_in(workspace, name))}
    yield from set_faults(workspace.document(name), tables)
    for table in tables.values():
        for table_rule in RULES:
            if (
                isinstance(table_rule, TableRule)
                and not {generic(table.role)[0], EVERY_TABLE}.isdisjoint(table_rule.tables.split())
                and table.has(*table_rule.columns.split())
            ):
                yield from table_rule.faults(table, tables)


def _stale_saves(workspace: Workspace, names: Sequence[str]) -> Iterator[Problem]:
    """Those among ``names``, and those that are played with a set among them."""
    by_set = {name: saves for name in names if (saves := saves_of(workspace, name))}
    for name in names:
        if workspace.document(name).format is formats.SAVEGAME and (found := set_of(workspace, name)):
            by_set[found] = list(dict.fromkeys([*by_set.get(found, ()), name]))
    for table_set, saves in by_set.items():
        with suppress(Error):
            copies = copies_in(bytes(workspace.source(table_set)))
            for name in saves:
                with suppress(Error):
                    yield from stale_faults(SavedGame.parse(bytes(workspace.source(name))), copies, name)
