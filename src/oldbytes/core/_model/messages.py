"""The ability of a document to give out the text that players read, and to take translations."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Protocol, runtime_checkable

from .._problems import Problem
from .transactions import Transaction


@dataclass(frozen=True, slots=True)
class Message:
    """A whole text as the player meets it. Its ``id`` survives a translation."""

    id: str
    text: str
    _: KW_ONLY
    speaker: str = ""
    group: str = ""
    """The scene or map that it belongs to."""
    note: str = ""
    """What a translator should know: limits, context."""


@runtime_checkable
class HasMessages(Protocol):
    """A document with text to translate."""

    def messages(self) -> Iterable[Message]: ...

    def check_translations(self, texts: Mapping[str, str]) -> Sequence[Problem]:
        """What is wrong with these new texts, by id, which is each problem's ``where``. Changes nothing."""

    def translate(self, texts: Mapping[str, str]) -> Transaction:
        """Replace the messages that have these ids."""
