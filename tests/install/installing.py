"""Installs oldbytes in a clean environment by one route, and runs smoke.py there.

The tests beside this file take the wheel's route on every run. The others take minutes, so they are run by
hand. A git URL installs the last commit; a wheel or an sdist is built from the files as they are.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
SMOKE = Path(__file__).with_name("smoke.py")
_PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
_TOOLS = {"compiler": r"(.*-)?(cc|gcc|clang|[cg]\+\+)(-\d+)?", "node": r"node|nodejs|npm|npx"}
_NOT_INHERITED = ("PYTHONPATH", "OLDBYTES_NO_COMPILE", "OLDBYTES_NO_STUDIO")


def run(*command, cwd=None, **settings):
    """Returns what the command printed. ``settings`` are environment variables."""
    inherited = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
    ran = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=inherited | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    assert ran.returncode == 0, f"{command}: exit {ran.returncode}\n{ran.stdout}"
    return ran.stdout


def copy_sources(target, source=CHECKOUT):
    """What a clone would hold if everything were committed: nothing built, nothing ignored."""
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=source)
    for name in listed.split("\0"):
        if (source / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source / name, target / name)
    return target


def build_wheel(sources, **settings):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", sources / "dist", sources, **settings)
    return next(sources.glob("dist/*.whl"))


def build_sdist(sources):
    builder = Environment(sources.with_name("builder"))
    builder.install("build")
    run(builder.python, "-m", "build", "--sdist", sources)
    return next(sources.glob("dist/*.tar.gz"))


class Environment:
    """A virtual environment that starts with nothing but its Python's own pip."""

    def __init__(self, folder, python=sys.executable):
        run(python, "-m", "venv", folder)
        self.programs = folder / ("Scripts" if os.name == "nt" else "bin")
        self.python = shutil.which("python", path=self.programs)

    def install(self, *arguments, **settings):
        run(self.python, "-m", "pip", "install", "--no-compile", *arguments, **settings)

    def smoke(self, *arguments, **settings):
        return run(self.python, SMOKE, *arguments, cwd=self.programs, **settings)


def search_path_without(tools, folder):
    """A folder of links to every program of this machine but those tools."""
    folder.mkdir()
    for place in map(Path, os.get_exec_path()):
        for program in place.glob("*"):
            hidden = any(re.fullmatch(_TOOLS[tool], program.name) for tool in tools)
            if not hidden and not (folder / program.name).is_symlink():
                (folder / program.name).symlink_to(program)
    return str(folder)


def extras():
    return [line for name in ("c", "physics") for line in _PROJECT["optional-dependencies"][name]]


def oldest_versions():
    """Each dependency, pinned to the lowest version that pyproject.toml allows."""
    return [line.replace(">=", "==", 1) for line in (*_PROJECT["dependencies"], *extras())]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("route", choices=["wheel", "sdist", "git"])
    parser.add_argument("--without", nargs="+", choices=list(_TOOLS), default=[], help="hide these tools")
    parser.add_argument("--python", default=sys.executable, help="a wheel needs this script's own version")
    parser.add_argument("--extras", action="store_true", help="install the extras too")
    parser.add_argument("--oldest", action="store_true", help="take the oldest dependencies and extras")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.route == "git":
            address = f"git+{CHECKOUT.as_uri()}"
        else:
            build = build_wheel if options.route == "wheel" else build_sdist
            address = build(copy_sources(folder / "sources")).as_uri()
        settings = {"PATH": search_path_without(options.without, folder / "path")} if options.without else {}
        environment = Environment(folder / "environment", options.python)
        pins = oldest_versions() if options.oldest else []
        environment.install(address, *pins, *(extras() if options.extras else []), **settings)
        plain = "compiler" in options.without and options.route != "wheel"
        print(environment.smoke(*(["--not-compiled"] if plain else []), **settings), end="")


if __name__ == "__main__":
    main()
