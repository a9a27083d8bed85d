"""Repainting and re-recording a game, through an unpacked folder and through its documents."""

import io
import json
import struct

import pytest
from PIL import Image

import oldbytes
from oldbytes.core import Error, HasAnimations, HasSound, from_image, from_wav, to_png
from oldbytes.games.reallive._media import Region, g00, gan, nwa
from oldbytes.games.reallive._media.library import decode_picture
from tests.games.reallive.media.making import TONE, ogg, picture, small_files, wav

FILES = small_files()
PICTURES = [name for name in FILES if name[:3] in ("G00", "PDT")]


@pytest.fixture
def game(tmp_path):
    for name, data in FILES.items():
        (tmp_path / "game" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "game" / name).write_bytes(data)
    return tmp_path / "game"


@pytest.fixture
def work(game, tmp_path):
    oldbytes.unpack(game, tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def changed(work, tmp_path, tree):
    """Packs, and gives the files that are not the game's."""

    def pack():
        oldbytes.pack(work, tmp_path / "mod")
        files = tree(tmp_path / "mod")
        return {name: files.get(name) for name in {*files, *FILES} if files.get(name) != FILES.get(name)}

    return pack


def paint(path, change):
    with Image.open(io.BytesIO(path.read_bytes())) as image:
        (change(image) or image).save(path)


def test_every_file_is_sound_and_comes_back_the_same(game, work, changed):
    assert oldbytes.open(game).check() == []
    assert "copied" not in json.loads((work / "oldbytes.json").read_bytes())["files"].values()
    for name in PICTURES:
        paint(work / f"{name}.png", lambda image: image.convert("RGBA"))
    assert changed() == {}


def test_the_corpus_comes_back_the_same(corpus, tmp_path, tree):
    oldbytes.unpack(corpus / "reallive-media", tmp_path / "work")
    oldbytes.pack(tmp_path / "work", tmp_path / "game")
    assert tree(tmp_path / "game") == tree(corpus / "reallive-media")
    assert (tmp_path / "work/arc_unpacker/test.ovk/00010.ogg").read_bytes() == b"1234567890"


@pytest.mark.parametrize("name", PICTURES)
def test_a_repainted_picture_keeps_its_type_and_regions(work, changed, name):
    paint(work / f"{name}.png", lambda image: image.putpixel((5, 4), (1, 2, 3, 255)))
    ((found, data),) = changed().items()
    old, new = decode_picture(FILES[name]), decode_picture(data)
    assert (found, data[:5], new.regions, new.is_stacked) == (
        name,
        FILES[name][:5],
        old.regions,
        old.is_stacked,
    )
    assert (new.rgba != old.rgba).any(axis=2).nonzero() == ([4], [5])
    assert list(new.rgba[4, 5]) == [1, 2, 3, 255]


@pytest.mark.parametrize(
    ("name", "alpha", "start"),
    [("G00/FEW.g00", True, b"\2"), ("G00/FLAT.g00", True, b"\2"), ("PDT/ELEVEN.PDT", False, b"PDT10")],
)
def test_a_picture_that_outgrows_its_type_gets_another(work, changed, name, alpha, start):
    larger = picture(40, 30, alpha=alpha, colours=900)
    (work / f"{name}.png").write_bytes(to_png(larger))
    data = changed()[name]
    assert (data[: len(start)], decode_picture(data).picture) == (start, larger)


def test_regions_and_animations_are_edited_as_text(work, changed):
    for name, old, new in ("G00/HALVES.g00", '"origin_x": 1', '"origin_x": 9'), ("GAN/HOP.gan", "40", "80"):
        (path := work / f"{name}.json").write_text(path.read_text().replace(old, new))
    files = changed()
    assert g00.decode(files["G00/HALVES.g00"]).regions[0] == Region(0, 0, 4, 6, 9, -2)
    assert files["GAN/HOP.gan"] == FILES["GAN/HOP.gan"].replace(struct.pack("<i", 40), struct.pack("<i", 80))


def test_files_and_voices_can_be_added_replaced_and_deleted(work, changed):
    (work / "G00/NEW.g00.png").write_bytes(to_png(picture(3, 3)))
    (work / "G00/STACK.g00.png").unlink()
    (work / "BGM/LOSSY.nwa.wav").write_bytes(wav(TONE))
    (work / "KOE/z0001.ovk/00012.ogg").unlink()
    (work / "KOE/z0001.ovk/1.ogg").write_bytes(ogg(99))
    (work / "KOE/z0002.nwk/00005.wav").write_bytes(wav(TONE))
    (work / "KOE/Z0003.KOE/00007.wav").write_bytes(wav(TONE))
    files = changed()
    assert len(files) == 6
    assert (g00.decode(files["G00/NEW.g00"]).picture, files["G00/STACK.g00"]) == (picture(3, 3), None)
    assert nwa.decode(files["BGM/LOSSY.nwa"]) == TONE
    mod = oldbytes.open(work.with_name("mod"))
    assert [(each["number"], each["frames"]) for each in mod.document("KOE/z0001.ovk").get("index")] == [
        (1, 99),
        (3, 882),
    ]
    assert mod.document("KOE/z0002.nwk").member("00001.nwa").data == FILES["BGM/LOSSY.nwa"]
    assert from_wav(mod.document("KOE/Z0003.KOE").member("00007").sound()).samples == TONE.samples.ljust(
        2048, b"\0"
    )


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        (
            "G00/HALVES.g00.png",
            lambda path: paint(path, lambda image: image.convert("RGB")),
            "lost its transparency",
        ),
        (
            "G00/HALVES.g00.png",
            lambda path: paint(path, lambda image: image.resize((9, 6))),
            "6 pixels lie outside",
        ),
        (
            "G00/HALVES.g00.png",
            lambda path: paint(path, lambda image: image.resize((7, 6))),
            "region 1, of 4x6",
        ),
        (
            "G00/STACK.g00.png",
            lambda path: paint(path, lambda image: image.resize((8, 7))),
            "must divide by 2",
        ),
        (
            "G00/FLAT.g00.png",
            lambda path: path.rename(path.with_suffix(".jpg")),
            "save it as G00/FLAT.g00.png",
        ),
        (
            "GAN/HOP.gan.json",
            lambda path: path.write_text(path.read_text().replace('"x"', '"left"')),
            "no 'left'",
        ),
        (
            "BGM/PLAIN.nwa.wav",
            lambda path: path.write_bytes(wav(TONE._replace(bits=24))),
            "save it as 16-bit",
        ),
        (
            "KOE/Z0003.KOE/00007.wav",
            lambda path: path.write_bytes(wav(TONE._replace(rate=8000))),
            "at 22050 Hz",
        ),
        ("KOE/z0001.ovk/00003.ogg", lambda path: path.rename(path.with_suffix(".wav")), "holds .ogg files"),
    ],
)
def test_what_the_game_would_get_wrong_is_refused_by_name(work, changed, name, change, message):
    change(work / name)
    with pytest.raises(Error, match=message) as refusal:
        changed()
    assert refusal.value.file.startswith(name.rpartition(".")[0])


def test_a_picture_can_be_made_solid_on_purpose_and_packed_again(cli, work, tmp_path):
    cli("pack", work, tmp_path / "mod")
    paint(work / "PDT/TEN.PDT.png", lambda image: image.convert("RGB"))
    cli("pack", work, tmp_path / "mod", status=2)
    cli("pack", work, tmp_path / "mod", "--allow", "no-transparency")
    assert decode_picture((tmp_path / "mod/PDT/TEN.PDT").read_bytes()).is_opaque
    assert sorted(path.name for path in (tmp_path / "mod/PDT").iterdir()) == ["ELEVEN.PDT", "TEN.PDT"]


def test_diff_speaks_of_pixels_and_a_patch_carries_them(cli, game, work, changed, tmp_path, tree):
    paint(work / "G00/HALVES.g00.png", lambda image: image.paste((1, 2, 3, 255), (2, 1, 5, 3)))
    (path := work / "G00/HALVES.g00.json").write_text(
        path.read_text().replace('"origin_x": 1', '"origin_x": 9')
    )
    changed()
    pixels, region = oldbytes.diff(game, mod := tmp_path / "mod")
    assert (pixels.file, pixels.detail) == ("G00/HALVES.g00", "6 pixels repainted, from x 2, y 1 to x 4, y 2")
    assert (region.where, region.old["origin_x"], region.new["origin_x"]) == ("regions.items[0]", 1, 9)
    cli("patch", "make", game, mod, "-o", tmp_path / "mod.patch")
    cli("patch", "apply", tmp_path / "mod.patch", game)
    assert tree(game)["G00/HALVES.g00"] == tree(mod)["G00/HALVES.g00"]


def test_documents_take_files_and_refuse_ruin(game):
    workspace = oldbytes.open(game)
    stack, new = workspace.document("G00/STACK.g00"), to_png(picture(8, 6, alpha=True, seed=1))
    assert not stack.replace_picture(to_png(stack.picture()))
    stack.replace_picture(new)
    assert (stack.picture(), stack.summary()["stacked"]) == (from_image(new), True)
    with pytest.raises(Error, match="0x6"):
        stack.set("width", 0)
    for name in "KOE/z0002.nwk", "KOE/Z0003.KOE":
        workspace.document(name).member(0).ability(HasSound).replace_sound(wav(TONE))
        assert from_wav(workspace.document(name).member(0).sound()).samples.startswith(TONE.samples)
    (frame,) = workspace.document("GAN/HOP.gan").ability(HasAnimations).frames("Set 0")
    assert frame[1:4] == (2, -3, 40)
    assert frame.picture.pixels == g00.decode(FILES["G00/HALVES.g00"]).pattern(1).tobytes()
    assert gan.decode(FILES["GAN/HOP.gan"]).picture == "HALVES"


@pytest.mark.parametrize(
    ("name", "data"),
    [("Scene.pck", b"\x5c\0\0\0rest"), ("BG.g00", b"\3\2\0\2\0jpeg"), ("Gameexe.dat", bytes(9))],
)
def test_the_successors_files_are_named(cli, tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert "SiglusEngine, the successor" in cli("info", tmp_path / name, status=2).stderr


def test_a_damaged_file_is_named_and_copied(cli, game, tmp_path):
    (game / "G00/FLAT.g00").write_bytes(cut := FILES["G00/FLAT.g00"][:-9])
    (problem,) = cli("unpack", game, tmp_path / "work", "--json").json["problems"]
    assert (problem["file"], (tmp_path / "work/G00/FLAT.g00").read_bytes()) == ("G00/FLAT.g00", cut)
