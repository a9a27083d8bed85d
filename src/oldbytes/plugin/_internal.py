"""What the rest of oldbytes shares from this package. None of it is public."""

from ._exports import lazy_exports
from ._opening import open_workspace, pack_folder
from ._registry import installed_formats, installed_games

__all__ = ["installed_formats", "installed_games", "lazy_exports", "open_workspace", "pack_folder"]
