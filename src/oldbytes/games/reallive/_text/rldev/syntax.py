"""The syntax of rldev's resource files: keys, comments, line ends and escapes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from oldbytes.core import FormatError, InvalidValueError, limits, refuse_merge_conflict, unix_lines

from ..markup import NEW_PAGE, Token, parse, spell

_BLANK = "[ \t]*"
_LEXEME = re.compile(
    rf"""(?P<scenario>//{_BLANK}Resources\ for\ [^\n]*?SEEN(?P<number>[0-9]{{4}})[^\n]*)
      | (?P<skipped>{_BLANK}//(?!{_BLANK}Resources\ for\ )[^\n]* | //[^\n]*
          | \{{-.*?-}} | \\?{_BLANK}\n{_BLANK})
      | (?P<unclosed>\{{-)
      | }}{_BLANK}={_BLANK}<(?P<reference>[^<>\n]*)>
      | <(?P<key>[^<>\n]*)>{_BLANK}
      | \\(?:ruby|g|name)\{{ | \\[a-z]+(?::[0-9]+)?\{{[^{{}}\n\\]*}} | \\. | [^\\<{{}}/ \t\n]+
      | [ \t]+ | .""",
    re.VERBOSE | re.DOTALL,
)
_ADDED = re.compile(r"\\a(?:\{([^{}]*)})?|\\.")
_SPECIAL = re.compile(r"<|/(?=/)|(?<=\{)-|^\u3000")
_EDGE_SPACE = re.compile(r"^(<[^>]*> (?:\\\{[^}]*})?) | $", re.MULTILINE)


class Resource(NamedTuple):
    scenario: int | None
    """From the comment that kprl puts at the top."""
    key: str
    text: str
    line: int


def plain_key(key: str) -> str:
    """``13``, ``0013`` and ``$00d`` are one key."""
    key = key.strip().strip("'\"")
    if re.fullmatch(r"[0-9]{1,9}|\$[0-9A-Fa-f]{1,8}", key):
        return f"{int(key[1:], 16) if key[0] == '$' else int(key):04}"
    return key


def _lex(text: str) -> Iterator[tuple[Resource, list[str | Resource]]]:
    """Each string's key and pieces. A piece that is a `Resource` names another string."""
    scenario, line = None, 1
    current: tuple[Resource, list[str | Resource]] | None = None
    for match in _LEXEME.finditer(text):
        if match["unclosed"]:
            raise FormatError("this {- comment has no closing -}", line=line)
        if match["scenario"]:
            scenario = int(match["number"])
        if match["scenario"] or match["key"] is not None:
            yield from [current] if current else []
            current = (
                None if match["scenario"] else (Resource(scenario, plain_key(match["key"]), "", line), [])
            )
        elif current and match["reference"] is not None:
            current[1].append(Resource(scenario, plain_key(match["reference"]), "", line))
        elif current and not match["skipped"]:
            if match[0] == "<":
                raise FormatError("a key has no closing >; a < in the text is written \\<", line=line)
            current[1].append(match[0])
        line += match[0].count("\n")
    yield from [current] if current else []


class _File:
    """The strings of a file, by their position in it."""

    def __init__(self, text: str) -> None:
        self.lexed = list(_lex(text + "\n"))
        self._characters = 0
        self.parts: set[int] = set()
        """The strings that have turned out to be part of another."""
        self._positions = {head[:2]: number for number, (head, _) in enumerate(self.lexed)}

    def _take(self, head: Resource, key: str, default: int) -> int:
        number = self._positions.get((head.scenario, plain_key(key)), len(self.lexed)) if key else default
        if number >= len(self.lexed):
            raise FormatError(f"it refers to <{key}>, which is not in this file", line=head.line)
        self.parts.add(number)
        return number

    def _text(self, number: int) -> str:
        """With the readings and notes that it names by key."""
        pieces = []
        for piece in self.lexed[number][1]:
            if isinstance(piece, Resource):
                _, inner = self.lexed[self._take(piece, piece.key, number + 1)]
                pieces.append(f"}}={{{''.join(part for part in inner if isinstance(part, str))}}}")
            else:
                pieces.append(piece)
            self._count(len(pieces[-1]))
        return "".join(pieces)

    def _count(self, characters: int) -> None:
        """Many strings can name one long one, so a small file can stand for a huge text."""
        self._characters += characters
        limits.require("member_bytes", self._characters, "the length of its strings with all that they name")

    def whole(self, number: int) -> str:
        """With the strings that ``\\a`` adds after it."""
        head, following = self.lexed[number][0], number
        chain, added_already, texts = [number], {number}, []
        for link in chain:
            text = self._text(link)
            for key in (match[1] or "" for match in _ADDED.finditer(text) if match[0].startswith("\\a")):
                following += not key
                if (added := self._take(head, key, following)) in added_already:
                    raise FormatError(f"\\a adds <{key}> twice, or in a circle", line=head.line)
                chain.append(added)
                added_already.add(added)
            texts.append(_ADDED.sub(lambda match: "" if match[0].startswith("\\a") else match[0], text))
        return "\\a".join(texts)


def read_resources(text: str) -> list[Resource]:
    """The strings, as a sheet would spell them. One that is part of another is given only there."""
    text = unix_lines(text)
    refuse_merge_conflict(text)
    file = _File(text)
    texts = {number: file.whole(number) for number in range(len(file.lexed)) if number not in file.parts}
    return [
        file.lexed[number][0]._replace(text=_respelled(whole))
        for number, whole in texts.items()
        if number not in file.parts
    ]


def _respelled(text: str) -> str:
    """A text that cannot be parsed is passed on, for the import to report by id."""
    with suppress(InvalidValueError):
        return spell(parse(text))
    return text


def write_resource(key: str, tokens: Sequence[Token]) -> str:
    """A string's lines. What follows ``\\a`` is a string of its own there."""
    pieces = [f"<{key}> "]
    for token in tokens:
        if isinstance(token, str):
            pieces.append(_SPECIAL.sub(r"\\\g<0>", spell([token], nested=True)))
        else:
            pieces.append("\\a\n<> " if token == NEW_PAGE else str(token))
    return _EDGE_SPACE.sub(lambda match: f"{match[1] or ''}\\_", "".join(pieces)) + "\n"
