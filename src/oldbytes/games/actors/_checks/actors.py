"""The faults of one actor, and of the schema and the physics tables."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from oldbytes.core import InvalidValueError, Problem, Severity, did_you_mean, join_path

from .._model.actor import Actor
from .._model.element_types import ENGINE, MISDECLARED, Slot, is_name, is_number, number
from .._model.merge import Field
from .._model.overrides import TEXT_KEY
from .._model.project import Project, engine_name, files_of, leaves_assets, sky_faces
from .._model.references import Stored, own_fields, stored_values
from .._xml import Element, Markup


@dataclass(frozen=True, slots=True)
class Reporter:
    """Makes problems with a line and column in ``markup``, and a path below ``path``."""

    markup: Markup
    path: str = ""

    def __call__(self, code: str, severity: Severity, message: str, position: int, *steps: str) -> Problem:
        line, column = self.markup.line_and_column(position)
        where = join_path(self.path, *steps) or None
        return Problem(code, severity, message, where=where, line=line, column=column)

    def at(self, field: Field, code: str, severity: Severity, message: str, key: str = TEXT_KEY) -> Problem:
        steps = [] if key == TEXT_KEY else [key]
        outer: Field | None = field
        while outer:
            steps.insert(0, outer.name)
            outer = outer.parent
        assert field.own
        return self(code, severity, message, field.own.start, *steps)


def check_markup(root: Element, report: Reporter) -> Iterator[Problem]:
    if root.markup.coding.width > 1:
        message = f"the engine cannot read {root.markup.coding.name.upper()}; save the file as UTF-8"
        yield report("encoding", "warning", message, 0)
    if (at := root.markup.units.find("<!ENTITY", 0, root.start)) >= 0:
        message = "entities are never expanded or loaded, here or by the engine; write their values out"
        yield report("entity-declared", "warning", message, at)
    for position, spelling in root.unknown_entities():
        message = f"{spelling} is left as it is, since entities are not expanded; for a plain &, write &amp;"
        yield report("entity", "error", message, position)


def check_actor(actor: Actor, project: Project, report: Reporter) -> Iterator[Problem]:
    """The faults of the actor's own element. Those of its archetype are that file's."""
    for field in actor.merged.fields.values():
        if field.own and "#" not in field.name:
            yield from _check_component(field, actor, project, report)
    yield from check_fields(actor.merged.fields.values(), project, report, derived=actor.merged.derived)


def _check_component(field: Field, actor: Actor, project: Project, report: Reporter) -> Iterator[Problem]:
    schema, name = project.schema, field.name
    declared = (schema or {}).get(name.lower())
    if declared is None and not engine_name(name) and not actor.merged.derived:
        effect = "skips it" if actor.merged.base else "cannot make an actor that has it"
        hint = did_you_mean(name, project.component_names(), cutoff=0.8)
        cure = hint or "; if yours has it, declare it in components.xml"
        severity: Severity = "error" if schema and not actor.merged.base else "warning"
        message = f"the book's engine has no {name} and {effect}{cure}"
        yield report.at(field, "unknown-component", severity, message)
    elif schema is not None and declared is None and field.base is None:
        yield report.at(field, "schema-drift", "note", f"components.xml does not declare {name}")
    if declared is None:
        return
    for child in field.children():
        is_new = child.own and not (child.base or child.misspelling_of)
        if is_new and child.name.partition("#")[0] not in declared.children:
            severity = "note" if child.spec.in_engine or actor.merged.derived else "warning"
            message = f"components.xml does not declare {child.name} in {name}"
            yield report.at(child, "schema-drift", severity, message)


def check_fields(
    fields: Iterable[Field], project: Project, report: Reporter, *, derived: bool
) -> Iterator[Problem]:
    for field in own_fields(fields):
        yield from _check_shape(field, report)
        for value in stored_values(field):
            if value.slot.takes:
                faults = list(reference_faults(value.slot, value.text, project, derived=derived))
            else:
                faults = list(_value_faults(value, project.with_choices(value.slot)))
            yield from (report.at(field, *fault, value.key) for fault in faults)


def _check_shape(field: Field, report: Reporter) -> Iterator[Problem]:
    own, spec = field.own, field.spec
    assert own
    if "#" in field.name:
        severity: Severity = "warning" if spec.in_engine else "note"
        message = f"{own.name} is there already, and the first one counts"
        if field.parent is None:  # The engine applies every component of an override, in turn.
            message = f"{own.name} is there twice; only the first is used here, so make the two one"
        yield report.at(field, "repeated", severity, message)
        return
    if right := field.misspelling_of:
        yield report.at(field, "schema-drift", "warning", f"the engine reads {right}, and ignores {own.name}")
    for crash in _crashes(field, own):
        yield report.at(field, "null-pointer", "error", crash)
    lacking = ", ".join(name for name in spec.attributes if name not in own.attributes)
    is_foreign = any(name.lower() not in spec.attributes for name in own.attributes)
    if spec.merge == "whole" and spec.in_engine and lacking and not is_foreign:
        message = f"it lacks {lacking}, which the engine resets and does not inherit; write every attribute"
        if miscased := [name for name in own.attributes if name not in spec.attributes]:
            message += f", and {miscased[0]} as {miscased[0].lower()}"
        yield report.at(field, "partial-element", "warning" if field.base else "note", message)


def _crashes(field: Field, own: Element) -> Iterator[str]:
    if field.spec.text and not own.text and not own.attributes and not own.children:
        yield f"the engine crashes on an empty {own.name}; give it a value, or remove it"
    for name, spec in field.spec.children.items():
        if spec.required and not own.child(name):
            yield f"the engine crashes on a {own.name} without {name}, even in an override; add one"
        if spec.needs and own.child(name) and not own.child(spec.needs):
            yield f"the engine crashes on {name} without {spec.needs} beside it; add one"


Fault = tuple[str, Severity, str]


def _value_faults(value: Stored, slot: Slot) -> Iterator[Fault]:
    kind, text = slot.type, value.text
    if slot.guessed or kind.kind == "text":
        return
    if kind.kind == "bool":
        if text not in ("0", "1"):
            yield "wrong-type", "warning", f"expected 0 or 1, found {text!r}, which the engine takes as true"
    elif kind.kind == "enum":
        if text not in kind.choices:
            hint = did_you_mean(text, kind.choices) or f"; expected {kind.expectation}"
            yield "wrong-type", "error", f"there is no {kind.name} called {text!r}{hint}"
    elif not is_number(text) or (kind.kind == "integer" and not number(text).is_integer()):
        read = int(number(text)) if kind.kind == "integer" else number(text)
        yield "wrong-type", "error", f"expected {kind.expectation}, found {text!r}, which reads as {read:g}"
    else:
        try:
            kind.accept(number(text))
        except InvalidValueError:
            severity: Severity = "error" if kind.kind == "integer" else "warning"
            yield "out-of-range", severity, f"expected {kind.expectation}, found {text}"


def reference_faults(slot: Slot, reference: str, project: Project, *, derived: bool) -> Iterator[Fault]:
    severity: Severity = "warning" if slot.guessed else "error"
    if not reference:
        return
    if leaves_assets(reference):
        message = f"the engine never finds {reference}; write a path from Assets, without . or .. or a drive"
        yield "missing-file", severity, message
        return
    if slot.type.name == "Sky" and not sky_faces(reference):
        message = f"the engine cannot work out the sky's faces from {reference}; name them like sky_n.jpg"
        yield "missing-file", severity, message
    missing = [name for name in files_of(slot, reference) if project.find(name) is None]
    for name in missing:
        yield "missing-file", severity, project.lacks(f"file {name}", "add it, or name another")
    if not missing and "/" in reference and not (derived or slot.guessed):
        right = reference.replace("/", "\\")
        yield (
            "missing-file",
            "error",
            f"the engine finds no name with a /, as {reference}; write {right}",
        )


def check_schema(root: Element, project: Project) -> Iterator[Problem]:
    report = Reporter(root.markup)
    for step, component in root.steps().items():
        for element in (component, *component.children):
            if not is_name(name := element.attributes.get("name", "")):
                message = f"expected a name that an XML element can have, found {name!r}"
                yield report("bad-schema", "error", message, element.start, step)
        if not project.is_derived:
            yield from _drift(component, replace(report, path=join_path("", step)))


def _drift(component: Element, report: Reporter) -> Iterator[Problem]:
    name = component.attributes.get("name", "")
    known = engine_name(name)
    if known is None:
        message = f"the book's engine has no {name}; it works only in an engine that adds it"
        yield report("schema-drift", "note", message, component.start)
        return
    for element in component.children:
        field = element.attributes.get("name", "")
        if field not in ENGINE[known].children:
            reason = "reads it elsewhere" if field in MISDECLARED.get(known, ()) else "does not read it"
            message = f"{name} declares {field}, but the book's engine {reason}"
            yield report("schema-drift", "note", message, element.start)


def check_physics(root: Element) -> Iterator[Problem]:
    report = Reporter(root.markup)
    for table in root.children:
        for step, entry in table.steps().items():
            values = {"its density": entry.text} if table.name == "DensityTable" else {}
            if table.name == "PhysicsMaterials":
                values = {name: entry.attributes.get(name, "") for name in ("restitution", "friction")}
            for name, text in values.items():
                if not is_number(text) or number(text) < 0:
                    message = f"expected a number of at least 0 for {name}, found {text!r}"
                    yield report("wrong-type", "error", message, entry.start, table.name, step)
