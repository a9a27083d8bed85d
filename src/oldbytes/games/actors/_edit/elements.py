"""The edits that an archetype and a level's actor share: their own attributes, and new components."""

from oldbytes.core import InvalidValueError, Value

from .._model.actor import Actor
from .._model.element_types import is_name
from .._model.merge import Field, wrapper_path
from .._model.overrides import ensure, guard
from .values import Target


def store_attribute(target: Target, name: str, value: Value) -> None:
    with target.editing() as draft:
        if value:
            draft.set_attribute((), name, str(value))
        else:
            draft.remove_attribute((), name)


def new_component(target: Target, actor: Actor, name: str) -> Field:
    """The field of a component that the schema or the engine has, and that the actor lacks as yet."""
    known = {each.lower(): each for each in target.project.component_names()}
    if name.lower() not in known or not is_name(name):
        raise InvalidValueError(
            f"there is no component {name!r}; declare it in Editor/components.xml, "
            f"or choose one of {', '.join(known.values())}"
        )
    name = known[name.lower()]
    spec = target.project.component(name, derived=target.derived)
    return Field(name, spec, None, None, (*wrapper_path(actor.merged.element, actor.merged.base), name))


def add_component(target: Target, actor: Actor, name: str) -> None:
    if actor.merged.component(name):
        raise InvalidValueError(f"it has a {name} already")
    field = new_component(target, actor, name)
    with target.editing() as draft:
        ensure(draft, field)
        guard(draft, field)
