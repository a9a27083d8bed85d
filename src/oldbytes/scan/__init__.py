"""What an unknown file seems to hold, and a first declaration for it. See docs/guide/unknown-files.md.

Each kind of finding has a module: `_text_runs`, `_embedded`, `_entropy`, `_records` and `_directories`.
`_scanning` runs them all, and `_declaration` writes a layout for the directory that was found.
"""

from ._declaration import guess_declaration
from ._entropy import entropy_profile
from ._findings import Finding
from ._scanning import scan

__all__ = ["Finding", "entropy_profile", "guess_declaration", "scan"]
