"""The plug-in that docs/guide/plug-ins.md builds, put together from that page alone."""

import re

import pytest
from playwright.sync_api import expect

from tests.docs.test_examples import ROOT, examples
from tests.examples.wads import lumps_of, odd_wad


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my-doom")
    for _, _, file, body in examples(ROOT / "docs" / "guide" / "plug-ins.md"):
        if file:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(body, encoding="utf-8")
    return folder


def test_its_command(run, wad):
    expected = [[name, len(data)] for name, data in lumps_of(odd_wad())]
    assert run("doom-lumps", wad, "--json").json["lumps"] == expected


def test_its_view(studio, start_server, python_path, wad):
    tab = studio(start_server(wad, python_path=python_path)).open("odd.wad", view="sizes")
    tab.page.get_by_role("button", name="STORY: 22 bytes").click()
    index = [name for name, _ in lumps_of(odd_wad())].index("STORY")
    expect(tab.page).to_have_url(re.compile(rf"view=bytes.*lumps%5B{index}%5D\.data"))
