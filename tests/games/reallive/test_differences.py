"""``diff`` lists the statements that differ, and not what moved because of them."""

import pytest

SCRIPT = "entrypoint 0\ngoto second\nfirst:\nintA[0] = 1\ngoto first\nsecond:\nintA[0] = 1\nend\n"


@pytest.fixture
def differences(cli, tmp_path):
    def differences(changed):
        for name, script in (("old", SCRIPT), ("new", changed)):
            (tmp_path / "SEEN0001.rlasm").write_text(script, "utf-8")
            cli("reallive", "assemble", tmp_path / "SEEN0001.rlasm", "-o", tmp_path / name / "SEEN.TXT")
        found = cli("diff", tmp_path / "old", tmp_path / "new", "--json", status=1).json["differences"]
        return [(it["where"], it["kind"]) for it in found]

    return differences


def test_one_statement_is_one_difference(differences):
    assert differences(SCRIPT.replace("goto second", "intB[7] = 5\ngoto second")) == [
        ("SEEN0001.code[1]", "added")
    ]


def test_a_jump_to_another_statement_that_reads_the_same_is_listed(differences):
    changed = SCRIPT.replace("goto first", "goto second").replace("end", "intB[7] = 5\nend")
    assert ("SEEN0001.code[3]", "changed") in differences(changed)
