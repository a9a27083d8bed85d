"""Finding the script in what the user opened."""

import re
from collections.abc import Iterable
from typing import Any, Protocol, TypeAlias, runtime_checkable

from oldbytes.core import InvalidValueError, NotFoundError, UnsupportedError, Workspace

from ._machine import Machine, Setup
from ._program import Value

AnyMachine: TypeAlias = Machine[Any]
"""For tools, to which the saved state is opaque."""


@runtime_checkable
class Runnable(Protocol):
    """The ability of a document that holds a script, or a part of one."""

    def program(self) -> str:
        """The file or folder that stands for the whole script. All its parts give the same."""

    def machine(self, setup: Setup) -> AnyMachine:
        """A machine at the start of the script. `open_machine` sets the variables."""


def open_machine(workspace: Workspace, setup: Setup | None = None) -> AnyMachine:
    """A new machine for the one script in a workspace."""
    setup = setup or Setup()
    abilities = (document.ability(Runnable) for document in workspace.documents())
    programs = {found.program(): found for found in abilities if found}
    if not programs:
        raise UnsupportedError("there is no script here that oldbytes can run", file=str(workspace.path))
    if len(programs) > 1:
        names = ", ".join(sorted(programs)[:5]) + ", …" * (len(programs) > 5)
        raise NotFoundError(f"it has {len(programs)} scripts; name one of {names}", file=str(workspace.path))
    machine = programs.popitem()[1].machine(setup)
    for name, value in setup.variables.items():
        machine.write(name, parse_value(value, like=machine.read(name)) if isinstance(value, str) else value)
    return machine


def parse_value(text: str, *, like: Value) -> Value:
    """What someone typed, for a variable that now holds ``like``."""
    if isinstance(like, str):
        return text
    if not re.fullmatch(r"[+-]?(0[xX][0-9a-fA-F]{1,16}|[0-9]{1,20})", text := text.strip()):
        raise InvalidValueError(f"expected a whole number, found {text!r}")
    return int(text, 16 if "x" in text.lower() else 10)


def parse_assignments(texts: Iterable[str]) -> dict[str, Value]:
    """`Setup.variables` from texts such as ``intA[0]=1``. Quotes round a value are dropped."""
    variables: dict[str, Value] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals or not name.strip():
            raise InvalidValueError(f"expected NAME=VALUE, found {text!r}")
        quoted = re.fullmatch(r"""\s*(["'])(.*)\1\s*""", value, re.DOTALL)
        variables[name.strip()] = quoted[2] if quoted else value
    return variables
