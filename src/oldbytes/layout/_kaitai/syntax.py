"""The grammar of Kaitai's expressions."""

import re
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from oldbytes.core import brief

from .yaml_nodes import Node

Syntax = Tree[Token]

_GRAMMAR = r"""
?test: any | any "?" test ":" test -> conditional
?any: all | any "or" all -> either
?all: negation | all "and" negation -> both
?negation: comparison | "not" negation -> negated
?comparison: bit_or | bit_or compare bit_or -> compared
!compare: "==" | "!=" | "<" | "<=" | ">" | ">="
?bit_or: bit_xor | bit_or BAR bit_xor -> binary
?bit_xor: bit_and | bit_xor CARET bit_and -> binary
?bit_and: shift | bit_and AMPERSAND shift -> binary
?shift: sum | shift SHIFT sum -> binary
?sum: product | sum SIGN product -> binary
?product: factor | product TIMES factor -> binary
?factor: postfix | (SIGN | TILDE) factor -> unary
?postfix: atom
    | postfix "." NAME -> attribute
    | postfix "." NAME "(" _arguments ")" -> call
    | postfix _AS type_name _CLOSE -> cast
    | postfix "[" test "]" -> item
?atom: "(" test ")" | "[" (test ("," test)* ","?)? "]" -> array | SIZEOF type_name _CLOSE -> sizeof
    | INTEGER -> integer | FLOAT -> real | STRING+ -> string | FORMAT -> formatted
    | NAME -> name | QUALIFIED -> member
_arguments: (test ("," test)*)?
type_name: (NAME | QUALIFIED) ARRAY?
type_use: (NAME | QUALIFIED) ("(" _arguments ")")?

BAR: "|"
CARET: "^"
AMPERSAND: "&"
TILDE: "~"
SHIFT.2: "<<" | ">>"
SIGN: "+" | "-"
TIMES: "*" | "/" | "%"
ARRAY: /\[\s*\]/
_CLOSE: />/
_AS.3: /\.\s*as\s*</
SIZEOF.3: /(bit)?sizeof\s*</
FORMAT.3: /f"(\\.|[^"\\{]|\{[^}]*\})*"/
QUALIFIED.2: /(::\s*[A-Za-z_]\w*|[A-Za-z_]\w*\s*::\s*[A-Za-z_]\w*)(\s*::\s*[A-Za-z_]\w*)*/
NAME: /[A-Za-z_]\w*/
FLOAT.2: /(\d+\.\d+|\d+\.(?![\w\s]*[A-Za-z_])|\.\d+)([eE][+-]?\d+)?|\d+[eE][+-]?\d+/
INTEGER: /0[xX][\da-fA-F_]+|0[bB][01_]+|0[oO][0-7_]+|\d[\d_]*/
STRING: /"(\\.|[^"\\])*"|'[^']*'/
%ignore /\s+|\\\n/
"""
_ESCAPES = dict(zip("abtnvfre'\"\\", "\a\b\t\n\v\f\r\x1b'\"\\", strict=True))
_LONGEST_CHARACTERS = 20_000


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start=["test", "type_use", "type_name"])


def parse(node: Node, start: str = "test", text: str | None = None) -> Any:
    """The tree of what ``node`` says, or of ``text`` inside it."""
    text = node.text if text is None else text
    if len(text) > _LONGEST_CHARACTERS:
        raise node.error(f"an expression has at most {_LONGEST_CHARACTERS:,} characters")
    try:
        return _parser().parse(text, start=start)
    except UnexpectedInput as error:
        rest = "" if getattr(error, "token", None) == "" else text[error.pos_in_stream or 0 :]
        where = f"at {brief(rest)}" if rest else "at its end"
        hint = "; write and, or and not" * bool(re.search(r"&&|\|\||!(?!=)", text))
        raise node.error(f"{brief(text)} cannot be understood {where}{hint}") from None


def unescaped(node: Node, text: str) -> str:
    def character(match: re.Match[str]) -> str:
        if match[1] not in _ESCAPES and not re.fullmatch("[0-7]+|u....", match[1]):
            raise node.error(f"\\{match[1]} is not an escape")
        return _ESCAPES.get(match[1]) or chr(int(match[1].lstrip("u"), 16 if match[1][0] == "u" else 8))

    return re.sub(r"\\([0-7]{1,6}|u[\da-fA-F]{4}|.)", character, text, flags=re.DOTALL)
