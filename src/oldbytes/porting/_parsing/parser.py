"""Running libclang over a header as people really keep it."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from oldbytes.core import FormatError, InvalidValueError, NotFoundError, located, read_file

from .._abi.platforms import M68K, Abi
from .diagnostics import Verdict, errors_of, judge
from .known_types import HEADERS, prelude
from .libclang import Diagnostic, Unit, cindex, place_of
from .source_files import find_include, normalise, parts_of

Language = Literal["c", "c++"]
PACKS = (1, 2, 4, 8, 16)

_BUILT_IN = os.path.abspath("/oldbytes-built-in")
"""A folder that exists only in the parser's memory."""
_PRELUDE = os.path.join(_BUILT_IN, "known-names.h")
_CPLUSPLUS_SUFFIXES = (".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx")
_SKIP_FUNCTION_BODIES, _VISIT_IMPLICIT_ATTRIBUTES = 0x40, 0x2000
_FLAGS = "-nostdinc -ffreestanding -fdeclspec -fno-spell-checking -ferror-limit=0 -Wno-pragma-pack"
_LANGUAGE_FLAGS = {
    "c": "-x c -std=gnu11",
    "c++": "-x c++ -std=gnu++17 -fno-access-control -fno-delayed-template-parsing -Wno-register",
}


@dataclass
class Parser:
    """Parses one header for any ABI, remembering what it had to repair."""

    file: str
    source: bytes
    defines: Sequence[str]
    include_folders: Sequence[str]
    pack: int | None
    language: Language | None
    _own_names: set[str] = field(default_factory=set)
    """Known names that the header declares in its own way."""
    _repaired: dict[str, bytes] = field(default_factory=dict)
    _looked_at: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        if self.pack is not None and self.pack not in PACKS:
            raise InvalidValueError(f"expected a packing of 1, 2, 4, 8 or 16, found {self.pack}")
        for define in self.defines:
            if not re.fullmatch(r"[A-Za-z_]\w*(\([\w, .]*\))?(=[^\n\0]*)?", define):
                raise InvalidValueError(f"expected -D NAME or -D NAME=VALUE, found {define!r}")
        for folder in self.include_folders:
            if not os.path.isdir(folder):
                raise NotFoundError("there is no such folder; correct the -I option", file=folder)
        if b"\0" in self.source:
            raise FormatError("expected C or C++ source code, found binary data", file=self.file)
        if self.source.rstrip().endswith(b"}"):
            self.source += b"\n;"  # A struct that is quoted on its own often lacks this.
        self.path = os.path.abspath(self.file)
        for text in (self.path, *map(os.path.abspath, self.include_folders), *self.defines):
            if not _is_unicode(text):
                raise InvalidValueError(f"libclang takes only Unicode, and {text!a} has other bytes in it")

    def parse(self, abi: Abi) -> tuple[Unit, Verdict]:
        """Unless a language was named, take the likelier, or the other if that has fewer errors."""
        if self.language:
            return self._parse_repairing(abi, self.language)
        order: list[Language] = ["c", "c++"]
        if self.file.lower().endswith(_CPLUSPLUS_SUFFIXES):
            order.reverse()
        attempts: list[tuple[int, int, int, Unit, Verdict]] = []
        for language in order:
            self._own_names.clear()
            unit, verdict = self._parse_repairing(abi, language)
            attempts.append((len(verdict.errors), len(verdict.warnings), len(attempts), unit, verdict))
            if not errors_of(unit):
                break
        *_, index, unit, verdict = min(attempts)
        self.language = order[index]
        if index < len(attempts) - 1:
            self._own_names.clear()
            return self._parse_repairing(abi, self.language)
        return unit, verdict

    def parse_again(
        self, abi: Abi, *, before: str = "", after: str = "", edited: Mapping[str, bytes] | None = None
    ) -> Unit:
        """Parse with code put around the header, or with some of its files changed."""
        return self._run(abi, self.language or "c", before, after, edited or {})

    def instantiate(self, type_name: str) -> None:
        """A template has no layout until something needs its size."""
        self.source += f"\n\nstatic_assert(sizeof({type_name}) != 0);".encode()

    def text_of(self, path: str) -> bytes:
        """A file's content as the parser saw it."""
        if path == self.path:
            return self.source
        if path.startswith(_BUILT_IN):
            return b""
        return self._repaired[path] if path in self._repaired else read_file(path)

    def shown(self, path: str) -> str:
        """A file's name for a message."""
        return self.file if path in (self.path, "") or path.startswith(_BUILT_IN) else path

    def _parse_repairing(self, abi: Abi, language: Language) -> tuple[Unit, Verdict]:
        while True:
            unit = self._run(abi, language, "", "", {})
            errors = errors_of(unit)
            if not (
                self._convert_includes(unit, errors)
                or self._yield_names(abi, language, errors)
                or self._find_includes(errors)
            ):
                return unit, judge(unit, self.shown)

    def _run(
        self, abi: Abi, language: Language, before: str, after: str, edited: Mapping[str, bytes]
    ) -> Unit:
        lines = prelude(abi, cplusplus=language == "c++", without=self._own_names)
        files = {os.path.join(_BUILT_IN, name): text.encode() for name, text in HEADERS.items()}
        files[_PRELUDE] = "\n".join([*(line for _, line in lines), before, ""]).encode()
        files |= {**self._repaired, self.path: self.source, **edited}
        files[self.path] += f"\n\n{after}\n".encode() if after else b"\n"
        arguments = ["-target", abi.target, *_FLAGS.split(), *_LANGUAGE_FLAGS[language].split()]
        arguments += ["-include", _PRELUDE, "-idirafter", _BUILT_IN]
        arguments += [f"-D{define}" for define in self.defines]
        arguments += [f"-I{os.path.abspath(folder)}" for folder in self.include_folders]
        # Clang's own m68k layouts are never reported, but this brings its `sizeof` close to the truth.
        pack = min(self.pack or 2, 2) if abi is M68K else self.pack
        arguments += [f"-fpack-struct={pack}"] if pack else []
        binding = cindex()
        options = _SKIP_FUNCTION_BODIES | _VISIT_IMPLICIT_ATTRIBUTES
        try:
            return binding.Index.create().parse(self.path, arguments, list(files.items()), options)
        except binding.TranslationUnitLoadError:
            raise FormatError("libclang gave up on it; try a smaller part of it", file=self.file) from None

    def _yield_names(self, abi: Abi, language: Language, errors: Sequence[Diagnostic]) -> bool:
        """Withdraw the known names that clash with the header's own. Say whether there were any."""
        lines = prelude(abi, cplusplus=language == "c++", without=self._own_names) if errors else []
        clashing = set()
        for error in errors:
            notes = [note for note in error.children if re.match("previous|candidate found", note.spelling)]
            for location in (each.location for each in (error, *notes)):
                if location.file and location.file.name == _PRELUDE and location.line <= len(lines):
                    clashing.add(lines[location.line - 1][0])
        clashing.discard("")
        self._own_names |= clashing
        return bool(clashing)

    def _convert_includes(self, unit: Unit, errors: Sequence[Diagnostic]) -> bool:
        """Supply includes that are in another encoding. Say whether there were any."""
        paths = {included.include.name for included in unit.get_includes()}
        for error in errors:
            paths.update(
                re.findall(r"^UTF-\d+ \(.E\) byte order mark detected in '(.+)', but", error.spelling)
            )
        before = len(self._repaired)
        for path in paths - self._looked_at - {self.path, *self._repaired}:
            self._looked_at.add(path)
            if os.path.isfile(path):
                with located(file=path):
                    data = read_file(path)
                    if (converted := normalise(data)) != data.replace(b"\r\n", b"\n"):
                        self._repaired[path] = converted
        return len(self._repaired) > before

    def _find_includes(self, errors: Sequence[Diagnostic]) -> bool:
        """Supply includes that are spelled otherwise than their files. Say whether there were any."""
        before = len(self._repaired)
        for error in errors:
            if missing := re.match(r"'(.+)' file not found( with <)?", error.spelling):
                beside = os.path.dirname(place_of(error.location)[0] or self.path)
                # Clang spells out what it cannot print.
                name = re.sub(r"<U\+([0-9A-F]{4})>", lambda code: chr(int(code[1], 16)), missing[1])
                self._find_include(name, beside, is_angled=bool(missing[2]))
        return len(self._repaired) > before

    def _find_include(self, name: str, beside: str, *, is_angled: bool) -> None:
        """A stand-in goes where clang looked, since another folder may have another file of that name."""
        home, text = _BUILT_IN, HEADERS.get("/".join(parts_of(name)).lower())
        for folder in (beside, *map(os.path.abspath, self.include_folders)):
            if (found := find_include(folder, name)) and _is_unicode(str(found)):
                home, text = _BUILT_IN if is_angled else folder, f'#include "{found.absolute().as_posix()}"\n'
                break
        # Clang turns backslashes into slashes for Microsoft's targets only.
        for path in (os.path.join(home, alias) for alias in (name, name.replace("\\", "/"))):
            if text is not None and not os.path.exists(path):
                self._repaired[path] = text.encode()


def _is_unicode(text: str) -> bool:
    """Python keeps bytes that are no characters, in a path or an argument, as lone surrogates."""
    return not re.search("[\ud800-\udfff]", text)
