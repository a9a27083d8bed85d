"""Sources, splices and paths, held against plain Python."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldbytes import ConflictError, InvalidValueError, LimitError, StorageError, limits
from oldbytes.core import Source, Type, Workspace, join_path
from oldbytes.core._model import transactions
from oldbytes.core._model.paths import parse_path
from oldbytes.core._storage import sources as _sources

SMALL = st.integers(0, 40)
RUNS = st.lists(st.sampled_from([b"a", b"b", b"aaaaaaaa"]), max_size=12).map(b"".join)


@given(
    st.binary(max_size=30), st.lists(st.tuples(SMALL, SMALL, st.binary(max_size=5)), max_size=8), SMALL, SMALL
)
def test_pieces_read_like_spliced_bytes(data, edits, start, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_sources, "_COPIED_BYTES", -1)
        patch.setattr(_sources, "_MOST_PIECES", 6)
        source = Source.of(data)
        for wanted, removed, added in edits:
            offset = min(wanted, len(data))
            source = source.spliced(offset, removed, added)
            data = data[:offset] + added + data[offset + removed :]
        assert (len(source), bytes(source)) == (len(data), data)
        assert bytes(source.window(start, size)) == source.read(start, size) == data[start : start + size]


@given(RUNS, RUNS)
def test_replace_reaches_the_new_bytes_and_undo_the_old(old, new):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(transactions, "_BLOCK_BYTES", 4)
        workspace = Workspace.in_memory({"file": old}, [])
        assert bool(workspace.document().replace(new)) == (old != new)
        assert workspace.document().data == new
        workspace.undo()
        assert workspace.document().data == old


def test_replace_records_only_the_difference():
    old = bytes(range(256)) * 400
    new = b"X" + old[1:50_000] + b"inserted" + old[50_000:]
    stored = Workspace.in_memory({"file": old}, []).document().replace(new).to_json()
    assert [(change["offset"], len(change["new"])) for change in stored["changes"]] == [(0, 4), (50_000, 12)]


@given(st.lists(st.one_of(st.integers(0, 99), st.text(max_size=5)), max_size=4))
def test_any_names_make_a_path_that_reads_back(keys):
    assert [step.key for step in parse_path(join_path("", *keys))] == keys


def test_a_file_is_never_read_after_it_changed_or_was_closed(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(bytes(200_000))
    changed, closed = Workspace(path, []), Workspace(path, [])
    sources = [workspace.document().source for workspace in (changed, closed)]
    closed.close()
    path.write_bytes(bytes(300_000))
    with pytest.raises(ConflictError, match="changed on disk"):
        sources[0].read(150_000, 1)
    with pytest.raises(StorageError, match="closed"):
        sources[1].read(0, 1)


def test_the_file_size_limit_is_exact_and_says_how_to_raise_it(tmp_path):
    (tmp_path / "file").write_bytes(bytes(100))
    with limits.changed(file_bytes=100):
        assert len(Workspace(tmp_path / "file", []).document().source) == 100
    with limits.changed(file_bytes=99), pytest.raises(LimitError, match=r"file: .* --limit file-bytes=100"):
        Workspace(tmp_path / "file", []).document()


BYTE = Type("integer", minimum=0, maximum=255)
SIDE = Type("enum", choices={"NORTH_EAST": 1, "SOUTH": 2})
FLAGS = Type("enum", choices={"a": 1, "b": 4}, flags=True, minimum=0, maximum=7)


@pytest.mark.parametrize(
    ("type", "given", "accepted"),
    [
        (BYTE, "0xFF", 255),
        (BYTE, "010", 10),
        (BYTE, 3.0, 3),
        (SIDE, "north east", 1),
        (SIDE, "2", 2),
        (FLAGS, "a|b|2", 7),
        (Type("bool"), "No", False),
        (Type("bytes"), "0a 0B", b"\n\v"),
        (Type("list"), "[1]", [1]),
    ],
)
def test_typed_text_is_converted(type, given, accepted):
    assert type.accept(given) == accepted


@pytest.mark.parametrize(
    ("type", "given"),
    [
        (BYTE, 256),
        (BYTE, 1.5),
        (BYTE, None),
        (SIDE, 3),
        (Type("bool"), 2),
        (Type("bytes"), "abc"),
        (Type("text"), 1),
    ],
)
def test_a_wrong_value_is_refused(type, given):
    with pytest.raises(InvalidValueError, match="expected"):
        type.accept(given)
