"""The faults of a level: of its actors, of the archetypes that it uses, and between its colliders."""

from collections.abc import Iterator

from oldbytes.core import Problem, Severity, track

from .._model.actor import Actor
from .._model.actor_index import actor_list
from .._model.element_types import LEVEL, RESOURCE
from .._model.level_contents import LevelContents
from .._model.merge import Field
from .._model.project import Project, XmlFile
from .._physics.colliders import Collider, collider_of, overlaps
from .actors import Reporter, check_actor, check_fields, check_markup, reference_faults


def read_whole(level: LevelContents) -> tuple[Field, Iterator[Actor]]:
    """The level's properties and actors from one reading of the file, so that their positions are true."""
    ids, root, project, derived = level.index.ids, level.document.parsed.root, level.project, level.derived
    listed = actor_list(root)
    elements = track(listed.children if listed else (), "Reading actors")
    actors = (
        Actor(int(ids[at]), at, element, project, derived=derived, inherits=True)
        for at, element in enumerate(elements)
    )
    return Field("properties", LEVEL, root, None, (), skipped=listed), actors


def check_level(level: LevelContents) -> Iterator[Problem]:
    properties, actors = read_whole(level)
    root, project = level.document.parsed.root, level.project
    report = Reporter(root.markup)
    yield from check_markup(root, report)
    yield from check_fields([properties], project, report, derived=level.derived)
    solid: list[tuple[Actor, Collider]] = []
    archetypes: dict[str | None, None] = {}
    for actor in actors:
        report = Reporter(root.markup, f"actors[{actor.index}]")
        yield from _check_resource(actor, project, report)
        yield from check_actor(actor, project, report)
        archetypes[project.find(actor.resource) if actor.resource else None] = None
        if collider := collider_of(actor, project):
            solid.append((actor, collider))
    yield from _check_overlaps(solid)
    for name in filter(None, archetypes):
        archetype = level.document.workspace.document(name)
        if isinstance(archetype, XmlFile) and archetype.format.name == "actors/archetype":
            yield from archetype.problems()


def _check_resource(actor: Actor, project: Project, report: Reporter) -> Iterator[Problem]:
    start = actor.merged.element.start
    if not actor.resource:
        if not actor.merged.derived:
            message = "the engine crashes on a level's actor without a resource; name its archetype"
            yield report("null-pointer", "error", message, start)
    elif actor.error and actor.error.code != "missing-file":
        yield report(actor.error.code, "error", actor.error.message, start, "resource")
    else:
        for fault in reference_faults(RESOURCE, actor.resource, project, derived=actor.merged.derived):
            yield report(*fault, start, "resource")


def _check_overlaps(solid: list[tuple[Actor, Collider]]) -> Iterator[Problem]:
    for later, earlier, depth in overlaps([collider for _, collider in solid]):
        (actor, ours), (other, theirs) = solid[later], solid[earlier]
        moves = bool(ours.density or theirs.density)
        severity: Severity = "warning" if moves else "note"
        effect = "physics will throw them apart; move one" if moves else "both are static, so neither moves"
        message = (
            f"the collider of {actor.title} is {depth:.3g} deep in that of "
            f"{other.title} (actors[{other.index}]); {effect}"
        )
        report = Reporter(actor.merged.element.markup, f"actors[{actor.index}]")
        yield report("overlap", severity, message, actor.merged.element.start)
