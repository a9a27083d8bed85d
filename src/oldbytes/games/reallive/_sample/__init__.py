"""The sample games. "The Last Ferry", a short branching story, is assembled from the files beside this one.

`illustrated` is a second one, with pictures and sounds.
"""

from importlib.resources import files as package_files

from .._archive.seen_txt import build_archive
from .._assembly import SUFFIX, assemble


def files() -> dict[str, bytes]:
    return scripts(__name__)


def scripts(package: str) -> dict[str, bytes]:
    """The archive and the settings of the game whose sources are in ``package``."""
    folder = package_files(package)
    bodies = {}
    for source in folder.iterdir():
        if source.name.endswith(SUFFIX):
            assembled = assemble(source.read_text("utf-8"), file=source.name, line_markers=True)
            bodies[int(source.name.removeprefix("SEEN").removesuffix(SUFFIX))] = assembled.scenario.to_body()
    settings = (folder / "Gameexe.ini").read_text("utf-8").replace("\n", "\r\n")
    return {"SEEN.TXT": build_archive(bodies), "Gameexe.ini": settings.encode("cp932")}
