"""A wheel, built from the sources and installed in a clean environment. It needs the package registries."""

import json
import shutil
import struct
import zipfile
from fnmatch import fnmatch

import pytest

from tests.install import smoke
from tests.install.installing import CHECKOUT, Environment, build_wheel, copy_sources

PINNED = ("-c", CHECKOUT / "constraints.txt")


@pytest.fixture(scope="module")
def sources(tmp_path_factory, program):
    program("git")
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this is not a clone, so git cannot tell the sources from what was built")
    return copy_sources(tmp_path_factory.mktemp("sources"))


@pytest.fixture(scope="module")
def wheel(sources, tmp_path_factory, program):
    program("cc")
    copy = shutil.copytree(sources, tmp_path_factory.mktemp("build") / "sources")
    return build_wheel(copy, CFLAGS="-O0")  # It compiles in a third of the time.


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("clean") / "environment")


@pytest.fixture
def install(environment):
    """The tests share the dependencies, which are slow to install, but each gets the wheel it names."""
    installed = environment.programs.parent / "installed.txt"

    def install_wheel(path):
        if not installed.exists():
            environment.install(*PINNED, path)
        elif installed.read_text("utf-8") != str(path):
            environment.install("--no-deps", "--force-reinstall", path)
        installed.write_text(str(path), "utf-8")

    return install_wheel


def test_it_holds_every_source_and_data_file_and_no_strays(wheel, sources):
    held = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    wanted = {name for name in smoke.files_of(sources / "src") if "/_view/" not in name}
    assert wanted - held == set()
    built = ("*/_static/*", "*.so", "*.pyd")
    assert [name for name in held - wanted if not any(fnmatch(name, kind) for kind in built)] == []


def test_it_holds_the_licence_of_all_that_it_bundles(wheel, sources):
    archive = zipfile.ZipFile(wheel)
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in archive.namelist())
    locked = json.loads((sources / "web/package-lock.json").read_bytes())["packages"]
    bundled = {
        path.rpartition("node_modules/")[2]
        for path, entry in locked.items()
        if not entry.get("dev") and not entry.get("optional")
    } - {"", "esbuild"}
    notices = archive.read("oldbytes/studio/_static/LICENSES.txt").decode()
    assert {"preact", "three"} <= bundled
    assert bundled - set(notices.splitlines()) == set()


def test_the_main_job_and_the_studio_run(wheel, environment, install):
    install(wheel)
    assert environment.smoke().endswith("This installation works.\n")


def test_the_example_plug_in_installs_beside_it(wheel, environment, install, sources, tmp_path):
    install(wheel)
    environment.install(shutil.copytree(sources / "examples/oldbytes-doom", tmp_path / "plug-in"))
    program = environment.programs / "oldbytes"
    directory = struct.pack("<II8sII8s", 0, 0, b"MAP01", 12, 3, b"THINGS")
    (tmp_path / "my.wad").write_bytes(struct.pack("<4sII", b"PWAD", 2, 15) + b"imp" + directory)

    def oldbytes(*arguments, status=0):
        return smoke.oldbytes(tmp_path, *arguments, status=status, program=program)

    oldbytes("unpack", "my.wad", "work")
    (tmp_path / "work/my.wad/lumps/THINGS.bin").write_bytes(b"baron")
    oldbytes("pack", "work", "new.wad")
    assert "THINGS: 3 bytes became 5" in oldbytes("diff", "my.wad", "new.wad", status=1)
    maps = json.loads(oldbytes("doom-maps", "new.wad", "--json"))["maps"]
    assert maps == [{"map": "MAP01", "lumps": 1, "bytes": 5}]
    with smoke.serving(tmp_path, "new.wad", program) as studio:
        assert b"function mount" in studio.view("doom.automap", "view.js")[1]
        assert b".automap-walls" in studio.view("doom.automap", "view.css")[1]


def test_it_builds_with_no_compiler_and_no_studio(sources, environment, install, tmp_path):
    copy = shutil.copytree(sources, tmp_path / "sources")
    plain = build_wheel(copy, CC="no-such-compiler", OLDBYTES_NO_STUDIO="1")
    assert [name for name in zipfile.ZipFile(plain).namelist() if "/_static/" in name] == []
    install(plain)
    assert environment.smoke("--not-compiled", "--no-studio").endswith("This installation works.\n")
