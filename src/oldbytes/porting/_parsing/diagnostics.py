"""The compiler's complaints, and what to tell the user of each."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from oldbytes.core import FormatError, Problem, Severity, abridged

from .libclang import ERROR, Unit, place_of

_SHOWN_ERRORS = 10
_LAYOUT_WARNINGS = ("-Wignored-pragmas", "-Wunknown-attributes", "-Wmissing-declarations")
_KEYWORD_LIKE = re.compile(r"far|near|huge|pascal|cdecl|_\w+|[A-Z][A-Z0-9_]{2,}")
_REQUIREMENT = re.compile(r"\A(static assertion failed) due to requirement '.*?'(?=:|$)")
_UNKNOWN_NAME = re.compile(
    r"(?:unknown type name|use of undeclared identifier|no (?:type|template) named|(?:field|array) has"
    r" incomplete(?: element)? type) '(?:[^']+' \(aka ')?(?:const |struct |class |union |enum )*([^']+)'"
)
Place = tuple[str, int]
"""A file, and an offset in it."""


class Complaint(NamedTuple):
    text: str
    file: str
    offset: int
    line: int
    column: int
    is_error: bool = True
    option: str = ""
    earlier: Sequence[Place] = ()
    """For a name that is declared twice, its first declaration; for a missing bracket, its partner."""

    @property
    def unknown_name(self) -> str | None:
        return match[1] if (match := _UNKNOWN_NAME.match(self.text)) else None

    @property
    def missing_include(self) -> str | None:
        return match[1] if (match := re.match(r"'(.+)' file not found", self.text)) else None

    @property
    def is_assertion(self) -> bool:
        return self.text.startswith("static assertion failed")

    @property
    def is_ignored_layout(self) -> bool:
        """Whether the compiler passed over something that was meant to change a layout."""
        about_layout = self.option == "-Wignored-attributes" and re.search("pack|align", self.text)
        if self.text.startswith(("typedef requires a name", "multi-line // comment")):
            return self.option == "-Wcomment"
        return bool(about_layout) or self.option in _LAYOUT_WARNINGS


def complaints_of(unit: Unit) -> Iterator[Complaint]:
    for each in unit.diagnostics:
        location, text = each.location, each.spelling
        notes = each.children if re.search("redefinition|conflicting|^expected", text) else ()
        earlier = [
            place_of(note.location) for note in notes if note.spelling.startswith(("previous", "to match"))
        ]
        yield Complaint(
            text,
            *place_of(location),
            location.line,
            location.column,
            each.severity >= ERROR,
            each.option,
            earlier,
        )


class Wording:
    """Words complaints. ``shown`` names a file, and ``definers`` finds those that define a name."""

    def __init__(
        self, shown: Callable[[str], str], definers: Callable[[str], list[str]], code: Callable[[str], bytes]
    ) -> None:
        self._shown, self._definers, self._code = shown, definers, code

    def problem(self, complaint: Complaint, severity: Severity, code: str, message: str) -> Problem:
        line, column = complaint.line or None, complaint.column or None
        return Problem(code, severity, message, file=self._shown(complaint.file), line=line, column=column)

    def assertion(self, complaint: Complaint) -> Problem:
        return self.problem(complaint, "warning", "c-assertion", _REQUIREMENT.sub(r"\1", complaint.text))

    def failure(self, complaints: Iterable[Complaint], ending: str = "") -> FormatError:
        """The first reason why there is no answer, followed by the others."""
        distinct: dict[str, Complaint] = {}
        for complaint in complaints:
            distinct.setdefault(complaint.unknown_name or complaint.text, complaint)
        shown = list(distinct.values())[: _SHOWN_ERRORS + 1]
        first, *others = (self.problem(each, "error", *self._explain(each)) for each in shown)
        lines = [first.message + ending, *(f"{other.place}: {other.message}" for other in others)]
        if len(distinct) > len(shown):
            lines.append(f"and {len(distinct) - len(shown)} more")
        return FormatError(
            "\n".join(lines), file=first.file, line=first.line, column=first.column, code=first.code
        )

    def _explain(self, complaint: Complaint) -> tuple[str, str]:
        if missing := complaint.missing_include:
            return "missing-include", f"cannot find the included file {missing}; name its folder with -I"
        if name := complaint.unknown_name:
            return "unknown-name", f"{complaint.text}; {self._where_to_get(name, complaint.file)}"
        return "c-syntax", complaint.text + self._stray_word_hint(complaint)

    def _where_to_get(self, name: str, wanted_by: str) -> str:
        files = [self._shown(file) for file in self._definers(name) if file != wanted_by]
        if len(files) == 1:
            return f"{files[0]} defines it, so add --include {files[0]}"
        if files:
            return f"{abridged(files, 4)} each define it, so add --include with the right one"
        return "declare it, add --include with its header, or define it with -D"

    def _stray_word_hint(self, complaint: Complaint) -> str:
        """``char far *p`` and ``struct PACKED A`` fail just after a word that clang took for a name."""
        if not complaint.text.startswith("expected ';'"):
            return ""
        before = self._code(complaint.file)[max(complaint.offset - 200, 0) : complaint.offset]
        words = re.findall(r"\w+|\S", before.rpartition(b"\n")[2].decode("ascii", "replace"))[-2:]
        word = next(filter(_KEYWORD_LIKE.fullmatch, words), None)
        dos = ", or choose --abi dos16" if word in ("far", "near", "huge", "_seg") else ""
        return (
            f"; if {word} is a macro or another compiler's keyword, define it, as in -D {word}={dos}"
            if word
            else ""
        )
