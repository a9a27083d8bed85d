"""Which of the compiler's complaints put a layout in doubt, and what to tell the user."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from oldbytes.core import FormatError, Problem

from .libclang import FUNCTIONS, Cursor, Diagnostic, Location, Unit, cindex, declarations, kind_of, place_of

_ERROR = 3
_SHOWN_ERRORS = 10
_LAYOUT_WARNINGS = ("-Wignored-pragmas", "-Wunknown-attributes", "-Wmissing-declarations")
_KEYWORD_LIKE = re.compile(r"far|near|huge|pascal|cdecl|_\w+|[A-Z][A-Z0-9_]{2,}")
_REQUIREMENT = re.compile(r"\A(static assertion failed) due to requirement '.*?'(?=:|$)")
_UNKNOWN_NAME = re.compile(
    r"(?:unknown type name|use of undeclared identifier|no (?:type|template) named|(?:field|array) has"
    r" incomplete(?: element)? type) '([^']+)'"
)


@dataclass
class Verdict:
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)

    def failure(self, ending: str = "") -> FormatError:
        """The first error, followed by the others."""
        distinct: dict[str, Problem] = {}
        for problem in self.errors:
            distinct.setdefault(problem.message, problem)
        first, *others = distinct.values()
        lines = [first.message + ending, *(f"{p.place}: {p.message}" for p in others[:_SHOWN_ERRORS])]
        if len(others) > _SHOWN_ERRORS:
            lines.append(f"and {len(others) - _SHOWN_ERRORS} more")
        return FormatError(
            "\n".join(lines), file=first.file, line=first.line, column=first.column, code=first.code
        )


def errors_of(unit: Unit) -> list[Diagnostic]:
    return [diagnostic for diagnostic in unit.diagnostics if diagnostic.severity >= _ERROR]


def judge(unit: Unit, shown: Callable[[str], str]) -> Verdict:
    """Every error is fatal, but for a failed assertion and a mistake in a function that is not virtual."""
    verdict = Verdict()
    bystanders = _Bystanders(unit)
    for diagnostic in unit.diagnostics:
        text, location = diagnostic.spelling, diagnostic.location
        code, message = _explain(text)
        is_fatal = False
        if diagnostic.severity < _ERROR:
            about_layout = diagnostic.option == "-Wignored-attributes" and re.search("pack|align", text)
            if not about_layout and diagnostic.option not in _LAYOUT_WARNINGS:
                continue
            code = "c-ignored"
        elif text.startswith("static assertion failed") or bystanders.is_old_assertion(diagnostic):
            code, message = "c-assertion", _REQUIREMENT.sub(r"\1", text)
        elif code == "unknown-name" and bystanders.is_in_plain_function(diagnostic):
            message = f"{text}; it is in a function's declaration, which does not change the layout"
        else:
            is_fatal = True
            # A hint reads its whole line, which may hold thousands of errors.
            if text.startswith("expected ';'") and location.file and len(verdict.errors) <= _SHOWN_ERRORS:
                message += _stray_word_hint(unit, location)
        problem = Problem(
            code,
            "error" if is_fatal else "warning",
            message,
            file=shown(place_of(location)[0]),
            line=location.line or None,
            column=location.column or None,
        )
        (verdict.errors if is_fatal else verdict.warnings).append(problem)
    return verdict


def _explain(text: str) -> tuple[str, str]:
    if missing := re.match(r"'(.+)' file not found", text):
        return "missing-include", f"cannot find the included file {missing[1]}; name its folder with -I"
    if _UNKNOWN_NAME.match(text):
        return "unknown-name", f"{text}; declare it, include its header, or define it with -D"
    return "c-syntax", text


def _stray_word_hint(unit: Unit, location: Location) -> str:
    """``char far *p`` and ``struct PACKED A`` fail just after a word that the compiler took for a name."""
    start = unit.get_location(location.file.name, (location.line, 1))
    tokens = unit.get_tokens(extent=cindex().SourceRange.from_locations(start, location))
    before = [token for token in tokens if token.location.offset < location.offset]
    words = [token.spelling for token in before[-2:] if token.kind.name == "IDENTIFIER"]
    suspects = [word for word in words if _KEYWORD_LIKE.fullmatch(word)]
    if not suspects:
        return ""
    return f"; if {suspects[0]} is a macro or another compiler's keyword, define it, as in -D {suspects[0]}="


class _Bystanders:
    """The declarations that hold no data, in which some mistakes cannot change a layout."""

    def __init__(self, unit: Unit) -> None:
        kinds = FUNCTIONS | {"TYPEDEF_DECL", "VAR_DECL"} if errors_of(unit) else None
        found = [cursor for kind, cursor in declarations(unit.cursor) if kind in kinds] if kinds else []
        self._cursors = sorted(found, key=lambda cursor: place_of(cursor.extent.start))
        self._starts = [place_of(cursor.extent.start) for cursor in self._cursors]
        self._is_virtual = cache(lambda index: _is_virtual(self._cursors[index]))

    def is_old_assertion(self, diagnostic: Diagnostic) -> bool:
        """Before C11 people wrote ``typedef char check[sizeof(X) == 13 ? 1 : -1];``."""
        if not re.search("negative size|size is negative", diagnostic.spelling):
            return False
        place = place_of(diagnostic.location)
        index = bisect_right(self._starts, place) - 1
        # A declaration that clang rejects may lose its extent, so its line has to do.
        cursor = self._cursors[index] if index >= 0 and self._starts[index][0] == place[0] else None
        return cursor is not None and cursor.location.line == diagnostic.location.line

    def is_in_plain_function(self, diagnostic: Diagnostic) -> bool:
        place = place_of(diagnostic.location)
        index = bisect_right(self._starts, place) - 1
        if index < 0 or place > place_of(self._cursors[index].extent.end):
            return False
        return kind_of(self._cursors[index]) in FUNCTIONS and not self._is_virtual(index)


def _is_virtual(function: Cursor) -> bool:
    """Clang may forget that a function with a mistake in it is virtual, and drop the vtable."""
    return function.is_virtual_method() or any(token.spelling == "virtual" for token in function.get_tokens())
