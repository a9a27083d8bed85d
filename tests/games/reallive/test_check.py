import pytest

from tests.games.reallive.making import archive, body


@pytest.fixture
def check(cli, tmp_path):
    def run(text, *others):
        (tmp_path / "SEEN.TXT").write_bytes(archive(text, *others))
        problems = cli("check", tmp_path, "--json", status=None).json["problems"]
        return [
            (problem["code"], problem["where"].removeprefix("scenarios.SEEN0001.")) for problem in problems
        ]

    return run


@pytest.mark.parametrize(
    ("text", "code", "where"),
    [
        ("entrypoint 0\na: pause\ngoto a + 2", "bad-jump", "code[2]"),
        ("entrypoint 0\na: goto_on(1) {a, 9999}", "bad-jump", "code[1]"),
        (".entry_offset 1, 4\nentrypoint 0\nentrypoint 1", "bad-entrypoint", "header.entrypoints[1]"),
        (".entry_offset 5, 2\nentrypoint 0", "bad-entrypoint", "header.entrypoints[5]"),
        ('.kidoku 1000000, 1000000\nmark "!" 0\nmark "!" 1', "bad-entrypoint", "kidoku[1]"),
        ('.kidoku 1000000, 1000100\nmark "!" 0\nmark "!" 1', "bad-entrypoint", "kidoku[1]"),
        ("pause", "no-entrypoint", "kidoku"),
        ('.kidoku 1000000\nmark "!" 0\nmark "@" 1', "bad-marker", "code[1]"),
        ('.kidoku 1000000, 4\nmark "!" 0\nmark "@" 1\nmark "@" 1', "bad-marker", "code[2]"),
        ('.kidoku 1000000, 4\nmark "!" 0', "bad-marker-table", "kidoku[1]"),
        ('.kidoku 4, 1000000\nmark "!" 1\nmark "@" 0', "bad-marker-table", "kidoku"),
        ("entrypoint 0\nfarcall(7)", "missing-scenario", "code[1]"),
        ("entrypoint 0\nfarcall_with(7, 0, special<0> 1)", "missing-scenario", "code[1]"),
        ("entrypoint 0\njump(1, 3)", "missing-entrypoint", "code[1]"),
        ("entrypoint 0\nintA[2000] = 1", "bad-index", "code[1]"),
        ("entrypoint 0\nstore = intB[intL[40]]", "bad-index", "code[1]"),
        ("entrypoint 0\nstrout(strS[- 1])", "bad-index", "code[1]"),
        ("entrypoint 0\nstore = intA8b[(8000)]", "bad-index", "code[1]"),
        ('entrypoint 0\nselect {\noption "a" hide if (intZ[-1])\n}', "bad-index", "code[1]"),
        ("entrypoint 0\nbank9[0] = 1", "unknown-bank", "code[1]"),
    ],
)
def test_each_fault_is_found_and_placed(check, text, code, where):
    assert check(text) == [(code, where)]


def test_sound_code_has_no_faults(check):
    text = """.unused_entries first\nline 1\nentrypoint 0\nintAb[63999] = intL[39] + intA[intB[0] + 5000]
        farcall(2, 4)\njump(intA[0])\n"$A[(x)]"\ngoto end\nend:"""
    assert check(text, "entrypoint 0\nentrypoint 4") == []


def test_loose_scenarios_count(check, tmp_path):
    (tmp_path / "seen0007.txt").write_bytes(body("entrypoint 0\njump(1)"))
    assert check("entrypoint 0\nfarcall(7)") == []
    (tmp_path / "SEEN0001.TXT").write_bytes(body("entrypoint 0\njump(8)"))
    assert check("entrypoint 0") == [("overridden", "scenarios.SEEN0001"), ("missing-scenario", "code[1]")]


def test_the_starting_scenario_must_exist(check, tmp_path):
    (tmp_path / "GAMEEXE.INI").write_bytes(b"#SEEN_START=0009\r\n")
    assert check("entrypoint 0") == [("missing-scenario", "SEEN_START")]
