"""What a node can hold, in enough detail to draw a form for it and to refuse a wrong value."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, TypeAlias

from .._errors import InvalidValueError
from .._wording import abridged, brief

Kind = Literal["integer", "float", "bool", "enum", "text", "bytes", "colour", "record", "list", "gap"]
Value: TypeAlias = "bool | int | float | str | bytes | Sequence[Value] | Mapping[str, Value] | None"

_TRUTH = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


@dataclass(frozen=True, slots=True)
class Type:
    """The type of a node or of an operation's argument.

    A ``gap`` is bytes that the format does not explain. A ``colour`` is ``#rrggbb`` or ``#rrggbbaa``.
    """

    kind: Kind
    name: str = ""
    """What the format calls it: ``u16``, ``Entry``."""
    _: KW_ONLY
    minimum: float | None = None
    maximum: float | None = None
    choices: Mapping[str, int | str] = field(default_factory=dict, hash=False)
    """Names for values. An enum of numbers that has a range also takes unnamed numbers in it."""
    flags: bool = False
    """The choices are bits that combine, written ``a|b``."""
    refers_to: str | None = None
    """The path of the list that this value indexes or names an item of."""
    file_patterns: tuple[str, ...] = ()
    """Set if this text is the name of a file in the workspace: ``("*.dds", "*.jpg")``."""
    help: str = ""

    @property
    def is_container(self) -> bool:
        return self.kind in ("record", "list")

    def accept(self, value: object) -> Value:
        """Convert ``value``, which may be text as a person typed it, or refuse it with the reason."""
        match self.kind:
            case "integer" | "enum":
                return self._accept_choice(value)
            case "float":
                return self._accept_float(value)
            case "bool" if isinstance(value, int | str) and str(value).strip().lower() in _TRUTH:
                return _TRUTH[str(value).strip().lower()]
            case "text" if isinstance(value, str):
                return value
            case "colour" if isinstance(value, str) and re.fullmatch(r"#([0-9a-fA-F]{2}){3,4}", value):
                return value.lower()
            case "bytes" | "gap":
                return self._accept_bytes(value)
            case "record" | "list":
                return self._accept_container(value)
        raise self._refuse(value)

    def label(self, value: object) -> str | None:
        """The name that ``choices`` gives to ``value``."""
        names = [name for name, choice in self.choices.items() if choice == value]
        if not names and self.flags and isinstance(value, int):
            bits = {name: bit for name, bit in self.choices.items() if isinstance(bit, int) and bit}
            return "|".join(name for name, bit in bits.items() if value & bit == bit) or None
        return names[0] if names else None

    def _accept_choice(self, value: object) -> int | str:
        ranged = self.kind == "integer" or self.flags or self.maximum is not None
        if isinstance(value, str):
            if self.flags and "|" in value:
                return self._accept_flags(value)
            value = self._named(value)
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if isinstance(value, str | int) and value in self.choices.values():
            return value
        if ranged and isinstance(value, int) and self._in_range(value):
            return int(value)
        raise self._refuse(value)

    def _accept_flags(self, text: str) -> int:
        combined = 0
        for word in text.split("|"):
            combined |= int(self._accept_choice(word))
        return combined

    def _named(self, text: str) -> int | str:
        if text in self.choices:
            return self.choices[text]
        for name, choice in self.choices.items():
            if _plain(name) == _plain(text):
                return choice
        try:
            return int(text, 0 if re.match(r"\s*[+-]?0[xob]", text, re.IGNORECASE) else 10)
        except ValueError:
            return text

    def _accept_float(self, value: object) -> float:
        if not isinstance(value, int | float | str):
            raise self._refuse(value)
        try:
            number = float(value)
        except (ValueError, OverflowError):
            raise self._refuse(value) from None
        if not self._in_range(number):
            raise self._refuse(value)
        return number

    def _accept_bytes(self, value: object) -> bytes:
        if isinstance(value, bytes | bytearray | memoryview):
            return bytes(value)
        if isinstance(value, str) and re.fullmatch(r"\s*(?:[0-9a-fA-F]{2}\s*)*", value, re.ASCII):
            return bytes.fromhex(value)
        raise self._refuse(value)

    def _accept_container(self, value: object) -> Value:
        try:
            parsed = json.loads(value) if isinstance(value, str) else value
        except (ValueError, RecursionError):
            raise self._refuse(value) from None
        if self.kind == "record" and isinstance(parsed, Mapping):
            return parsed
        if self.kind == "list" and isinstance(parsed, list | tuple):
            return parsed
        raise self._refuse(value)

    def _in_range(self, number: float) -> bool:
        return (self.minimum is None or number >= self.minimum) and (
            self.maximum is None or number <= self.maximum
        )

    def _refuse(self, value: object) -> InvalidValueError:
        return InvalidValueError(f"expected {self.expectation}, found {brief(value)}")

    @property
    def expectation(self) -> str:
        """What `accept` takes, in words."""
        bounds = (
            f" from {self.minimum} to {self.maximum}"
            if self.minimum is not None and self.maximum is not None
            else f" of at least {self.minimum}"
            if self.minimum is not None
            else f" of at most {self.maximum}"
            if self.maximum is not None
            else ""
        )
        names = abridged(self.choices, 12)
        return {
            "integer": f"a whole number{bounds}",
            "float": f"a number{bounds}",
            "bool": "true or false",
            "enum": f"one of {names}" + (f", or a whole number{bounds}" if bounds else ""),
            "text": "text",
            "colour": "a colour such as #ff8000",
            "record": 'a record such as {"name": 1}',
            "list": "a list such as [1, 2]",
        }.get(self.kind, "bytes as pairs of hex digits")


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def to_json(value: object) -> object:
    """``value`` in the types that JSON has. Bytes become hex digits; NaN and infinities, text."""
    if isinstance(value, bytes | bytearray | memoryview):
        return value.hex()
    if isinstance(value, float) and value - value != 0:
        return str(value)
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    return value
