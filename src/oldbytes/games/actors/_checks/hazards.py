"""What the engine cannot load, and so is never written to a project or its zip."""

from collections.abc import Iterator, Sequence

from oldbytes.core import Problem, Workspace

_FATAL = frozenset({"null-pointer", "malformed", "merge-conflict", "bad-archetype"})


def hazards(workspace: Workspace, names: Sequence[str]) -> Iterator[Problem]:
    for name in filter(workspace.find, names):
        yield from (problem for problem in workspace.document(name).problems() if problem.code in _FATAL)
