"""Lines, words and ``name=value`` fields: the syntax of the text form."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from typing import Literal

from oldbytes.core import FormatError, brief, located, merge_conflict, parse_integer, suggestion

from .._model.vocabulary import Names

_ROW = re.compile(r"\s*+[0-9]*\s*\|(.*)")
_QUOTED = re.compile(r'\s*("(?:[^"\\]|\\.)*")\s*(?:#.*)?')
_TRUTH = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_TAB_COLUMNS = 4


@dataclass(frozen=True, slots=True)
class Line:
    """A row of a grid, a line of a text, or a statement: a keyword and its fields."""

    file: str
    number: int
    indent: int
    kind: Literal["row", "text", "statement"]
    content: str

    def blamed(self) -> AbstractContextManager[None]:
        """Errors inside this block are given this line."""
        return located(file=self.file, line=self.number)

    def error(self, message: str) -> FormatError:
        return FormatError(message, file=self.file, line=self.number)


def split_lines(file: str, text: str) -> Iterator[Line]:
    """The lines that say something."""
    for number, raw in enumerate(text.split("\n"), 1):
        indent = len(raw[: len(raw) - len(raw.lstrip())].expandtabs(_TAB_COLUMNS))
        if raw.lstrip().startswith(("<<<<<<< ", ">>>>>>> ", "||||||| ")):
            raise merge_conflict(number, file)
        if row := _ROW.fullmatch(raw):
            yield Line(file, number, indent, "row", "".join(row[1].split()))
        elif raw.lstrip().startswith(('"', "“", "'")):
            yield Line(file, number, indent, "text", _unquoted(raw, file, number))
        elif statement := raw.partition("#")[0].strip():
            yield Line(file, number, indent, "statement", statement)


def _unquoted(raw: str, file: str, number: int) -> str:
    found = _QUOTED.fullmatch(raw)
    try:
        return str(json.loads(found[1] if found else ""))
    except ValueError:
        message = 'expected one line of a text between straight double quotes, as in "KEEP OUT"'
        raise FormatError(message, file=file, line=number) from None


def quoted(line: str) -> str:
    return json.dumps(line, ensure_ascii=False)


@cache
def slug(name: str) -> str:
    """``casque 'n coif`` as one word: ``casque_n_coif``."""
    return re.sub(r"[^a-z0-9]+", "_", name.lower().replace("'", "")).strip("_")


def spelled(number: int, names: Names | None) -> str:
    return slug(names[number]) if names and number in names else str(number)


def _by_slug(names: Names) -> Mapping[str, int]:
    return {slug(name): number for number, name in names.items()}


def to_number(word: str, what: str, most: int, names: Names | None = None, least: int = 0) -> int:
    """A number in range, or one of ``names``."""
    if (number := parse_integer(word)) is not None:
        if least <= number <= most:
            return number
    elif names:
        known = _by_slug(names)
        if slug(word) not in known:
            raise FormatError(f"{what} cannot be {brief(word)}; {suggestion(word, known)}")
        return known[slug(word)]
    raise FormatError(f"{what} is a whole number from {least} to {most}, found {brief(word)}")


class Fields:
    """The words of a statement. Each is asked for once, and `finish` refuses those that were not."""

    def __init__(self, statement: str) -> None:
        tidy = re.sub(r" ?([=,]) ?", r"\1", " ".join(statement.lower().split()))
        self.keyword, *self._words = tidy.split() or [""]
        self._asked: list[str] = []

    def word(self, what: str) -> str:
        """The next word, which has no name."""
        if not self._words or "=" in self._words[0]:
            raise FormatError(f"{self.keyword} needs {what}")
        return self._words.pop(0)

    def rest(self) -> list[str]:
        """All the other words, with or without commas between them."""
        words, self._words = self._words, []
        return [part for word in words for part in word.split(",") if part]

    def kind(self, most: int, names: Names) -> int:
        """The kind that follows the keyword. Its name may be written with spaces."""
        known = _by_slug(names)
        for length in range(min(len(self._words), 5), 1, -1):
            if (name := slug(" ".join(self._words[:length]))) in known and "=" not in self._words[length - 1]:
                del self._words[:length]
                return known[name]
        if len(names) == 1 and not (self._words and "=" not in self._words[0]):
            return next(iter(names))
        word = self.word(f"a kind, such as {next(iter(known))}")
        return to_number(word, f"the kind of {self.keyword}", most, names)

    def take(self, name: str) -> str | None:
        """The value of ``name=value``; empty for the bare name, and None if it is not there."""
        self._asked.append(name)
        found = [word for word in self._words if word.partition("=")[0] == name]
        if len(found) > 1:
            raise FormatError(f"{name} is given twice")
        if not found:
            return None
        self._words.remove(found[0])
        return found[0].partition("=")[2]

    def flag(self, name: str, default: bool = False) -> bool:
        value = self.take(name)
        if value and value not in _TRUTH:
            raise FormatError(f"{name} is yes or no, found {value!r}")
        return default if value is None else _TRUTH.get(value, True)

    def number(self, name: str, most: int, default: int = 0, names: Names | None = None) -> int:
        value = self.take(name)
        return default if value is None else to_number(value, name, most, names)

    def numbers(self, name: str, most: int, lengths: range, names: Names | None = None) -> list[int] | None:
        value = self.take(name)
        return None if value is None else to_numbers(value, name, most, lengths, names)

    def finish(self) -> None:
        if self._words:
            name = self._words[0].partition("=")[0]
            raise FormatError(f"this {self.keyword} has no field {name!r}; {suggestion(name, self._asked)}")


def to_numbers(value: str, what: str, most: int, lengths: range, names: Names | None = None) -> list[int]:
    words = value.split(",")
    if len(words) not in lengths:
        wanted = f"{lengths[0]} to {lengths[-1]}" if len(lengths) > 1 else lengths[0]
        raise FormatError(f"{what} takes {wanted} values with commas between them, found {brief(value)}")
    return [to_number(word, what, most, names) for word in words]
