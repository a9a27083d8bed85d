from dataclasses import replace

import pytest

from oldbytes import InvalidValueError
from oldbytes.games.reallive import build_archive
from oldbytes.games.reallive._archive import lzss
from oldbytes.games.reallive._archive.key_search import NO_KEY, fits
from oldbytes.games.reallive._archive.keys import Key
from oldbytes.games.reallive._archive.scenario import Scenario
from tests.games.reallive.making import KEY, body, scenario, story

SEGMENTS = f"256:128:{KEY},384:128:{KEY[::-1]},512:16:{'5a' * 16},528:113:{KEY[4:] + KEY[:4]}"


def keyed(text, key=KEY):
    return replace(scenario(text), compiler_version=110002, key=Key.parse(key)).to_body()


@pytest.fixture
def game(tmp_path):
    def write(count, key=KEY, **others):
        bodies = {number: keyed(story(number), key) for number in range(1, count + 1)}
        bodies |= {int(name[1:]): data for name, data in others.items()}
        (tmp_path / "SEEN.TXT").write_bytes(build_archive(bodies))
        return tmp_path / "SEEN.TXT"

    return write


def test_the_key_covers_257_bytes_of_the_unpacked_code():
    made = replace(Scenario(bytes(600)), compiler_version=110002, key=Key.parse(KEY))
    mask = bytes.fromhex(KEY)
    assert lzss.decompress(made.to_body()[0x1D0:]) == bytes(256) + mask * 16 + mask[:1] + bytes(87)


def test_spellings_of_a_key():
    assert Key.parse(" ".join(KEY.upper())) == Key.parse(f"0x{KEY}") == Key.parse(f"0x100:257:{KEY}")
    assert str(Key.parse(SEGMENTS)) == SEGMENTS
    with pytest.raises(InvalidValueError, match="32 hex digits"):
        Key.parse(KEY[1:])


@pytest.mark.parametrize("key", [KEY, SEGMENTS])
def test_pack_needs_only_the_folder(cli, game, tmp_path, key):
    seen = game(3, key)
    cli("unpack", seen, tmp_path / "work", "--key", key)
    cli("pack", tmp_path / "work", tmp_path / "out", "--rebuild")
    assert (tmp_path / "out").read_bytes() == seen.read_bytes()


def test_pack_refuses_another_key(cli, game, tmp_path):
    cli("unpack", game(2), tmp_path / "work", "--key", KEY)
    assert (
        ".key line" in cli("pack", tmp_path / "work", tmp_path / "out", "--key", KEY[::-1], status=2).stderr
    )


def test_a_new_scenario_takes_its_neighbours_key(cli, game, tmp_path):
    cli("unpack", game(2), tmp_path / "work", "--key", KEY)
    (tmp_path / "work/SEEN.TXT/SEEN0003.rlasm").write_text(".compiler 110002\n" + story(3), "utf-8")
    cli("pack", tmp_path / "work", tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == game(3).read_bytes()


def test_a_missing_key_is_said_once(cli, game, tmp_path):
    seen = game(3)
    assert cli("info", seen, "--json").json["needs_key"]
    assert [problem["code"] for problem in cli("check", seen, "--json", status=1).json["problems"]] == [
        "missing-key"
    ]
    assert "--key" in cli("unpack", seen, tmp_path / "work", status=2).stderr


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize("wrong", ["00" * 16, KEY[::-1], KEY[:-1] + "0"])
def test_a_wrong_key_is_said(cli, game, tmp_path, count, wrong):
    assert (
        "the key is wrong" in cli("unpack", game(count), tmp_path / "work", "--key", wrong, status=2).stderr
    )


def test_garbage_that_scans_does_not_pass(cli, game):
    """One long quoted text hides whatever a wrong key does to it, so the other scenarios must tell."""
    chatty, wrong = keyed(f'entrypoint 0\n"{"b" * 700}"'), KEY[:-1] + "2"
    assert fits(Scenario.from_body(chatty, NO_KEY), Key.parse(wrong))
    seen = game(4, n9=chatty)
    assert "the key is wrong" in cli("get", seen, "SEEN0009.code[1]", "--key", wrong, status=2).stderr


def test_one_damaged_scenario_is_not_blamed_on_the_key(cli, game):
    seen = game(4, n0=keyed(story(9) + "\ngoto 300\ngoto 301"))
    problems = cli("check", seen, "--key", KEY, "--json", status=1).json["problems"]
    assert {problem["code"] for problem in problems} == {"bad-jump"}


@pytest.mark.parametrize(("count", "key"), [(1, KEY), (4, KEY), (30, KEY), (30, SEGMENTS), (3, "00" * 16)])
def test_auto_finds_the_key(cli, game, count, key):
    ran = cli("info", game(count, key), "--key", "auto", "--json")
    assert ran.json["key"] == key
    assert key in ran.stderr


def test_auto_admits_defeat(cli, game):
    seen = game(5, f"256:900:{KEY}")
    assert "no key could be worked out" in cli("info", seen, "--key", "auto", status=2).stderr


def test_a_loose_scenario_gets_its_key_from_the_archive(cli, game):
    loose = game(5).with_name("SEEN0002.TXT")
    loose.write_bytes(keyed(story(8)))
    cli("set", loose, "code[1]", "line 999", "--key", "auto")
    assert loose.read_bytes() == keyed(story(8).replace("line 0\n", "line 999\n"))


def test_short_or_plain_scenarios_need_no_key_until_they_grow(cli, game):
    seen = game(3, n8=keyed("entrypoint 0\npause"), n9=body(story(9)))
    assert cli("get", seen, "SEEN0008.code[1]", "--json").json == "pause"
    cli("info", seen, "SEEN0009")
    long_text = f'"{"a" * 300}"'
    assert "--key" in cli("set", seen, "SEEN0008.code[1]", long_text, status=2).stderr
    cli("set", seen, "SEEN0008.code[1]", long_text, "--key", KEY)
    assert keyed(f"entrypoint 0\n{long_text}") in seen.read_bytes()
