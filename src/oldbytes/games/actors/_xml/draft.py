"""Changing one element's text a step at a time, in the style of what is around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from oldbytes.core import common_prefix, common_suffix

from .reader import Element, Markup, read_content


@dataclass(frozen=True, slots=True)
class Style:
    """A file's line end, and what it adds to the indent for each level."""

    newline: str
    step: str

    @classmethod
    def of(cls, root: Element) -> Self:
        markup = root.markup
        line_end = re.search(r"\r\n?|\n", markup.units)
        indent = markup.indent_at(root.children[0].start) if root.children else None
        return cls(line_end[0] if line_end else "\r\n", indent or "\t")


def narrowed(old: str, new: str) -> tuple[int, int, str]:
    """The least ``start``, ``stop`` and replacement that turn ``old`` into ``new``."""
    start = common_prefix(old, new)
    tail = common_suffix(old[start:], new[start:])
    return start, len(old) - tail, new[start : len(new) - tail]


class Draft:
    """A copy of an element. Paths are made of the keys of `Element.steps`, and stay valid through edits."""

    def __init__(self, element: Element, style: Style) -> None:
        self._style = style
        self._coding = element.markup.coding
        self._read((element.markup.indent_at(element.start) or "") + element.units)

    def _read(self, units: str) -> None:
        self._markup = Markup(units, self._coding)
        (self.root,) = read_content(self._markup)

    def _replace(self, start: int, stop: int, units: str) -> None:
        old = self._markup.units
        self._read(old[:start] + units + old[stop:])

    def find(self, path: Sequence[str]) -> Element | None:
        element: Element | None = self.root
        for step in path:
            element = element.steps().get(step) if element else None
        return element

    def _at(self, path: Sequence[str]) -> Element:
        element = self.find(path)
        assert element, path
        return element

    def set_attribute(self, path: Sequence[str], name: str, value: str) -> None:
        element = self._at(path)
        if name not in element.attributes:
            at = element.attributes_stop
            self._replace(at, at, f" {self._attribute(name, value)}")
        elif element.attributes[name] != value:
            _, span = element.attribute_spans(name)
            self._replace(*span, self._coding.escape(value, self._markup.units[span.stop]))

    def _attribute(self, name: str, value: str) -> str:
        escaped = self._coding.escape(value, '"')
        return f'{self._coding.encode(name)}="{escaped}"'

    def remove_attribute(self, path: Sequence[str], name: str) -> None:
        element = self._at(path)
        if name in element.attributes:
            self._replace(*element.attribute_spans(name)[0], "")

    def set_text(self, path: Sequence[str], text: str) -> None:
        element, units = self._at(path), self._coding.escape(text)
        if element.text_span:
            # Text that follows a CDATA section would become part of the value.
            runs_on = re.compile(r"[ \t\r\n]*[^ \t\r\n<]").match(self._markup.units, element.text_span[1])
            self._replace(*element.text_span, units + "<!---->" * bool(runs_on))
        elif element.body:
            self._replace(element.body[0], element.body[0], units)
        else:
            self._open(element, units)

    def _open(self, element: Element, body: str) -> None:
        self._replace(element.attributes_stop, element.stop, f">{body}</{self._coding.encode(element.name)}>")

    def add(self, path: Sequence[str], name: str, like: Element | None = None) -> None:
        """Give the element at ``path`` a last child: an empty one, or one with all the values of ``like``."""
        self.append(path, f"<{self._tag(name.partition('#')[0], like)}/>")
        if like and (like.text or like.children):
            added = self._at(path).children[-1]
            self._open(added, self._body(like, self._markup.indent_at(added.start) or ""))

    def _tag(self, name: str, like: Element | None) -> str:
        attributes = like.attributes if like else {}
        return " ".join([self._coding.encode(name), *(self._attribute(*pair) for pair in attributes.items())])

    def _body(self, like: Element, indent: str) -> str:
        """What goes between the tags of a copy that stands at ``indent``."""
        inner, newline, lines = self._deeper(indent), self._style.newline, ""
        for child in like.children:
            tag, body = self._tag(child.name, child), self._body(child, inner)
            copy = f"<{tag}>{body}</{self._coding.encode(child.name)}>" if body else f"<{tag}/>"
            lines += newline + inner + copy
        return self._coding.escape(like.text) + lines + (lines and newline + indent)

    def _deeper(self, indent: str) -> str:
        return indent + ("\t" if indent.endswith("\t") else self._style.step)

    def append(self, path: Sequence[str], units: str) -> None:
        """Put ``units`` on a line of their own, at the end of the element at ``path``."""
        element, markup, newline = self._at(path), self._markup, self._style.newline
        indent = markup.indent_at(element.start) or ""
        inner = self._deeper(indent)
        if element.children:
            last = markup.indent_at(element.children[-1].start)
            inner, newline = ("", "") if last is None else (last, newline)
        if element.body is None:
            self._open(element, f"{newline}{inner}{units}{newline}{indent}")
            return
        start, stop = element.body
        at = start + len(markup.units[start:stop].rstrip(" \t\r\n"))
        if line_end := re.match(r"[ \t]*(?=[\r\n])", markup.units[at:stop]):
            self._replace(at + line_end.end(), at + line_end.end(), newline + inner + units)
        else:
            self._replace(at, at, newline + inner + units + (newline and newline + indent))

    def remove(self, path: Sequence[str]) -> None:
        """Take an element out, and close up a parent that this leaves with nothing."""
        element = self._at(path)
        self._replace(*self.line_of(element), "")
        parent = self._at(path[:-1])
        if parent.is_blank:
            self._replace(parent.attributes_stop, parent.stop, " />" if parent.attributes else "/>")

    @staticmethod
    def line_of(element: Element) -> tuple[int, int]:
        """The element's span, with the line end and indent before it if it has a line to itself."""
        units, indent = element.markup.units, element.markup.indent_at(element.start)
        if indent is None or units[element.stop : element.stop + 80].lstrip(" \t")[:1] not in "\r\n":
            return element.start, element.stop
        start = element.start - len(indent)
        return max(start - (2 if units.endswith("\r\n", 0, start) else 1), 0), element.stop
