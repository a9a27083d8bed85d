import json

import pytest

STORY_MEMORY = {"intB[1]": 2, "intB[2]": 15, "intB[3]": 65280}
STORY_MEMORY |= {
    f"intD[{index}]": value for index, value in enumerate([5, -7, -3, -1, -4, 1, 0, -4]) if value
}


def test_every_case_of_upstream(cli, corpus):
    cases = json.loads((corpus / "reallive/expected.json").read_text("utf-8"))
    assert len(cases) == 70
    for case in cases:
        settings = [word for name, value in case["set"].items() for word in ("--set", f"{name}={value}")]
        result = cli(
            "run", corpus / "reallive" / case["file"], "--scene", case["scene"], *settings, "--json"
        ).json
        assert result["status"] == "halted", case["name"]
        found = {name: result["memory"].get(name, type(value)()) for name, value in case["expect"].items()}
        assert found == case["expect"], case["name"]


@pytest.mark.parametrize("build", ["story_debug.TXT", "story_stripped.TXT"])
def test_the_story(cli, corpus, build):
    path = corpus / "reallive/made" / build
    result = cli("run", path, "--choose", "3", "--set", "name[0]=Ana", "--json").json
    assert [(each["speaker"], each["text"]) for each in result["transcript"]] == [
        ("Mira", '"The ferry is late, isn\'t it? #1 on the list!"'),
        ("", "Ana counts 3 boats\nand one lantern. Then none."),
        ("", "Café ÿ — naïve “quotes” €5."),
        ("", "Red dusk."),
    ]
    options = [(each["number"], each["text"]) for each in result["choices"][0]["options"]]
    assert options == [(0, "Wait, then go"), (2, 'Call "Ahoy"'), (3, "Take the lantern")]
    assert result["status"] == "halted"
    assert STORY_MEMORY.items() <= result["memory"].items()
    assert "intD[6]" not in result["memory"]
    assert cli("run", path, "--json").json["status"] == "waiting"


def test_the_two_builds_of_the_story_behave_alike(cli, corpus):
    builds = [corpus / "reallive/made" / name for name in ("story_debug.TXT", "story_stripped.TXT")]
    result = cli("compare", *builds, "--choose", "0", "--json").json
    assert (result["same"], result["status"]) == (True, "halted")


@pytest.mark.parametrize(("name", "text"), [("chinese", "中文「好」（啊"), ("korean", "한국어「갂똠")])
def test_transforms(cli, corpus, name, text):
    result = cli("run", corpus / f"reallive/made/{name}.TXT", "--json").json
    assert result["transcript"] == [{"speaker": "", "text": text}]


def test_a_loop_on_a_frame_counter_ends(cli, corpus):
    result = cli("run", next((corpus / "reallive").rglob("graphics2.TXT")), "--json").json
    assert result["status"] == "halted"
    assert result["media"]["graphics"] > 10
