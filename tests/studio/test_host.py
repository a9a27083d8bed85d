"""The contract for views, as a view from another package meets it."""

import struct
import zlib

import pytest
from playwright.sync_api import expect


@pytest.fixture
def tab(studio, serve_toy):
    tab = studio(serve_toy("--limit", "upload-bytes=1M"))
    tab.open("saves/SCORES.Z", params={"start": 3})
    expect(tab.page.locator("output")).to_be_attached()
    return tab


def test_the_host_has_exactly_its_public_members(tab):
    """Other people's views rely on these. One may be added, but none changed or taken away."""
    members = """ask asset call colour command detached draft fileUrl get insert inspector notify on open
        openWindow params remove revision run save select selection set theme url""".split()  # noqa: SIM905
    run = tab.page.evaluate
    assert run("Object.keys(host).sort()") == members

    assert run("host.asset") == {
        "file": "Saves/Scores.Z",
        "member": "",
        "name": "Saves/Scores.Z",
        "format": "test/scores",
        "views": ["tally"],
    }
    field = run("""new Promise((done) => {
        host.inspector(pane, { path: "scores", hide: (field) => void (field.value === 20 && done(field)) });
    })""")
    assert field == {
        "path": "scores[1]",
        "name": "",
        "type": {"kind": "integer", "name": "u16", "filePatterns": []},
        "value": 20,
        "writable": True,
        "locations": [{"start": 2, "stop": 4}],
    }
    assert run("Object.keys(host.inspector(document.createElement('p'), { path: '' }))") == [
        "update",
        "dispose",
    ]
    refusal = run("host.get('gone').catch((error) => [error.name, error.place, Object.keys(error.problem)])")
    assert refusal[0] == "Refusal"
    assert refusal[1].startswith("Saves/Scores.Z")
    assert set(refusal[2]) == {"code", "severity", "message", "file", "where", "offset", "line", "column"}


def test_reading_editing_and_the_inspector(tab, game):
    run, heard = tab.page.evaluate, tab.page.locator("output")
    assert run("[host.asset.file, host.params, host.detached]") == ["Saves/Scores.Z", {"start": 3}, False]
    assert run("host.get('scores')") == [10, 20, 30]
    assert run("fetch(host.fileUrl()).then((reply) => reply.blob()).then((blob) => blob.size)") == len(
        (game / "Saves/Scores.Z").read_bytes()
    )
    assert run("host.set('scores[0]', -1).catch((error) => error.problem.where)") == "scores[0]"
    assert run("host.call('backwards', { data: new Blob(['ab']) })") == b"ba".hex()
    assert run("fetch(host.url('backwards', { data: 'abc' })).then((reply) => reply.text())") == "cba"
    too_large = "host.call('backwards', { data: new Uint8Array(2e6) }).catch((error) => error.message)"
    assert "over the limit of 1.0 MiB" in run(too_large)

    assert run("host.call('double')") == "Double the scores"
    expect(heard).to_contain_text('change {"files":["Saves/Scores.Z"]}')
    run("""host.inspector(pane, {
        path: "scores",
        hide: (node) => node.path === "scores[0]",
        reset: (node) => (node.value === 60 ? () => host.set(node.path, 0) : undefined),
    })""")
    tab.fill("[1]", "7")
    tab.page.get_by_role("button", name="Reset [2]").click()
    expect(tab.field("[0]")).to_have_count(0)
    tab.expect_unsaved(3)
    run("host.save()")
    assert zlib.decompress((game / "Saves/Scores.Z").read_bytes()[4:]) == struct.pack("<3H", 20, 7, 0)

    run("host.command({ title: 'Pick', keys: 'F7', run: () => host.select('scores[2]') }) && null")
    tab.page.keyboard.press("F7")
    expect(heard).to_contain_text('select "scores[2]"')
    light = run("host.colour('--surface')")
    tab.page.get_by_role("button", name="Dark theme").click()
    expect(heard).to_contain_text('theme "dark"')
    assert (light, run("host.colour('--surface')")) == ("rgb(255, 255, 255)", "rgb(26, 28, 31)")
    run("host.open({ asset: { file: 'party.xml' } })")
    expect(heard).to_have_count(0)
    assert run("window.unmounted")


def test_a_backend_is_shared_by_windows_and_outlives_the_connection(tab, studio):
    with tab.page.context.expect_page() as opened:
        tab.page.evaluate("host.openWindow({ part: 'screen' })")
    window = studio(tab.server, page=opened.value).page
    expect(window.locator("output")).to_be_attached()
    assert window.evaluate("[host.detached, host.params]") == [True, {"part": "screen"}]
    expect(window.get_by_role("navigation")).to_have_count(0)

    tab.page.evaluate("void host.call('run').catch(() => {})")
    expect(window.locator("output")).to_contain_text('news "started"')
    # A request while the socket is closing, as the page's own checks make on a busy machine.
    assert (
        tab.page.evaluate("wire.socket.close(), host.get('').catch((error) => error.problem.code)")
        == "offline"
    )
    expect(tab.page.locator("output")).to_contain_text("reconnect")
    before = tab.page.evaluate("host.call('count')")
    window.evaluate("host.call('pause')")
    assert 0 < before < window.evaluate("host.call('count')") == tab.page.evaluate("host.call('count')")
    assert not tab.page.evaluate("window.unmounted")

    tab.page.evaluate("void host.call('hang')")
    tab.page.get_by_role("button", name="Stop it").click()
    expect(tab.page.get_by_text("It was stopped")).to_be_visible()


def test_a_problem_opens_the_view_that_shows_its_place(serve_toy, connect):
    client = connect(serve_toy())

    def locate(file, where):
        found = client.locate(file=file, where=where, offset=None, line=None, column=None)
        return found["asset"]["member"], found["view"], found["path"]

    assert locate("data.blob", '["B-0"].scores[1]') == ("blobs[0]", "tally", "scores[1]")
    assert locate("data.blob/B-0", "scores[9].gone") == ("blobs[0]", "bytes", "scores")
