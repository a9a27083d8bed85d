"""Going to an offset, finding, and typing in the Bytes tab; and a declaration in several files."""

import re
from contextlib import closing

from playwright.sync_api import expect

import oldbytes
from oldbytes.studio._session.session import Session
from tests.layout.kaitai.descriptions import ARCHIVE_FILE, VARINT, write_library
from tests.studio.test_shell import byte_at

NOTE = """
from typing import Annotated
from oldbytes.layout import Record, Text

class Note(Record):
    text: Annotated[str, Text(8, "cp437")]
"""


def test_go_to_find_and_type(studio, tmp_path):
    data = "Ein Jäge".encode("cp437") + bytes(8) + b"\x34\x12" + "霧の".encode("cp932") + bytes(26)
    (tmp_path / "note.py").write_text(NOTE, encoding="ascii")
    (tmp_path / "note.bin").write_bytes(data)
    tab = studio(tmp_path / "note.bin", "--layout", f"{tmp_path / 'note.py'}:Note").open()
    keys, status = tab.page.keyboard, tab.page.locator(".st-hex-status strong")
    expect(tab.page.locator(".st-hex-text").first).to_contain_text("Ein Jäge")
    for box, typed, offset in [
        ("Go to offset", "00000020", "0x20"),
        ("Go to offset", "#20", "0x14"),
        ("Go to offset", "1Fh", "0x1F"),
        ("Find bytes", "Jäg", "0x4"),
        ("Find bytes", "0x1234", "0x10"),
        ("Find bytes", "霧", "0x12"),
    ]:
        tab.page.get_by_label(box).fill(typed)
        keys.press("Enter")
        expect(status).to_have_text(offset)
    expect(tab.page.get_by_role("status")).to_contain_text("as text in cp932")

    tab.page.locator('.st-hex-text [data-offset="0"]').click()
    with tab.answers_held():
        keys.type("Ab /")
        tab.page.get_by_role("application").dispatch_event("keydown", {"key": "é"})
        keys.press("Shift+Tab")
        keys.type("ab")
    tab.expect_unsaved(6)
    tab.save()
    assert (tmp_path / "note.bin").read_bytes() == b"Ab /\x82\xab" + data[6:]

    byte_at(tab, 0x21).click()
    expect(tab.page).to_have_url(re.compile("offset%22%3A33"))
    tab.page.reload()
    expect(tab.page.get_by_role("treeitem", selected=True).last).to_be_visible()
    expect(status).to_have_text("0x21")


def test_the_modules_that_a_declaration_imports_are_followed(tmp_path):
    (tmp_path / "followed").mkdir()
    sizes, layout = tmp_path / "followed" / "sizes.py", f"{tmp_path / 'note.py'}:Note"
    sizes.write_text("SIZE = 2", encoding="ascii")
    declared = "from followed import sizes" + NOTE.replace("8", "sizes.SIZE")
    (tmp_path / "note.py").write_text(declared, encoding="ascii")
    (tmp_path / "note.bin").write_bytes(b"abcdefghijkl")

    with closing(Session(lambda: oldbytes.open(tmp_path / "note.bin", layout=layout), layout)) as session:
        for source, text, warned in [
            ("SIZE = (3)", "abc", 0),
            ("SIZE = (", "abc", 1),
            ("SIZE = 11", "abcdefghijk", 0),
        ]:
            sizes.write_text(source, encoding="ascii")
            session.notice_disk()
            assert (session.document("note.bin").get("text"), len(session.state()["warnings"])) == (
                text,
                warned,
            )


def test_the_descriptions_that_a_kaitai_description_imports_are_followed(tmp_path):
    layout, file = str(write_library(tmp_path)), tmp_path / "A.ARC"
    file.write_bytes(ARCHIVE_FILE)
    with closing(Session(lambda: oldbytes.open(file, layout=layout), layout)) as session:
        assert session.document("A.ARC").get("members[0].stamp.value") == 7
        (tmp_path / "common/varint.ksy").write_text(VARINT.replace("last.so_far", "size"), encoding="utf-8")
        session.notice_disk()
        assert session.document("A.ARC").get("members[0].stamp.value") == 1
