"""Finding the script in what the user opened."""

from typing import Any, Protocol, TypeAlias, runtime_checkable

from oldbytes.core import NotFoundError, UnsupportedError, Workspace, abridged, located

from .protocol import Machine, Setup
from .user_input import parse_value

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
        names = abridged(sorted(programs))
        raise NotFoundError(f"it has {len(programs)} scripts; name one of {names}", file=str(workspace.path))
    machine = programs.popitem()[1].machine(setup)
    for name, value in setup.variables.items():
        held = machine.read(name)
        with located(where=name):
            machine.write(name, parse_value(value, like=held) if isinstance(value, str) else value)
    return machine
