"""The extension through which Visual Studio Code starts the adapter. It is a manifest, with no code."""

import io
import sys
import zipfile
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from oldbytes.core import convert_json, dump_json, load_json


def vscode_extension() -> bytes:
    """A ``.vsix`` file. It names this Python, since a virtual environment is seldom on an editor's path."""
    manifest = convert_json(load_json((files(__package__) / "vscode.json").read_bytes()), dict[str, Any])
    manifest["version"] = ".".join(version("oldbytes").split(".")[:3])
    # -P keeps the game's folder, where the editor starts it, off Python's path.
    manifest["contributes"]["debuggers"][0] |= {
        "program": sys.executable,
        "args": ["-P", "-m", "oldbytes", "dap"],
    }
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("extension/package.json"), dump_json(manifest))
    return packed.getvalue()
