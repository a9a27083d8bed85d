"""What the accessors are called, and the engine's own types that they give and take."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from oldbytes.core import InvalidValueError, NotFoundError, did_you_mean

from .words import identifier, upper_camel_case

Case = Literal["snake", "camel", "pascal"]
CASES = ("snake", "camel", "pascal")

_NAME = r"[A-Za-z_]\w*"


class Wrapper(NamedTuple):
    """A type that a number is cast to, and for a class the method that gives the number back."""

    type: str
    method: str

    def wrap(self, number: str) -> str:
        return f"({self.type})({number})"

    def unwrap(self, value: str, c_type: str) -> str:
        return f"{value}.{self.method}()" if self.method else f"({c_type}){value}"


@dataclass(frozen=True)
class Naming:
    """Keys are a record's name, a field's, or ``Record.field``."""

    prefix: str = ""
    case: Case | None = None
    rename: Mapping[str, str] = field(default_factory=dict)
    wrap: Mapping[str, str] = field(default_factory=dict)

    def check(self, known: Collection[str]) -> None:
        """Refuse what is not C, and keys that are none of ``known``."""
        if self.case not in (None, *CASES):
            raise InvalidValueError(f"there is no case {self.case}; the cases are {', '.join(CASES)}")
        for name in filter(None, (self.prefix, *(name or " " for name in self.rename.values()))):
            if not re.fullmatch(_NAME, name, re.ASCII):
                raise InvalidValueError(f"expected a name in C, found {name!r}")
        for type_ in self.wrap.values():
            if not re.fullmatch(rf"({_NAME}(::| ))*{_NAME}(\.{_NAME})?", type_, re.ASCII):
                raise InvalidValueError(
                    f"expected TYPE or TYPE.method, as in Thing.toUint16, found {type_!r}"
                )
        for key in (*self.rename, *self.wrap):
            if key not in known:
                raise NotFoundError(f"there is no record or field {key}{did_you_mean(key, known)}")

    def record(self, name: str) -> str:
        return self.rename.get(name, name)

    def member(self, record: str, name: str) -> str:
        return identifier(self.rename.get(f"{record}.{name}") or self.rename.get(name, name))

    def wrapper(self, record: str, name: str) -> Wrapper | None:
        type_, _, method = (self.wrap.get(f"{record}.{name}") or self.wrap.get(name, "")).partition(".")
        return Wrapper(type_, method) if type_ else None

    def cased(self, words: str, usual: Case) -> str:
        """``get_word_offset`` in the chosen case, or else in the style's ``usual`` one."""
        if (self.case or usual) == "snake":
            return words
        pascal = upper_camel_case(words)
        return pascal if (self.case or usual) == "pascal" else pascal[0].lower() + pascal[1:]
