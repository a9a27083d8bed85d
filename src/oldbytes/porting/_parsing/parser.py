"""Running libclang over one file and what it includes, with no system headers."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain

from oldbytes.core import FormatError

from .._abi.platforms import M68K, Abi
from . import dos_keywords
from .build_options import BuildOptions, Language
from .known_types import CUSTOMARY, HEADERS, prelude
from .libclang import Diagnostic, Unit, cindex, errors_of
from .source_files import BUILT_IN, WORD, Sources, code_of

_PRELUDE = os.path.join(BUILT_IN, "known-names.h")
_BUILT_IN_FILES = {os.path.join(BUILT_IN, name): text.encode() for name, text in HEADERS.items()}
_BUILT_IN_WORDS = frozenset({b"WCHAR", b"__time32_t", b"__time64_t", b"off64_t"})
"""The known names that the built-in headers use."""
_CPLUSPLUS_SUFFIXES = (".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx")
_CPLUSPLUS = re.compile(rb"\b(?:class|namespace)\s+\w+\s*[{:]|\btemplate\s*<")
_SKIP_FUNCTION_BODIES, _KEEP_GOING, _VISIT_IMPLICIT_ATTRIBUTES = 0x40, 0x200, 0x2000
_FLAGS = "-nostdinc -ffreestanding -fdeclspec -fno-spell-checking -ferror-limit=0"
_WARNINGS = "-Wno-pragma-pack -Wno-implicit-function-declaration -Wundef -Wcomment"
_LANGUAGE_FLAGS = {
    "c": "-x c -std=gnu11",
    "c++": "-x c++ -std=gnu++17 -fno-access-control -fno-delayed-template-parsing -Wno-register",
}


def likely_languages(sources: Sources, path: str, options: BuildOptions) -> list[Language]:
    """The languages to try for a file, the likelier first."""
    if options.language:
        return [options.language]
    if path.lower().endswith(_CPLUSPLUS_SUFFIXES) or _CPLUSPLUS.search(sources.code(path)):
        return ["c++", "c"]
    return ["c", "c++"]


class Parser:
    """Parses the file ``path`` for any ABI. With ``dos_words``, ``far`` and its kin are known under all."""

    def __init__(
        self, sources: Sources, path: str, options: BuildOptions, language: Language, *, dos_words: bool
    ) -> None:
        self.sources = sources
        self.path = path
        self.options = options
        self.language = language
        self.files = sources.closure(*options.forced_includes, path)
        defined = (f"#define {define.replace('=', ' ', 1)}".encode() for define in options.defines)
        texts = chain(defined, map(sources.text, self.files))
        self._dos_words = cache(dos_keywords.Translator(texts)) if dos_words else None
        self._own_names: set[str] = set()
        """Known names that the source declares in its own way."""
        self._opaque: dict[str, None] = {}
        self._ending = b""

    def parse(self, abi: Abi, *, bodies: bool = False) -> Unit:
        while True:
            unit = self._run(abi, "", "", {}, bodies=bodies)
            if not self._yield_names(abi, errors_of(unit)):
                return unit

    def parse_again(
        self, abi: Abi, *, before: str = "", after: str = "", edited: Mapping[str, bytes] | None = None
    ) -> Unit:
        """Parse with code put around the file, or with some of its files changed."""
        return self._run(abi, before, after, edited or {})

    def instantiate(self, type_name: str) -> None:
        """A template has no layout until something needs its size."""
        self._ending += f"\n\nstatic_assert(sizeof({type_name}) != 0);".encode()

    def distrust_customary_names(self) -> None:
        """Withdraw names such as ``BOOL`` if a file nearby, which this one does not include, has its own."""
        words = frozenset().union(*map(self.sources.words, self.files))
        for name, base in CUSTOMARY.items():
            usual = re.compile(
                rb"typedef\s+%b\s*%b\s*;" % (re.escape(base).replace(r"\ ", r"\s*").encode(), name.encode())
            )
            others = set(self.sources.definers(name) if name.encode() in words else ()) - set(self.files)
            if any(not usual.search(self.sources.code(path)) for path in others):
                self._own_names.add(name)

    def declare_opaque(self, names: Iterable[str]) -> bool:
        """Make these types without a size, which is enough for pointers to them. Say whether any was new."""
        count = len(self._opaque)
        self._opaque |= dict.fromkeys(names)
        return len(self._opaque) > count

    def text_of(self, path: str) -> bytes:
        """A file's content as the parser sees it."""
        text = self.sources.text(path) + (self._ending if path == self.path else b"")
        return self._dos_words(text) if self._dos_words else text

    def code_of(self, path: str) -> bytes:
        """`text_of`, with its comments and literals blanked."""
        text = self.text_of(path)
        return self.sources.code(path) if text == self.sources.text(path) else code_of(text)

    @cached_property
    def _words(self) -> frozenset[bytes] | None:
        """Every word of the source, unless its macros can make others."""
        if any(b"##" in self.sources.code(path) for path in self.files):
            return None
        defined = WORD.findall(" ".join(self.options.defines).encode())
        return _BUILT_IN_WORDS.union(defined, *map(self.sources.words, self.files))

    def _prelude(self, abi: Abi) -> list[tuple[str, str]]:
        macros = dos_keywords.macros(is_dos=abi.is_dos) if self._dos_words else {}
        lines = prelude(abi, macros, cplusplus=self.language == "c++")
        lines += [(name, f"typedef struct {name} {name};") for name in self._opaque]
        words = self._words
        return [
            (name, line)
            for name, line in lines
            if name not in self._own_names
            and (not name or words is None or name.removeprefix("std::").encode() in words)
        ]

    def _run(
        self, abi: Abi, before: str, after: str, edited: Mapping[str, bytes], *, bodies: bool = False
    ) -> Unit:
        options = self.options
        files = _BUILT_IN_FILES | {path: self.text_of(path) for path in self.files} | dict(edited)
        files[_PRELUDE] = "\n".join([*(line for _, line in self._prelude(abi)), before, ""]).encode()
        files[self.path] += f"\n\n{after}\n".encode() if after else b"\n"
        arguments = ["-target", abi.target, *f"{_FLAGS} {_WARNINGS} {_LANGUAGE_FLAGS[self.language]}".split()]
        arguments += ["-include", _PRELUDE, "-idirafter", BUILT_IN, *options.flags]
        arguments += [word for path in options.forced_includes for word in ("-include", path)]
        arguments += [f"-D{define}" for define in options.defines]
        arguments += [f"-I{folder}" for folder in options.include_folders]
        # Clang's own m68k layouts are never reported, but this brings its `sizeof` close to the truth.
        pack = min(options.pack or 2, 2) if abi is M68K else options.pack or abi.default_pack
        arguments += [f"-fpack-struct={pack}"] if pack else []
        binding = cindex()
        flags = _KEEP_GOING | _VISIT_IMPLICIT_ATTRIBUTES | (0 if bodies else _SKIP_FUNCTION_BODIES)
        try:
            return binding.Index.create().parse(self.path, arguments, list(files.items()), flags)
        except binding.TranslationUnitLoadError:
            raise FormatError("libclang gave up on it; try a smaller part of it") from None

    def _yield_names(self, abi: Abi, errors: Sequence[Diagnostic]) -> bool:
        """Withdraw the known names that clash with the source's own. Say whether there were any."""
        lines = self._prelude(abi) if errors else []
        clashing = set()
        for error in errors:
            notes = [note for note in error.children if re.match("previous|candidate found", note.spelling)]
            for location in (each.location for each in (error, *notes)):
                if location.file and location.file.name == _PRELUDE and location.line <= len(lines):
                    clashing.add(lines[location.line - 1][0])
        clashing.discard("")
        self._own_names |= clashing
        return bool(clashing)
