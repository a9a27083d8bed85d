"""The code as a debugger lists it: instructions, routines and messages."""

from collections.abc import Iterator

from oldbytes.debug import Address, Instruction, Operand, Said
from oldbytes.translate import CharacterMap

from .._assembly import format_element, format_expression, format_marker
from .._bytecode import (
    END_TEXT,
    Call,
    Constant,
    Jump,
    Kind,
    Marker,
    String,
    Text,
)
from .._transforms import Transform
from .actions import opcode_name
from .leaves import Leaf, leaves
from .opcodes import module_of
from .program import Script

_KIND_NAMES = {Kind.ASSIGNMENT: "assign"}


def _operand(leaf: Leaf, transform: Transform) -> Operand:
    if isinstance(leaf, String):
        return Operand(f'"{transform.decode(leaf.text)}"', transform.decode(leaf.text))
    return Operand(format_expression(leaf), leaf.value if isinstance(leaf, Constant) else None)


def instruction_at(script: Script, index: int) -> Instruction:
    code, transform, line = script.code, script.scenario.transform, script.line_of(index)
    address = Address(script.number, code.offsets[index])
    if index == len(code):
        return Instruction(address, "(the end of the code)", opcode="halt", line=line, is_marker=True)
    element, kind = script.element(index), Kind(code.kinds[index])
    if isinstance(element, Marker) and element.index < len(script.scenario.kidoku):
        text = format_marker(script.scenario.kidoku[element.index])
    else:
        text = format_element(element, transform, lambda at: script.labels.get(at, f"0x{at:X}"))
    is_end = code.raw(index).startswith(END_TEXT[:14])
    operands = () if is_end else tuple(_operand(leaf, transform) for leaf in leaves(element))
    name = opcode_name(element) if isinstance(element, Call) else _KIND_NAMES.get(kind, kind.name.lower())
    has_words = isinstance(element, Text) or kind is Kind.SELECT or name in ("strcpy", "strcat", "strout")
    words = [each.constant for each in operands if has_words and isinstance(each.constant, str)]
    return Instruction(
        address,
        " ".join(part.strip() for part in text.splitlines()),
        opcode="halt" if is_end else name,
        module=module_of(element.opcode) if isinstance(element, Call) else "",
        data=code.raw(index),
        line=line,
        operands=operands,
        message="\n".join(words) or None,
        is_marker=kind in (Kind.LINE, Kind.COMMA),
    )


def messages_in(script: Script, letters: CharacterMap) -> Iterator[Said]:
    """The messages as translators see them, each at its first element that is not a marker."""
    from .._text import Passage, script_of, spell

    code = script.code
    for passage in script_of(script.scenario).places.values():
        if isinstance(passage, Passage):
            first = next(at for at in range(passage.start, passage.stop) if code.kinds[at] > Kind.MARKER)
            speaker, text = (letters.shown(spell(each)) for each in (passage.speaker, passage.body))
            yield Said(Address(script.number, code.offsets[first]), speaker, text)


def start_of_message(script: Script, id: str) -> Address | None:
    """``id`` is the translators', without the scenario's name."""
    from .._text import Passage, script_of

    place = script_of(script.scenario).find(id)
    if place is None:
        return None
    index = place.start if isinstance(place, Passage) else min([place.index, *place.writers])
    return Address(script.number, script.code.offsets[index])


def message_at(script: Script, index: int) -> str | None:
    """The id of the message or the first label that an element is a part of."""
    from .._text import Passage, script_of

    texts = script_of(script.scenario)
    for id, place in (*texts.places.items(), *texts.strings.items()):
        if place.start <= index < place.stop if isinstance(place, Passage) else place.index == index:
            return id
    return None


def routines_in(script: Script) -> list[int]:
    code = script.code
    jumps = (code[index] for index in set(map(code.index_at, code.jump_operands)))
    calls = (jump for jump in jumps if isinstance(jump, Jump) and "gosub" in opcode_name(jump))
    return sorted(
        {*script.scenario.entrypoints.values(), *(target for call in calls for target in call.targets)}
    )
