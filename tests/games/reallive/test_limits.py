"""What the formats have room for: the most goes in and comes back, and one more is refused."""

import pytest

import oldbytes
from oldbytes.games.reallive import _assembly, assemble, build_archive, disassemble
from oldbytes.games.reallive._archive.scenario import Scenario
from oldbytes.games.reallive._gameexe import Gameexe

LIMITS = {
    "entrypoints": (99, "entrypoint {}".format, "from 0 to 99"),
    "markers": (65_536, lambda count: "marker\n" * count, "room for 65,536 markers"),
    "line": (65_535, "line {}".format, "from 0 to 65535"),
    "marked line": (999_999, "marker {}".format, "from 0 to 999999"),
    "constant": (2**31 - 1, "store = {}".format, "fits in 32 bits"),
    "negative constant": (2**31, "store = -{}".format, "fits in 32 bits"),
    "opcode": (65_535, "op<1:33:{},0>".format, "at most op<255:255:65535,255>"),
    "parameters": (65_535, lambda count: f"op<1:33:999,0>({','.join('1' * count)})", "room for 65,535"),
    "jump table": (65_535, lambda count: f"a: goto_on(1) {{{','.join('a' * count)}}}", "room for 65,535"),
    "options": (65_535, lambda count: "select {\n" + 'option "a"\n' * count + "}", "65,535"),
    "brackets": (100, lambda depth: f"store = {'(' * depth}1{')' * depth}", "--limit nesting=101"),
    "indices": (100, lambda depth: f"store = {'intA[' * depth}1{']' * depth}", "--limit nesting=101"),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_of_the_code(name):
    most, source, complaint = LIMITS[name]
    data = assemble(source(most))
    assert assemble(disassemble(data)) == data
    with pytest.raises(oldbytes.Error, match=complaint) as refusal:
        assemble(source(most + 1))
    assert refusal.value.line


def test_scenarios_are_numbered_from_0_to_9999(tmp_path, cli):
    data = assemble("entrypoint 0")
    (tmp_path / "SEEN.TXT").write_bytes(build_archive({0: data, 9999: data}))
    cli("unpack", tmp_path / "SEEN.TXT", tmp_path / "work")
    for number in (-1, 10_000):
        with pytest.raises(oldbytes.Error, match="from 0 to 9999"):
            build_archive({number: data})
    (tmp_path / "work/SEEN.TXT/SEEN9999.rlasm").rename(tmp_path / "work/SEEN.TXT/SEEN10000.rlasm")
    assert "four digits" in cli("pack", tmp_path / "work", tmp_path / "out", status=2).stderr


def test_a_scenarios_code_counts_as_a_member():
    data = Scenario(bytes(5000)).to_body()
    with oldbytes.limits.changed(member_bytes=5000):
        assert len(Scenario.from_body(data).data) == 5000
    with oldbytes.limits.changed(member_bytes=4999), pytest.raises(oldbytes.LimitError, match="5,000"):
        Scenario.from_body(data)


def test_an_endless_number_in_the_settings_is_not_read_as_two():
    assert Gameexe(b"#A=%d\n" % (10**18 - 1)).numbers("A") == [10**18 - 1]
    assert Gameexe(b"#A=%d\n" % 10**18).numbers("A") == []


def test_line_markers_stop_at_65535():
    marked = _assembly.assemble("\n" * 65_533 + "pause\n" * 3, line_markers=True).scenario.to_body()
    assert marked == assemble("line 65534\npause\n" + "line 65535\npause\n" * 2)
