import os
from contextlib import chdir

import pytest

from tests.faults.jobs import make_inputs


@pytest.fixture(autouse=True)
def _needs_fork():
    if not hasattr(os, "fork"):
        pytest.skip("faults are injected in a forked process, which this system cannot make")


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("inputs")):
        make_inputs()
    return folder
