"""Entries in a gettext PO file: the id is ``msgctxt``, the source ``msgid``."""

import re
from collections.abc import Iterator, Sequence

import polib

from oldbytes.core import FormatError, decode_text, refuse_merge_conflict, require_version, unix_lines

from .._entries import SENT, STALE, Entry, obsolete_status, status_before
from .rows import TranslationFile, numbered

_SPEAKER = "Speaker: "
_STATUS = "Status: "
_SENT = "Sent: "
_VERSION_FIELD = "X-Oldbytes-Version"
_FIELDS = {
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
    _VERSION_FIELD: "1",
}
_EMPTY_HEADER = 'msgid ""\nmsgstr ""\n'
_IS_HEADER = re.compile(r'(?>(?:\s*#.*\n)*)\s*msgid\s*""\s*msgstr').match
# polib takes these for line ends, so they pass through it as lone surrogates, which no text contains.
_HIDDEN = {ord(char): 0xD800 + number for number, char in enumerate("\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029")}
_SHOWN = {hidden: char for char, hidden in _HIDDEN.items()}
_IS_HIDDEN, _IS_SHOWN = (re.compile(f"[{''.join(map(chr, each))}]").search for each in (_HIDDEN, _SHOWN))
_LINE = re.compile(r'\s*(?:#~\s*)?(msg[a-z_]+)?(?:\[[0-9]+\])?\s*("(?>(?:[^"\\]++|\\.)*)")\s*|\s*(#.*)?')
_ESCAPES = re.compile(r'(?>(?:[^\\]|\\[\\"nrtvbf])*)')
_OCTAL = re.compile(rf"{_ESCAPES.pattern}\\[0-7]{{3}}")
_TIGHT = re.compile(r'^[ \t]*+(#(?>~\||[.,:|~]|)|msg[a-z_]++(?="))(?=[^\s#])', re.MULTILINE)
"""gettext needs no space after a comment's mark or a keyword, and polib does."""


def _hide(text: str) -> str:
    return text.translate(_HIDDEN) if _IS_HIDDEN(text) else text


def _show(text: str | None) -> str:
    return text.translate(_SHOWN) if text and _IS_SHOWN(text) else text or ""


class PoFile(TranslationFile):
    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name
        text = decode_text(data, encoding=_declared_charset(data))
        self._line_end = "\r\n" if "\r\n" in text else "\n"
        text = _hide(unix_lines(text))
        refuse_merge_conflict(text)
        *self._texts, self._tail = _blocks(text)
        self._header = self._texts.pop(0) if self._texts and _IS_HEADER(self._texts[0]) else ""
        if any(line.lstrip()[:1] not in ("", "#") for line in self._tail.split("\n")):
            raise _out_of_order(text.rstrip("\n").count("\n") + 1)
        text = text.rstrip("\n").removesuffix(self._tail.rstrip("\n"))
        units = _parse(text, has_header=bool(self._header))
        version = units.metadata.get(_VERSION_FIELD, "1")
        require_version(int(version) if re.fullmatch("[0-9]{1,9}", version) else version)
        if any(not (unit.msgid or unit.msgctxt or unit.obsolete) for unit in units):
            raise FormatError('only its first entry, the header, may have msgid "" and no msgctxt')
        if len(units) != len(self._texts):
            raise _out_of_order(None)
        self.entries = list(numbered(list(map(_entry, units)), self._texts, name, self._first_line))

    @property
    def _first_line(self) -> int:
        return self._header.count("\n") + 1

    def update(self, entries: Sequence[Entry], language: str = "") -> bytes:
        texts = []
        for entry, row in zip(entries, self.old_rows(entries), strict=True):
            if row is None:
                texts.append(_written(entry, polib.POEntry()))
            elif entry is self.entries[row] or entry == self.entries[row]:
                texts.append(_closed(self._texts[row]))
            else:
                texts.append(_written(entry, _parse(self._texts[row], has_header=False)[0]))
        if not self._data or texts != list(map(_closed, self._texts)):
            self._header = _completed(self._header, language)
            text = "".join([self._header, *texts, self._tail]).rstrip("\n") + "\n"
            self._data = _show(text).replace("\n", self._line_end).encode()
        self._texts, self.entries = texts, list(numbered(entries, texts, self._name, self._first_line))
        return self._data


def _declared_charset(data: bytes) -> str:
    """A template has the word CHARSET there."""
    match = re.search(rb"Content-Type:[^\n]*?charset=([A-Za-z0-9_-]+)", data)
    charset = match[1].decode() if match and match[1] != b"CHARSET" else "utf-8"
    try:
        b" ".decode(charset, "ignore")
    except (LookupError, UnicodeError):
        raise FormatError(f"its charset {charset} is not known; save it as UTF-8", code="encoding") from None
    return charset


def _blocks(text: str) -> Iterator[str]:
    """The text of each entry with the blank lines after it, and then what follows the last."""
    block: list[str] = []
    is_whole = False
    for number, line in enumerate(text.removesuffix("\n").split("\n") if text else (), 1):
        keyword, string, comment = _parts(line, number)
        if is_whole and (comment or keyword not in (None, "msgstr")):
            yield "\n".join([*block, ""])
            block, is_whole = [], False
        block.append(line)
        is_whole |= keyword == "msgstr"
        if string and "\\" in string and not _ESCAPES.fullmatch(string):
            if _OCTAL.match(string):
                raise FormatError("it spells bytes in octal; rewrite it with msgcat --no-escape", line=number)
            raise FormatError("in a PO file the backslash of a control code is written twice", line=number)
    yield "\n".join([*block, ""])
    if is_whole:
        yield ""


def _parts(line: str, number: int) -> tuple[str | None, ...]:
    """polib would drop the last character of a string that is not closed, and say nothing."""
    if match := _LINE.fullmatch(line):
        return match.groups()
    raise FormatError('expected a comment or a string in quotes, with \\" for a quote inside it', line=number)


def _parse(text: str, *, has_header: bool) -> polib.POFile:
    # polib opens its argument if that is a file's name, and gives the first comment to the header.
    lead = "\n" if has_header else _EMPTY_HEADER
    try:
        return polib.pofile(lead + _TIGHT.sub(r"\1 ", text), encoding="utf-8", wrapwidth=0)
    except (OSError, ValueError, IndexError) as error:
        line = re.search(r"line (\d+)", str(error))
        raise _out_of_order(int(line[1]) - lead.count("\n") if line else None) from None


def _out_of_order(line: int | None) -> FormatError:
    return FormatError("expected msgctxt, msgid and msgstr, in that order", line=line)


def _closed(text: str) -> str:
    return text if text.endswith("\n\n") else f"{text}\n"


def _completed(header: str, language: str) -> str:
    """A PO editor keeps the credits there, so it is written again only if it lacks something of ours."""
    if _VERSION_FIELD in header and "charset=utf-8" in header.lower():
        return _closed(header)
    file = _parse(header, has_header=bool(header))
    file.metadata = ({"Language": language.replace("-", "_")} if language else {}) | file.metadata | _FIELDS
    return _closed(str(file))


def _written(entry: Entry, unit: polib.POEntry) -> str:
    """``unit`` keeps what an entry has no place for: other flags, references and the previous source."""
    status = status_before(entry.status)
    sent = entry.extra.get(SENT)
    facts = [entry.speaker and _SPEAKER + entry.speaker, sent and _SENT + sent, entry.context]
    remarks = [_STATUS + status if status and status != STALE else "", entry.notes]
    unit.msgctxt, unit.msgid, unit.msgstr = entry.id, _hide(entry.source), _hide(entry.translation)
    unit.comment, unit.tcomment = (
        "\n".join(line for part in parts if part for line in part.splitlines()) for parts in (facts, remarks)
    )
    unit.flags = ["fuzzy"] * (status == STALE) + [flag for flag in unit.flags if flag != "fuzzy"]
    unit.obsolete = entry.is_obsolete
    return _closed(unit.__unicode__(0))


def _entry(unit: polib.POEntry) -> Entry:
    speaker, context = _labelled(_SPEAKER, _show(unit.comment))
    sent, context = _labelled(_SENT, context)
    status, notes = _labelled(_STATUS, _show(unit.tcomment))
    status = STALE if "fuzzy" in unit.flags else status
    return Entry(
        (unit.msgctxt or "").strip(),
        _show(unit.msgid),
        _show(unit.msgstr),
        speaker=speaker,
        status=obsolete_status(status) if unit.obsolete else status,
        notes=notes,
        context=context,
        extra={SENT: sent} if sent else {},
    )


def _labelled(label: str, comment: str) -> tuple[str, str]:
    """The value of the comment's first line if it has the label, and the other lines."""
    if not comment.startswith(label):
        return "", comment
    first, _, rest = comment.partition("\n")
    return first.removeprefix(label), rest
