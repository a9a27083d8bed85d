"""What ``--version`` prints."""

import platform
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from oldbytes.plugin._registry import installed_games

_PACKAGE = Path(__file__).parent.parent


def describe_version() -> str:
    lines = [f"oldbytes {version('oldbytes')} on Python {platform.python_version()}"]
    lines.append("games: " + ", ".join(game.name for game in installed_games()))
    # A codec is a plain module with Cython declarations beside it; it runs either way.
    for declarations in sorted(_PACKAGE.rglob("*.pxd")):
        name = ".".join(declarations.relative_to(_PACKAGE.parent).with_suffix("").parts)
        plain = (import_module(name).__file__ or "").endswith(".py")
        lines.append(f"codec {name}: {'plain Python (slow)' if plain else 'compiled'}")
    return "\n".join(lines)
