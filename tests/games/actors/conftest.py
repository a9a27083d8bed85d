import shutil

import pytest

from oldbytes.games.actors._sample import sample
from tests.games.actors.making import write_files
from tests.studio.fixtures import *  # noqa: F403


@pytest.fixture(scope="session")
def sample_files():
    return sample()


@pytest.fixture
def project(sample_files, tmp_path):
    """The sample project, on disk."""
    return write_files(tmp_path / "project", sample_files)


@pytest.fixture
def teapot_wars(corpus, tmp_path):
    return shutil.copytree(corpus / "actor-levels", tmp_path / "wars", copy_function=shutil.copyfile)
