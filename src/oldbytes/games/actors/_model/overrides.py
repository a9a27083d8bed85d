"""Writing values as the least override that the engine merges rightly and does not crash on."""

from collections.abc import Mapping
from dataclasses import replace

from oldbytes.core import InvalidValueError

from .._xml import Draft, Element
from .element_types import ABSENT, Slot
from .merge import Field

TEXT_KEY = "#text"
"""Stands for an element's text among its attributes."""


def current(field: Field, key: str) -> str | None:
    if key != TEXT_KEY:
        return field.attribute(key)
    return field.text if field.exists else field.text_slot.default


def slot_of(field: Field, key: str) -> Slot | None:
    return field.text_slot if key == TEXT_KEY else field.slots().get(key)


def _same(field: Field, key: str, ours: str | None, theirs: str | None) -> bool:
    slot = slot_of(field, key)
    if ours is None or theirs is None or slot is None:
        return (ours or "") == (theirs or "")
    return slot.read(ours) == slot.read(theirs)


def assign(draft: Draft, field: Field, texts: Mapping[str, str]) -> None:
    """Make the merged ``field`` have these attributes, or this text. An empty one is taken away."""
    if field.exists or field.spec.in_engine or not any(texts.values()):
        texts = {key: text for key, text in texts.items() if not _same(field, key, current(field, key), text)}
    if not texts:
        return
    if texts.get(TEXT_KEY) == "":
        _clear(draft, field)
    elif field.spec.merge == "parts":
        _assign_parts(draft, field, texts)
    elif field.own and _is_inherited(field, texts):
        draft.remove(field.path)
    else:
        ensure(draft, field)
        for key, text in texts.items():
            _write(draft, field, key, text)
        _complete(draft, field)
    tidy(draft, field)


def _write(draft: Draft, field: Field, key: str, text: str) -> None:
    if key == TEXT_KEY:
        draft.set_text(field.path, text)
    else:
        draft.set_attribute(field.path, key, text)


def _clear(draft: Draft, field: Field) -> None:
    if field.base is not None:
        raise InvalidValueError(
            "an empty element crashes the engine, and an override cannot remove the archetype's; "
            "give a value, or reset it"
        )
    if field.is_text and field.path:
        draft.remove(field.path)
    else:
        draft.set_text(field.path, "")


def _assign_parts(draft: Draft, field: Field, texts: Mapping[str, str]) -> None:
    ensure(draft, field)
    inherited = field.base.attributes if field.base else {}
    for key, text in texts.items():
        if _same(field, key, inherited.get(key), text):
            draft.remove_attribute(field.path, key)
        else:
            _write(draft, field, key, text)
    element = draft.find(field.path)
    if field.parent and element and element.is_blank and not element.attributes:
        draft.remove(field.path)


def _is_inherited(field: Field, texts: Mapping[str, str]) -> bool:
    """Whether, with ``texts``, the override would say no more than the archetype does."""
    own, base = field.own, field.base
    if own is None or own.children or "<!--" in own.units:
        return False
    if base.children if base else not (field.spec.in_engine and _component(field).base):
        return False
    if "#" in field.name or (field.parent and field.parent.child(f"{field.name}#2").own):
        return False  # Taking one away would put the next in its place.
    plain = field.without_override()
    keys = {*own.attributes, *(base.attributes if base else ()), *texts, TEXT_KEY}
    return all(_same(field, key, texts.get(key, current(field, key)), current(plain, key)) for key in keys)


def _component(field: Field) -> Field:
    return _component(field.parent) if field.parent else field


def ensure(draft: Draft, field: Field) -> None:
    """Put ``field`` into the draft, in such a way that the merge gives what it gave before."""
    if draft.find(field.path):
        return
    if field.parent:
        ensure(draft, field.parent)
        name, _, repeat = field.name.partition("#")
        if repeat and not draft.find(field.path):
            ensure(draft, field.parent.child(name if repeat == "2" else f"{name}#{int(repeat) - 1}"))
    elif not draft.find(field.path[:-1]):
        draft.add((), field.path[0])
    if not draft.find(field.path):
        is_whole = field.spec.merge == "whole"
        draft.add(field.path[:-1], field.path[-1], field.base if is_whole else None)
        if is_whole:
            _complete(draft, field)


def _complete(draft: Draft, field: Field) -> None:
    """The engine resets the attributes that an element lacks, so write them all."""
    element = draft.find(field.path)
    for name in field.slots():
        text = field.attribute(name)
        if element and name not in element.attributes and text is not None:
            draft.set_attribute(field.path, name, text)


def reset(draft: Draft, field: Field, attribute: str | None = None) -> None:
    """Go back to the archetype's element, or to one attribute of it."""
    if field.own is None:
        return
    if attribute is None:
        draft.remove(field.path)
        tidy(draft, field)
        return
    plain = field.without_override()
    default = ABSENT.get(field.name) if field.base is None else None
    assign(draft, field, {attribute: plain.attribute(attribute) or default or ""})


def tidy(draft: Draft, field: Field) -> None:
    """From ``field`` upwards: add what the engine cannot do without, and drop what now says nothing."""
    outer = field.parent
    while outer and outer.path:
        element = draft.find(outer.path)
        if element and _says_nothing(outer, element):
            draft.remove(outer.path)
        elif element:
            guard(draft, outer)
        outer = outer.parent


def guard(draft: Draft, field: Field) -> None:
    """Add the children without which the engine follows a null pointer."""
    for name, spec in field.spec.children.items():
        if spec.required:
            ensure(draft, field.child(name).without_override())
        if spec.needs and draft.find((*field.path, name)):
            ensure(draft, field.child(spec.needs).without_override())


def _says_nothing(field: Field, element: Element) -> bool:
    if field.spec.merge == "whole" or element.attributes or element.text or "<!--" in element.units:
        return False
    if field.parent is None and field.base is None:
        return False  # Even an empty component counts, if the archetype lacks it.
    return all(_is_only_a_guard(field.child(child.name), child) for child in element.children)


def _is_only_a_guard(field: Field, element: Element) -> bool:
    siblings = field.parent.spec.children.values() if field.parent else ()
    if not (field.spec.required or any(spec.needs == field.name for spec in siblings)):
        return False
    if field.spec.merge == "parts":
        return element.is_blank
    return _is_inherited(replace(field, own=element), {})
