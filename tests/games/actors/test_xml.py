"""Reading XML as people save it, and saying where it is broken."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldbytes import Error
from tests.games.actors.making import actor, at, open_level, project_files, world, write_files

NAMED = world('<Actor resource="actors\\ball.xml" name="café" />', actor(at("1.0", 2, 3)))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("start", "encoding"),
    [
        ("", "utf-8"),
        ('<?xml version="1.0" encoding="UTF-16LE"?>', "utf-16-le"),
        *[("\ufeff", name) for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le")],
        ('<?xml version="1.0" encoding="cp850"?>', "cp850"),
    ],
)
def test_an_edit_keeps_the_encoding_and_the_line_ends(start, encoding, newline):
    def saved(text):
        return (start + text).replace("\n", newline).encode(encoding, "xmlcharrefreplace")

    level = open_level(saved(NAMED))
    assert level.actors[0].name == "café"
    level.rename_actor(1, 'thé & "茶" 𝄞')
    level.set("actors[1].TransformComponent.Position.y", 7)
    level.create_actor("actors\\floor.xml")
    expected = NAMED.replace("café", "thé &amp; &quot;茶&quot; 𝄞").replace('y="2"', 'y="7"')
    assert level.data == saved(expected.replace("  </Static", f"    {actor(archetype='floor')}\n  </Static"))
    (place,) = level["actors[1].TransformComponent.Position.y"].locations
    assert level.data[place.start : place.stop] == "7".encode(encoding)
    assert open_level(level.data).actors[0].name == 'thé & "茶" 𝄞'


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        (
            "<World>\n  <StaticActors>\n</World>",
            3,
            1,
            "expected </StaticActors> for the element opened on line 2",
        ),
        ("<World>\r\n <Actor a=1/></World>", 2, 9, 'expected name="value"'),
        ('<World>\n<é a="é" b></World>', 2, 10, "found 'b></World>'"),
        ('<World><Actor a="1" a="2"/></World>', 1, 8, "two attributes"),
        ("<World>\n<!-- Actor", 2, 1, "never closed"),
        ("<World><StaticActors>\n", 2, 1, "found the end of the file"),
        ("<World/>\n<World/>", 2, 1, "after the root"),
        ("<World>\n<<<<<<< ours\n</World>", 2, None, "merge conflict"),
        ('<World>\n<Actor\xa0a="1"/></World>', 2, 1, "no-break space"),
        ("<world><StaticActors/></world>", 1, 1, "found <world>"),
        (
            "<World>\n<staticactors><Actor/></staticactors></World>",
            2,
            1,
            "expected <StaticActors>, found <staticactors>",
        ),
        ("just notes", 1, 1, "found the text 'just notes'"),
        ("", 1, 1, "found none"),
    ],
)
def test_malformed_xml_is_placed(text, line, column, words):
    (problem,) = open_level(text).problems()
    assert (problem.file, problem.line, problem.column) == ("Assets/World/Level.xml", line, column)
    assert words in problem.message


def test_a_comment_may_hold_the_start_of_another():
    assert len(open_level(world(actor(), f"<!-- {actor()} <!-- {actor()} -->")).actors) == 1


def test_entities_are_neither_expanded_nor_loaded(cli, tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("CONTENT", encoding="utf-8")
    declared = (
        f'<!DOCTYPE World [<!ENTITY a "x]>"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "{other.as_uri()}">]>\n'
    )
    text = declared + world('<Actor resource="actors\\ball.xml" name="&b;&c;&#65;&lt;" />')
    file = write_files(tmp_path, project_files(text)) / "Assets/World/Level.xml"
    assert cli("get", file, "actors[0].name", "--json").json == "&b;&c;A<"
    problems = cli("check", file, "--json", status=1).json["problems"]
    assert sorted(problem["code"] for problem in problems) == ["entity", "entity", "entity-declared"]


@pytest.mark.parametrize(("depth", "codes"), [(100, []), (101, ["limit"]), (5000, ["limit"])])
def test_nesting_meets_the_limit(depth, codes):
    level = open_level("<World>" + "<a>" * (depth - 1) + "1" + "</a>" * (depth - 1) + "</World>")
    assert [problem.code for problem in level.problems()] == codes
    if not codes:
        assert level.get("properties" + ".a" * 99) == 1
        assert "a" in level.get("properties")


def test_bytes_that_are_not_in_the_encoding_are_refused():
    [problem] = open_level(NAMED.encode("cp1252")).problems()
    assert "byte 0xE9 is not UTF-8; save the file as UTF-8" in problem.message


@pytest.mark.parametrize(
    "declared", ["utf-16", "idna", "punycode", "unicode_escape", "utf-7", "hex", "ebcdic-cp-us", "no"]
)
def test_an_encoding_that_the_file_cannot_be_in_is_refused(declared):
    [problem] = open_level(f'<?xml version="1.0" encoding="{declared}"?>{world(actor())}').problems()
    assert f"declares the encoding {declared}, and is not in it" in problem.message


@given(st.integers(0, len(NAMED)), st.integers(0, 30), st.text("<>/&\"'= !-?[]\n\0aé", max_size=5))
def test_after_any_splice_the_level_reads_as_if_it_were_opened_afresh(offset, size, text):
    def reading(level):
        try:
            return level.get(), [(node.path, list(node.locations)) for node in level.root.walk()]
        except Error as error:
            return str(error)

    level = open_level(NAMED.replace("é", "ee"))
    before = reading(level)
    level.splice(offset, min(size, len(level.data) - offset), text.encode())
    again = open_level(level.data)
    if again.format is level.format:
        assert reading(level) == reading(again)
    list(level.problems())
    level.workspace.undo()
    assert reading(level) == before
