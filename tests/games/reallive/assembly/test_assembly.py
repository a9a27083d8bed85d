from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldbytes import Error, FormatError
from oldbytes.games.reallive._archive.keys import Key
from oldbytes.games.reallive._archive.scenario import Scenario
from oldbytes.games.reallive._assembly import (
    assemble,
    disassemble,
    format_element,
    format_expression,
    parse_element,
    parse_expression,
)
from oldbytes.games.reallive._bytecode import FUNCTIONS, Kind
from oldbytes.games.reallive._bytecode.opcode_table import TABLE
from oldbytes.games.reallive._transforms import Transform
from tests.games.reallive.making import EVERYTHING, KEY, scenario


def statements(made):
    return [line.strip() for line in disassemble(made).split("\n\n", 1)[1].splitlines()]


def test_every_construct_prints_as_it_was_written():
    renamed = EVERYTHING.replace("top", "sub_1").replace("below", "sub_2").replace(" end}", " label_3}")
    written = [line.strip() for line in renamed.replace("\nend:", "\nlabel_3:").splitlines()[4:]]
    assert statements(scenario(EVERYTHING)) == written


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("intB[1] += -2", "24015b24ff010000005d 5c14 24fffeffffff"),
        ("store = - 2", "24c8 5c1e 5c01 24ff02000000"),
        ("store = 3 -2", "24c8 5c1e 24ff03000000 5c01 24ff02000000"),
        ("intZ8b[0] = 0xFFFFFFFF", "24815b24ff000000005d 5c1e 24ffffffffff"),
        ("FontSize", "23 00 03 6500 0000 01"),
        ("intout(1)", "23 01 0a 6400 0100 01 28 24ff01000000 29"),
        ("setarray(intA[0], 7)", "23 01 0b 0000 0100 00 28 24005b24ff000000005d 24ff07000000 29"),
        ("strcmp('A', \"b\")", "23 01 0a 0400 0200 00 28 41 2c 226222 29"),
        ("here: goto_if(store) here", "23 00 01 0100 0000 00 28 24c8 29 00000000"),
        ("goto_case(store) {default: 9}", "23 00 01 0400 0100 00 2824c829 7b 2829 09000000 7d"),
        ('select {\noption "a" hide\n}', "23 00 02 0100 0100 00 7b 0a0000 283229 226122 0a0000 7d"),
        ('"【A】b＊Ａ"', "8179 224122 817a 226222 81968260"),
        ('.transform western\n"é" // a comment', "22ca22"),
    ],
)
def test_the_bytes_of_a_statement(text, code):
    assert scenario(text).data == bytes.fromhex(code)


@pytest.mark.parametrize(
    "text",
    [
        "strcpy(strS[0]) overload=5 argc=300",
        "pause()",
        "op<9:9:9,9>(comma, 1, comma, comma, - 1, line 4)",
        "op<9:9:9,9>((1, 2), no_comma, - 1)",
        "bank9[0] = 1",
        'strcmp("a", no_comma, "b")',
        "strcpy(strS[0], comma, 'A')",
        r'"\x81\x79 in quotes, \xFB\xFC, \x01, \\ and \""',
        "'it\\'s'",
        "goto 0x7",
    ],
)
def test_odd_spellings_survive(text):
    assert format_element(parse_element(text)) == text


def test_an_odd_header_survives():
    made = scenario("top:\nentrypoint 0\nmarker 5\ngoto top + 1\ngoto 999")
    for changes in [
        {"kidoku": (1_000_000, 5, 6)},
        {"kidoku": (1_000_000, 1_000_000)},
        {"kidoku": (1_000_500,)},
        {"entry_offsets": tuple(range(100))},
        {"metadata": b"\x01\x02", "tail": b"junk", "names": (b"\xff\x81", b"")},
        {"savepoints": (1, 2, 9), "debug_entries": (7, 8)},
        {"compiler_version": 110002, "key": Key.parse(f"0:4:{KEY},300:9:{KEY}")},
    ]:
        odd = replace(made, **changes)
        assert assemble(disassemble(odd)).scenario == odd
        assert Scenario.from_body(odd.to_body(), odd.key) == odd


pieces = st.lists(
    st.sampled_from(['"', "【", "】", "＊", "Ａ", "１", "a", " ", "\\", "表", "'"]).map(Transform.NONE.encode)
    | st.binary(min_size=1, max_size=2),
    max_size=12,
)


@settings(max_examples=300)
@given(st.sampled_from(Transform), pieces)
def test_any_text_survives(transform, parts):
    made = Scenario(b"".join(parts)).with_transform(transform)
    if not made.readable_code.error:
        assert assemble(disassemble(made)).scenario == made


@pytest.mark.parametrize(
    ("text", "place", "complaint"),
    [
        ("pause\n  strcopy(strS[0], 'A')", (2, 3), "no command strcopy; did you mean 'strcpy'"),
        ("start:\ngoto strat", (2, 6), "no label strat; did you mean 'start'"),
        ("a:\na:", (2, 1), "defined twice"),
        ("inta[0] = 1", (1, 1), "did you mean 'intA'"),
        ("intA[0] = 1 +", (1, 14), "found the end of the line"),
        ("intA[0] = 2147483648", (1, 11), "fits in 32 bits"),
        ('strS[0] = "x"', (1, 11), "strcpy"),
        ("intA[0] = rnd(3)", (1, 11), "result in store"),
        ("strcpy(1)", (1, 1), r"strcpy takes \(str variable, string\) or"),
        ("strout('lower')", (1, 8), "double quotes"),
        ('  "señor"', (1, 6), "cannot be written in cp932"),
        ('"open', (1, 1), "no closing quote"),
        (r'"end\\"', (1, 1), "cannot end in a backslash"),
        (r'"a\nb"', (1, 1), "the command br"),
        ('"one"\nhere:\n"two"', (1, 1), "as one; join them"),
        ("pause\n'(1)'", (1, 1), "could not read|as one"),
        ("'a#b'", (1, 1), "end this statement early"),
        ('strout("a" "b")', (1, 12), "second parameter"),
        ("pause pause", (1, 7), "expected the end of the line"),
        ("goto_if(1, 2) overload=0 x", (1, 1), "one expression"),
        ('select {\noption "a"\n', (3, 1), "expected '}'"),
        ('select {\noption "a" disable hide if (1)\n}', (2, 20), "put disable last"),
        ("entrypoint 1\nentrypoint 1", (2, 1), "defined twice"),
        ("entrypoint 100", (1, 12), "from 0 to 99"),
        ("pause\n.transform western", (2, 1), "before the first statement"),
        (".transfrom western", (1, 1), "did you mean '.transform'"),
        ("op<1:2:99999,0>", (1, 1), "at most"),
    ],
)
def test_mistakes_are_placed(text, place, complaint):
    with pytest.raises(FormatError, match=complaint) as raised:
        assemble(text, file="a.rlasm")
    assert str(raised.value).startswith("a.rlasm:{}:{}: ".format(*place))


@pytest.mark.parametrize(
    ("text", "code"), [(".format 2\nnew_statement", "newer-version"), ("<<<<<<< HEAD", "merge-conflict")]
)
def test_a_file_that_is_refused_whole(text, code):
    with pytest.raises(Error, match=r"a\.rlasm:1: ") as refusal:
        assemble(text, file="a.rlasm")
    assert refusal.value.code == code


def test_deep_nesting_names_the_line():
    with pytest.raises(Error, match=r"a\.rlasm:2: the nesting"):
        assemble("pause\nstore = " + "(" * 5000, file="a.rlasm")


@settings(max_examples=300)
@given(st.integers(0, len(EVERYTHING)), st.integers(0, 9), st.text("()[]{}<>\"'\\,:.-+=0a é²\n", max_size=3))
def test_any_typing_mistake_gives_an_error_with_a_line(at, removed, typed):
    try:
        assemble(EVERYTHING[:at] + typed + EVERYTHING[at + removed :])
    except Error as error:
        assert error.line  # noqa: PT017 - most mistakes are harmless


def test_symbols():
    assembled = assemble('entrypoint 0\n\nloop:\n  select {\n option "a"\n }\n  goto loop\nend:')
    assert assembled.labels == {"loop": 3, "end": 34}
    assert assembled.lines == {0: 1, 3: 4, 22: 7}
    assert "    goto loop\n" in disassemble(assembled.scenario, {3: "loop"})


def test_line_markers_are_those_of_the_text():
    text = 'entrypoint 0\nline 90\nloop:\npause\nmarker\n"Hi"\npause\nselect {\noption "a"\n}\ngoto loop'
    assert statements(assemble(text, line_markers=True).scenario) == [
        *["entrypoint 0", "label_1:", "line 4", "pause", "line 5", "marker 5", '"Hi"', "line 7", "pause"],
        *["line 8", "select { line 8", 'option "a" line 9', "}", "line 11", "goto label_1"],
    ]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_any_line_end(line_end):
    assert scenario("\ufeff// a comment" + EVERYTHING.replace("\n", line_end)) == scenario(EVERYTHING)


def test_an_empty_file_is_refused():
    with pytest.raises(FormatError, match="it is empty"):
        assemble("\n")


def test_statements_go_on_inside_brackets():
    made = scenario("setarray(intA[0],\n  1, // one\n  2,\n)\r\nx: goto_on(1) {\n x\n x,\n}")
    assert list(made.code.kinds) == [Kind.COMMAND, Kind.JUMP]
    assert [element.argc for element in made.code] == [2, 2]


def test_no_two_commands_share_a_name_or_a_number():
    rows = [row.split()[:2] for table in TABLE.values() for row in table.splitlines() if row.strip()]
    assert len({(function.opcode, function.first_overload) for function in FUNCTIONS.values()}) == len(rows)


def test_an_expression_alone():
    assert format_expression(parse_expression("intA[ 1+2 ]*-3")) == "intA[1 + 2] * -3"
