"""The assembly language, which docs/reallive-assembly.md describes."""

from ._assembler import Assembled, assemble
from ._disassembler import default_labels, disassemble, format_marker
from ._printer import format_element, format_expression
from ._statements import parse_element, parse_expression

SUFFIX = ".rlasm"

__all__ = [
    "SUFFIX",
    "Assembled",
    "assemble",
    "default_labels",
    "disassemble",
    "format_element",
    "format_expression",
    "format_marker",
    "parse_element",
    "parse_expression",
]
