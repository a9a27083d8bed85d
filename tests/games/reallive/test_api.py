"""What ``oldbytes.games.reallive`` offers, and ``oldbytes reallive disassemble``."""

import pytest

import oldbytes
from oldbytes.games.reallive import assemble, build_archive, disassemble
from tests.games.reallive.making import KEY, story


def test_bytes_and_assembly_convert_both_ways():
    data = assemble("entrypoint 0\nline 7\nintA[0] = 2")
    assert "line 7\n    intA[0] = 2" in disassemble(data)
    assert assemble(disassemble(data)) == data
    assert "line 7" not in disassemble(assemble(disassemble(data), strip=True))


def test_a_key_is_needed_and_judged():
    data = assemble(f".compiler 110002\n{story(1)}", key=KEY)
    assert assemble(disassemble(data, key=KEY)) == data
    for key, code in ((None, "missing-key"), (KEY[::-1], "wrong-key")):
        with pytest.raises(oldbytes.Error) as refusal:
            disassemble(data, key=key)
        assert refusal.value.code == code


def test_disassembly_goes_to_a_file_or_into_json(tmp_path, cli):
    data = assemble('entrypoint 0\n"こんにちは"')
    (tmp_path / "SEEN.TXT").write_bytes(build_archive({7: data}))
    ran = cli("reallive", "disassemble", tmp_path / "SEEN.TXT", 7, "-o", tmp_path / "7.rlasm", "--json")
    assert ran.json["assembly"] == (tmp_path / "7.rlasm").read_text("utf-8") == disassemble(data)
