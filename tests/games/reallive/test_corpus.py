"""Archives that rldev compiled."""

import pytest

import oldbytes
from oldbytes.games.reallive._archive import lzss
from oldbytes.games.reallive._archive.stripping import strip_debug_data
from oldbytes.games.reallive._assembly import disassemble
from oldbytes.games.reallive._game import Novel


@pytest.fixture(scope="module")
def folder(corpus):
    return corpus / "reallive"


def scenarios(path):
    with oldbytes.open(path) as workspace:
        novels = [novel for novel in Novel.find(workspace) if novel.archive]
        return {
            (novel.archive.file, number): novel.scenario(number)
            for novel in novels
            for number in novel.numbers()
        }


def test_round_trips(cli, folder, tmp_path, tree):
    assert not cli("unpack", folder, tmp_path / "work").stderr.count("warning")
    cli("pack", tmp_path / "work", tmp_path / "same")
    assert tree(tmp_path / "same") == tree(folder)
    cli("pack", tmp_path / "work", tmp_path / "rebuilt", "--rebuild")
    originals = scenarios(folder)
    assert len(list((tmp_path / "work").rglob("*.rlasm"))) == len(originals) >= 58
    assert scenarios(tmp_path / "rebuilt") == originals


def test_packing_is_never_larger_than_rldevs(folder):
    assert [
        name for name, made in scenarios(folder).items() if len(lzss.compress(made.data)) > len(made.packed)
    ] == []


def test_nothing_is_wrong(cli, folder):
    assert cli("check", folder, "--json").json["problems"] == []


def test_stripping_gives_rldevs_stripped_build(folder):
    (debug,), (stripped,) = (
        scenarios(folder / f"made/story_{build}.TXT").values() for build in ("debug", "stripped")
    )
    assert strip_debug_data(debug) == stripped


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("story_debug", "Café ÿ — naïve “quotes” €5."),
        ("chinese", "中文「好」（啊"),
        ("korean", "한국어「갂똠"),
    ],
)
def test_transformed_text_is_readable(folder, name, text):
    (made,) = scenarios(folder / f"made/{name}.TXT").values()
    assert f'    "{text}"\n' in disassemble(made)


def test_gameexe(cli, folder):
    facts = cli("info", folder / "Gameexe_data/Gameexe.ini", "--json").json
    assert (facts["settings"], facts["caption"]) == (26, "Canon: A firearm")
    track = cli("get", folder / "Gameexe_data/Gameexe_tokenization.ini", "CLANNADDSTRACK", "--json").json
    assert track == [0, 99999999, 269364, "BGM01", "BGM01"]
