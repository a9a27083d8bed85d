"""Finding structs by the names that people use for them."""

import difflib
import re
from collections import defaultdict
from collections.abc import Callable

from oldbytes.core import NotFoundError, Problem

from .diagnostics import Complaint
from .libclang import ALIASES, RECORDS, Cursor, Unit, declarations, kind_of, place_of, template_of
from .parser import Parser
from .type_reader import name_of

_LISTED = 12


def qualified_name(cursor: Cursor, *, cplusplus: bool) -> str:
    """With its namespaces and classes; nothing if it has no name."""
    parts = [name_of(cursor)]
    while parts[0] and cplusplus and (cursor := cursor.semantic_parent) is not None:
        if kind_of(cursor) in (*RECORDS, "NAMESPACE") and name_of(cursor):
            parts.append(cursor.spelling)
    return "::".join(reversed(parts))


class Names:
    """The tags and typedefs of one parse, with their namespaces and classes."""

    def __init__(self, parser: Parser, unit: Unit, shown: Callable[[str], str]) -> None:
        self.unit = unit
        self.warnings: list[Problem] = []
        self._parser = parser
        self._shown = shown
        self._variables: list[tuple[Cursor, Complaint]] = []
        self._cursors: dict[str, Cursor] = {}
        self._by_last_part: dict[str, list[str]] = defaultdict(list)
        self._defined: dict[str, list[str]] = defaultdict(list)
        for kind, cursor in declarations(unit.cursor):
            if kind in RECORDS or kind in ALIASES:
                self._add(kind, cursor)
            elif kind == "VAR_DECL":
                self._check_variable(cursor)

    def _add(self, kind: str, cursor: Cursor) -> None:
        if not name_of(cursor) or kind_of(cursor.type.get_canonical()) != "RECORD":
            return
        name = self.qualified(cursor)
        if name not in self._cursors:
            self._by_last_part[cursor.spelling].append(name)
        # A typedef may add an alignment, so it speaks for a struct that has no other name.
        is_own_typedef = (
            kind in ALIASES and self._cursors.get(name) is not None and not _has_tag(self._cursors[name])
        )
        if name not in self._cursors or is_own_typedef or (kind in RECORDS and cursor.is_definition()):
            self._cursors[name] = cursor
        # A struct that has an error in it does not take its typedef's name.
        is_only_name = kind in ALIASES and not name_of(cursor.type.get_canonical().get_declaration())
        if (kind in RECORDS and cursor.is_definition()) or is_only_name:
            self._defined[place_of(cursor.location)[0]].append(name)

    def defined_in(self, path: str) -> list[str]:
        """The records that the file itself defines."""
        return self._defined[path]

    def qualified(self, cursor: Cursor) -> str:
        return qualified_name(cursor, cplusplus=self._parser.language == "c++")

    def _check_variable(self, cursor: Cursor) -> None:
        """``struct A { ... } PACKED;`` is sound C even if nobody defined ``PACKED``."""
        is_record = kind_of(cursor.type.get_canonical()) == "RECORD"
        if is_record and re.search("PACK|ALIGN|^_+packed", cursor.spelling):
            message = (
                f"{cursor.spelling} is not defined, so it was read as a variable and changes nothing; "
                f'if it is a macro, define it, as in -D "{cursor.spelling}=__attribute__((packed))"'
            )
            file = self._shown(place_of(cursor.location)[0])
            self.warnings.append(
                Problem("unknown-name", "warning", message, file=file, line=cursor.location.line)
            )
            where, text = cursor.location, f"use of undeclared identifier '{cursor.spelling}'"
            self._variables.append((cursor, Complaint(text, *place_of(where), where.line, where.column)))

    def attribute_like(self, record: Cursor | None) -> list[Complaint]:
        """The variables of this struct whose names look like macros that were meant to pack it."""
        type_ = None if record is None else record.type.get_canonical()
        return [
            each for variable, each in self._variables if type_ and variable.type.get_canonical() == type_
        ]

    def unused_template(self, cursor: Cursor) -> str | None:
        """The whole name, if it stands for an instance of a template that nothing has used yet."""
        type_ = cursor.type.get_canonical()
        is_unused = type_.get_size() < 0 and template_of(type_.get_declaration()) is not None
        return self.qualified(cursor) if is_unused else None

    def _matches(self, name: str) -> list[str]:
        name = re.sub(r"^(struct|union|class)\s+", "", name.strip()).removeprefix("::")
        endings = self._by_last_part.get(name.rpartition("::")[2], [])
        return [name] if name in self._cursors else [full for full in endings if full.endswith(f"::{name}")]

    def get(self, name: str) -> Cursor | None:
        matches = self._matches(name)
        return self._cursors[matches[0]] if len(matches) == 1 else None

    def find(self, name: str) -> Cursor:
        if (cursor := self.get(name)) is None:
            raise self.absence(name, "")
        return cursor

    def absence(self, name: str, ending: str) -> NotFoundError:
        """Why there is no struct of that name to lay out."""
        matches = self._matches(name)
        if len(matches) > 1:
            return NotFoundError(f"{name} could be {' or '.join(matches)}; give the whole name")
        if not matches:
            return NotFoundError(f"it has no struct, union or class {name}{ending}; {self._suggest(name)}")
        return NotFoundError(
            f"{name} has no definition{ending}; include the header that lists its members",
            line=self._cursors[matches[0]].location.line,
        )

    def _suggest(self, name: str) -> str:
        if len(self._cursors) <= _LISTED:
            return f"it has {', '.join(self._cursors) or 'none'}"
        close = difflib.get_close_matches(name, self._cursors, _LISTED)
        return f"did you mean {' or '.join(close)}?" if close else "leave out --struct to see them all"


def _has_tag(cursor: Cursor) -> bool:
    """libclang calls a struct without a tag by its typedef's name, but places it at its keyword."""
    return bool(cursor.location != cursor.extent.start)
