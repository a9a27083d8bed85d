"""The tokeniser.

It is not expat because the engine's parser is not: real levels have ``<!--`` inside comments, and text in
an encoding that they do not declare. A document type is stepped over, so no entity is ever defined.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from oldbytes.core import FormatError, limits, merge_conflict

from .coding import Coding

_SPACE = " \t\r\n\v\f"
_NAME = r"[A-Za-z_:\x80-\U0010ffff][^\x00-\x20<>/=\"'&!?]*+"
_VALUE = r"""(?:"[^"<\x00]*+"|'[^'<\x00]*+')"""
_ATTRIBUTE = re.compile(rf"\s*+({_NAME})\s*+=\s*+({_VALUE})", re.ASCII)
_OPENING = re.compile(rf"<({_NAME})((?>(?:\s*+{_NAME}\s*+=\s*+{_VALUE})*))", re.ASCII)
_TOKEN = re.compile(
    rf"""\s*+(?: {_OPENING.pattern} \s*+ (?P<open>/?)>
              | </(?P<close>{_NAME})\s*+>
              | (?P<text>[^<\x00]++ | <!\[CDATA\[.*?\]\]>)
              | (?P<aside><!--.*?--> | <\?.*?\?>)
              | (?P<doctype><!DOCTYPE(?>(?:[^\[>"']++|"[^"]*+"|'[^']*+')*)
                   (?:\[(?>(?:<!--.*?-->|[^\]"'<]++|"[^"]*+"|'[^']*+'|<(?!!--))*)\])?\s*+>)
              | (?P<end>\Z))""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_UNKNOWN_ENTITY = re.compile(
    r"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|(&(?!#[0-9]+;|#x[0-9a-fA-F]+;|(?:amp|lt|gt|quot|apos);)\w*;?)",
    re.DOTALL,
)
_LINE_END = re.compile(r"\r\n?|\n")
_UNCLOSED = {
    "<!--": "this comment is never closed with -->",
    "<![CDATA[": "this CDATA section is never closed with ]]>",
    "<!DOCTYPE": "this document type is never closed",
    "<?": "this declaration is never closed with ?>",
    "</": "expected a closing tag such as </Actor>",
    "\0": "expected XML text, found a zero byte",
}


class Span(NamedTuple):
    start: int
    stop: int


@dataclass(frozen=True)
class Markup:
    """Some XML, as the units of its coding."""

    units: str
    coding: Coding

    @cached_property
    def _line_starts(self) -> list[int]:
        first = len(self.coding.mark) if self.units.startswith(self.coding.mark) else 0
        return [first, *(match.end() for match in _LINE_END.finditer(self.units))]

    def line_and_column(self, position: int) -> tuple[int, int]:
        line = max(bisect_right(self._line_starts, position), 1)
        return line, len(self.coding.decode(self.units[self._line_starts[line - 1] : position])) + 1

    def error(self, message: str, position: int) -> FormatError:
        line, column = self.line_and_column(position)
        return FormatError(message, line=line, column=column)

    def indent_at(self, position: int) -> str | None:
        """The blanks that start the line, if nothing else lies between them and ``position``."""
        start = position
        while start and self.units[start - 1] in " \t":
            start -= 1
        return self.units[start:position] if not start or self.units[start - 1] in "\r\n" else None


class Element:
    """Positions are those of ``markup``. ``body`` is None for ``<Name/>``."""

    __slots__ = ("attributes", "body", "children", "markup", "name", "start", "stop", "text_span")

    def __init__(self, markup: Markup, name: str, start: int, stop: int) -> None:
        self.markup = markup
        self.name = name
        self.start = start
        self.stop = stop
        self.attributes: dict[str, str] = {}
        self.children: tuple[Element, ...] = ()
        self.body: tuple[int, int] | None = None
        self.text_span: tuple[int, int] | None = None

    @property
    def units(self) -> str:
        return self.markup.units[self.start : self.stop]

    @property
    def text(self) -> str:
        """The first run of text, without the blanks around it."""
        if self.text_span is None:
            return ""
        units, coding = self.markup.units[self.text_span[0] : self.text_span[1]], self.markup.coding
        return coding.decode(units[9:-3]) if units.startswith("<") else coding.unescape(units)

    @property
    def is_blank(self) -> bool:
        """Whether it has nothing between its tags, not even a comment."""
        return not (self.body and self.markup.units[self.body[0] : self.body[1]].strip(_SPACE))

    def _opening(self) -> re.Match[str]:
        match = _OPENING.match(self.markup.units, self.start)
        assert match
        return match

    @property
    def attributes_stop(self) -> int:
        return self._opening().end()

    def attribute_spans(self, name: str) -> tuple[Span, Span]:
        """The whole attribute with the blanks before it, and its value inside the quotes."""
        matches = _ATTRIBUTE.finditer(self.markup.units, *self._opening().span(2))
        match = next(match for match in matches if self.markup.coding.decode(match[1]) == name)
        return Span(*match.span()), Span(match.start(2) + 1, match.end(2) - 1)

    def child(self, name: str) -> "Element | None":
        return next((child for child in self.children if child.name == name), None)

    def refuse_miscased(self, *names: str) -> None:
        """Refuse an element that is one of ``names`` in other letter case: it would be passed over."""
        for name in names:
            if self.name != name and self.name.lower() == name.lower():
                raise self.markup.error(
                    f"expected <{name}>, found <{self.name}>; letter case counts", self.start
                )

    def steps(self) -> dict[str, "Element"]:
        """The children by name. Repeats are ``Name#2``, ``Name#3`` and so on."""
        found: dict[str, Element] = {}
        counts: dict[str, int] = {}
        for child in self.children:
            count = counts[child.name] = counts.get(child.name, 0) + 1
            found[child.name if count == 1 else f"{child.name}#{count}"] = child
        return found

    def walk(self) -> Iterator["Element"]:
        pending = [self]
        while pending:
            element = pending.pop()
            yield element
            pending += reversed(element.children)

    def unknown_entities(self) -> Iterator[tuple[int, str]]:
        """The position and spelling of each ``&`` that is not one of XML's own."""
        if self.markup.units.find("&", self.start, self.stop) >= 0:
            for match in _UNKNOWN_ENTITY.finditer(self.markup.units, self.start, self.stop):
                if match[1]:
                    yield match.start(), self.markup.coding.decode(match[1][:40])


def read_document(markup: Markup) -> Element:
    """The root element."""
    mark = markup.coding.mark
    outside = _read(markup, len(mark) if markup.units.startswith(mark) else 0)
    if outside.text_span:
        found = outside.text[:30]
        raise markup.error(f"expected an XML element, found the text {found!r}", outside.text_span[0])
    if not outside.children:
        raise markup.error("expected an XML element, found none", len(markup.units))
    if len(outside.children) > 1:
        second = outside.children[1]
        raise markup.error(f"<{second.name}> comes after the root element has closed", second.start)
    return outside.children[0]


def read_content(markup: Markup) -> tuple[Element, ...]:
    """The elements of a stretch of some element's body."""
    return _read(markup, 0).children


def _read(markup: Markup, position: int) -> Element:
    units, decode = markup.units, markup.coding.decode
    current = Element(markup, "", 0, 0)
    children: list[Element] = []
    outer: list[tuple[Element, list[Element]]] = []
    while match := _TOKEN.match(units, position):
        position, kind = match.end(), match.lastgroup
        if kind == "open":
            element = _opened(markup, match)
            children.append(element)
            if not match["open"]:
                outer.append((current, children))
                current, children = element, []
                if len(outer) > limits.nesting:
                    limits.require("nesting", len(outer), "the depth of elements inside elements")
        elif kind == "close":
            at = match.start("close") - 2
            if decode(match["close"]) != current.name:
                raise markup.error(_mismatch(current, f"</{decode(match['close'])}>"), at)
            current.children, current.body, current.stop = tuple(children), (current.stop, at), position
            current, children = outer.pop()
        elif kind == "text" and current.text_span is None:
            start = match.start("text")
            current.text_span = start, start + len(match["text"].rstrip(_SPACE))
        elif kind == "end":
            if outer:
                raise markup.error(_mismatch(current, "the end of the file"), position)
            current.children = tuple(children)
            return current
    raise _stumble(markup, position)


def _opened(markup: Markup, match: re.Match[str]) -> Element:
    coding, listed = markup.coding, match[2]
    element = Element(markup, coding.decode(match[1]), match.start(1) - 1, match.end())
    if listed:
        pairs = _ATTRIBUTE.findall(listed)
        if listed.isascii() and "&" not in listed:
            element.attributes = {name: value[1:-1] for name, value in pairs}
        else:
            element.attributes = {coding.decode(name): coding.unescape(value[1:-1]) for name, value in pairs}
        if len(element.attributes) < len(pairs):
            raise markup.error(f"<{element.name}> has two attributes of one name", element.start)
    return element


def _mismatch(current: Element, found: str) -> str:
    if not current.name:
        return f"{found} closes nothing"
    line, _ = current.markup.line_and_column(current.start)
    return f"expected </{current.name}> for the element opened on line {line}, found {found}"


def _stumble(markup: Markup, position: int) -> FormatError:
    """Why no token starts at ``position``."""
    units = markup.units
    position = len(units) - len(units[position:].lstrip(_SPACE))
    if units.startswith("<<<<<<<", position):
        return merge_conflict(markup.line_and_column(position)[0])
    for start, message in _UNCLOSED.items():
        if units.startswith(start, position):
            return markup.error(message, position)
    opening = _OPENING.match(units, position)
    if opening is None:
        return markup.error("expected an element's name after <; in text, write &lt;", position)
    if "\xa0" in markup.coding.decode(opening[1]):
        return markup.error("this tag has a no-break space; type a plain one", position)
    rest = units[opening.end() :].lstrip(_SPACE)
    found = repr(markup.coding.decode(rest[:24]).splitlines()[0]) if rest else "the end of the file"
    message = f'in <{markup.coding.decode(opening[1])}>, expected name="value", > or />, found {found}'
    return markup.error(message, len(units) - len(rest))
