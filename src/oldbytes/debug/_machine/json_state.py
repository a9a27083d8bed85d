"""A machine's state and inputs in JSON's types, as dumps and recordings hold them."""

from dataclasses import replace
from typing import Any, get_type_hints

from oldbytes.core import FormatError, convert_json

from .opening import AnyMachine
from .protocol import ScriptSnapshot
from .simulation import Simulation


def state_to_json(machine: AnyMachine) -> dict[str, object]:
    """The whole state, as `Machine.snapshot` gives it."""
    import msgspec

    return dict(msgspec.to_builtins(machine.snapshot(), str_keys=True))


def restore_from_json(machine: AnyMachine, data: object) -> None:
    """Take what `state_to_json` gave. Data that is damaged or foreign changes nothing."""
    before = machine.snapshot()
    try:
        found = convert_json(data, ScriptSnapshot)
        state_type = get_type_hints(machine.save).get("return", object)
        state = convert_json(found.state, state_type)
        machine.check_state(state)
        machine.restore(replace(found, state=state))
        machine.instruction(machine.address)
    except (ValueError, LookupError, TypeError) as error:
        machine.restore(before)
        raise FormatError(f"this is not a state of this script's machine: {error}") from None


def input_from_json(machine: Simulation[Any, Any], data: object) -> object:
    """An input from a recording, as the type that the machine's ``take`` is annotated with."""
    import msgspec

    hints = [hint for name, hint in get_type_hints(machine.take).items() if name != "return"]
    try:
        return convert_json(msgspec.to_builtins(data), hints[0] if hints else object)
    except (TypeError, FormatError) as error:
        raise FormatError(f"this is not an input of this script's machine: {error}") from None
