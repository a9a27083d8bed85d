"""RealLive's files as documents."""

from ._archive import ArchiveDocument
from ._assembly import AssemblyDocument
from ._gameexe import GameexeDocument
from ._scenario import KEY_PROBLEMS, ScenarioDocument

__all__ = ["KEY_PROBLEMS", "ArchiveDocument", "AssemblyDocument", "GameexeDocument", "ScenarioDocument"]
