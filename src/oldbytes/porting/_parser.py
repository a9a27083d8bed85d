"""Running libclang over a header as people really keep it."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from oldbytes.core import FormatError, InvalidValueError, NotFoundError, decode_text, located, read_file

from ._abis import M68K, Abi
from ._clang import Diagnostic, Unit, cindex
from ._diagnostics import Verdict, errors_of, judge
from ._known import HEADERS, prelude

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


def normalise(data: bytes) -> bytes:
    """Source code as UTF-8, without a DOS file's closing Ctrl-Z or a web page's zero-width spaces."""
    text = decode_text(data, fallback="latin-1").partition("\x1a")[0].replace("\u200b", "")
    return re.sub(r"\r\n?", "\n", text).encode()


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
            if not errors or not (self._yield_names(abi, language, errors) or self._repair_files(errors)):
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
        lines = prelude(abi, cplusplus=language == "c++", without=self._own_names)
        clashing = set()
        for error in errors:
            notes = [note for note in error.children if re.match("previous|candidate found", note.spelling)]
            for location in (each.location for each in (error, *notes)):
                if location.file and location.file.name == _PRELUDE and location.line <= len(lines):
                    clashing.add(lines[location.line - 1][0])
        clashing.discard("")
        self._own_names |= clashing
        return bool(clashing)

    def _repair_files(self, errors: Sequence[Diagnostic]) -> bool:
        """Supply includes that are in another letter case or encoding. Say whether there were any."""
        before = len(self._repaired)
        for error in errors:
            path = error.location.file.name if error.location.file else self.path
            if missing := re.match(r"'(.+)' file not found", error.spelling):
                self._find_include(missing[1], os.path.dirname(path))
                continue
            if marked := re.search(r"byte order mark detected in '(.+)', but", error.spelling):
                path = marked[1]
            if path != self.path and path not in self._repaired and os.path.isfile(path):
                with located(file=path):
                    data = read_file(path)
                    if (repaired := normalise(data)) != data:
                        self._repaired[path] = repaired
        return len(self._repaired) > before

    def _find_include(self, name: str, beside: str) -> None:
        parts = re.split(r"[\\/]+", name)
        places = (_find_in_any_case(Path(folder), parts) for folder in (beside, *self.include_folders))
        found = next(filter(None, places), None)
        text = (
            f'#include "{found.absolute().as_posix()}"\n' if found else HEADERS.get("/".join(parts).lower())
        )
        if text is not None:
            # Clang turns backslashes into slashes for Microsoft's targets only.
            for alias in (name, "/".join(parts)):
                self._repaired[os.path.join(_BUILT_IN, alias)] = text.encode()


def _find_in_any_case(folder: Path, parts: Sequence[str]) -> Path | None:
    for part in parts:
        try:
            names = [part] if part in (".", "..") else sorted(os.listdir(folder))
        except OSError:
            return None
        matches = [name for name in names if name.lower() == part.lower()]
        if len(matches) != 1:
            return None
        folder /= matches[0]
    return folder if folder.is_file() else None
