"""Whole declarations at random: generated code, the lazy tree and views must agree with the plain code."""

import os
from random import Random
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldbytes import Error
from oldbytes.core import Workspace
from oldbytes.layout import layout_format
from oldbytes.layout._folder import packer
from oldbytes.layout._schema.records import Nested
from oldbytes.layout._schema.running import build, parse
from tests.layout.declarations import declarations, define
from tests.layout.samples import damaged, outcome, random_record, random_value, tree

pytestmark = pytest.mark.filterwarnings("error")  # Generated code that fails needlessly gives a warning.
examples = settings(max_examples=int(os.environ.get("OLDBYTES_EXAMPLES", "80")))
orders = st.sampled_from([None, "little", "big"])
seeds = st.integers(0, 1 << 32).map(Random)


def read(record, data, endian, *, fast):
    return parse(record._layout_, data, None, endian, fast=fast)[0]


def inputs(record, rng, endian):
    data = random_record(record, rng).build(endian=endian)
    return [data, *(damaged(data, rng) for _ in range(4))]


def without_absent(value):
    if isinstance(value, dict):
        return {name: without_absent(item) for name, item in value.items() if item is not None}
    return [without_absent(item) for item in value] if isinstance(value, list) else value


@examples
@given(declarations(), orders, seeds)
def test_new_records_build_alike_and_parse_back(source, endian, rng):
    top, seed = define(source), rng.random()
    quick, plain = random_record(top, Random(seed)), random_record(top, Random(seed))
    data = build(quick, endian)
    assert data == build(plain, endian, fast=False)
    assert tree(top.parse(data, endian=endian)) == tree(quick) == tree(plain)


@examples
@given(declarations(), orders, seeds)
def test_any_bytes_parse_alike_and_build_back(source, endian, rng):
    top = define(source)
    for data in inputs(top, rng, endian):
        plain, quick = (outcome(lambda: tree(read(top, data, endian, fast=fast))) for fast in (False, True))  # noqa: B023
        assert quick == plain
        for parse_fast, build_fast in [(True, True), (True, False), (False, True), (False, False)]:
            record = outcome(lambda: read(top, data, endian, fast=parse_fast))  # noqa: B023
            assert isinstance(record, str) or build(record, fast=build_fast) == data


@examples
@given(declarations(levels=(0, 1)), seeds)
def test_conversion_keeps_values_and_can_be_undone(source, rng):
    top = define(source)
    for data in inputs(top, rng, "little"):
        record = outcome(lambda: top.parse(data, endian="little"))  # noqa: B023
        if not isinstance(record, str):
            converted = top.parse(record.build(endian="big"), endian="big")
            assert tree(converted) == tree(record)
            assert converted.build(endian="little") == data


@examples
@given(declarations(), orders, seeds)
def test_edits_build_alike_and_are_read_back(source, endian, rng):
    top = define(source)
    data = random_record(top, rng).build(endian=endian) + rng.choice([b"", b"tail"])
    field, seed = rng.choice(list(top._layout_.fields.values())), rng.random()
    results = []
    for fast in (False, True):
        record = read(top, data, endian, fast=fast)
        if not field.is_supplied:
            setattr(record, field.name, random_value(field.kind, Random(seed)))
        results.append(build(record, fast=fast))
        assert tree(top.parse(results[-1], endian=endian)) == tree(record)
    assert results[0] == results[1]


@examples
@given(declarations(), orders, seeds)
def test_annotation_has_the_values_and_covers_every_byte(source, endian, rng):
    top = define(source)
    for data in inputs(top, rng, endian):
        root = top.annotate(data, endian=endian)
        nodes = list(root.walk())
        places = [place for node in nodes for place in node.locations if place.stream is None]
        assert {at for place in places for at in range(place.start, place.stop)} == set(range(len(data)))
        try:
            expected = tree(top.parse(data, endian=endian))
        except Error:
            assert any(node.error for node in nodes)
        else:
            assert not any(node.error for node in nodes)
            assert without_absent(tree(root.value)) == without_absent(expected)


@examples
@given(declarations(), orders, seeds)
def test_a_value_read_at_once_is_that_of_its_children(source, endian, rng):
    top = define(source)
    for data in inputs(top, rng, endian):
        for node in top.annotate(data, endian=endian).walk():
            if node.type.is_container and (whole := node.part.value_at_once()) is not None:
                assert not any(inner.error or inner.type.kind == "gap" for inner in node.walk())
                if node.type.kind == "list":
                    assert repr(whole) == repr([child.value for child in node])
                else:
                    assert repr(whole) == repr({child.name: child.value for child in node})


@examples
@given(declarations(levels=(0, 0, 1, 2)), orders, seeds)
def test_a_view_reads_and_writes_what_parse_and_build_do(source, endian, rng):
    top = define(source)
    data = random_record(top, rng).build(endian=endian)
    buffer = bytearray(data)
    view, record = top.view(buffer, endian=endian), top.parse(data, endian=endian)
    assert tree(view) == tree(record)
    field = rng.choice(list(top._layout_.fields.values()))
    value = getattr(record, field.name) if field.is_supplied else random_value(field.kind, rng)
    setattr(record, field.name, value)
    expected = record.build()
    refusal = outcome(lambda: setattr(view, field.name, value))
    assert buffer == (data if refusal else expected)
    assert not refusal or len(expected) != len(data) or "changes the size" in refusal


@examples
@given(declarations(), orders, seeds)
def test_unpacked_files_pack_back_with_the_stored_declaration(source, endian, rng):
    top = define(source)
    for data in inputs(top, rng, endian):
        document = Workspace.in_memory({"file": data}, [layout_format(top, endian=endian)]).document("file")
        if not isinstance(outcome(lambda: tree(top.parse(data, endian=endian))), str):  # noqa: B023
            files = packer.unpack(document)
            assert packer.pack(files, top if "VarInt" in source else None, rebuild=False)[1].data == data


@examples
@given(declarations(), orders, seeds)
def test_an_edit_through_a_node_holds_or_changes_nothing(source, endian, rng):
    top = define(source)
    for data in inputs(top, rng, endian):
        root, other = (top.annotate(each, endian=endian) for each in (data, inputs(top, rng, endian)[0]))
        wanted = rng.choice([node for node in other.walk() if node.type.kind != "gap"])
        try:
            root[wanted.path].set(wanted.value)
        except Error:
            assert root.document.data == data
        else:
            broken = isinstance(outcome(lambda: top.parse(data, endian=endian)), str)  # noqa: B023
            if not (broken or wanted.type.is_container or top._layout_.has_pointers):
                assert tree(root[wanted.path].value) == tree(wanted.value)


@examples
@given(declarations(), seeds)
def test_every_declaration_really_runs_generated_code(source, rng):
    top = define(source)
    record = random_record(top, rng)
    with mock.patch.object(Nested, "read", None), mock.patch.object(Nested, "write", None):
        data = record.build()
        assert top.parse(data).build() == data
