"""Descriptions that are odd or wrong, in the field tree."""

import pytest

from oldbytes.layout import ParseError, load_ksy
from oldbytes.layout._schema.running import parse


@pytest.fixture
def described(tmp_path):
    def load(seq, types="", instances=""):
        text = f"meta: {{id: made, endian: le}}\nseq: [{seq}]\ntypes: {{{types}}}\ninstances: {{{instances}}}"
        (path := tmp_path / "made.ksy").write_text(text, encoding="utf-8")
        return load_ksy(path)

    return load


def problems(record, data):
    return [problem.message for problem in record.annotate(data).document.problems()]


def test_items_that_look_at_those_before_them_have_their_places(described):
    record = described(
        "{id: runs, type: run(_index), repeat: expr, repeat-expr: 3}",
        "run: {params: [{id: at, type: u1}], seq: [{id: next, type: u1},"
        " {id: data, size: 'at == 0 ? 1 : _parent.runs[at - 1].next'}]}",
    )
    runs = record.annotate(b"\2a\3bb\0ccc")["runs"]
    assert [(run.locations[0].start, run["data"].value) for run in runs] == [
        (0, b"a"),
        (2, b"bb"),
        (5, b"ccc"),
    ]


@pytest.mark.parametrize(
    ("seq", "reason"),
    [
        ("{id: a, size: -1, type: empty, repeat: expr, repeat-expr: 2}", "cannot be negative"),
        ("{id: a, type: u1, repeat: expr, repeat-expr: -1}", "cannot be negative"),
        ("{id: a, size: -1}", "cannot be negative"),
        ("{id: a, type: empty, repeat: eos}", "would never end"),
    ],
)
def test_the_tree_and_the_parser_name_the_same_fault(described, seq, reason):
    record = described(seq, "empty: {}")
    with pytest.raises(ParseError, match=reason):
        record.parse(b"abc")
    assert reason in problems(record, b"abc")[0]


def test_a_type_that_holds_itself_is_a_problem(described):
    nested = problems(described("{id: again, type: made}"), b"abc")[0]
    assert "records inside records" in nested or "nested deeper" in nested


def test_a_member_after_a_fault_is_refused_with_that_fault(described):
    record = described(
        "{id: a, type: u1, if: b._io.pos < 0}, {id: c, type: u1}",
        "empty: {}",
        "b: {io: _root._io, pos: 1, size: -1, type: {switch-on: 2, cases: {2: empty}}}",
    )
    with pytest.raises(ParseError, match="cannot be negative"):
        record.annotate(b"abc")["b"]


@pytest.mark.parametrize("fast", [False, True])
def test_a_list_that_looks_back_and_fails_midway_is_not_left_half_read(described, fast):
    runs = "{pos: 1, size: '_index == 0 ? 1 : runs[_index - 1][0]', repeat: expr, repeat-expr: 3}"
    record = described("{id: a, type: u1}", instances=f"runs: {runs}")
    assert parse(record._layout_, b"a\1\2bc", fast=fast)[0].runs == [b"\1", b"\2", b"bc"]
    cut = parse(record._layout_, b"a\1\2b", fast=fast)[0]
    assert cut.build() == b"a\1\2b"
    with pytest.raises(ParseError, match="need 2 bytes"):
        _ = cut.runs


def test_a_field_that_is_its_own_argument_is_a_problem(described):
    record = described("{id: a, type: child, parent: a}", "child: {seq: [{id: b, type: u1}]}")
    assert "needed to read itself" in str(record.annotate(b"abc")["a"].error)
