"""Tries the oldbytes that is installed beside this Python, as a user would: the main job, then the studio.

It needs nothing but oldbytes and its dependencies, and works in a temporary folder.
"""

import argparse
import csv
import json
import re
import socket
import subprocess
import sysconfig
import tempfile
import urllib.request
from contextlib import contextmanager
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from PIL import Image, ImageOps
from websockets.sync.client import connect

CHECKOUT = Path(__file__).resolve().parents[2]
PROGRAM = Path(sysconfig.get_path("scripts"), "oldbytes")
_PATIENCE_SECONDS = 300


def files_of(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".oldbytes" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def oldbytes(folder, *arguments, status=0, program=PROGRAM):
    """Run the command in ``folder`` and insist on its exit status. Returns its output, or its complaint."""
    ran = subprocess.run(
        [program, *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_PATIENCE_SECONDS,
        check=False,
    )
    assert ran.returncode == status, f"{arguments}: exit {ran.returncode}\n{ran.stdout}{ran.stderr}"
    assert "Traceback" not in ran.stderr, ran.stderr
    return ran.stderr if status == 2 else ran.stdout


def check_version(folder, *, compiled):
    text = oldbytes(folder, "--version")
    print(text, end="", flush=True)
    games = sorted(path.parent.name for path in CHECKOUT.glob("src/oldbytes/games/*/_manifest.py"))
    assert all(game.replace("_", "-") in text for game in games), f"expected the games {games}"
    forms = re.findall(r"^codec .*: (\w+)", text, re.MULTILINE)
    expected = ["compiled" if compiled else "plain" for _ in CHECKOUT.glob("src/**/*.pxd")]
    assert forms == expected, f"expected codecs that are {expected}"


def check_modding(folder):
    oldbytes(folder, "unpack", "game", "work")
    oldbytes(folder, "pack", "work", "same")
    assert files_of(folder / "same") == files_of(folder / "game")

    menu = folder / "work/seven-kingdoms/RESOURCE/I_IF.RES/M_MAIN.png"
    with Image.open(menu) as picture:
        mirrored = ImageOps.mirror(picture)
    mirrored.save(menu)
    oldbytes(folder, "pack", "work", "mod")
    differences = json.loads(oldbytes(folder, "diff", "game", "mod", "--json", status=1))["differences"]
    assert {found["file"] for found in differences} == {"seven-kingdoms/RESOURCE/I_IF.RES"}, differences

    table = "mod/seven-kingdoms/RESOURCE/STD.SET"
    oldbytes(folder, "set", table, "UNIT.rows[0].NAME", "Pikeman")
    assert oldbytes(folder, "get", table, "UNIT.rows[0].NAME").strip() == "Pikeman"


def check_translating(folder):
    source, translation = "Fog has taken the far shore. One boat is left.", "Nur ein Boot ist noch da."
    oldbytes(folder, "text", "export", "game/reallive", "ferry.csv")
    with (folder / "ferry.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    next(row for row in rows if row["source"] == source)["translation"] = translation
    with (folder / "ferry.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    # By way of the other two formats, since each has a library of its own.
    oldbytes(folder, "text", "export", "game/reallive", "ferry.xlsx", "--merge", "ferry.csv")
    oldbytes(folder, "text", "export", "game/reallive", "ferry.po", "--merge", "ferry.xlsx")
    oldbytes(folder, "text", "import", "game/reallive", "ferry.po", "-o", "german")

    oldbytes(folder, "patch", "make", "game/reallive", "german", "-o", "german.patch")
    oldbytes(folder, "patch", "apply", "german.patch", "same/reallive")
    played = json.loads(oldbytes(folder, "run", "same/reallive", "--choose", "0,2", "--json"))
    assert (played["status"], played["transcript"][0]["text"]) == ("halted", translation), played


def check_extras(folder):
    """Each works if it is installed, and otherwise says how to get it."""
    (folder / "entry.h").write_text("struct Entry { char name[9]; unsigned offset; };\n", encoding="ascii")
    layout = ("c", "layout", "entry.h", "--struct", "Entry", "--abi", "msvc-x86", "--json")
    if find_spec("clang"):
        assert json.loads(oldbytes(folder, *layout))["abis"]["msvc-x86"]["size"] == 16
    else:
        assert re.search("libclang.*pip install", oldbytes(folder, *layout[:-1], status=2), re.DOTALL)

    level = "mod/actors/Assets/World/Courtyard.xml"
    ball = ("resource=actors/ball.xml", "name=Spare", "position=[-7,4,-6]")
    oldbytes(folder, "do", level, "create_actor", *ball)
    actors = json.loads(oldbytes(folder, "actors", "list", level, "--json"))["actors"]
    settle = ("actors", "settle", level, str(actors[-1]["id"]))
    if find_spec("mujoco"):
        oldbytes(folder, *settle)
        settled = json.loads(oldbytes(folder, "actors", "list", level, "--json"))["actors"][-1]
        assert 0 < settled["position"][1] < 2, settled
    else:
        assert re.search("MuJoCo.*pip install", oldbytes(folder, *settle, status=2), re.DOTALL)


class Studio:
    def __init__(self, address):
        self.host, self.token = urlsplit(address).netloc, address.rpartition("=")[2]
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def get(self, path):
        """The content's type, and the content."""
        with self._opener.open(f"http://{self.host}{path}", timeout=_PATIENCE_SECONDS) as response:
            return response.headers.get_content_type(), response.read()

    def view(self, name, file):
        return self.get(f"/{self.token}/private/views/{name}/{file}")

    def first_message(self):
        with (
            socket.create_connection(self.host.split(":"), _PATIENCE_SECONDS) as direct,
            connect(
                f"ws://{self.host}/{self.token}/private/socket", sock=direct, origin=f"http://{self.host}"
            ) as link,
        ):
            return json.loads(link.recv(_PATIENCE_SECONDS))


@contextmanager
def serving(folder, path, program=PROGRAM):
    command = [program, "studio", "--no-browser", path]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as server:
        try:
            address = server.stdout.readline().decode().strip()
            assert address.startswith("http://127.0.0.1:"), "the studio did not start"
            yield Studio(address)
        finally:
            server.terminate()


def views():
    """Each view's module: the studio's own by their sources, the games' by their manifests."""
    own = {path.parent.name: f"{path.parent.name}.js" for path in CHECKOUT.glob("web/views/*/index.ts*")}
    games = (entry.load() for entry in entry_points(group="oldbytes.games"))
    theirs = {f"{game.name}.{view.name}": view.module for game in games for view in game.views}
    return own | {name: module.rpartition("/")[2] for name, module in theirs.items()}


def check_studio(folder):
    with serving(folder, "game") as studio:
        page = studio.get(f"/?token={studio.token}")[1].decode()
        types = {studio.get(path)[0] for path in re.findall(r'(?:href|src)="([^"]+)"', page)}
        assert {"text/css", "text/javascript"} <= types, page
        for name, file in views().items():
            kind, code = studio.view(name, file)
            assert (kind, b"mount" in code) == ("text/javascript", True), name
        assert "event" in studio.first_message()
    print("views:", ", ".join(sorted(views())))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--not-compiled", action="store_true", help="expect codecs in plain Python")
    parser.add_argument("--no-studio", action="store_true", help="expect a build without the studio")
    options = parser.parse_args()
    # On Windows the studio's process may outlast its launcher by a moment, and hold the folder.
    with tempfile.TemporaryDirectory(prefix="Mes jeux préférés ", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        check_version(folder, compiled=not options.not_compiled)
        oldbytes(folder, "demo", "game")
        check_modding(folder)
        check_translating(folder)
        check_extras(folder)
        if options.no_studio:
            assert "without the studio" in oldbytes(folder, "studio", "--no-browser", "game", status=2)
        else:
            check_studio(folder)
    print("This installation works.")


if __name__ == "__main__":
    main()
