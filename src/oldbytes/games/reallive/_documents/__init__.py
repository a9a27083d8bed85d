"""The classes of `_files` as whole documents, each with a tree of fields, checks and operations.

They are the `archive`, a `scenario`, `gameexe` and an `assembly` file. Their `base` leads the tools to the
game's text and its machine, and imports each only when it is asked for. `media` has the pictures and sounds.
"""

from .archive import ArchiveDocument
from .assembly import AssemblyDocument
from .gameexe import GameexeDocument
from .scenario import ScenarioDocument

__all__ = ["ArchiveDocument", "AssemblyDocument", "GameexeDocument", "ScenarioDocument"]
