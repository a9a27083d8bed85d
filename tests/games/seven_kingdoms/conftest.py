"""The sample game, as it is and unpacked."""

import shutil
from itertools import count
from pathlib import Path

import pytest

from oldbytes.games.seven_kingdoms._manifest import GAME


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """Shared by all tests: do not change it."""
    folder = tmp_path_factory.mktemp("three-hills")
    for name, data in GAME.sample().items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


@pytest.fixture(scope="session")
def unpacked_sample(sample, cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked") / "work"
    assert "warning" not in cli("unpack", sample, folder).stderr
    return folder


@pytest.fixture
def game(sample, tmp_path):
    return Path(shutil.copytree(sample, tmp_path / "game"))


@pytest.fixture
def work(unpacked_sample, tmp_path):
    return Path(shutil.copytree(unpacked_sample, tmp_path / "work"))


@pytest.fixture
def pack(cli, tmp_path):
    """Packs a folder to a new place, which it returns."""
    numbers = count()

    def run(folder, *options):
        target = tmp_path / f"packed-{next(numbers)}"
        cli("pack", folder, target, *options)
        return target

    return run


@pytest.fixture
def refusal(cli, tmp_path):
    """The message with which packing a folder is refused. Nothing may have been written."""

    def run(folder):
        message = cli("pack", folder, tmp_path / "refused", status=2).stderr
        assert not (tmp_path / "refused").exists()
        return message

    return run


@pytest.fixture(scope="session")
def debian_game(program):
    """The data of Debian's 7kaa-data, which lies under the same prefix as the program."""
    folder = Path(program("7kaa")).resolve().parents[1] / "share/games/7kaa"
    if not folder.is_dir():
        pytest.skip("the package 7kaa-data is not installed")
    return folder
