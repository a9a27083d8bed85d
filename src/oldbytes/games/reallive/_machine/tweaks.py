"""Changing a constant while a script runs, and writing the change back."""

import re
from contextlib import suppress

from oldbytes.core import ConflictError, Error, InvalidValueError, decode_text, encode_like
from oldbytes.debug import Value

from .._archive.relocation import Replacement, relocate
from .._archive.scenario import Scenario
from .._assembly import assemble, format_element
from .._bytecode import Bare, Constant, Quoted, String, Text
from .leaves import leaves, with_leaf
from .numbers import wrap
from .program import Program, Script

_MARKUP = re.compile("((?:[【】]|[＊％][Ａ-Ｚ]{1,2}[０-９]?)+)")
_LITERAL = re.compile(r'"(?>(?:\\.|[^"\\])*)"?|-?\b(?:0[xX][0-9a-fA-F]+|[0-9]+)\b')
"""A string that is never closed counts too, or each of its quotes would start a search to the line's end."""
_MOST_TRIES = 100
"""Each assembles the whole file."""


def tweak(script: Script, index: int, operand: int, value: Value) -> None:
    element = script.element(index) if index < len(script.code) else None
    match list(leaves(element))[operand:][:1] if operand >= 0 else [], value:
        case [Constant() as old], int(number) if wrap(number) == number:
            new: Constant | String = Constant(number)
        case [String() as old], str(text):
            new = _string(text, script)
        case _:
            raise InvalidValueError(f"operand {operand} is not a constant that could be {value!r}")
    assert element is not None
    script.tweaks[index] = with_leaf(element, old, new)


def _string(text: str, script: Script) -> String:
    """Quoted, but for the markup, which the engine sees only outside the quotes."""
    transform = script.scenario.transform
    parts = [part for part in _MARKUP.split(text) if part] or [""]
    if any(part.endswith("\\") for part in parts):
        raise InvalidValueError("a quoted string cannot end in a backslash")
    return String(
        tuple((Bare if _MARKUP.fullmatch(part) else Quoted)(transform.encode(part)) for part in parts)
    )


def store_tweaks(program: Program) -> list[str]:
    """Each file is checked against the code that runs, so that other edits are never overwritten."""
    files = []
    with program.workspace.edit("Store tweaked constants"):
        for script in program.loaded.values():
            if script.tweaks and script.source:
                script.source.replace(_tweaked_source(script, script.source.data))
                files.append(script.source.file)
            elif script.tweaks and program.novel:
                if program.novel.scenario(script.number).data not in (script.scenario.data, script.stored):
                    raise ConflictError("it has changed since the run began; start again", file=script.name)
                program.novel.store({script.number: _tweaked(script)})
                script.stored = program.novel.scenario(script.number).data
                files.append(program.novel.document(script.number).file)
    return list(dict.fromkeys(files))


def _tweaked(script: Script) -> Scenario:
    changes = [
        Replacement(index, index + 1, script.tweaks[index].encode()) for index in sorted(script.tweaks)
    ]
    return relocate(script.scenario, changes)


def _tweaked_source(script: Script, data: bytes) -> bytes:
    """Only the literals change, so that comments and spacing stay."""
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", decode_text(data))
    for index, element in script.tweaks.items():
        first = script.source_lines[index] - 1
        last = next((line - 1 for line in script.source_lines[index + 1 :] if line - 1 > first), len(lines))
        present = _leaves_in(lines, index)
        for position, leaf in enumerate(leaves(element)):
            if present[position : position + 1] != [leaf]:
                present[position : position + 1] = [leaf]
                lines = _with_literal(lines, range(first, last), script, index, position, present)
    return encode_like(data, "".join(lines))


def _leaves_in(lines: list[str], index: int) -> list[object]:
    with suppress(Error, IndexError):
        return list(leaves(assemble("".join(lines)).scenario.code[index]))
    return []


def _with_literal(
    lines: list[str], rows: range, script: Script, index: int, position: int, expected: list[object]
) -> list[str]:
    """Try the statement's literals, likeliest first, until the assembler agrees that it was the right one."""
    new = expected[min(position, len(expected) - 1)]
    spelled = str(new.value) if isinstance(new, Constant) else ""
    spelled = format_element(Text(new), script.scenario.transform) if isinstance(new, String) else spelled
    literals = [(row, each) for row in rows if row < len(lines) for each in _LITERAL.finditer(lines[row])]
    for at in sorted(range(len(literals) if spelled else 0), key=lambda at: abs(at - position))[:_MOST_TRIES]:
        row, literal = literals[at]
        edited = lines[row][: literal.start()] + spelled + lines[row][literal.end() :]
        if _leaves_in(tried := [*lines[:row], edited, *lines[row + 1 :]], index) == expected:
            return tried
    file = script.source.file if script.source else script.name
    raise ConflictError(
        "the tweaked constant was not found here; edit it by hand", file=file, line=rows.start + 1
    )
