"""The assembly language, which docs/reference/reallive-assembly.md describes.

- Reading: `tokens`, then `operands` and `statements`, and the `assembler` for a whole file.
- Writing: the `printer` for one element, and the `disassembler` for a whole scenario.
- Both ways: `literals` (strings) and `directives` (the lines that start with a dot).
"""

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
