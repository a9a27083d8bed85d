import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldbytes import InvalidValueError
from oldbytes.games.reallive._archive.relocation import Replacement, relocate
from oldbytes.games.reallive._archive.stripping import strip_debug_data
from oldbytes.games.reallive._bytecode import Kind, Marker
from tests.games.reallive.making import EVERYTHING, scenario

TEMPLATE = """
.unused_entries first
    line 1
    entrypoint 0
a:  {}
    goto_case(1) {{1: a, 2: b, 3: c, default: end}}
    entrypoint 3
b:  {}
c:  {}
    gosub b
end:
"""
fillings = st.lists(st.sampled_from(["pause", "intA[0] = 1", 'strout("long")', "line 3"]), max_size=3)


@given(st.tuples(fillings, fillings, fillings))
def test_relocating_gives_what_assembling_would(parts):
    texts = ["\n".join([*part, "// filling"]) for part in parts]
    changes = [
        Replacement(at, at + 1, scenario(text).data) for at, text in zip((2, 5, 6), texts, strict=True)
    ]
    assert relocate(scenario(TEMPLATE.format("br", "br", "br")), changes) == scenario(TEMPLATE.format(*texts))


def test_no_change_is_the_same_scenario():
    made = scenario(EVERYTHING)
    assert relocate(made, [Replacement(2, 4, made.code.raw(2, 4))]) is made


def test_copied_jumps_follow_and_local_ones_stay_inside():
    made = scenario("a: goto b\nb: pause")
    routine = scenario("br\nloop: goto loop").data
    changes = [Replacement(0, 1, b"\0" + made.code.raw(0)), Replacement(2, 2, routine, local=True)]
    assert relocate(made, changes) == scenario("halt\ngoto b\nb: pause\nbr\nloop: goto loop")


def test_markers_are_numbered_again():
    made = scenario("entrypoint 0\nmarker 1\nmarker 2\nentrypoint 1")
    changed = relocate(
        made, [Replacement(1, 2, b""), Replacement(3, 3, Marker(4).encode() * 2)], new_kidoku=[9]
    )
    assert changed == scenario("entrypoint 0\nmarker 2\nmarker 9\nmarker 9\nentrypoint 1")


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ([Replacement(0, 2, b"\0")], "a jump lands here"),
        ([Replacement(0, 1, b'"text"')], "run together"),
        ([Replacement(0, 2, b""), Replacement(1, 2, b"")], "overlap"),
    ],
)
def test_refusals(changes, complaint):
    with pytest.raises(InvalidValueError, match=complaint):
        relocate(scenario('pause\na: "text"\ngoto a'), changes)


def test_stripping():
    debug = """.name "A"\nentrypoint 0\nline 1\na: line 2\nmarker 2\n"x"\nline 3\nDebugMessage(1)
        strcmp("a", line 4, "b")\nselect { line 5\noption "a" line 6\n}\ngoto a\nline 7\nseen_end"""
    stripped = 'entrypoint 0\na: marker\n"x"\nstrcmp("a", "b")\nselect {\noption "a"\n}\ngoto a\nhalt'
    assert strip_debug_data(scenario(debug)) == scenario(stripped)


def test_stripping_keeps_elements_apart():
    made = strip_debug_data(scenario('"a"\nline 1\nline 2\n"b"\npause\nline 3\n\'(c)\''))
    assert list(made.code.kinds) == [Kind.TEXT, Kind.LINE, Kind.TEXT, Kind.COMMAND, Kind.COMMA, Kind.TEXT]
