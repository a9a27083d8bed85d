"""A machine's state in JSON's types, as a dump holds it."""

from typing import get_type_hints

from oldbytes.core import FormatError

from .opening import AnyMachine
from .protocol import Snapshot


def state_to_json(machine: AnyMachine) -> dict[str, object]:
    """The whole state, as `Machine.snapshot` gives it."""
    import msgspec

    return dict(msgspec.to_builtins(machine.snapshot(), str_keys=True))


def restore_from_json(machine: AnyMachine, data: object) -> None:
    """Take what `state_to_json` gave. Data that is damaged or foreign changes nothing."""
    import msgspec

    before = machine.snapshot()
    try:
        found = msgspec.convert(data, Snapshot, str_keys=True)
        state_type = get_type_hints(machine.save).get("return", object)
        state = msgspec.convert(found.state, state_type, str_keys=True)
        machine.check_state(state)
        machine.restore(Snapshot(found.steps, found.status, found.waiting, found.fault, state))
        machine.instruction(machine.address)
    except (ValueError, LookupError, TypeError, msgspec.ValidationError) as error:
        machine.restore(before)
        raise FormatError(f"this is not a state of this script's machine: {error}") from None
