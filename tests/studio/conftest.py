import sys

import pytest

from tests.core.formats import FILES
from tests.studio.driving import ROOT
from tests.studio.fixtures import *  # noqa: F403


@pytest.fixture(scope="session")
def toy_package(tmp_path_factory):
    """The search path on which the toy game is installed, as anybody's package would be."""
    folder = tmp_path_factory.mktemp("site")
    record = folder / "toy-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: toy\nVersion: 1.0\n", encoding="ascii")
    (record / "entry_points.txt").write_text(
        "[oldbytes.games]\ntoy = tests.studio.toy:GAME\n", encoding="ascii"
    )
    return folder, ROOT


@pytest.fixture(autouse=True)
def profile(tmp_path, monkeypatch):
    """Stands in for the user's profile, where a journal goes if the game's folder does not take it."""
    folder = tmp_path / "profile"
    for name in ("XDG_CONFIG_HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(folder))
    if sys.platform == "darwin":
        monkeypatch.setenv("HOME", str(folder))
    return folder


@pytest.fixture
def game(tmp_path):
    """A folder of the toy game's files."""
    folder = tmp_path / "my gâme"
    for name, data in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


@pytest.fixture
def serve_toy(start_server, toy_package, game):
    return lambda *options, opened=game: start_server(opened, *options, python_path=toy_package)
