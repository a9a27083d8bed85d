"""A small project of our own: a courtyard, and a level that shows at a glance whether a view is mirrored.

`markup` has its XML, and `art` its textures and music.
"""

from .art import music, sky, textures
from .markup import FILES


def sample() -> dict[str, bytes]:
    files = {name: text.lstrip("\n").replace("\n", "\r\n").encode() for name, text in FILES.items()}
    files |= {**textures(), **sky(), "Audio/Chimes.wav": music()}
    return {f"Assets/{name}": data for name, data in files.items()}
