"""Entries in a gettext PO file: the id is ``msgctxt``, the source ``msgid``."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import polib

from oldbytes.core import (
    Error,
    FormatError,
    decode_text,
    read_file,
    refuse_merge_conflict,
    require_version,
    unix_lines,
)

from .._entries import OBSOLETE, STALE, Entry

_SPEAKER = "Speaker: "
_STATUS = "Status: "
_VERSION_FIELD = "X-Oldbytes-Version"
_HEADER = {
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
    _VERSION_FIELD: "1",
}
# polib takes these for line ends, so they pass through it as lone surrogates, which no text contains.
_HIDDEN = {ord(char): 0xD800 + number for number, char in enumerate("\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029")}
_SHOWN = {hidden: char for char, hidden in _HIDDEN.items()}
_LINE = re.compile(r'\s*(?:#.*|(?:msg[a-z_]+(?:\[[0-9]+\])?\s*)?"(?>(?:[^"\\]|\\.)*)"\s*)?')
_ESCAPES = re.compile(r'(?>(?:[^\\]|\\[\\"nrtvbf])*)')
_OCTAL = re.compile(rf"{_ESCAPES.pattern}\\[0-7]{{3}}")


def _hide(text: str) -> str:
    return text if text.isprintable() else text.translate(_HIDDEN)


def _show(text: str | None) -> str:
    return text.translate(_SHOWN) if text and not text.isprintable() else text or ""


def _old_header(path: Path) -> dict[str, str]:
    """A PO editor keeps the language and the translator's name there."""
    with suppress(Error):
        header, found, _ = _decoded(read_file(path)).partition("\nmsgctxt")
        return _parse(header + '\nmsgid "-"\nmsgstr ""' * bool(found)).metadata
    return {}


def write(entries: Sequence[Entry], path: Path) -> bytes:
    file = polib.POFile(wrapwidth=0)
    file.metadata = _old_header(path) | _HEADER
    for entry in entries:
        status = entry.status and entry.status not in (STALE, OBSOLETE) and _STATUS + entry.status
        facts = [entry.speaker and _SPEAKER + entry.speaker, entry.context]
        file.append(
            polib.POEntry(
                msgctxt=entry.id,
                msgid=_hide(entry.source),
                msgstr=_hide(entry.translation),
                comment="\n".join(line for fact in facts for line in fact.splitlines()),
                tcomment="\n".join(f"{status or ''}\n{entry.notes}".strip("\n").splitlines()),
                flags=["fuzzy"] if entry.status == STALE else [],
                obsolete=entry.status == OBSOLETE,
            )
        )
    return _show(str(file)).encode()


def read(data: bytes) -> list[Entry]:
    file = _parse(_decoded(data))
    version = file.metadata.get(_VERSION_FIELD, "1")
    require_version(int(version) if re.fullmatch("[0-9]{1,9}", version) else version)
    return [_entry(unit) for unit in file if unit.msgid or unit.msgctxt]


def _decoded(data: bytes) -> str:
    return _hide(unix_lines(decode_text(data, encoding=_declared_charset(data))))


def _parse(text: str) -> polib.POFile:
    refuse_merge_conflict(text)
    _check_lines(text)
    try:
        # polib opens its argument if that is a file's name. With a line end in front it is none.
        return polib.pofile(f"\n{text}", encoding="utf-8")
    except (OSError, ValueError, IndexError) as error:
        line = re.search(r"line (\d+)", str(error))
        raise FormatError(
            "expected msgctxt, msgid and msgstr, in that order", line=int(line[1]) - 1 if line else None
        ) from None


def _declared_charset(data: bytes) -> str:
    """A template that nobody has filled in says CHARSET."""
    match = re.search(rb"Content-Type:[^\r\n]*charset=(?!CHARSET)([A-Za-z0-9_-]+)", data[:4096])
    return match[1].decode() if match else "utf-8"


def _check_lines(text: str) -> None:
    """polib would drop the last character of a string that is not closed, and say nothing."""
    for number, line in enumerate(text.split("\n"), 1):
        if not _LINE.fullmatch(line):
            raise FormatError(
                'expected a comment or a string in quotes, with \\" for a quote inside it', line=number
            )
        if "\\" in line and not line.lstrip().startswith("#") and not _ESCAPES.fullmatch(line):
            if _OCTAL.match(line):
                raise FormatError("it spells bytes in octal; rewrite it with msgcat --no-escape", line=number)
            raise FormatError("in a PO file the backslash of a control code is written twice", line=number)


def _entry(unit: polib.POEntry) -> Entry:
    speaker, context = _labelled(_SPEAKER, _show(unit.comment))
    status, notes = _labelled(_STATUS, _show(unit.tcomment))
    return Entry(
        (unit.msgctxt or "").strip(),
        _show(unit.msgid),
        _show(unit.msgstr),
        speaker=speaker,
        status=OBSOLETE if unit.obsolete else STALE if "fuzzy" in unit.flags else status,
        notes=notes,
        context=context,
        line=max((unit.linenum or 0) - 1, 1),
    )


def _labelled(label: str, comment: str) -> tuple[str, str]:
    """The value of the comment's first line if it has the label, and the other lines."""
    first, _, rest = comment.partition("\n")
    return (first.removeprefix(label), rest) if first.startswith(label) else ("", comment)
