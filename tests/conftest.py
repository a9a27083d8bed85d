"""Fixtures for every test: the command line, the sample game, and what only some machines have."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from oldbytes.cli._main import oldbytes
from tests.quick import QuickRun

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only the first moments of each test file")


def pytest_configure(config):
    if config.getoption("quick"):
        config.pluginmanager.register(QuickRun())


@dataclass
class Ran:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


def run_cli(*arguments, status=0, input=None):
    """Run ``oldbytes`` in this process and insist on its exit status, unless ``status`` is None."""
    result = CliRunner().invoke(
        oldbytes, [str(word) for word in arguments], input=input, catch_exceptions=False
    )
    assert "this is a fault in oldbytes" not in result.stderr, result.stderr
    assert status in (None, result.exit_code), f"exit {result.exit_code}\n{result.stdout}\n{result.stderr}"
    return Ran(result.exit_code, result.stdout, result.stderr)


@pytest.fixture(scope="session", autouse=True)
def _own_profile(tmp_path_factory):
    """What falls back on the user's profile, as the studio's journal can, must not land in the real one."""
    folder = str(tmp_path_factory.mktemp("profile"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", folder)
        patch.setenv("LOCALAPPDATA", folder)
        yield


@pytest.fixture(scope="session")
def cli():
    return run_cli


@pytest.fixture(scope="session")
def corpus():
    """The folder of third-party test files, which is not part of the project."""
    folder = os.environ.get("OLDBYTES_CORPUS")
    if not folder:
        pytest.skip("no corpus: OLDBYTES_CORPUS is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def program():
    """``program("gcc")`` is its path. Debian keeps games off the search path, so look there too."""

    def find(name):
        path = shutil.which(name) or shutil.which(name, path="/usr/games")
        if path is None:
            pytest.skip(f"the program {name} is not installed")
        return path

    return find


@pytest.fixture(scope="session")
def tree():
    """``tree(folder)`` maps each file's relative name to its bytes, leaving out backups."""

    def read(folder):
        paths = (path for path in Path(folder).rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): path for path in paths}
        return {name: path.read_bytes() for name, path in files.items() if ".oldbytes/" not in name}

    return read


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Where everything was installed, a skip hides a broken set-up. Only an absent corpus is excused."""
    report = yield
    if report.skipped and os.environ.get("OLDBYTES_NO_SKIPS") and "no corpus" not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"skipped although OLDBYTES_NO_SKIPS is set: {report.longrepr}"
    return report
