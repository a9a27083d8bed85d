"""The decoders against independent results, and the encoders against the decoders."""

import hashlib
import json
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldbytes.core import Error, LimitError, Source, Workspace, from_wav, limits
from oldbytes.games.reallive import _lz as lz
from oldbytes.games.reallive._gameexe import Gameexe
from oldbytes.games.reallive._manifest import GAME
from oldbytes.games.reallive._media import Graphic, Library, Region, g00, gan, nwa
from oldbytes.games.reallive._media.library import decode_picture
from oldbytes.games.reallive._media.sounds import open_sound
from oldbytes.games.reallive._media.voices import Nwk
from tests.games.reallive.media.making import TONE, lossy_nwa, ogg, picture, small_files, wav

DIALECTS = [
    lz.G00_PIXELS,
    lz.G00_BYTES,
    lz.PDT_PIXELS,
    lz.PDT_ALPHA,
    lz.PDT_INDICES._replace(distances=(*range(1, 17),)),
]


def test_the_corpus_decodes_as_xclannad_decodes_it(corpus):
    folder, checked = corpus / "reallive-media", 0
    for name, wanted in json.loads((folder / "expected.json").read_bytes())["files"].items():
        data = (folder / name).read_bytes()
        if "rgba_sha256" in wanted:
            pairs = [(decode_picture(data).picture.pixels, wanted["rgba_sha256"])]
        elif "pcm_sha256" in wanted:
            pairs = [(nwa.decode(data).samples, wanted["pcm_sha256"])]
        elif wanted["format"] == "NWK":
            voices = Nwk(Source.of(data)).entries
            pairs = [
                (nwa.decode(bytes(v.data)).samples, wanted["members"][str(n)]["pcm_sha256"])
                for n, v in voices
            ]
        elif wanted["format"] == "GAN":
            assert [[list(frame[:5]) for frame in each] for each in gan.decode(data).sets] == wanted["sets"]
            continue
        else:
            continue
        assert [hashlib.sha256(found).hexdigest() for found, _ in pairs] == [mark for _, mark in pairs], name
        checked += 1
    assert checked == 29


@given(st.lists(st.tuples(st.binary(min_size=1, max_size=4), st.integers(1, 300))), st.sampled_from(DIALECTS))
def test_every_dialect_gives_back_what_it_packed(runs, dialect):
    plain = b"".join(piece * count for piece, count in runs) * dialect.unit_bytes
    assert lz.expand(lz.compress(plain, dialect), len(plain), dialect) == plain


def test_pictures_written_out_by_hand():
    opaque = b"\0\3\0\1\0" + struct.pack("<II", 14, 12) + b"\1" + b"\1\2\3" + b"\x11\0"
    assert g00.decode(opaque).picture.pixels == b"\3\2\1\xff" * 3
    colours, alpha = b"\x80\1\2\3\1\0", b"\x80\x40\0\0"
    pdt10 = b"PDT10\0\0\0" + struct.pack("<6I", 42, 3, 1, 0, 0, 38) + colours + alpha
    assert decode_picture(pdt10).picture.pixels == b"\3\2\1\x40" * 3


def test_a_sound_written_out_by_hand():
    assert struct.unpack("<4h", nwa.decode(lossy_nwa()).samples) == (164, 164, 132, 0)


def test_a_region_that_overruns_is_cut_to_the_picture():
    data = bytearray(small_files()["G00/HALVES.g00"])
    struct.pack_into("<i", data, 9 + 24 + 8, 500)
    assert g00.decode(bytes(data)).regions[1] == Region(4, 0, 4, 6)


@pytest.mark.parametrize(
    ("data", "milliseconds"),
    [
        (ogg(22050), 500),
        (wav(TONE._replace(samples=bytes(4410))), 100),
        (nwa.encode(TONE._replace(samples=bytes(8820), channels=2)), 100),
        (b"\xff\xfb\x90\0".ljust(16000, b"\0"), 1000),
    ],
    ids=["ogg", "wav", "nwa", "mp3"],
)
def test_a_sound_tells_its_length(data, milliseconds):
    assert open_sound(Source.of(data)).milliseconds == milliseconds


@pytest.fixture
def workspace():
    files = {f"game/{name.replace('G00/', 'pics/menu/')}": data for name, data in small_files().items()}
    return Workspace.in_memory({**files, "game/KOE/0009/z000900004.ogg": ogg(44100)}, GAME.formats)


@pytest.fixture
def library(workspace):
    return Library(workspace, "game/", Gameexe(b'#FOLDNAME.G00 = "PICS" = 0 : "G00.PAK"'))


def test_the_library_finds_files_as_scripts_name_them(library):
    assert library.picture("halves").regions[0] == Region(0, 0, 4, 6, 1, -2)
    assert library.picture("Stack").pattern(1).tobytes() == picture(8, 6, alpha=True).pixels[96:]
    assert library.picture("ten").width == 8
    assert library.animation("hop").sets == ((gan.GanFrame(1, 2, -3, 40),),)
    assert from_wav(library.sound("plain").playable()) == TONE
    frames = [library.voice(number).frames for number in (100012, 200001, 300007, 900004)]
    assert frames == [441, 4, 2048, 44100]
    assert [library.picture("hop"), library.sound("none"), library.voice(100013)] == [None] * 3


def test_the_library_follows_edits_and_names_what_is_damaged(workspace, library):
    assert library.picture("flat") is library.picture("flat")
    workspace.delete(name := "game/pics/menu/FLAT.g00")
    workspace.create(name, g00.encode(Graphic.of(picture(2, 2))))
    assert library.picture("flat").width == 2
    workspace.delete(name)
    workspace.create(name, b"\0\x20\0\2\0" + struct.pack("<II", 13, 0) + b"\1abc\1")
    with pytest.raises(Error, match=name):
        library.picture("flat").pattern(0)
    with limits.changed(member_bytes=100), pytest.raises(LimitError, match="HALVES"):
        library.picture("halves")
