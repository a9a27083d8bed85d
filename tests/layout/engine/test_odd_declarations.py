"""Declarations that once showed a fault. A block is a title, the source, and bytes in hex or "refused"."""

from pathlib import Path

import pytest

from fuzz.targets.layouts import use
from oldbytes.layout import DeclarationError
from tests.layout.declarations import define

BLOCKS = Path(__file__).with_name("odd_declarations.txt").read_text("utf-8").strip().split("\n\n")


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block.splitlines()[0][2:])
def test_an_odd_declaration_is_refused_or_keeps_every_byte(block):
    source, _, files = block.rpartition("\n")
    if files == "refused":
        with pytest.raises(DeclarationError):
            define(source)
    else:
        for digits in files.split():
            use(define(source), bytes.fromhex(digits))
