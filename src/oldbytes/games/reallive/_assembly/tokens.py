"""A cursor over the tokens of assembly text, one line at a time."""

import re
from collections.abc import Sequence

from oldbytes.core import FormatError, merge_conflict

_TOKEN = re.compile(
    r"""[A-Za-z_]\w*(?:\[[0-9]+\]|(?<=\bop)<[^<>]*>|(?<=\bspecial)<[^<>]*>)?"""
    r"""|-?[0-9][\w.]*|[(),]|"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'"""
    r"""|//.*|\.\w+|<<=?|>>=?|&&|\|\||[-+*/%&|^=!<>]=|\\.|\S"""
)
_NUMBER = re.compile(r"-?(?:0[xX]([0-9a-fA-F]{1,16})|[0-9]{1,18})")
END = ""
"""The token after the last one of a line."""

Place = tuple[int, int]
"""A line's index, and a token's index in it. Columns are worked out only for an error."""


def as_number(token: str) -> int | None:
    if token.isdecimal() and token.isascii() and len(token) < 19:
        return int(token)
    found = _NUMBER.fullmatch(token)
    return int(token, 16 if found[1] else 10) if found else None


class Tokens:
    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        self.row = 0
        self.at = 0
        self.items = [END]

    def start(self, row: int) -> None:
        self.row, self.at = row, 0
        items = self.items = _TOKEN.findall(self.lines[row])
        if items and items[-1].startswith("//"):
            items.pop()
        items.append(END)

    def peek(self) -> str:
        return self.items[self.at]

    def following(self) -> str:
        """The token after the next."""
        return self.items[self.at + 1] if self.items[self.at] else END

    def next(self) -> str:
        token = self.items[self.at]
        self.at += token != END
        return token

    def take(self, token: str) -> bool:
        if self.items[self.at] != token:
            return False
        self.at += 1
        return True

    def expect(self, token: str) -> None:
        if self.items[self.at] != token:
            raise self.unexpected(f"'{token}'" if token else "the end of the line")
        self.at += token != END

    def skip_line_ends(self) -> None:
        """Inside brackets a statement goes on over lines."""
        while self.items[self.at] == END and self.row + 1 < len(self.lines):
            self.start(self.row + 1)

    def number(self, what: str, most: int, least: int = 0) -> int:
        value = as_number(self.peek())
        if value is None or not least <= value <= most:
            raise self.unexpected(f"{what} from {least} to {most}")
        self.at += 1
        return value

    @property
    def place(self) -> Place:
        return self.row, self.at

    def unexpected(self, expected: str) -> FormatError:
        token = self.peek()
        if self.lines[self.row].startswith(("<<<<<<< ", "=======", ">>>>>>> ")):
            return merge_conflict(self.row + 1)
        if token in ('"', "'"):
            return self.error("this string has no closing quote on its line")
        shown = token if token[:1] in "\"'" else f"'{token}'"
        return self.error(f"expected {expected}, found {shown[:60] or 'the end of the line'}")

    def error(self, message: str, place: Place | None = None, *, code: str | None = None) -> FormatError:
        row, at = place or self.place
        line = self.lines[row]
        starts = [found.start() for found in _TOKEN.finditer(line)]
        column = starts[at] if at < len(starts) else len(line.rstrip())
        return FormatError(message, line=row + 1, column=column + 1, code=code)
