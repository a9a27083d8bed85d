"""Plug-ins, made visible to subprocesses through their entry points without being installed."""

import os
import subprocess
import sys
import tomllib

import pytest

from tests.conftest import Ran
from tests.examples.wads import odd_wad
from tests.studio.fixtures import *  # noqa: F403


@pytest.fixture(scope="module")
def python_path(package, tmp_path_factory):
    """The module's ``package``, and the metadata that installing it would write from its pyproject.toml."""
    project = tomllib.loads((package / "pyproject.toml").read_text("utf-8"))["project"]
    name = project["name"].replace("-", "_")
    info = tmp_path_factory.mktemp("site") / f"{name}-{project['version']}.dist-info"
    info.mkdir()
    metadata = f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: {project['version']}\n"
    (info / "METADATA").write_text(metadata, "utf-8")
    groups = (
        f"[{group}]\n" + "".join(f"{key} = {target}\n" for key, target in entries.items())
        for group, entries in project["entry-points"].items()
    )
    (info / "entry_points.txt").write_text("".join(groups), "utf-8")
    return [info.parent, package]


@pytest.fixture(scope="module")
def run(python_path):
    """Like ``cli``, in a process that has the plug-in."""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, python_path))}

    def run_oldbytes(*arguments, status=0):
        words = [sys.executable, "-m", "oldbytes", *map(str, arguments)]
        result = subprocess.run(words, env=environment, capture_output=True, encoding="utf-8", check=False)
        assert "this is a fault in oldbytes" not in result.stderr, result.stderr
        assert result.returncode == status, result.stdout + result.stderr
        return Ran(result.returncode, result.stdout, result.stderr)

    return run_oldbytes


@pytest.fixture
def wad(tmp_path):
    path = tmp_path / "odd.wad"
    path.write_bytes(odd_wad())
    return path
