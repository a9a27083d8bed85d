"""Putting translated names in the place of speakers."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from .._archive.relocation import Replacement
from .._bytecode import Bare, Code, Command, Piece, Print, Quoted, String, Text
from .._gameexe import Gameexe, plain_key
from .._transforms import Transform, characters
from .markup import END_SPEAKER, SPEAKER, Control, Token, broken, joined, parse, spell
from .passages import plain, rlbabel_calls
from .passages.places import Passage
from .strings import (
    BABEL_BYTES,
    CLOSE_NAME,
    IN_BABEL,
    IN_CHOICE,
    OPEN_NAME,
    assign,
    encode,
    literals,
    markup_bytes,
    tokens_in,
)

Names = Mapping[str, Sequence[Token]]
"""New names, by the spelling of the old ones."""
NAME_TABLE = "NAMAE"
"""The settings that give a speaker's name, the name to show for it, and its colour and voice."""
_Unit = tuple[bytes, bool]
"""A character, and whether it is in quotes."""


def parse_name(text: str) -> list[Token]:
    tokens = parse(text.strip())
    if "【" in text or "】" in text:
        raise broken("a speaker's name cannot hold 【 or 】, which the engine puts around it")
    for token in tokens:
        if isinstance(token, Control) and token.name not in ("m", "l"):
            raise broken(f"{token} cannot be used in a speaker's name; only \\m and \\l can")
    return tokens


def renamed(tokens: Sequence[Token], names: Names) -> list[Token]:
    result: list[Token] = []
    start = 0
    for token in tokens:
        if token == END_SPEAKER:
            result[start:] = names.get(spell(result[start:]), result[start:])
        result.append(token)
        start = len(result) if token == SPEAKER else start
    return result


def with_renamed_table(gameexe: Gameexe, names: Names, old: Transform, new: Transform) -> Gameexe:
    """The engine looks a speaker up by its bytes, so an entry with the old name would no longer be found."""
    values = []
    for setting in gameexe.settings:
        key = setting.strings[0] if plain_key(setting.key) == NAME_TABLE and setting.strings else None
        if key is not None and (name := names.get(spell(joined(tokens_in(key, old, IN_CHOICE))))):
            raw = b"".join(
                encode(each, new) if isinstance(each, str) else markup_bytes(each) or b"" for each in name
            )
            values += [(field, raw) for field in setting.fields if field.value == key]
    return gameexe.with_fields(values) if values else gameexe


def rename_in_place(
    code: Code, passage: Passage, names: Names, old: Transform, new: Transform
) -> Iterator[Replacement]:
    """Change only the names' bytes, so that an untranslated message keeps all its others."""
    for index in range(passage.start, passage.stop):
        match code[index], passage.display:
            case Text(string), _:
                if (data := _in_text(string, names, old, new)) is not None:
                    yield Replacement(index, index + 1, data)
            case Command(arguments=(target, String() as string)) as command, display if display:
                raw = _in_babel_string(string.text, names, old, new)
                if raw != string.text and target == display.buffer:
                    append = command.opcode != Command.of("strcpy", target, string).opcode
                    yield Replacement(index, index + 1, assign(display.buffer, literals(raw), append=append))


def _pieces(units: Sequence[_Unit]) -> String:
    runs = ((quoted, b"".join(unit for unit, _ in run)) for quoted, run in groupby(units, lambda u: u[1]))
    pieces: list[Piece] = [Quoted(raw) if quoted else Bare(raw) for quoted, raw in runs]
    return String(tuple(pieces))


def _in_text(string: String, names: Names, old: Transform, new: Transform) -> bytes | None:
    units = [
        (unit, isinstance(piece, Quoted))
        for piece in string.pieces
        if not isinstance(piece, Print)
        for unit in characters(piece.text)
    ]
    data, done, start = b"", 0, None
    for position, unit in enumerate(units):
        if unit == (OPEN_NAME, False):
            start = position + 1
        elif unit == (CLOSE_NAME, False) and start is not None:
            name = names.get(spell(joined(plain.text_tokens(_pieces(units[start:position]), old))))
            if name is not None:
                data += _pieces(units[done:start]).encode() + plain.write_passage(name, new)
                done = position
            start = None
    return data + _pieces(units[done:]).encode() if data else None


def _in_babel_string(raw: bytes, names: Names, old: Transform, new: Transform) -> bytes:
    units: list[bytes] = []
    start = None
    for unit in characters(raw):
        if unit == BABEL_BYTES[END_SPEAKER] and start is not None:
            name = names.get(spell(joined(tokens_in(b"".join(units[start:]), old, IN_BABEL))))
            if name is not None:
                units[start:] = [rlbabel_calls.string_bytes(token, new) or b"" for token in name]
            start = None
        units.append(unit)
        start = len(units) if unit == BABEL_BYTES[SPEAKER] else start
    return b"".join(units)
