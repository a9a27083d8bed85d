"""The syntax of rldev's resource files: keys, comments, line ends and escapes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from oldbytes.core import FormatError, InvalidValueError

from ._markup import NEW_PAGE, Token, parse, spell

_BLANK = "[ \t]*"
_LEXEME = re.compile(
    rf"""(?P<scenario>//{_BLANK}Resources\ for\ [^\n]*?SEEN(?P<number>[0-9]{{4}})[^\n]*)
      | (?P<skipped>{_BLANK}//(?!{_BLANK}Resources\ for\ )[^\n]* | //[^\n]*
          | \{{-.*?-}} | \\?{_BLANK}\n{_BLANK})
      | (?P<unclosed>\{{-)
      | }}{_BLANK}={_BLANK}<(?P<reference>[^<>\n]*)>
      | <(?P<key>[^<>\n]*)>{_BLANK}
      | \\(?:ruby|g|name)\{{ | \\[a-z]+(?::[0-9]+)?\{{[^{{}}\n\\]*}} | \\. | [^\\<{{}}/ \t\n]+ | .""",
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


def read_resources(text: str) -> list[Resource]:
    """The strings, as a sheet would spell them. One that is part of another is given only there."""
    lexed = list(_lex(text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a") + "\n"))
    positions = {head[:2]: number for number, (head, _) in enumerate(lexed)}
    used: set[int] = set()

    def take(head: Resource, key: str, following: int) -> str:
        number = positions.get((head.scenario, plain_key(key)), len(lexed)) if key else following
        if number >= len(lexed):
            raise FormatError(f"it refers to <{key}>, which is not in this file", line=head.line)
        used.add(number)
        return "".join(piece for piece in lexed[number][1] if isinstance(piece, str))

    texts = [
        "".join(p if isinstance(p, str) else f"}}={{{take(head, p.key or '?', 0)}}}" for p in pieces)
        for head, pieces in lexed
    ]
    resources = []
    for number, (head, _) in enumerate(lexed):
        if number in used:
            continue
        parts: list[str] = []
        waiting, following = [texts[number]], number
        while waiting and len(parts) <= len(lexed):
            part = waiting.pop(0)
            for key in (m[1] or "" for m in _ADDED.finditer(part) if m[0].startswith("\\a")):
                following += not key
                waiting.append(take(head, key, following))
            parts.append(_ADDED.sub(lambda m: "" if m[0].startswith("\\a") else m[0], part))
        resources.append((number, head._replace(text=_respelled("\\a".join(parts)))))
    return [resource for number, resource in resources if number not in used]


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
