"""What the rest of oldbytes shares from this package. None of it is public."""

from ._exports import lazy_exports
from ._opening import open_workspace, pack_folder
from ._registry import explain_failure, installed_formats, installed_games, report_clash

__all__ = [
    "explain_failure",
    "installed_formats",
    "installed_games",
    "lazy_exports",
    "open_workspace",
    "pack_folder",
    "report_clash",
]
