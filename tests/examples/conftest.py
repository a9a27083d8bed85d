"""The example plug-in, made visible to subprocesses through its entry point without being installed."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.conftest import Ran
from tests.studio.fixtures import *  # noqa: F403

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "oldbytes-doom"


@pytest.fixture(scope="session")
def python_path(tmp_path_factory):
    """The package, and the metadata that installing it would write from its pyproject.toml."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text("utf-8"))["project"]
    info = tmp_path_factory.mktemp("site") / f"oldbytes_doom-{project['version']}.dist-info"
    info.mkdir()
    metadata = f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: {project['version']}\n"
    (info / "METADATA").write_text(metadata, "utf-8")
    groups = (
        f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in entries.items())
        for group, entries in project["entry-points"].items()
    )
    (info / "entry_points.txt").write_text("".join(groups), "utf-8")
    return [info.parent, EXAMPLE]


@pytest.fixture(scope="session")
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
