import pytest

from oldbytes.core import Workspace
from tests.core.formats import FILES, FORMATS


@pytest.fixture
def game(tmp_path):
    folder = tmp_path / "game"
    for name, data in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


@pytest.fixture
def workspace(game):
    with Workspace(game, FORMATS) as opened:
        yield opened
