"""Commands for objects. Each is written once, for a `Slot`, and serves both layers, children and ranges."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

from oldbytes.debug import ScriptError

from ...._bytecode import FAMILIES, PROPERTIES, Family, Opcode, Property
from ...engine import Engine
from ...engine.assets import file_name
from ...engine.effects import Effect
from ...engine.memory import Reference
from ...engine.stage.canvas import Rectangle
from ...engine.stage.objects import ADJUSTMENTS, EMPTY, Content, Kind, Object
from ...numbers import wrap
from ...screen.sprites import PARTICLE_OPTIONS, size_of
from ..arrays import fill
from ..declaring import Declaration
from .graphics import from_corners

F = TypeVar("F", bound=Callable[..., Effect])

_USUAL_OBJECTS, _MOST_OBJECTS = 256, 4096
_PLACED = ("", "i", "i i i", "i i i i", "i i i i i", "i i i i i i")
"""What may follow a new object's content: shown; x and y; a pattern; two scroll rates."""


class Slot(NamedTuple):
    engine: Engine
    layer: int
    number: int
    child: int | None = None

    def get(self) -> Object:
        found = self.engine.stage.layers[self.layer].get(self.number, EMPTY)
        return found if self.child is None else found.children.get(self.child, EMPTY)

    def put(self, new: Object) -> None:
        engine, layer, number, child = self
        objects = engine.stage.layers[layer]
        if child is not None:
            content, values, motions, plays, children = objects.get(number, EMPTY)
            new = Object(content, values, motions, plays, children | {child: new})
        objects[number] = new

    def set(self, **values: int) -> None:
        self.put(self.get().with_values(values))

    def sibling(self, number: int) -> "Slot":
        _check(self.engine, number)
        return self._replace(number=number) if self.child is None else self._replace(child=number)


class _Command(NamedTuple):
    function: Callable[..., Effect]
    signatures: Sequence[str]


_COMMANDS: dict[tuple[str, int], _Command] = {}
_ON_EVERY_SLOT = 100
"""What is added to the number of a command that manages one object."""


def command(group: str, number: int, *signatures: str) -> Callable[[F], F]:
    """Declare a function of a `Slot` and the arguments after those that name it."""

    def declare(function: F) -> F:
        _COMMANDS[group, number] = _Command(function, signatures or [""])
        return function

    return declare


def _check(engine: Engine, number: int) -> None:
    if not 0 <= number < _USUAL_OBJECTS:
        most = min(max(_USUAL_OBJECTS, *engine.setting("OBJECT_MAX", 0)), _MOST_OBJECTS)
        if not 0 <= number < most:
            raise ScriptError(f"there is no object {number}: they are 0 to {most - 1}", code="bad-index")


def _on_slots(family: Family, function: Callable[..., Effect]) -> Callable[..., Effect]:
    def on_one(engine: Engine, number: int, *rest: Any) -> Effect:
        _check(engine, number)
        return function(Slot(engine, layer, number), *rest)

    def on_child(engine: Engine, number: int, child: int, *rest: Any) -> Effect:
        _check(engine, number)
        _check(engine, child)
        return function(Slot(engine, layer, number, child), *rest)

    def on_range(engine: Engine, *arguments: Any) -> None:
        *parent, first, last = arguments[: family.leading]
        _check(engine, last)
        for number in range(first, last + 1):
            single(engine, *parent, number, *arguments[family.leading :])

    layer, single = family.layers[0], on_child if family.is_child else on_one
    return on_range if family.is_range else single


def _managing(family: Family, function: Callable[[Slot], Effect], *, is_all: bool) -> Callable[..., None]:
    """For a command that takes one object, the first and the last of several, or all."""

    def manage(engine: Engine, *numbers: int) -> None:
        for number in numbers:
            _check(engine, number)
        parent, own = (numbers[0], numbers[1:]) if family.is_child else (None, numbers)
        for layer in family.layers:
            objects = engine.stage.layers[layer]
            every = objects if parent is None else objects.get(parent, EMPTY).children
            for number in list(every) if is_all else range(own[0], own[-1] + 1):
                function(
                    Slot(engine, layer, number) if parent is None else Slot(engine, layer, parent, number)
                )

    return manage


@cache
def object_command(opcode: Opcode) -> Declaration | None:
    if (family := FAMILIES.get(opcode[:2])) is None:
        return None
    leading = ["i"] * family.leading
    if family.group == "manage" and (manage := _COMMANDS.get(("range", opcode.number % _ON_EVERY_SLOT))):
        is_all = opcode.number >= _ON_EVERY_SLOT
        signatures = [leading[1:]] if is_all else [leading, [*leading, "i"]]
        return Declaration(_managing(family, manage.function, is_all=is_all), signatures, False)
    if (found := _COMMANDS.get((family.group, opcode.number))) is None:
        return None
    return Declaration(
        _on_slots(family, found.function), [leading + s.split() for s in found.signatures], False
    )


# Management


@command("range", 0)
def free(slot: Slot) -> None:
    slot.put(slot.get().with_content(None))


@command("range", 1)
@command("range", 5)
def go_at_transition(slot: Slot) -> None:
    slot.set(wipe_copy=0)


@command("range", 4)
def stay_at_transition(slot: Slot) -> None:
    slot.set(wipe_copy=1)


@command("range", 10)
def reset(slot: Slot) -> None:
    slot.put(slot.get()._replace(values={}, motions={}))


@command("range", 11)
def free_and_reset(slot: Slot) -> None:
    slot.put(EMPTY)


@command("range", 12)
def reset_adjustments(slot: Slot) -> None:
    slot.put(slot.get().without_values("adjust"))


@command("manage", 2, "i", "")
def copy_to_foreground(slot: Slot, to: int | None = None) -> None:
    """Without a number, as in module 60, it goes to the same slot of the background."""
    target = slot._replace(layer=1) if to is None else slot.sibling(to)._replace(layer=0)
    target.put(slot.get())


@command("manage", 3, "i")
def copy_to_background(slot: Slot, to: int) -> None:
    slot.sibling(to)._replace(layer=1).put(slot.get())


@command("manage", 14, "i")
def copy_within_layer(slot: Slot, to: int) -> None:
    slot.sibling(to).put(slot.get())


def _get_name(field: str, slot: Slot, target: Reference) -> None:
    name = getattr(slot.get().content, field, "")
    slot.engine.memory.write_string(*target, name.encode("cp932", "replace"))


command("manage", 15, "S")(partial(_get_name, "picture"))
command("manage", 16, "S")(partial(_get_name, "gan"))


# Creation


def _create(slot: Slot, content: Content, names: Sequence[str], values: Sequence[int]) -> None:
    slot.engine.assets.require("picture", content.picture)
    slot.put(slot.get().with_content(content).with_values(dict(zip(names, values, strict=False))))


def _of_file(kind: Kind, slot: Slot, name: bytes, *rest: int) -> None:
    names = ("shown", "x", "y", "pattern")[: 4 if kind == "picture" and len(rest) != 5 else 3]
    _create(slot, Content(kind, slot.engine.place, file_name(name)), names, rest)


_FILES: dict[int, Kind] = {
    1000: "picture",
    1001: "picture",
    1002: "picture",
    1300: "particles",
    1400: "number",
}
for _number, _kind in _FILES.items():
    command("create", _number, *(f"s {rest}" for rest in _PLACED))(partial(_of_file, _kind))


@command("create", 1003, *(f"s s {rest}" for rest in _PLACED))
def of_animation(slot: Slot, name: bytes, gan: bytes, *rest: int) -> None:
    content = Content("animation", slot.engine.place, file_name(name), file_name(gan))
    slot.engine.assets.require("animation", content.gan)
    _create(slot, content, ("shown", "x", "y", "pattern"), rest or [1])


@command("create", 1200, *(f"s {rest}" for rest in _PLACED))
def of_text(slot: Slot, text: bytes, *rest: int) -> None:
    _create(slot, Content("text", slot.engine.place), ("shown", "x", "y"), rest)
    set_text(slot, text)


@command("create", 1500, *(f"i s s {rest}" for rest in _PLACED))
def of_children(slot: Slot, count: int, name: bytes, gan: bytes, *rest: int) -> None:
    _create(slot, Content("parent", slot.engine.place), ("shown", "x", "y"), rest or [1])


def _of_filter(has_corners: bool, slot: Slot, *numbers: int) -> None:
    width, height = slot.engine.size
    match numbers:
        case (x, y, a, b, *rest):
            area = from_corners(x, y, a, b) if has_corners else (x, y, a, b)
        case (a, b, *rest):
            area = (width - a) // 2, (height - b) // 2, a, b
        case _:
            area, rest = (0, 0, width, height), []
    _create(slot, Content("filter", slot.engine.place, area=area), ("shown",), rest)


command("create", 1100, "", "i i i i", "i i i i i")(partial(_of_filter, True))
command("create", 1101, "", "i i i i", "i i i i i", "i i", "i i i")(partial(_of_filter, False))


# Parameters


def names_of(changed: Property, arguments: Sequence[Any]) -> tuple[Sequence[str], Sequence[Any]]:
    """The parameters that a command is about, and its other arguments."""
    if not changed.is_indexed:
        return changed.values, arguments
    if arguments[0] not in ADJUSTMENTS:
        raise ScriptError(f"there is no adjustment {arguments[0]}: they are 0 to 7", code="bad-index")
    return [name.replace("#", str(int(arguments[0]))) for name in changed.values], arguments[1:]


def set_property(changed: Property, slot: Slot, *arguments: int) -> None:
    names, values = names_of(changed, arguments)
    slot.put(slot.get().with_values(dict(zip(names, values, strict=False))))


def _get_property(changed: Property, slot: Slot, *arguments: Any) -> int | None:
    (names, targets), engine, found = names_of(changed, arguments), slot.engine, slot.get()
    now_ms = engine.clock.now_ms
    if any(name in found.motions and now_ms < found.motions[name].end_ms for name in names):
        now_ms = engine.poll()
    values = [found.value(name, now_ms) for name in names]
    fill(engine, targets, values)
    return None if targets else values[0]


for _number, _each in PROPERTIES.items():
    _index, _count = "i " * _each.is_indexed, len(_each.values)
    command("set", _number, _index + "i " * _count)(partial(set_property, _each))
    command("get", _number, _index + "I " * _count * (_count > 1))(partial(_get_property, _each))


@command("set", 1024, "s", "")
def set_text(slot: Slot, text: bytes = b"") -> None:
    engine, found = slot.engine, slot.get()
    if found.content and found.content.kind == "text":
        words = engine.decode(engine.console.with_names(text))
        slot.put(found._replace(content=Content("text", engine.place, text=text, words=words)))


@command("get", 1024, "S")
def get_text(slot: Slot, target: Reference) -> None:
    content = slot.get().content
    slot.engine.memory.write_string(*target, content.text if content else b"")


def _clip_names(which: str) -> list[str]:
    return [f"{which}_{side}" for side in ("x", "y", "width", "height")]


def _clip(which: str, has_corners: bool, slot: Slot, *numbers: int) -> None:
    area: Rectangle | tuple[int, ...] = from_corners(*numbers) if numbers and has_corners else numbers
    slot.put(slot.get().without_values(which).with_values(dict(zip(_clip_names(which), area, strict=False))))


for _number, _which in (1005, "clip"), (1034, "clip"), (1070, "own_clip"), (1071, "own_clip"):
    command("set", _number, "", "i i i i")(partial(_clip, _which, _number in (1005, 1070)))


@command("get", 1034, "I I I I")
def get_clip(slot: Slot, *targets: Reference) -> None:
    fill(slot.engine, targets, [wrap(slot.get().values.get(name, 0)) for name in _clip_names("clip")])


@command("get", 1100, "I I", "I I i")
def get_size(slot: Slot, width: Reference, height: Reference, ignored: int = 0) -> None:
    fill(slot.engine, (width, height), [wrap(each) for each in size_of(slot.engine, slot.get())])


@command("set", 1031, "i " * len(PARTICLE_OPTIONS))
def set_particles(slot: Slot, *values: int) -> None:
    slot.set(**dict(zip(PARTICLE_OPTIONS, values, strict=True)))


@command("set", 1058, "", "i")
def offset_patterns(slot: Slot, offset: int = 0) -> None:
    slot.set(pattern_offset=offset)


@command("set", 1064, "i i i i")
def make_button(slot: Slot, action: int, sound: int, group: int, number: int) -> None:
    slot.set(button_action=action, button_sound=sound, button_group=group, button_number=number)


@command("set", 1065)
def unmake_button(slot: Slot) -> None:
    slot.put(slot.get().without_values("button"))
