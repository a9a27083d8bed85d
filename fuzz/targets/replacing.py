"""Pictures and sounds that people put in place of a game's own."""

import io

from PIL import Image

from fuzz.harness import Target, must_succeed
from oldbytes.core import HasPicture, HasSound, allowing, to_png
from tests.games.reallive.media.making import small_files

from .examining import opened


def _as_bmp(png):
    """A mutation of a PNG file seldom gets past its checksums."""
    Image.open(io.BytesIO(png)).save(file := io.BytesIO(), "BMP")
    return file.getvalue()


def replacing(make_files, ability, export, replace):
    """The seeds are what ``export`` gives for each file, or first member, that has the ability."""

    def find(name):
        document = opened(make_files()).document(name.removesuffix("/0"))
        return (document.member(0) if name.endswith("/0") else document).ability(ability)

    def seeds():
        names = [f"{name}/0" if name.startswith("KOE/") else name for name in make_files()]
        return {name: export(found) for name in names if (found := find(name))}

    def run(name, content, scratch):
        with allowing(["no-transparency"]):  # A BMP has none, and mutations get furthest in one.
            replace(found := find(name), content)
        with must_succeed("reading what was put in"):
            export(found)

    return Target(seeds, run)


TARGETS = {
    "replace-picture": replacing(
        small_files,
        HasPicture,
        lambda found: _as_bmp(to_png(found.picture())),
        lambda found, file: found.replace_picture(file),
    ),
    "replace-sound": replacing(
        small_files, HasSound, lambda found: found.sound(), lambda found, file: found.replace_sound(file)
    ),
}
