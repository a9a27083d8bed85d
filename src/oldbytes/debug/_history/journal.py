"""What comes into a run from outside: its inputs, the player's answers and the edits made while debugging."""

from typing import Any, TypeAlias

from msgspec import Struct

from .._machine.program import Address, Value
from .._machine.screen import Answer


class _Entry(Struct, frozen=True, tag_field="kind"):
    step: int
    """How many instructions had run."""


class InputGiven(_Entry, frozen=True, tag="input"):
    input: Any


class AnswerGiven(_Entry, frozen=True, tag="answer"):
    answer: Answer
    wait: str


class VariableSet(_Entry, frozen=True, tag="set"):
    name: str
    value: Value


class Jumped(_Entry, frozen=True, tag="jump"):
    address: Address


class Tweaked(_Entry, frozen=True, tag="tweak"):
    address: Address
    operand: int
    value: Value


class SwitchedOff(_Entry, frozen=True, tag="off"):
    modules: tuple[str, ...]


Entry: TypeAlias = InputGiven | AnswerGiven | VariableSet | Jumped | Tweaked | SwitchedOff
