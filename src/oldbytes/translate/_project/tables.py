"""The small tables beside a project's text: its glossary, its doubtful strings and its character map."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from oldbytes.core import (
    FormatError,
    Message,
    Problem,
    Sheet,
    located,
    read_csv,
    read_file,
    warn,
    write_csv,
)

from .._alphabets.spelling import is_wide
from .._entries import comparable

GLOSSARY_FILE, DOUBTFUL_FILE, CHARACTERS_FILE = "glossary.csv", "doubtful.csv", "characters.csv"

_ANSWERS = {"yes": True, "y": True, "x": True, "true": True, "no": False, "n": False, "false": False}
_POINT = re.compile(r"U\+(10[0-9A-F]{4}|[0-9A-F]{5}|(?!D[89A-F])[0-9A-F]{4})", re.IGNORECASE)


def _read(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Sheet:
    with located(file=str(path)):
        data = read_file(path) if path.exists() else b""
        return read_csv(data, required, optional) if data.strip() else Sheet([*required, *optional], [])


@dataclass(frozen=True, slots=True)
class Term:
    """A word that is always translated alike. ``translation`` is a word or stem, or several with ``|``."""

    source: str
    translation: str
    notes: str = ""


class Glossary:
    def __init__(self, path: Path) -> None:
        self._sheet = _read(path, ("source", "translation"), ("notes",))
        self.terms = [
            Term(cells["source"].strip(), cells["translation"].strip(), cells.get("notes", ""))
            for _, cells in self._sheet.rows
            if cells["source"].strip()
        ]
        self._by_source = {_folded(term.source): term for term in self.terms}
        longest_first = sorted(self._by_source, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_as_word, longest_first)) or "(?!)")

    def terms_in(self, source: str) -> list[Term]:
        return [self._by_source[each] for each in dict.fromkeys(self._pattern.findall(_folded(source)))]

    def check(self, id: str, source: str, translation: str) -> Iterator[Problem]:
        for term in self.terms_in(source) if self.terms and translation != source else ():
            forms = [form.strip() for form in term.translation.split("|") if form.strip()]
            if forms and not any(_folded(form) in _folded(translation) for form in forms):
                reason = f"the glossary translates {term.source} as {' or '.join(forms)}, and this does not"
                yield Problem("glossary", "warning", reason, where=id)

    def with_term(self, term: Term) -> bytes:
        """The file with this term in place of any for its source. One with nothing else is taken out."""
        columns = list(dict.fromkeys([*self._sheet.columns, "notes"]))
        rows = {_folded(cells["source"].strip()) or line: cells for line, cells in self._sheet.rows}
        key, new = _folded(term.source), {"source": term.source, "translation": term.translation}
        rows[key] = rows.get(key, {}) | new | {"notes": term.notes}
        if not (term.translation or term.notes):
            del rows[key]
        return write_csv(columns, ([cells.get(name, "") for name in columns] for cells in rows.values()))


def empty_glossary() -> bytes:
    return write_csv(("source", "translation", "notes"), ())


def _folded(text: str) -> str:
    """A control code's letter is no part of the word after it."""
    return re.sub(r"\\[nrp]", " ", unicodedata.normalize("NFC", text)).casefold()


def _as_word(term: str) -> str:
    """In a script that has spaces, a term starts a word."""
    if term[0].isalnum() and not is_wide(term[0]):
        return rf"{re.escape(term[0])}(?<![^\W\u2e80-\uffff].){re.escape(term[1:])}"
    return re.escape(term)


def read_decisions(path: Path, doubtful: Iterable[Message]) -> dict[str, bool]:
    """Whether each string is to be translated, if that is decided. A decision follows its text."""
    by_id, by_text = {}, {}
    for line, cells in _read(path, ("id", "source", "translate")).rows:
        if not (answer := cells["translate"].strip().casefold()):
            continue
        if answer not in _ANSWERS:
            reason = f"expected yes, no or nothing in the column translate, found {answer!r}"
            raise FormatError(reason, file=str(path), line=line)
        by_id[cells["id"].strip()] = comparable(cells["source"]), _ANSWERS[answer]
        by_text[comparable(cells["source"])] = cells["id"].strip(), _ANSWERS[answer]
    texts = {message.id: comparable(message.text) for message in doubtful}
    decisions = {}
    for id, text in texts.items():
        if id in by_id and by_id[id][0] == text:
            decisions[id] = by_id[id][1]
        elif text in by_text and texts.get(by_text[text][0]) != text:
            decisions[id] = by_text[text][1]
    return decisions


def doubtful_table(doubtful: Iterable[Message], decisions: Mapping[str, bool]) -> bytes:
    words = {True: "yes", False: "no", None: ""}
    rows = ([each.id, each.text, words[decisions.get(each.id)], each.note] for each in doubtful)
    return write_csv(("id", "source", "translate", "context"), rows)


def read_stand_ins(path: Path) -> dict[str, str]:
    """Where a merge has brought two people's rows together, the first for a character or a code counts."""
    stand_ins: dict[str, str] = {}
    taken = set()
    for line, cells in _read(path, ("character", "stand_in")).rows:
        points = [_POINT.fullmatch(cells[name].strip()) for name in ("character", "stand_in")]
        if not (points[0] and points[1]):
            raise FormatError("expected two code points such as U+0142", file=str(path), line=line)
        character, stand_in = chr(int(points[0][1], 16)), chr(int(points[1][1], 16))
        if character not in stand_ins and stand_in not in taken:
            stand_ins[character] = stand_in
            taken.add(stand_in)
        elif character not in stand_ins:
            reason = f"its stand-in is taken by an earlier row, so {character} gets another"
            warn(Problem("taken-code", "note", reason, file=str(path), line=line))
    return stand_ins


def stand_ins_table(stand_ins: Mapping[str, str]) -> bytes:
    rows = ([f"U+{ord(old):04X}", f"U+{ord(new):04X}", old] for old, new in stand_ins.items())
    return write_csv(("character", "stand_in", "looks like"), rows)
