"""Finding things out about an unknown file in the Bytes tab, and declaring them."""

import io
import struct
import threading
from base64 import b64decode
from queue import SimpleQueue
from random import Random

import pytest
from PIL import Image
from playwright.sync_api import expect

import oldbytes
import oldbytes.scan
from oldbytes.core import Error, HasPicture, Source, to_png
from oldbytes.studio._api import Api
from oldbytes.studio._session.session import Session
from oldbytes.studio._unknown.numbers import find_number
from oldbytes.studio._unknown.pictures import DEPTHS, Look

SAVE = b"SAVE\3Bob" + struct.pack(">HHI", 30, 7, 1500) + Random(1).randbytes(256)
ASSET = {"file": "A.SAV"}
MINE = (
    "\ufeff# Mein Spielstand, für später\r\n"
    "from oldbytes.layout import (\r\n\tRecord,\r\n\tu32,\r\n)\r\n"
    "class Save(Record, endian='little'):\r\n\tmark: u32  # mine\r\n"
    "OTHER = 1"
)


def archive(members):
    body = table = b""
    for name, data in members.items():
        table += struct.pack(">12sII", name.encode(), 10 + len(body), len(data))
        body += data
    return struct.pack(">4sHI", b"GDAT", len(members), 10 + len(body)) + body + table


@pytest.fixture
def start(tmp_path):
    """``start(layout)`` opens a folder of two saves, and gives its session and its requests."""
    (tmp_path / "game").mkdir()
    for name in ("A.SAV", "B.SAV"):
        (tmp_path / "game" / name).write_bytes(SAVE)

    def start(layout=None, announce=lambda news: None):
        sessions.append(Session(lambda: oldbytes.open(tmp_path / "game", layout=layout), layout))
        return sessions[-1], Api(sessions[-1], announce)

    sessions = []
    yield start
    for session in sessions:
        session.close()


def test_a_newcomer_replaces_a_member_without_leaving_the_studio(studio, tmp_path):
    members = {
        "INTRO.TXT": b"Once upon a time there was a castle.",
        "MAP.DAT": bytes(range(200)),
        "END": b"Fin.",
    }
    (tmp_path / "GAME.DAT").write_bytes(archive(members))
    tab = studio(tmp_path / "GAME.DAT").open()
    tab.page.get_by_role("button", name="directory of 3 members").click()
    expect(tab.page.locator(".st-hex-status")).to_contain_text("0xFA60 bytes")
    expect(tab.page.get_by_role("img", name="Overview of the file")).to_be_visible()
    tab.page.get_by_role("button", name="Open as an archive").click()
    tab.drop(tab.page.get_by_role("region", name="Replace INTRO.TXT"), "new.txt", b"A longer tale. " * 9)
    tab.save()
    with oldbytes.open(tmp_path / "GAME.DAT", layout=f"{tmp_path / 'game_dat_layout.py'}:Guess") as saved:
        found = {name: saved.document().member(name).data for name in members}
    assert found == members | {"INTRO.TXT": b"A longer tale. " * 9}


def test_from_a_number_to_a_field(studio, tmp_path):
    (tmp_path / "A.SAV").write_bytes(SAVE)
    tab = studio(tmp_path / "A.SAV").open()
    page = tab.page
    page.get_by_role("button", name="Number", exact=True).click()
    page.get_by_label("Number to find").fill("1500")
    page.get_by_role("button", name="0xC", exact=True).click()
    page.get_by_role("button", name="Make a field…").click()
    page.get_by_role("dialog").get_by_label("Name").fill("gold")
    page.keyboard.press("Enter")
    expect(tab.field("gold")).to_have_value("1500")
    tab.fill("gold", "99999")
    tab.save()
    assert (tmp_path / "A.SAV").read_bytes() == SAVE[:12] + struct.pack(">I", 99999) + SAVE[16:]

    page.get_by_label("Go to offset").fill("10")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="As picture").click()
    page.get_by_label("Width").fill("32")
    page.get_by_label("Depth").select_option("4 bits")
    expect(page.get_by_role("region", name="Bytes as a picture")).to_contain_text("32 × 16, from 0x10")


def test_fields_are_added_around_what_the_user_wrote(start, tmp_path):
    (mine := tmp_path / "mine.py").write_bytes(MINE.encode())
    session, api = start(f"{mine}:Save")
    api.overwrite(ASSET, 5, b"R")
    session.notice_edits()
    api.make_field(ASSET, "gold", 12, 4, "u32", "big", "ascii")
    mine.write_bytes(mine.read_bytes() + b"  # added meanwhile")
    api.make_field(ASSET, "name", 5, 3, "text", "little", "cp437")
    api.make_field(ASSET, "stats", 8, 4, "u16", "big", "ascii")
    document = session.document("A.SAV")
    assert [document.get(name) for name in ("gold", "name", "stats")] == [1500, "Rob", [30, 7]]
    lines = iter(mine.read_bytes().decode().split("\r\n"))
    assert all(line in lines for line in f"{MINE}  # added meanwhile".split("\r\n"))


@pytest.mark.parametrize(
    ("name", "offset", "size", "reason"),
    [
        ("mark", 12, 4, "already"),
        ("my gold", 12, 4, "expected a name"),
        ("class", 12, 4, "expected a name"),
        ("parse", 12, 4, "parse"),
        ("gold", 2, 4, "belong to mark"),
        ("gold", 12, 3, "no multiple"),
        ("gold", 270, 4, "not inside"),
    ],
)
def test_a_field_that_is_refused_changes_nothing(start, tmp_path, name, offset, size, reason):
    (mine := tmp_path / "mine.py").write_bytes(MINE.encode())
    session, api = start(f"{mine}:Save")
    with pytest.raises(Error, match=reason):
        api.make_field(ASSET, name, offset, size, "u32", "big", "ascii")
    session.notice_disk()
    assert (mine.read_bytes(), session.state()["warnings"]) == (MINE.encode(), [])


def test_a_new_declaration_is_for_one_file_and_leaves_others_alone(start, tmp_path):
    (theirs := tmp_path / "game" / "a_sav_layout.py").write_bytes(b"raise SystemExit")
    session, api = start()
    assert api.make_field(ASSET, "gold", 12, 4, "u32", "big", "ascii").endswith("a_sav_layout2.py:Guess")
    assert (theirs.read_bytes(), session.document("B.SAV").format.name) == (b"raise SystemExit", "unknown")
    ours = tmp_path / "game" / "a_sav_layout2.py"
    ours.write_bytes(ours.read_bytes().replace(b"gold", b"silver"))
    session.notice_disk()
    assert session.document("A.SAV").get("silver") == 1500


@pytest.mark.parametrize("depth", DEPTHS)
def test_a_field_of_a_picture_is_the_picture_that_was_shown(start, depth):
    session, api = start()
    look = Look(11, depth, Random(2).randbytes(768))
    shown = Image.open(io.BytesIO(b64decode(api.as_picture(ASSET, None, 16, None, look)["png"])))
    api.make_picture(ASSET, "face", 16, 256, look)
    picture = session.document("A.SAV")["face"].open().ability(HasPicture).picture()
    made = Image.open(io.BytesIO(to_png(picture)))
    assert (made.size, made.convert("RGB").tobytes()) == (shown.size, shown.convert("RGB").tobytes())


def test_edits_go_on_while_a_scan_runs_and_are_then_scanned(start, monkeypatch):
    real, may_scan, news = oldbytes.scan.scan, threading.Event(), SimpleQueue()
    monkeypatch.setattr(oldbytes.scan, "scan", lambda data: may_scan.wait(60) and real(data))
    session, api = start(announce=news.put)
    assert api.findings(ASSET)["running"]
    api.overwrite(ASSET, 20, b"\0Once upon a time there was a castle.\0")
    session.notice_edits()
    may_scan.set()
    while (found := api.findings(ASSET))["running"]:
        news.get(timeout=60)
    assert any("Once upon a time" in each["evidence"] for each in found["findings"])


def test_a_number_is_found_once_across_the_edge_of_a_piece():
    data = bytearray(b"\xaa" * (5 << 20))
    data[(4 << 20) - 1 : (4 << 20) + 1], data[9:13] = struct.pack("<h", -300), struct.pack(">f", -300)
    search = find_number(Source.of(data), "-300")
    assert (next(search), next(search)) == (None, None)
    with pytest.raises(StopIteration) as end:
        next(search)
    found = {(each["type"], each["order"]): each["offsets"] for each in end.value.value}
    assert found == {("i16", "little"): [(4 << 20) - 1], ("f32", "big"): [9]}
