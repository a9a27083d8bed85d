"""Declarations mean the same whether annotations are worked out at once, from text, or late as in 3.14."""

import sys

import pytest

from oldbytes.layout import DeclarationError
from tests.layout.declarations import define

FUTURE = "from __future__ import annotations\n"
ANY_WAY = pytest.mark.parametrize("start", ["", FUTURE])
# The ways in which a name may be used before it is bound.
LATE = pytest.mark.parametrize("start", [FUTURE, *[""] * (sys.version_info >= (3, 14))])

TREE = """
class Top(Record):
    kind: u8
    next: Annotated[NAME | None, If(this.kind == 1)]
    inside: Annotated[list[NAME], Count(u8)]
    case: Annotated[u8 | NAME, Switch(this.kind, {2: NAME}, default=u8)]
"""
LEAF = b"\0\0\7"


def in_function(source):
    return "def make():" + source.replace("\n", "\n    ") + "return Top\nmade = make()\nTop = made"


def check_tree(top):
    data = b"\1" + LEAF + b"\1" + b"\2\0" + LEAF + b"\5"
    record = top.parse(data)
    assert (record.next.case, record.inside[0].case.case, record.case) == (7, 7, 5)
    assert (type(record.next), record.build()) == (top, data)


@LATE
@pytest.mark.parametrize("place", [str, in_function, lambda source: "Top = u8" + source])
def test_a_record_names_itself_without_quotes(start, place):
    check_tree(define(start + place(TREE.replace("NAME", "Top"))))


@ANY_WAY
@pytest.mark.parametrize("place", [str, in_function])
def test_a_record_names_itself_in_quotes_or_as_self(start, place):
    quoted = TREE.replace("NAME | None", '"Top | None"').replace("u8 | NAME", '"u8 | Top"')
    check_tree(define(start + place(quoted.replace("NAME", '"Top"'))))
    check_tree(define(start + "from typing import Self\n" + place(TREE.replace("NAME", "Self"))))


@ANY_WAY
def test_annotations_see_locals_and_class_constants(start):
    source = """
width = 2
class Inner(Record):
    a: Annotated[bytes, Bytes(width)]
class Top(Record):
    LENGTH = 3
    inner: Inner
    b: Annotated[bytes, Bytes(LENGTH)]
    c: Annotated[object, Switch(this.b, {tag: u8 for tag in [b"cde"]})]
"""
    record = define(start + in_function(source)).parse(b"abcde\6")
    assert (record.inner.a, record.b, record.c) == (b"ab", b"cde", 6)


@ANY_WAY
def test_later_fields_and_methods_hide_no_name(start):
    source = """
class Top(Record):
    items: Annotated[list[Annotated[bytes, Bytes(1)]], Count(2)]
    bytes: u8 = const(9)
    def list(self):
        return self.items
"""
    assert define(start + source).parse(b"ab\t").list() == [b"a", b"b"]


@LATE
@pytest.mark.parametrize("annotation", ["Later", "Annotated[bytes, Bytes(Later)]", "Annotated[u8, Later()]"])
def test_a_name_that_is_not_defined_yet_is_named(start, annotation):
    with pytest.raises(
        DeclarationError, match=r"Top.*'Later' is not defined; a record that is defined further"
    ):
        define(f"{start}class Top(Record):\n    a: {annotation}")
