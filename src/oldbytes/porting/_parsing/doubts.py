"""Which of the compiler's errors touch a struct.

After an error clang goes on with a guess, such as ``int`` for a type that it does not know. A struct is sound
only if no error lies in its declaration, nor in that of any type, constant or macro that it names, and so on.
Names are followed as words of the source, since clang forgets the references of what it could not parse.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import PurePath

from .conditionals import Conditional, Macro, conditionals_in, macros_in
from .diagnostics import Complaint, Place, complaints_of
from .libclang import (
    ALIASES,
    FUNCTIONS,
    RECORDS,
    Cursor,
    Unit,
    declarations,
    element_type,
    is_invalid,
    kind_of,
    place_of,
)
from .parser import Parser
from .source_files import BUILT_IN, DIRECTIVE, WORD, blanked

_AGGREGATES = RECORDS | {"CLASS_TEMPLATE", "CLASS_TEMPLATE_PARTIAL_SPECIALIZATION"}
_NAMED = _AGGREGATES | ALIASES | {"ENUM_DECL", "VAR_DECL", "TYPE_ALIAS_TEMPLATE_DECL"}
_PACKING_WORD = re.compile(rb"(?i)(?:\b|(?<=_))(?:psh|pop)?(?:pack(?:ed|ing)?|align(?:ed)?)(?![a-z])")
_OLD_ASSERTION = re.compile("negative size|size is negative")
_POINTER_AFTER_NAME = re.compile(rb"\w+\s*(?:const\s*)?[*&]")
_LOST_STRUCT = re.compile(rb"\b(?:struct|union|class)\s+\w+\s+(\w+)\s*[{:]")
Span = tuple[str, int, int]


class Doubts:
    """The complaints of one parse, and the structs that each puts in doubt."""

    def __init__(self, parser: Parser, unit: Unit, more: Iterable[Complaint] = ()) -> None:
        self._parser = parser
        self._unit = unit
        self._code = cache(self._code_anew)
        self._statements = cache(lambda path: blanked(DIRECTIVE, self._code(path)))
        self._direct: dict[tuple[int, Span], tuple[list[Complaint], list[Cursor]]] = {}
        self.complaints = [*complaints_of(unit), *more]
        self.assertions = [each for each in self.complaints if self._is_assertion(each)]
        self.errors = [each for each in self.complaints if each.is_error and not self._is_assertion(each)]
        self._by_place: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for number, error in enumerate(self.errors):
            if not self._is_directive(error):
                for file, offset in ((error.file, error.offset), *error.earlier):
                    self._by_place[file].append((offset, number))
        for places in self._by_place.values():
            places.sort()

    def about(self, declaration: Cursor) -> list[Complaint]:
        """The errors that its layout rests on. What it depends on comes first."""
        if not self.errors and not self.assertions:
            return []
        found: list[Complaint] = []
        pending, seen, gave_up = [declaration], set(), False
        for cursor in pending:
            key = cursor.hash, _span(cursor)
            if key not in seen:
                seen.add(key)
                if key not in self._direct:
                    self._direct[key] = self._examine(cursor)
                errors, named = self._direct[key]
                found[:0] = errors
                gave_up = gave_up or is_invalid(cursor)
                pending += named
        return found or (self.errors or self.assertions) * gave_up

    def about_packing(self, declaration: Cursor) -> list[Complaint]:
        """What may have set the packing before it: a missing header of the engine, or an unknown macro."""
        suspects = self._packing_suspects
        return [each for each in suspects if self._precedes((each.file, each.offset), _span(declaration)[:2])]

    def about_name(self, name: str) -> list[Complaint]:
        """The errors in the statements that have this word, for a struct that clang did not make out."""
        word = re.compile(rb"\b%b\b" % re.escape(name.rpartition("::")[2].split(" ")[-1].encode()))
        spans = (self._statement((each.file, each.offset, each.offset)) for each in self.errors)
        return [each for each, span in zip(self.errors, spans, strict=True) if word.search(self._text(span))]

    def lost_structs(self, path: str) -> Iterator[str]:
        """The structs of a file that clang took for something else, as it does ``struct PACKED Entry {``."""
        for offset, _ in self._by_place.get(path, ()):
            if head := _LOST_STRUCT.search(self._text(self._statement((path, offset, offset)))):
                yield head[1].decode()

    def pointed_to(self, complaints: Iterable[Complaint]) -> Iterator[str]:
        """The unknown types that these only want a pointer to."""
        for each in complaints:
            is_type = each.text.startswith("unknown type name")
            if (
                is_type
                and _POINTER_AFTER_NAME.match(self._code(each.file), each.offset)
                and each.unknown_name
            ):
                yield each.unknown_name

    def _examine(self, cursor: Cursor) -> tuple[list[Complaint], list[Cursor]]:
        """The errors in one declaration, and the declarations that it names."""
        kind, extent = kind_of(cursor), _span(cursor)
        span = extent if kind == "CXX_BASE_SPECIFIER" else self._statement(extent)
        errors, text = self._errors_in(span), bytearray(self._text(span))
        named = []
        for child in cursor.get_children() if kind in _AGGREGATES else ():
            child_kind, (file, start, stop) = kind_of(child), _span(child)
            if child_kind in ("FIELD_DECL", "CXX_BASE_SPECIFIER") or (
                child_kind in RECORDS and child.is_anonymous()
            ):
                named.append(child)
            elif child_kind in FUNCTIONS or child_kind == "VAR_DECL":
                whole = self._statement((file, start, stop))
                if not child.is_virtual_method() and b"virtual" not in self._text(whole):
                    errors = [each for each in errors if not (each.unknown_name and _holds(whole, each))]
            if file == span[0] and span[1] <= start <= stop <= span[2] and not child_kind.endswith("_ATTR"):
                text[start - span[1] : stop - span[1]] = bytes(stop - start)
        words = self._with_macros(set(WORD.findall(text)))
        errors += self._unsure_choices(span, words)
        is_pointer = kind not in _AGGREGATES and _is_pointer(cursor)
        measures = any(word.endswith((b"sizeof", b"typeof", b"typeof__", b"decltype")) for word in words)
        for word in sorted(words):
            for other_kind, other in self._declared.get(word, ()):
                if other_kind == "VAR_DECL" and not (measures or b"const" in self._text(_span(other))):
                    continue
                if measures or not (is_pointer and other_kind in _AGGREGATES):
                    named.append(other)
        if kind not in _AGGREGATES and not is_pointer and (record := _record_of(cursor)) is not None:
            named.append(record)
        return errors, named

    @cached_property
    def _declared(self) -> dict[bytes, list[tuple[str, Cursor]]]:
        found = defaultdict(list)
        for kind, cursor in declarations(self._unit.cursor):
            if kind in _NAMED and (kind not in _AGGREGATES or cursor.is_definition()):
                constants = cursor.get_children() if kind == "ENUM_DECL" else ()
                for each in (cursor, *constants):
                    found[each.spelling.encode()].append((kind, cursor))
        return found

    @cached_property
    def _macros(self) -> dict[bytes, list[tuple[str, Macro]]]:
        found = defaultdict(list)
        for path in self._positions:
            for macro in macros_in(self._code(path)):
                found[macro.name].append((path, macro))
        return found

    def _with_macros(self, words: set[bytes]) -> set[bytes]:
        pending = list(words)
        while pending:
            for _, macro in self._macros.get(pending.pop(), ()):
                new = set(WORD.findall(macro.body)) - words
                words |= new
                pending += new
        return words

    def _unsure_choices(self, span: Span, words: set[bytes]) -> list[Complaint]:
        """The unsure conditionals that choose a part of ``span``, or the meaning of one of its macros."""
        if not self._unsure:
            return []
        spans = [
            span,
            *(
                (file, macro.offset, macro.offset)
                for word in words
                for file, macro in self._macros.get(word, ())
            ),
        ]
        return [
            why
            for choice, why in self._unsure
            if any(
                file == why.file and start <= choice.stop and choice.start <= stop
                for file, start, stop in spans
            )
        ]

    @cached_property
    def _unsure(self) -> list[tuple[Conditional, Complaint]]:
        """Each ``#if`` that a missing header could have decided otherwise, and why."""
        broken = [each for each in self.errors if self._is_directive(each)]
        counted_as_zero = {
            each.text.split("'")[1].encode() for each in self.complaints if each.option == "-Wundef"
        }
        given = {define.partition("=")[0].encode() for define in self._parser.options.defines}
        found = []
        for file in self._positions if broken else ():
            for choice in conditionals_in(self._code(file)):
                reasons = [
                    each for each in broken if any(_holds((file, *test), each) for test in choice.tests)
                ]
                reasons += [
                    self._unknown_macro(name, header, (file, choice.start))
                    for name in sorted(choice.tested - self._macros.keys() - given)
                    for header in self._missing
                    if (name in counted_as_zero or self._could_define(header, name))
                    and self._precedes((header.file, header.offset), (file, choice.start))
                ]
                found += [(choice, why) for why in reasons[:1]]
        return found

    def _could_define(self, header: Complaint, macro: bytes) -> bool:
        """The engine's own could define any name but the compiler's; a library's, names like its own."""
        if self._is_own(header):
            return not macro.startswith(b"_")
        parts = re.findall(
            "[a-z]{2,}", PurePath(header.missing_include or "").with_suffix("").as_posix().lower()
        )
        return macro.decode().lower().strip("_").startswith(tuple(parts))

    def _unknown_macro(self, name: bytes, header: Complaint, place: Place) -> Complaint:
        text = (
            f"this choice depends on {name.decode()}, which the missing {header.missing_include} may define; "
            "name that file's folder with -I, or define it with -D"
        )
        return Complaint(text, *place, self._code(place[0]).count(b"\n", 0, place[1]) + 1, 0)

    @cached_property
    def _packing_suspects(self) -> list[Complaint]:
        found = [why for choice, why in self._unsure if choice.packs]
        for error in self.errors:
            if error.missing_include:
                is_suspect = self._is_own(error) or "pack" in error.missing_include.lower()
            else:
                # A macro that stands alone, as PACK_BEGIN or PRAGMA_PACK(1) does.
                start = self._statement((error.file, error.offset, error.offset))[1]
                first = WORD.search(self._statements(error.file), start)
                is_suspect = error.text.startswith("#error") or bool(first and _PACKING_WORD.search(first[0]))
            found += [error] * is_suspect
        return found

    def _is_own(self, missing: Complaint) -> bool:
        return self._parser.text_of(missing.file)[missing.offset : missing.offset + 1] == b'"'

    @cached_property
    def _positions(self) -> dict[str, tuple[int, ...]]:
        """For each file that was read, the offsets of the includes that lead to it."""
        found: dict[str, tuple[int, ...]] = {self._parser.path: ()}
        for each in self._unit.get_includes():
            file, offset = place_of(each.location)
            found.setdefault(each.include.name, (*found.get(file, (-1,)), offset))
        return found

    def _precedes(self, one: Place, other: Place) -> bool:
        first, second = ((*self._positions.get(file, (-1,)), offset) for file, offset in (one, other))
        return first <= second

    def _code_anew(self, path: str) -> bytes:
        return self._parser.code_of(path) if path and not path.startswith(BUILT_IN) else b""

    def _text(self, span: Span) -> bytes:
        return self._statements(span[0])[span[1] : span[2]]

    def _statement(self, span: Span) -> Span:
        """``span`` from the end of the statement before it, to its own semicolon or closing brace."""
        file, start, stop = span
        code = self._statements(file)
        if start <= len(code):
            start = 1 + max(code.rfind(mark, 0, start) for mark in b";{}")
        is_function = code[stop - 1 : stop] == b"}" and code[start:stop].partition(b"{")[0].count(b")")
        end = code.find(b";", stop)
        is_function = is_function and not re.search(
            rb"\b(?:struct|class|union|enum)\b[^{]*\{", code[start:stop]
        )
        return file, start, stop if is_function else len(code) + 2 if end < 0 else end + 1

    def _errors_in(self, span: Span) -> list[Complaint]:
        places = self._by_place.get(span[0], [])
        inside = places[bisect_left(places, (span[1], 0)) : bisect_left(places, (span[2], 0))]
        missing = [
            each for each in self._missing if _holds(span, each) and self._is_inside_braces(span, each)
        ]
        return [self.errors[number] for _, number in inside] + missing

    @cached_property
    def _missing(self) -> list[Complaint]:
        return [each for each in self.errors if each.missing_include]

    @property
    def missing_own(self) -> list[Complaint]:
        """The missing headers that seem to be the engine's own."""
        return [each for each in self._missing if self._is_own(each)]

    def _is_inside_braces(self, span: Span, include: Complaint) -> bool:
        return b"{" in self._text((span[0], span[1], include.offset))

    def _is_directive(self, complaint: Complaint) -> bool:
        code = self._code(complaint.file)
        line_start = complaint.offset - complaint.column + 1
        return code[line_start : min(complaint.offset + 1, line_start + 80)].lstrip().startswith(b"#")

    def _is_assertion(self, complaint: Complaint) -> bool:
        """Before C11 people wrote ``typedef char check[sizeof(X) == 13 ? 1 : -1];``."""
        if not complaint.is_error or not _OLD_ASSERTION.search(complaint.text):
            return complaint.is_assertion
        statement = self._text(self._statement((complaint.file, complaint.offset, complaint.offset)))
        return bool(re.match(rb"\s*(?:typedef|extern|static|\w*(?i:assert|check)\w*\s*\()", statement))


def _span(cursor: Cursor) -> Span:
    extent = cursor.extent
    return *place_of(extent.start), extent.end.offset


def _holds(span: Span, complaint: Complaint) -> bool:
    return span[0] == complaint.file and span[1] <= complaint.offset <= span[2]


def _is_pointer(cursor: Cursor) -> bool:
    return kind_of(element_type(cursor.type)).endswith(("POINTER", "REFERENCE"))


def _record_of(cursor: Cursor) -> Cursor | None:
    """The struct or enum that a member or a typedef holds, which may have no name."""
    type_ = element_type(cursor.type)
    return type_.get_declaration() if kind_of(type_) in ("RECORD", "ENUM") else None
