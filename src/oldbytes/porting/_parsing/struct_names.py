"""Finding structs by the names that people use for them."""

import difflib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from oldbytes.core import NotFoundError, Problem

from .._abi.c_types import Struct
from .libclang import ALIASES, RECORDS, Cursor, Unit, declarations, kind_of, place_of, template_of
from .parser import Parser
from .type_reader import Reader, name_of

_LISTED = 12


class Names:
    """The tags and typedefs of one parse, with their namespaces and classes."""

    def __init__(self, parser: Parser, unit: Unit) -> None:
        self.unit = unit
        self.warnings: list[Problem] = []
        self._parser = parser
        self._cursors: dict[str, Cursor] = {}
        self._by_last_part: dict[str, list[str]] = defaultdict(list)
        self._own: list[str] = []
        """The records that the file itself defines."""
        for kind, cursor in declarations(unit.cursor):
            if kind in RECORDS or kind in ALIASES:
                self._add(kind, cursor)
            elif kind == "VAR_DECL":
                self._check_variable(cursor)

    def _add(self, kind: str, cursor: Cursor) -> None:
        if not name_of(cursor) or kind_of(cursor.type.get_canonical()) != "RECORD":
            return
        name = self._qualified(cursor)
        if name not in self._cursors:
            self._by_last_part[cursor.spelling].append(name)
        # A typedef may add an alignment, so it speaks for a struct that has no other name.
        is_own_typedef = (
            kind in ALIASES and self._cursors.get(name) is not None and not _has_tag(self._cursors[name])
        )
        if name not in self._cursors or is_own_typedef or (kind in RECORDS and cursor.is_definition()):
            self._cursors[name] = cursor
        if kind in RECORDS and cursor.is_definition() and place_of(cursor.location)[0] == self._parser.path:
            self._own.append(name)

    def _qualified(self, cursor: Cursor) -> str:
        parts = [cursor.spelling]
        while self._parser.language == "c++" and (cursor := cursor.semantic_parent) is not None:
            if kind_of(cursor) in (*RECORDS, "NAMESPACE") and name_of(cursor):
                parts.append(cursor.spelling)
        return "::".join(reversed(parts))

    def _check_variable(self, cursor: Cursor) -> None:
        """``struct A { ... } PACKED;`` is sound C even if nobody defined ``PACKED``."""
        is_record = kind_of(cursor.type.get_canonical()) == "RECORD"
        if is_record and re.search("PACK|ALIGN|^_+packed", cursor.spelling):
            message = (
                f"{cursor.spelling} is not defined, so it was read as a variable and changes nothing; "
                f'if it is a macro, define it, as in -D "{cursor.spelling}=__attribute__((packed))"'
            )
            file = self._parser.shown(place_of(cursor.location)[0])
            self.warnings.append(
                Problem("unknown-name", "warning", message, file=file, line=cursor.location.line)
            )

    def unused_template(self, name: str, ending: str) -> str | None:
        """The whole name, if it stands for an instance of a template that nothing has used yet."""
        cursor = self._find(name, ending)
        type_ = cursor.type.get_canonical()
        is_unused = type_.get_size() < 0 and template_of(type_.get_declaration()) is not None
        return self._qualified(cursor) if is_unused else None

    def _find(self, name: str, ending: str) -> Cursor:
        name = re.sub(r"^(struct|union|class)\s+", "", name.strip()).removeprefix("::")
        endings = self._by_last_part.get(name.rpartition("::")[2], [])
        matches = (
            [name] if name in self._cursors else [full for full in endings if full.endswith(f"::{name}")]
        )
        if len(matches) > 1:
            raise NotFoundError(f"{name} could be {' or '.join(matches)}; give the whole name")
        if not matches:
            raise NotFoundError(f"it has no struct, union or class {name}{ending}; {self._suggest(name)}")
        return self._cursors[matches[0]]

    def require(self, name: str, ending: str = "") -> Cursor:
        cursor = self._find(name, ending)
        if cursor.type.get_size() < 0:
            raise NotFoundError(
                f"{name} has no definition{ending}; include the header that lists its members",
                line=cursor.location.line,
            )
        return cursor

    def _suggest(self, name: str) -> str:
        if len(self._cursors) <= _LISTED:
            return f"it has {', '.join(self._cursors) or 'none'}"
        close = difflib.get_close_matches(name, self._cursors, _LISTED)
        return f"did you mean {' or '.join(close)}?" if close else "leave out --struct to see them all"

    def read(self, reader: Reader, wanted: Sequence[str]) -> dict[str, Struct]:
        structs = {}
        for name in wanted or self._own:
            cursor = self.require(name)
            type_ = reader.type(cursor.type)
            assert type_.struct is not None
            structs[name] = replace(type_.struct, name=cursor.spelling, align_bytes=type_.align_bytes)
        return structs


def _has_tag(cursor: Cursor) -> bool:
    """libclang calls a struct without a tag by its typedef's name, but places it at its keyword."""
    return bool(cursor.location != cursor.extent.start)
