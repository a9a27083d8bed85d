"""Messages that are made of text elements, with markers and the commands of control codes between them."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from ..._bytecode import END_TEXT, Bare, Code, Command, Kind, Piece, Quoted, String, Text
from ..._transforms import Transform
from ..control_codes import CODE_OPCODES, added_break, command_bytes, control_of, name_of, resumed
from ..markup import RUBY, Control, Token, joined
from ..strings import IN_TEXT, encode, markup_bytes, text_pieces, tokens_in
from .places import Passage, balanced

# Beside the values of `Kind`: a command that is a control code, and one that a message can also start with.
_CODE, _OPENER = 9, 10
_RUN = re.compile(
    b"[%b]+" % re.escape(bytes([Kind.COMMA, Kind.LINE, Kind.MARKER, Kind.TEXT, _CODE, _OPENER]))
)
_MESSAGE = re.compile(
    b"(?=[%b]).*[%b]%c*"
    % (
        re.escape(bytes([Kind.MARKER, Kind.TEXT, _OPENER])),
        re.escape(bytes([Kind.TEXT, _CODE, _OPENER])),
        Kind.COMMA,
    ),
    re.DOTALL,
)
_BEFORE_COMMAS = re.compile(bytes([Kind.COMMAND, Kind.COMMA, Kind.COMMA]))
EMPTY_TEXT = b'""'


def find_passages(
    code: Code, transform: Transform, landings: Collection[int], taken: Collection[int]
) -> Iterator[Passage]:
    """A message ends at any other command, at an element in ``taken``, and where a jump lands."""
    roles = _roles(code, transform, taken)
    for run in _RUN.finditer(roles):
        if Kind.TEXT not in run[0]:
            continue
        cuts = [run.start(), *(i for i in range(run.start() + 1, run.end()) if i in landings), run.end()]
        for cut, next_cut in pairwise(cuts):
            for start, stop in _whole_rubies(code, transform, roles, cut, next_cut):
                if (found := _MESSAGE.search(roles, start, stop)) and Kind.TEXT in found[0]:
                    yield read_passage(code, transform, *found.span())


def _roles(code: Code, transform: Transform, taken: Collection[int]) -> bytearray:
    roles = bytearray(code.kinds)
    for opcode in CODE_OPCODES:
        for index in code.uses.get(opcode, ()):
            command = code[index]
            if isinstance(command, Command) and (found := control_of(command, transform)):
                roles[index] = _OPENER if found.name in ("s", "i", "ruby", "size") else _CODE
    for match in _BEFORE_COMMAS.finditer(code.kinds):
        if added_break(code, match.start()) is not None:
            roles[match.start()] = _CODE
    at = code.data.find(END_TEXT)
    while at >= 0:
        roles[code.index_at(at)] = Kind.HALT
        at = code.data.find(END_TEXT, at + 1)
    for index in taken:
        roles[index] = Kind.HALT
    return roles


def _whole_rubies(
    code: Code, transform: Transform, roles: bytearray, start: int, stop: int
) -> Iterator[tuple[int, int]]:
    """The stretches between ruby commands whose partner is outside: those must stay where they are."""
    lone: list[int] = []
    opened = None
    for index in range(start, stop):
        command = code[index] if roles[index] >= _CODE else None
        found = control_of(command, transform) if isinstance(command, Command) else None
        if found == RUBY:
            lone += [] if opened is None else [opened]
            opened = index
        elif found and found.name == "/ruby":
            lone += [index] if opened is None else []
            opened = None
    edges = [start - 1, *lone, *([] if opened is None else [opened]), stop]
    return ((before + 1, after) for before, after in pairwise(edges))


def read_passage(code: Code, transform: Transform, start: int, stop: int) -> Passage:
    pages: list[list[Token]] = [[]]
    wrapped = False
    for index in range(start, stop):
        if code.kinds[index] not in (Kind.TEXT, Kind.COMMAND):
            continue
        element = code[index]
        if isinstance(element, Text):
            pages[-1] += text_tokens(element.string, transform)
        elif (replaced := added_break(code, index)) is not None:
            wrapped = True
            pages[-1].append(replaced)
            if name_of(code, index) == "page":
                pages.append([])
        elif isinstance(element, Command):
            pages[-1].append(control_of(element, transform) or "")
    tokens: list[Token] = []
    again: list[Token] = []
    for page in map(joined, pages):
        added = page[len(again) :] if page[: len(again)] == again else page
        tokens += added
        again = resumed([*again, *added])
    return Passage(start, stop, balanced(joined(tokens)), wrapped=wrapped)


def text_tokens(string: String, transform: Transform) -> Iterator[Token]:
    """Markup counts only outside the quotes."""
    for piece in string.pieces:
        if isinstance(piece, Bare):
            yield from tokens_in(piece.text, transform, IN_TEXT)
        elif isinstance(piece, Quoted):
            yield transform.decode(piece.text)


def kept_markers(code: Code, passage: Passage, *, before_text: bool) -> bytes:
    """The passage's read flags and line markers, which all go before its new text.

    Like rlc, this leaves no read flag without a text element after it.
    """
    kept = [i for i in range(passage.start, passage.stop) if code.kinds[i] in (Kind.LINE, Kind.MARKER)]
    data = b"".join(code.raw(i) + EMPTY_TEXT * (code.kinds[i] == Kind.MARKER) for i in kept)
    ends_in_marker = bool(kept) and code.kinds[kept[-1]] == Kind.MARKER
    return data.removesuffix(EMPTY_TEXT) if before_text and ends_in_marker else data


def write_passage(tokens: Sequence[Token], transform: Transform) -> bytes:
    """It starts with a text element, so that no code at its start is taken for the script's own."""
    elements: list[bytes] = []
    pieces: list[Piece] = []
    for token in tokens:
        if isinstance(token, str):
            pieces += text_pieces(encode(token, transform))
        elif raw := markup_bytes(token):
            pieces.append(Bare(raw))
        else:
            elements += (String(tuple(pieces)).encode(), command_bytes(token, transform))
            pieces = []
    elements.append(String(tuple(pieces)).encode())
    return (b"" if elements[0] else EMPTY_TEXT) + b"".join(elements)


def ends_in_text(tokens: Sequence[Token]) -> bool:
    return not tokens or not isinstance(tokens[-1], Control) or markup_bytes(tokens[-1]) is not None
