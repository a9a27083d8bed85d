"""Source files as people really keep them: in any encoding, and included in any letter case."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from oldbytes.core import FormatError, decode_text, unix_lines

_DOUBLE_BYTE_PAGES = ("cp932", "cp936", "cp950")


def normalise(data: bytes) -> bytes:
    """Source code as UTF-8, without a DOS file's closing Ctrl-Z or a web page's zero-width spaces."""
    try:
        text = decode_text(data)
    except FormatError:
        text = decode_text(data, encoding="latin-1")
    is_old_page = len(text) == len(data) and not data.isascii()
    text = unix_lines(text.partition("\x1a")[0].replace("\u200b", ""))
    return ("\n".join(map(_with_whole_characters, text.split("\n"))) if is_old_page else text).encode()


def _with_whole_characters(line: str) -> str:
    """In Shift-JIS a character may end in a backslash's byte, which would join the next line to a comment."""
    if re.search(r"[\x81-\xfe]\\", line) and not re.match(r"\s*#\s*include", line):
        return min([line, *_other_readings(line, _DOUBLE_BYTE_PAGES)], key=lambda text: text.count("\\"))
    return line


def _other_readings(text: str, pages: Sequence[str]) -> Iterator[str]:
    """What text that was taken for Latin-1 says in these code pages."""
    for page in pages:
        with suppress(UnicodeError):
            yield text.encode("latin-1").decode(page)


def parts_of(include: str) -> list[str]:
    return re.split(r"[\\/]+", include)


def find_include(folder: str, include: str) -> Path | None:
    """The file that Windows would find: in any letter case, with either slash, named in an old code page."""
    names = [include, *_other_readings(include, ("cp1252", *_DOUBLE_BYTE_PAGES))]
    return next(filter(None, (_follow(Path(folder), parts_of(name)) for name in dict.fromkeys(names))), None)


def _follow(path: Path, parts: Sequence[str]) -> Path | None:
    for part in parts:
        try:
            names = [part] if part in (".", "..") else os.listdir(path)
        except OSError:
            return None
        matches = [part] if part in names else [name for name in names if _folded(name) == _folded(part)]
        if len(matches) != 1:
            return None
        path /= matches[0]
    return path if path.is_file() else None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()
