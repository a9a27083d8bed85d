"""RealLive's files as documents."""

from .archive import ArchiveDocument
from .assembly import AssemblyDocument
from .gameexe import GameexeDocument
from .scenario import KEY_PROBLEMS, ScenarioDocument

__all__ = ["KEY_PROBLEMS", "ArchiveDocument", "AssemblyDocument", "GameexeDocument", "ScenarioDocument"]
