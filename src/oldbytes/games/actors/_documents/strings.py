"""A table of strings as messages to translate."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from oldbytes.core import InvalidValueError, Message, NotFoundError, Problem, Transaction, cached

from .._xml import Element
from .definitions import DataFile

_PRINTF_FIELD = re.compile(r"%%|%[-+#0]*[0-9*]*(?:\.[0-9*]*)?(?:hh?|ll?|I64)?[diuoxXfeEgGcCsSpn]")
_LINE_END = re.compile(r"\r\n?|\n")


def _printf_fields(text: str) -> list[str]:
    return [field for field in _PRINTF_FIELD.findall(text) if field != "%%"]


def _conversions(text: str) -> list[str]:
    """What the fields take from the engine. A translation may change their widths and precisions."""
    return [re.sub(r"^%[-+#.0-9]*", "", field) for field in _printf_fields(text)]


def _note(element: Element) -> str:
    fields, hotkey = _printf_fields(element.attributes["value"]), element.attributes.get("hotkey")
    notes = [f"Keep {' '.join(fields)}, in this order."] if fields else []
    return " ".join(notes + ([f"Its key is {hotkey}."] if hotkey else []))


class StringsFile(DataFile):
    """A file of Strings/. A message's id is its string's, with ``#2`` and so on if that is repeated."""

    @cached
    def _strings(self) -> dict[str, Element]:
        found, seen = {}, Counter[str]()
        for element in self.parsed.root.children:
            if (name := element.attributes.get("id")) and "value" in element.attributes:
                seen[name] += 1
                found[name if seen[name] == 1 else f"{name}#{seen[name]}"] = element
        return found

    def messages(self) -> Iterator[Message]:
        for name, element in self._strings.items():
            yield Message(name, element.attributes["value"], note=_note(element))

    def check_translations(self, texts: Mapping[str, str]) -> Sequence[Problem]:
        problems = []
        for name, text in texts.items():
            try:
                self._spelled(name, text)
            except (InvalidValueError, NotFoundError) as error:
                problems.append(Problem(error.code, "error", error.message, where=name))
        return problems

    def translate(self, texts: Mapping[str, str]) -> Transaction:
        coding = self.parsed.root.markup.coding
        changes = [
            self._spelled(name, text)
            for name, text in texts.items()
            if text != self._string(name).attributes["value"]
        ]
        with self.workspace.edit(f"Translate {self.file}") as transaction:
            for start, stop, units in sorted(changes, reverse=True):
                self.splice(start * coding.width, (stop - start) * coding.width, coding.data(units))
        return transaction

    def _string(self, name: str) -> Element:
        if name not in self._strings:
            raise NotFoundError(f"there is no string {name}")
        return self._strings[name]

    def _spelled(self, name: str, text: str) -> tuple[int, int, str]:
        """Where the string's value lies in the markup, and what goes there for ``text``."""
        element = self._string(name)
        old = element.attributes["value"]
        if _conversions(old) and _conversions(text) != _conversions(old):
            raise InvalidValueError(
                f"expected the fields {' '.join(_printf_fields(old))}, found "
                f"{' '.join(_printf_fields(text)) or 'none'}; the engine fills them in that order",
                code="printf-fields",
            )
        markup, span = element.markup, element.attribute_spans("value")[1]
        # The tables write a line break as a backslash and an n.
        return *span, markup.coding.escape(_LINE_END.sub(r"\\n", text), markup.units[span.stop])
