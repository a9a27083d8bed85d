"""The edits that add, remove and change a level's actors."""

import re
from collections.abc import Mapping, Sequence

from oldbytes.core import Error, InvalidValueError, NotFoundError, UnsupportedError, Value, located

from .._model import overrides
from .._model.actor import Actor, Vector
from .._model.actor_index import LISTS, actor_list
from .._model.element_types import RESOURCE, is_name
from .._model.level_contents import LevelContents
from .._model.merge import Field
from .._model.overrides import TEXT_KEY
from .._xml import Coding, Draft, Element, Markup, read_content
from .elements import add_component, store_attribute
from .values import Target


def target_of(level: LevelContents, actor: Actor) -> Target:
    index, element = level.index, actor.merged.element
    shift = int(index.starts[actor.index]) - element.start
    return Target(
        level.document, element, shift.__add__, index.style, level.project, actor.merged.derived, actor.error
    )


def shell_of(level: LevelContents) -> Target:
    """The level without its actors."""
    index = level.index
    return Target(level.document, index.shell, index.outside, index.style, level.project, level.derived)


def accept_archetype(target: Target, resource: str) -> str:
    if not resource:
        raise InvalidValueError("an actor without an archetype crashes the engine; name one")
    resource = target.project.accept_reference(RESOURCE, resource, derived=target.derived)
    if isinstance(found := target.project.archetype(resource), Error):
        raise InvalidValueError(found.message)
    return resource


def insert_new(level: LevelContents, position: int, resource: str, name: str) -> None:
    coding = level.index.coding
    attributes = {"resource": accept_archetype(shell_of(level), resource), "name": name}
    pairs = [(key, coding.escape(text, '"')) for key, text in attributes.items() if text]
    listed = "".join(f'{key}="{units}" ' for key, units in pairs)
    insert_units(level, position, f"<Actor {listed}/>")


def insert_value(level: LevelContents, position: int, value: Value) -> None:
    """Add the actor that an archetype's path describes, or a record such as ``get`` gives."""
    record = {"resource": value} if isinstance(value, str) else value
    if not isinstance(record, Mapping) or not isinstance(resource := record.get("resource"), str):
        raise InvalidValueError('expected an actor such as {"resource": "actors\\\\sphere.xml"}')
    insert_new(level, position, resource, str(record.get("name") or ""))
    actor_id = level.actors[position].id
    for name, fields in record.items():
        if isinstance(fields, Mapping):
            _require_component(level, actor_id, name)
            _write_record(level, actor_id, [name], fields)
        elif name not in ("name", "type", "resource") and is_name(name):
            store_attribute(target_of(level, level.actor(actor_id)), name, fields)


def _write_record(level: LevelContents, actor_id: int, steps: list[str], values: Mapping[str, Value]) -> None:
    field = _field(level.actor(actor_id), steps)
    children = {child.name for child in field.offered()}
    attributes = {
        name: value
        for name, value in values.items()
        if name not in children and not isinstance(value, Mapping)
    }
    _write(level, actor_id, steps, attributes)
    for name, value in values.items():
        if isinstance(value, Mapping):
            _write_record(level, actor_id, [*steps, _checked_name(name)], value)
        elif name in children:
            _write(level, actor_id, [*steps, name], {TEXT_KEY: value})


def _checked_name(name: str) -> str:
    if not is_name(re.sub(r"#[0-9]+\Z", "", name)):
        raise InvalidValueError(f"{name!r} is not a name for an element")
    return name


def insert_units(level: LevelContents, position: int, units: str) -> None:
    index = level.index
    if not index.elements:
        _insert_first(level, units)
        return
    neighbour = max(position - 1, 0)
    low, _ = index.gap_around(neighbour, neighbour)
    before = index.units(level.document.source, low, int(index.starts[neighbour]))
    indent = Markup(">" + before, index.coding).indent_at(len(before) + 1)
    lead = "" if indent is None else index.style.newline + indent
    if position:
        at, high = index.gap_around(position, position)
        # A comment on the line of the actor before stays with that actor.
        rest = re.match(
            r"[ \t]*(?:<!--(?:(?!-->).)*-->[ \t]*)*(?=[\r\n])", index.units(level.document.source, at, high)
        )
        _splice(level, at + (rest.end() if rest else 0), 0, lead + units)
    else:
        _splice(level, int(index.starts[0]), 0, units + lead)


def _insert_first(level: LevelContents, units: str) -> None:
    """With no actors the file is small, so it is edited whole."""
    root, shell = level.document.parsed.root, shell_of(level)
    whole = Target(level.document, root, lambda position: position, shell.style, shell.project, shell.derived)
    with whole.editing() as draft:
        listed = actor_list(root)
        name = listed.name if listed else LISTS[shell.derived]
        if listed is None:
            draft.add((), name)
        draft.append((name,), units)


def _splice(level: LevelContents, start: int, length: int, units: str) -> None:
    coding = level.index.coding
    level.document.splice(start * coding.width, length * coding.width, coding.data(units))


def remove(level: LevelContents, position: int) -> None:
    index = level.index
    low, high = index.gap_around(position, position + 1)
    # The marks stand for the neighbours, which may be on the same line.
    (element,) = read_content(Markup(f">{index.units(level.document.source, low, high)}>", index.coding))
    start, stop = Draft.line_of(element)
    _splice(level, low + start - 1, stop - start, "")


def _field(actor: Actor, steps: Sequence[str]) -> Field:
    field = actor.merged.component(steps[0])
    if field is None:
        raise NotFoundError(f"actor {actor.id} has no {steps[0]}; it has {', '.join(actor.components)}")
    for step in steps[1:]:
        field = field.child(step)
    return field


def _write(level: LevelContents, actor_id: int, steps: Sequence[str], values: Mapping[str, object]) -> None:
    actor = level.actor(actor_id)
    with located(where=".".join([f"actors[{actor.index}]", *steps])):
        target_of(level, actor).write(_field(actor, steps), values)


def _require_component(level: LevelContents, actor_id: int, name: str) -> None:
    actor = level.actor(actor_id)
    if actor.merged.component(name) is None:
        add_component(target_of(level, actor), actor, name)


def place(level: LevelContents, actor_id: int, position: Vector | None, angles: Vector | None) -> None:
    for values in (position, angles):
        if values is not None and len(values) != 3:
            raise InvalidValueError(f"expected three numbers, found {len(values)}")
    if position is None and angles is None:
        return
    _require_component(level, actor_id, "TransformComponent")
    actor = level.actor(actor_id)
    if position is not None and (field := actor.merged.position_field()):
        _write(level, actor_id, ["TransformComponent", field.name], dict(zip("xyz", position, strict=True)))
    if angles is not None and tuple(angles) != actor.yaw_pitch_roll:
        if not actor.merged.turns:
            raise UnsupportedError(f"the engine of actor {actor_id} has no YawPitchRoll; set its own field")
        _write(level, actor_id, ["TransformComponent", "YawPitchRoll"], dict(zip("xyz", angles, strict=True)))


def reset(level: LevelContents, actor_id: int, steps: Sequence[str]) -> None:
    actor = level.actor(actor_id)
    if not steps:
        if actor.merged.base is None:
            raise UnsupportedError(f"actor {actor_id} has no archetype to go back to")
        for name in reversed([field.name for field in actor.merged.fields.values() if field.own]):
            reset(level, actor_id, [name])
        return
    field, attribute = _field(actor, steps), None
    if field.parent and not field.exists and steps[-1] in field.parent.slots():
        field, attribute = field.parent, steps[-1]
    elif field.parent and steps[-1] not in {child.name for child in field.parent.offered()}:
        raise NotFoundError(f"actor {actor_id} has no field {'.'.join(steps)}")
    while field.parent and field.parent.spec.merge == "whole":
        field, attribute = field.parent, None
    with target_of(level, actor).editing() as draft:
        overrides.reset(draft, field, attribute)


def modify(level: LevelContents, xml: str) -> None:
    coding = Coding()
    with located(file="the partial XML"):
        changes = read_content(Markup(coding.encode(xml), coding))
    if not changes:
        raise InvalidValueError('expected XML such as <Actor id="1">…</Actor>, found no element')
    for change in changes:
        given = change.attributes.get("id", "")
        if change.name != "Actor" or not re.fullmatch("[0-9]{1,18}", given):
            raise InvalidValueError(f'expected <Actor id="1">, found <{change.name}> with the id {given!r}')
        actor = level.actor(int(given))
        for name in change.attributes.keys() - {"id", "type"}:
            level.document["actors"][actor.index][name].set(change.attributes[name])
        for name, component in _firsts(change):
            _require_component(level, actor.id, name)
            _apply(level, actor.id, [name], component)


def _firsts(element: Element) -> list[tuple[str, Element]]:
    return [(step, child) for step, child in element.steps().items() if "#" not in step]


def _apply(level: LevelContents, actor_id: int, steps: list[str], change: Element) -> None:
    field = _field(level.actor(actor_id), steps)
    if not field.exists and (right := field.miscased):
        raise InvalidValueError(f"the engine would ignore <{change.name}>; write <{right}>")
    values: dict[str, object] = dict(change.attributes)
    if field.spec.merge == "whole":
        defaults = {name: slot.default for name, slot in field.spec.attributes.items()}
        values = {**defaults, **values}
    if change.text and not (field.is_text or field.text):
        raise InvalidValueError(f"expected attributes or elements in <{change.name}>, found text")
    if change.text:
        values[TEXT_KEY] = change.text
    elif field.is_text and not (values or change.children):
        raise InvalidValueError(f"<{change.name}> is empty, which crashes the engine; give it a value")
    _write(level, actor_id, steps, values)
    for name, child in _firsts(change):
        _apply(level, actor_id, [*steps, name], child)
