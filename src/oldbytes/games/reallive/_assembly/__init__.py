"""The assembly language, which docs/reallive-assembly.md describes."""

from .assembler import Assembled, assemble
from .disassembler import default_labels, disassemble, format_marker
from .printer import format_element, format_expression
from .statements import parse_element, parse_expression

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
