import random

import pytest

from oldbytes import FormatError, LimitError, limits
from oldbytes.games.reallive._archive.scenario import Scenario
from oldbytes.games.reallive._assembly import assemble, disassemble
from oldbytes.games.reallive._bytecode import (
    Bare,
    Chain,
    Code,
    Command,
    Constant,
    Group,
    Kind,
    Opcode,
    Quoted,
    Special,
    String,
    Variable,
)
from oldbytes.games.reallive._bytecode import scanner as _scanner
from oldbytes.games.reallive._bytecode.opcodes import SHAPE_TABLE
from tests.games.reallive.making import EVERYTHING, plain_twin, scenario

PLAIN = plain_twin(_scanner)
PAUSE = bytes.fromhex("23 00 03 1100 0000 00")
UNKNOWN = bytes.fromhex("23 01 21 e703 0100 00")


def number(value):
    return b"$\xff" + value.to_bytes(4, "little", signed=True)


def scan(module, data):
    scanner = module.Scanner(data, SHAPE_TABLE, False)
    error = scanner.run()
    return str(error), scanner.offsets, bytes(scanner.kinds), scanner.jump_operands, scanner.markers


def test_a_command_from_its_bytes():
    data = bytes.fromhex("23 01 0A 0000 0200 00 28 24125B24FF000000005D 2276616C696422 29")
    (command,) = Code(data)
    assert (command.opcode, command.overload, command.argc) == (Opcode(1, 10, 0), 0, 2)
    assert command.arguments == (Variable(0x12, Constant(0)), String((Quoted(b"valid"),)))
    assert Command.of("strcpy", *command.arguments).encode() == data


def test_shifts_and_masks_bind_as_tightly_as_products():
    data = b"$\xc8\\\x1e" + number(1) + b"\\\x00" + number(2) + b"\\\x05" + number(3) + b"\\\x02" + number(4)
    product = Chain(Constant(2), (("&", Constant(3)), ("*", Constant(4))))
    assert Code(data)[0].value == Chain(Constant(1), (("+", product),))


@pytest.mark.parametrize(
    ("data", "texts"),
    [
        (b"\x81\x40a\x95\x5c", [b"\x81\x40a\x95\x5c"]),
        (b'"#$@\n\0",b', [b"#$@\n\0,b"]),
        (b'"\x95\x5c"', [b"\x95\x5c"]),
        (b'"a\\"b\\c"', [b'a"b\\c']),
        (b"\xe6\x22\xe6\x23", [b"\xe6\x22\xe6\x23"]),
        (b"@\0\0hi!", [b"hi!"]),
        (b"!\0\0hi!\1\0ho", [b"hi", b"ho"]),
    ],
)
def test_where_text_ends(data, texts):
    code = Code(data + PAUSE)
    assert [code[index].string.text for index, kind in enumerate(code.kinds) if kind == Kind.TEXT] == texts
    assert code.kinds[-1] == Kind.COMMAND


def test_a_bare_string_goes_on_in_lower_case_but_not_into_a_special():
    (command,) = Code(UNKNOWN + b"(BGa01a,CGa\x00" + number(1) + b")")
    assert command.arguments == (String((Bare(b"BGa01a"),)), String((Bare(b"CG"),)), Special(0, Constant(1)))


def test_two_quoted_strings_need_no_comma():
    (command,) = Code(UNKNOWN + b'("a""b")')
    assert [argument.text for argument in command.arguments] == [b"a", b"b"]


def test_a_bracket_can_start_an_expression_or_a_tuple():
    (command,) = Code(
        UNKNOWN + b"((" + number(1) + b")\\\x02" + number(2) + b"(" + number(3) + number(4) + b"))"
    )
    assert command.arguments[0] == Chain(Group(Constant(1)), (("*", Constant(2)),))
    assert command.arguments[1].values == (Constant(3), Constant(4))


def test_a_target_that_looks_like_a_bracket():
    made = scenario("gosub_with there\n" + "halt\n" * 28 + "there:\npause")
    assert made.code.targets() == [ord("(")]
    assert made.code[0].parameters is None


def test_the_index_of_a_scan():
    code = scenario("top:\nmarker\npause\ngoto_on(1) {top, end}\npause\nend:").code
    assert list(code.offsets) == [0, 3, 11, 37, 45]
    assert (list(code.jump_operands), code.targets(), list(code.markers)) == ([28, 32], [0, 45], [0])
    assert code.uses == {Opcode(0, 3, 17): [1, 3], Opcode(0, 1, 3): [2]}
    assert code[1] is code[-1]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (PAUSE[:6], "at 0x0: .*ends in the middle"),
        (PAUSE + b'"open', "at 0x8: .*ends in the middle"),
        (b"$\xc8\\\x1e?", "at 0x4: .*expected an expression, found byte 0x3F"),
        (b"$\xc8\\\x00" + number(1), "expected an assignment operator"),
        (UNKNOWN + b"(\x01)", "expected a parameter"),
    ],
)
def test_damage_is_placed(data, complaint):
    with pytest.raises(FormatError, match=complaint):
        Code(data)


@pytest.mark.parametrize("opening", [b"(", b"\\\x01", b"$\x00[", b"a\x00"])
def test_deep_nesting_is_refused_however_far_the_limit_is_raised(opening):
    data = UNKNOWN + b"(" + opening * 100_000
    with pytest.raises(LimitError, match="--limit nesting"):
        Code(data)
    with limits.changed(nesting=10**9):
        with pytest.raises(LimitError):
            Code(data)
        assert "nested too deeply" in scan(PLAIN, data)[0]


def test_nesting_up_to_the_limit_and_very_long_sums_work():
    for expression in ["(" * 100 + "1" + ")" * 100, " + ".join(["intA[1] * 2"] * 5000)]:
        text = f"    intA[0] = {expression}\n"
        assert disassemble(scenario(text)).endswith(text)


def mutants(count):
    original, rng = scenario(EVERYTHING), random.Random(7)
    for _ in range(count):
        data = bytearray(original.data)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data))
            new = rng.choice(
                [rng.randbytes(1), bytes([rng.choice(b'\0\1\n !"#$(),0123@A[\\]a{}\x81\xff')]), b""]
            )
            data[at : at + rng.randint(0, 1)] = new
        yield Scenario(bytes(data), original.kidoku, original.entry_offsets)


def test_both_scanners_agree_on_damaged_code():
    for mutant in mutants(500):
        assert scan(_scanner, mutant.data) == scan(PLAIN, mutant.data)


def test_whatever_scans_encodes_and_reassembles_to_the_same_bytes():
    sound = [mutant for mutant in mutants(1200) if not mutant.readable_code.error]
    assert len(sound) > 200
    for mutant in sound:
        assert b"".join(element.encode() for element in mutant.code) == mutant.data
        assert assemble(disassemble(mutant)).scenario == mutant
