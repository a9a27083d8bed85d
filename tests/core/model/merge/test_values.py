"""The three-way merge of values and texts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldbytes.core._model.merge import merge_for_git
from oldbytes.core._model.merge.texts import merge_text
from oldbytes.core._model.merge.values import Merger


def merged(base, a, b):
    merger = Merger("file")
    value = merger.merge(base, a, b)
    return [(each.where, each.base, each.a, each.b) for each in merger.conflicts] or value


def rows(text):
    return [{"name": word[0], "hp": int(word[1]), "mp": int(word[2])} for word in text.split()]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("a91 b22 c33", "a19 b22 c33", "a99 b22 c33"),
        ("a11 b22 c33 d44", "a11 b22 c33 e55", "a11 b22 c33 d44 e55"),
        ("a11 b22 c33 d44", "d44 a11 b22 c33 e55", "a11 b22 c33 d44 e55"),
        ("x00 a11 c33", "a11 b22 c39", "x00 a11 c39"),
        ("c33 b22 a11", "a11 b22 c39", "c39 b22 a11"),
        ("a19 b22 c33", "c93 a11 b22", "c93 a19 b22"),
        ("c33 a11 b22", "a11 b22", "a11 b22"),
        ("x50 a51 b52", "a11 b29 c33", "x50 a51 b59"),
        ("b22 d44 c33", "a11 b29 c33", "b29 d44 c33"),
        ("z11 b22 c33", "a19 b22 c33", "z19 b22 c33"),
    ],
)
def test_rows_are_followed_through_inserts_and_sorting(a, b, expected):
    assert merged(rows("a11 b22 c33"), rows(a), rows(b)) == rows(expected)


@pytest.mark.parametrize(
    ("a", "b", "conflict"),
    [
        ("x00 a11 b72 c33", "a11 b82 c33", ("[1].hp", 2, 7, 8)),
        ("a11 c33", "a11 b82 c33", ("[1]", *rows("b22"), None, *rows("b82"))),
        ("a11 b22 c33 d44", "a11 b22 c33 d54", ("[3].hp", None, 4, 5)),
        ("d11 b22 c33", "a11 b22 c33 d44", ("", None, None, None)),
        ("c33 b22 a11", "b22 a11 c33", ("", None, None, None)),
    ],
)
def test_a_conflict_has_its_place_and_values(a, b, conflict):
    assert merged(rows("a11 b22 c33"), rows(a), rows(b)) == [conflict]


def test_numbers_stay_in_their_places():
    assert merged([0, 0, 1, 1, 0, 0], [0, 1, 1, 0, 0, 0], [0, 0, 1, 1, 7, 0]) == [0, 1, 1, 0, 7, 0]


@given(st.lists(st.sampled_from(["", "a", "b", "ab", "-a", "-b", "+a", "+b"]), max_size=12), st.booleans())
def test_edits_to_different_things_all_arrive(fates, has_key):
    """Each row is kept, changed, removed or added, by one side or both. Without a key, only cells tell."""

    def edited(sides):
        return [
            {
                "first": n * has_key,
                "c": n,
                "d": n,
                **{s: -1 if s in sides and fate in (s, "ab") else n for s in "ab"},
            }
            for n, fate in enumerate(fates)
            if fate[:1] not in ("+", "-") or (fate[1] in sides) == (fate[0] == "+")
        ]

    def order(rows):
        return sorted(rows, key=lambda row: row["c"])

    assert order(merged(edited(""), edited("a"), edited("b"))) == edited("ab")


TABLE = "name,hp,mp\nant,1,1\nbat,2,2\ncat,3,3\n"


def test_a_table_that_a_spreadsheet_saved_merges_by_cell():
    ours = "\ufeffhp;name;mp;note\r\n3;cat;3;\r\n9;bat;2;new\r\n1;ant;1;\r\n"
    theirs = TABLE.replace("bat,2,2", "bat,2,8") + "dog,4,4\n"
    data, conflicts = merge_text("t.csv", (TABLE.encode(), ours.encode(), theirs.encode()))
    assert (data.decode(), conflicts) == (
        ours.replace("2;new", "8;new").replace("3;\r", "3;\r\n4;dog;4;\r"),
        [],
    )


def test_git_gets_markers_around_the_conflict_alone():
    ours, theirs = (
        TABLE.replace("1,1", "5,1").replace("2,2", "6,2"),
        TABLE.replace("1,1", "1,5").replace("2,2", "7,2"),
    )
    data, [conflict] = merge_for_git("t.csv", (TABLE.encode(), ours.encode(), theirs.encode()))
    assert (conflict.where, conflict.item, conflict.a, conflict.b) == ("rows[1].hp", "bat", 6, 7)
    assert (
        data.decode()
        == "name,hp,mp\nant,5,5\n<<<<<<< ours\nbat,6,2\n=======\nbat,7,2\n>>>>>>> theirs\ncat,3,3\n"
    )


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (b"1\n\xe9\n3\n", b"1\r\n2\r\nc\r\n", b"1\r\n\xe9\r\nc\r\n"),
        (b"1\n2\n3\nx\n", b"1\n2\n3\ny\n", None),
        (b"1\n3\n", b"1\n2\n  under 2\n3\n", None),
        (b"1\n2\n3\n\0", b"0\n2\n3\n", None),
    ],
)
def test_text_merges_by_line(a, b, expected):
    data, conflicts = merge_text("notes", (b"1\n2\n3\n", a, b))
    assert (None if conflicts else data) == expected
