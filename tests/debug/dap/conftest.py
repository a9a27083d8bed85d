import pytest

from tests.debug.dap.editor import Editor

COUNTING = """\
.format 1
.compiler 10002

    entrypoint 0
    intA[0] = 0
again:
    intA[0] += 1
    gosub double
    goto_if(intA[0] < 5) again
    intA[intA[3] - 1] = 9
forever:
    intA[4] += 1
    goto forever
double:
    intA[1] = intA[0] * 2
    ret
    seen_end
"""


@pytest.fixture(scope="session")
def game(cli, tmp_path_factory):
    """The sample's SEEN.TXT, which has no source."""
    folder = tmp_path_factory.mktemp("dap") / "sample"
    cli("demo", folder)
    return folder / "reallive" / "SEEN.TXT"


@pytest.fixture
def source(cli, game, tmp_path):
    """An unpacked script that counts to five, and then faults; or, if intA[3] is set, loops for ever."""
    cli("unpack", game.parent, tmp_path / "work")
    path = tmp_path / "work" / "SEEN.TXT" / "SEEN0001.rlasm"
    path.write_text(COUNTING, encoding="utf-8")
    return path


@pytest.fixture
def editor():
    editor = Editor.in_process()
    yield editor
    editor.ask("disconnect")
