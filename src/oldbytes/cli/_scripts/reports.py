"""What run, compare and explore say of their results, in words and as JSON."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from oldbytes.core import Problem, plural
from oldbytes.debug import Address, Click, Exploration, Fault, Frame, Run, Wait
from oldbytes.debug._machine.opening import AnyMachine
from oldbytes.debug._runs.compare import Side

_MOST_MISSING_FILES = 3
_MOST_CLICKS = 8


def click_text(click: Click) -> str:
    return f"{click.x},{click.y}" + ",right" * (click.button == "right")


def place_of(machine: AnyMachine, address: Address) -> str:
    return f"{machine.unit(address.unit).name} at 0x{address.offset:X}"


def place_json(machine: AnyMachine, address: Address) -> dict[str, object]:
    name, line = machine.unit(address.unit).name, machine.instruction(address).line
    return {"file": name, "offset": address.offset, "line": line}


def missing_files(problems: Iterable[Problem]) -> Problem | None:
    """One warning in place of many, for a script that is run without its pictures and sounds."""
    missing = [each for each in problems if each.code == "missing-file"]
    if len(missing) <= _MOST_MISSING_FILES:
        return None
    message = f"{missing[0].message}, as for {len(missing) - 1:,} more files (--json lists them)"
    return replace(missing[0], message=message)


def _stack_lines(fault: Fault) -> Iterator[str]:
    def describe(frame: Frame) -> str:
        arguments = f"({', '.join(map(repr, frame.arguments))})" if frame.arguments else ""
        line = "" if frame.line is None else f", line {frame.line}"
        return f"  in {frame.name or fault.unit_name}{arguments} at 0x{frame.address.offset:X}{line}"

    for text, same in groupby(map(describe, fault.stack)):
        count = len(list(same))
        yield text + f" ({count} times)" * (count > 1)
    if fault.depth > len(fault.stack):
        yield f"  and {fault.depth - len(fault.stack):,} more frames"


def _fault_json(fault: Fault) -> dict[str, object]:
    stack = [
        {"name": each.name, "scene": each.address.unit, "offset": each.address.offset, "line": each.line}
        | {"arguments": each.arguments}
        for each in fault.stack
    ]
    place = {
        "file": fault.unit_name,
        "scene": fault.address.unit,
        "offset": fault.address.offset,
        "line": fault.line,
    }
    return {"code": fault.code, "message": fault.message, **place, "stack": stack, "depth": fault.depth}


def _wait_json(wait: Wait) -> dict[str, object]:
    options = [{"number": each.number, "text": each.text, "enabled": each.enabled} for each in wait.choices]
    return {"kind": wait.kind, "options": options}


def run_json(result: Run, problems: Iterable[Problem]) -> dict[str, object]:
    return {
        "status": result.status,
        "memory": result.memory,
        "transcript": [{"speaker": said.speaker, "text": said.text} for said in result.transcript],
        "steps": result.steps,
        "choices": [
            {"chosen": each.answer, "options": _wait_json(each.wait)["options"]} for each in result.choices
        ],
        "waiting": result.waiting and _wait_json(result.waiting),
        "fault": result.fault and _fault_json(result.fault),
        "unknown_opcodes": dict(result.skipped),
        "media": dict(result.media),
        "printed": list(result.printed),
        "problems": [problem.to_json() for problem in problems],
    }


def ending_problems(machine: AnyMachine) -> list[Problem]:
    """The error of a run that met a fault, or that was stopped while it could go on."""
    if machine.status != "ready":
        return [machine.fault.problem()] if machine.fault else []
    unit, offset = machine.address
    message = (
        f"still running after {plural(machine.steps, 'step')}; if this is no endless loop, raise --max-steps"
    )
    return [Problem("step-limit", "error", message, file=machine.unit(unit).name, offset=offset)]


def ending(result: Run, machine: AnyMachine) -> str:
    place = f"in {place_of(machine, machine.address)}, after {plural(result.steps, 'step')}"
    if result.fault:
        hint = [] if machine.setup.lenient else ["To repair faults and go on, use --lenient."]
        return "\n".join([f"Fault: {result.fault} [{result.fault.code}]", *_stack_lines(result.fault), *hint])
    if result.waiting:
        hint = {"choice": ["; answer with --choose"], "click": ["; answer with --click"]}.get(
            result.waiting.kind, []
        )
        if result.waiting.kind == "click" and len(clicks := machine.clicks()) > 1:
            hint.append(f", such as {' or '.join(map(click_text, clicks[:_MOST_CLICKS]))}")
        return "".join([f"Waiting {place}", *hint, "."])
    if result.status == "limit":
        return f"Stopped at the limit {place}. If this is no endless loop, raise --max-steps."
    return f"Halted {place}."


def side_json(side: Side, machine: AnyMachine) -> dict[str, object]:
    trail = [
        {"file": machine.unit(each.address.unit).name, "offset": each.address.offset, "line": each.line}
        | {"opcode": each.opcode, "text": each.text}
        for each in side.trail
    ]
    return {"action": side.action, "steps": side.steps, "instructions": trail}


def unreached_json(result: Exploration, machine: AnyMachine) -> list[dict[str, object]]:
    return [
        place_json(machine, said.address) | {"speaker": said.speaker, "text": said.text}
        for said in result.unreached
    ]
