"""An engine's source files: their text as the compiler gets it, their includes, and what lies nearby."""

import os
import re
import unicodedata
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

from oldbytes.core import Error, decode_text, natural_order, read_file, unix_lines

from .known_types import HEADERS

BUILT_IN = os.path.abspath("/oldbytes-built-in")
"""A folder that exists only in the parser's memory."""
HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx")
PROGRAM_SUFFIXES = (".c", ".cc", ".cpp", ".cxx")
_USUAL_FOLDERS = ("include", "inc", "src", "source")

# In Shift-JIS, GBK and Big5 a character may end in a backslash's byte, which escapes nothing.
_TRAIL_BYTE = re.compile(rb'(?<![\x81-\xfe])((?:[\x81-\xfe]{2})*[\x81-\xfe])\\(?=[\r\n]|"[ \t]*[,;)}\r\n])')
_INCLUDE = re.compile(rb'(?m)^([ \t]*#[ \t]*(?:include|define[ \t]+\w+[ \t])[ \t]*)("[^"\n]+"|<[^>\n]+>)')
_NOT_CODE = re.compile(
    rb"""//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){1,4}'""", re.S
)
_BLANKS = bytes(10 if byte == 10 else 32 for byte in range(256))
DIRECTIVE = re.compile(rb"(?m)^[ \t]*#[ \t]*(\w*)((?:\\\n|[^\n])*)")
WORD = re.compile(rb"[A-Za-z_]\w*")


def normalise(data: bytes) -> bytes:
    """Source code without a DOS file's closing Ctrl-Z or a web page's zero-width spaces.

    Text in an old code page can only be in comments and strings, where it changes no layout.
    """
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)):
        text = decode_text(data)
    else:
        text = (data if data.isascii() else _TRAIL_BYTE.sub(rb"\1", data)).decode("utf-8-sig", "replace")
    return unix_lines(text.partition("\x1a")[0].replace("\u200b", "")).encode()


def blanked(pattern: re.Pattern[bytes], text: bytes) -> bytes:
    """``text`` with spaces for the matches, so that every offset and line number stays."""
    return pattern.sub(lambda match: match[0].translate(_BLANKS), text)


def code_of(text: bytes) -> bytes:
    """``text`` with its comments and literals blanked."""
    return blanked(_NOT_CODE, text)


def source_files_under(folder: str) -> list[str]:
    found = []
    for inside, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += _sources_among(inside, names)
    return sorted(found, key=natural_order)


def _sources_among(folder: str, names: Iterable[str]) -> list[str]:
    wanted = (name for name in names if name.lower().endswith(HEADER_SUFFIXES + PROGRAM_SUFFIXES))
    return [
        path for name in wanted if is_unicode(path := os.path.join(folder, name)) and os.path.isfile(path)
    ]


def engine_root(folder: str) -> str:
    """The folder that holds ``include`` and ``src``, if ``folder`` lies in one of those; otherwise itself."""
    above = [Path(folder), *Path(folder).parents][:3]
    return next((str(each.parent) for each in above if each.name.lower() in _USUAL_FOLDERS), folder)


def is_unicode(text: str) -> bool:
    """Python keeps bytes that are no characters, in a path or an argument, as lone surrogates."""
    return not re.search("[\ud800-\udfff]", text)


class Sources:
    """The files of the engine in ``root``, each read once. All paths are absolute."""

    def __init__(self, root: str, include_folders: Sequence[str], given: Mapping[str, bytes]) -> None:
        self._root = root
        self._include_folders = include_folders
        self._given = given
        self._listing = cache(_listing)
        self._usual_folders = [
            os.path.join(root, name) for name in self._listing(root) if name.lower() in _USUAL_FOLDERS
        ]
        self._read = cache(self._read_anew)
        self.words = cache(lambda path: frozenset(WORD.findall(self.code(path))))
        self.code = cache(lambda path: code_of(self.text(path)))

    def text(self, path: str) -> bytes:
        """Each include names its file in full, so that the compiler finds what Windows would find."""
        return self._read(path)[0]

    def closure(self, *paths: str) -> list[str]:
        """These files, and all that they may include under any condition."""
        found = dict.fromkeys(paths)
        pending = list(found)
        while pending:
            new = [path for path in self._read(pending.pop())[1] if path not in found]
            found |= dict.fromkeys(new)
            pending += new
        return list(found)

    def includers(self, header: str) -> list[str]:
        """The nearby files that include ``header``, directly or not. Programs and namesakes come first."""
        found, pending = {header: None}, [header]
        for path in pending:
            new = [each for each in self._included_by[path] if each not in found]
            found |= dict.fromkeys(new)
            pending += new
        stem = Path(header).stem.lower()
        return sorted(
            pending[1:],
            key=lambda path: (not path.lower().endswith(PROGRAM_SUFFIXES), Path(path).stem.lower() != stem),
        )

    def definers(self, name: str) -> list[str]:
        return self.macro_definers(name) or [path for path in self.nearby if self.defines(path, name)]

    def macro_definers(self, name: str) -> list[str]:
        definition = re.compile(rb"#[ \t]*define[ \t]+%b\b" % re.escape(name.encode()))
        return [path for path in self.nearby if definition.search(self.text(path))]

    def defines(self, path: str, name: str) -> bool:
        """Whether a file seems to define a type or a constant of that name."""
        if name.encode() not in self.text(path):
            return False
        word = re.escape(name.encode())
        definition = re.compile(
            rb"\b(?:struct|union|class|enum|namespace)\s+%(name)b\s*[{:]"
            rb"|(?:\btypedef\b[^;{}]{1,200}?[\s*,(]|\}[\s*]*)%(name)b\s*[;,\[)]|\busing\s+%(name)b\s*="
            rb"|\benum\b[^;{}]{0,200}\{[^{}]*?(?<=[{,])\s*%(name)b\b|\bconst(?:expr)?\b[\w\s]{1,80}\b%(name)b\s*="
            % {b"name": word}
        )
        return bool(definition.search(self.code(path)))

    @cached_property
    def nearby(self) -> list[str]:
        found = _sources_among(self._root, sorted(self._listing(self._root), key=natural_order))
        for folder in (*self._usual_folders, *self._include_folders):
            found += source_files_under(folder)
        return list(dict.fromkeys(found))

    @cached_property
    def _included_by(self) -> Mapping[str, list[str]]:
        includers = defaultdict(list)
        for path in self.nearby:
            for included in self._read(path)[1]:
                includers[included].append(path)
        return includers

    def _read_anew(self, path: str) -> tuple[bytes, list[str]]:
        if path.startswith(BUILT_IN):
            return b"", []
        try:
            text = self._given[path] if path in self._given else normalise(read_file(path))
        except Error as error:  # It matters only if the compiler gets here.
            text = f"#error {error.message}".encode()
        included = []

        def in_full(match: re.Match[bytes]) -> bytes:
            found = self._find(match[2][1:-1].decode(), os.path.dirname(path), is_angled=match[2][:1] == b"<")
            if found is None or not is_unicode(found):
                return match[0]
            included.append(found)
            return match[0] if b"define" in match[1] else match[1] + f'"{Path(found).as_posix()}"'.encode()

        return _INCLUDE.sub(in_full, text), [each for each in included if not each.startswith(BUILT_IN)]

    def _find(self, name: str, beside: str, *, is_angled: bool) -> str | None:
        parts = re.split(r"[\\/]+", name)
        folders = [*self._include_folders] if is_angled else [beside, *self._include_folders]
        if (built_in := "/".join(parts).lower()) not in HEADERS:
            folders += [beside, *self._usual_folders, self._root]
        found = next(filter(None, (self._follow(folder, parts) for folder in folders)), None)
        return found or (os.path.join(BUILT_IN, built_in) if built_in in HEADERS else None)

    def _follow(self, path: str, parts: Sequence[str]) -> str | None:
        for part in parts:
            names = self._listing(path)
            if part not in (".", "..") and part not in names:
                matches = [name for name, folded in names.items() if folded == _folded(part)] if names else []
                if len(matches) != 1:
                    return None
                path = os.path.join(path, matches[0])
            else:
                path = os.path.join(path, part)
        return os.path.normpath(path) if os.path.isfile(path) else None


def _listing(folder: str) -> dict[str, str]:
    """Each name in a folder, with the form in which Windows compares it."""
    try:
        return {name: _folded(name) for name in os.listdir(folder)}
    except OSError:
        return {}


@cache
def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()
