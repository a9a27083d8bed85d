"""What an element holds: as the engine reads it, as components.xml declares it, or as its data suggests."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from oldbytes.core import InvalidValueError, Type

from .._xml import Element

LARGEST = 3.4e38
"""The engine keeps numbers in 32-bit floats."""

_NUMBER = re.compile(r"\s*([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)(f?\s*\Z)?")
_PATH = re.compile(r"(?=.*[\\/])(?!\w+://)[^<>|?*%\r\n]{1,250}(\.[A-Za-z][A-Za-z0-9]{0,7})")


def number(text: str | None, default: float = 0.0) -> float:
    """What the engine reads: the numeric prefix, as of ``46.86f``."""
    match = _NUMBER.match(text or "")
    value = float(match[1]) if match else default
    return value if abs(value) <= LARGEST else default


def is_number(text: str) -> bool:
    match = _NUMBER.match(text)
    return bool(match and match[2] is not None and abs(float(match[1])) <= LARGEST)


@dataclass(frozen=True, slots=True)
class Slot:
    """One value: an attribute, or an element's text."""

    type: Type
    default: str | None = None
    takes: tuple[str, ...] = ()
    """For a file, the patterns that are accepted. The picker offers those of ``type``."""
    guessed: bool = False

    def read(self, text: str) -> bool | int | float | str:
        """The value of ``text``. What should be a number and is none stays text."""
        if self.type.kind == "bool":
            return text != "0"
        if self.type.kind in ("integer", "float") and is_number(text):
            return int(number(text)) if self.type.kind == "integer" else number(text)
        return text

    def spell(self, value: object) -> str:
        """The text for ``value``, or an error if it does not fit."""
        if self.type.kind in ("integer", "float") and isinstance(value, str) and is_number(value):
            value = number(value)
        accepted = self.type.accept(value)
        if isinstance(accepted, float):
            if not math.isfinite(accepted) or abs(accepted) > LARGEST:
                raise InvalidValueError(f"expected a number that a 32-bit float can hold, found {value!r}")
            return repr(accepted + 0.0).removesuffix(".0")
        return str(int(accepted)) if isinstance(accepted, bool) else str(accepted)


@dataclass(frozen=True, slots=True)
class Spec:
    attributes: Mapping[str, Slot] = field(default_factory=dict)
    text: Slot | None = None
    children: Mapping[str, "Spec"] = field(default_factory=dict)
    merge: Literal["whole", "parts"] = "whole"
    """Whether an override replaces all of the element, or only the children and attributes that it has."""
    required: bool = False
    """The engine follows a null pointer if the parent is there without this."""
    needs: str | None = None
    """Likewise, if this is there without that sibling."""
    in_engine: bool = False


TEXT = Slot(Type("text"))
_FLOAT = Type("float")
_CHANNEL = Type("float", minimum=0, maximum=1)
_INT = Type("integer", minimum=-(2**31), maximum=2**31 - 1)
_GUESSED_FLOAT = Slot(_FLOAT, guessed=True)
_PICTURES = ("*.dds", "*.jpg", "*.jpeg", "*.bmp", "*.gif", "*.png", "*.tga")
_SOUNDS = ("*.ogg", "*.wav")


def guess(text: str) -> Slot:
    """The slot of a value that nothing declares."""
    if is_number(text):
        return _GUESSED_FLOAT
    path = _PATH.fullmatch(text)
    return Slot(Type("text", file_patterns=(f"*{path[1]}",)), takes=("*",), guessed=True) if path else TEXT


def _file(patterns: tuple[str, ...], name: str = "", help: str = "") -> Slot:
    return Slot(Type("text", name, file_patterns=patterns, help=help), takes=patterns)


def _numbers(names: str, default: str = "0", kind: Type = _FLOAT) -> Spec:
    return Spec({name: Slot(kind, default) for name in names.split()}, in_engine=True)


def _text(kind: Type, default: str | None = None) -> Spec:
    return Spec(text=Slot(kind, default), in_engine=True)


def group(**children: Spec) -> Spec:
    return Spec(children=children, merge="parts", in_engine=True)


_VECTOR = _numbers("x y z")
_COLOUR = _numbers("r g b a", "1", _CHANNEL)
_SHAPE = _text(Type("enum", "PhysicsShape", choices={"Box": "Box", "Sphere": "Sphere"}))
_SIZE = Type("float", minimum=0)
_SWITCH = Type("bool")
_SPHERE = {"radius": Slot(_SIZE, "1"), "segments": Slot(Type("integer", minimum=2, maximum=255), "50")}
_LIGHT = group(Attenuation=_numbers("const linear exp"), Shape=_numbers("range falloff theta phi"))
_SKY = _file(_PICTURES, "Sky", "stands for five files: the letter after the first _ becomes n, e, s, w, u")
_SCRIPT = _file(("*.lua",))

ENGINE: Mapping[str, Spec] = {
    "TransformComponent": group(Position=_VECTOR, YawPitchRoll=_VECTOR),
    "GridRenderComponent": group(
        Color=_COLOUR,
        Texture=Spec(text=_file(_PICTURES), in_engine=True),
        Division=_text(Type("integer", minimum=1, maximum=255, help="squares along each side")),
    ),
    "SphereRenderComponent": group(Color=_COLOUR, Sphere=Spec(_SPHERE, required=True, in_engine=True)),
    "TeapotRenderComponent": group(Color=_COLOUR),
    "LightRenderComponent": group(Color=_COLOUR, Light=replace(_LIGHT, required=True)),
    "SkyRenderComponent": group(Color=_COLOUR, Texture=Spec(text=_SKY, in_engine=True)),
    "PhysicsComponent": group(
        Shape=_SHAPE,
        Density=_text(Type("text", "PhysicsDensity")),
        PhysicsMaterial=_text(Type("text", "PhysicsMaterial")),
        RigidBodyTransform=group(
            Scale=_numbers("x y z", "0", _SIZE),
            Position=_VECTOR,
            Orientation=replace(_numbers("yaw pitch roll"), needs="Position"),
        ),
    ),
    "AudioComponent": group(
        Sound=Spec(text=_file(_SOUNDS), in_engine=True),
        Looping=_text(_SWITCH, "0"),
        FadeIn=_text(_SIZE, "0"),
        Volume=_text(Type("integer", minimum=0, maximum=100), "100"),
    ),
    "BaseScriptComponent": group(
        ScriptObject=replace(group(), attributes=dict.fromkeys(["var", "constructor", "destructor"], TEXT)),
        ScriptData=group(),
    ),
    "MeshRenderComponent": group(Color=_COLOUR),
    "AmmoPickup": group(),
    "HealthPickup": group(),
}
"""The book's components. A default is what the engine takes for an attribute that is left out."""

ABSENT = {"Scale": "1"}
"""Elements whose attributes are something else again when the whole element is left out."""

MISSPELT = {("AudioComponent", "Loop"): "Looping", ("PhysicsComponent", "Material"): "PhysicsMaterial"}
"""What the book's data and its editor write, and what its engine reads."""

MISDECLARED = {
    "LightRenderComponent": {"Attenuation", "Range", "Falloff", "Theta", "Phi"},
    "PhysicsComponent": {"Transform"},
}
"""The book's components.xml has these, but its engine reads them from inside a group of another name."""

LEVEL = replace(
    group(
        Music=Spec(text=_file(_SOUNDS, help="background music")),
        NextLevel=Spec(text=_file(("*.xml",), "Level", "the level that follows this one")),
        Script=replace(group(), attributes={"preLoad": _SCRIPT, "postLoad": _SCRIPT}),
    ),
    attributes={"name": TEXT},
)
RESOURCE = _file(("*.xml",), "Archetype")

_TEXT_TYPES = {"int": _INT, "float": _FLOAT, "boolean": _SWITCH, "bool": _SWITCH}
_RECORD_TYPES = {"Vec2": "x y", "Vec3": "x y z", "Vec4": "x y z w", "RGB": "r g b", "RGBA": "r g b a"}
_XML_NAME = re.compile(r"[^\W\d][\w.-]*")


def is_name(text: str) -> bool:
    return bool(_XML_NAME.fullmatch(text))


def declared_components(schema: Element) -> dict[str, Spec]:
    """The components of components.xml. Entries without a usable name are left to ``check``."""
    return {
        name: Spec(children={key: _declared(each) for key, each in _named(component.children)}, merge="parts")
        for name, component in _named(schema.children)
    }


def _named(elements: Iterable[Element]) -> list[tuple[str, Element]]:
    pairs = [(element.attributes.get("name", ""), element) for element in elements]
    return [(name, element) for name, element in pairs if is_name(name)]


def _declared(element: Element) -> Spec:
    kind = element.attributes.get("type", "")
    if kind in _RECORD_TYPES:
        names = [
            name for name in re.split(r"[,\s]+", element.attributes.get("fieldNames", "")) if is_name(name)
        ]
        slot = Slot(_CHANNEL, "1") if kind.startswith("RGB") else Slot(_FLOAT, "0")
        return Spec(dict.fromkeys(names or _RECORD_TYPES[kind].split(), slot))
    if kind == "File":
        lists = element.attributes.get("extensions", "").split("|")
        globs = [glob.strip().lower() for listed in lists[1::2] or lists for glob in listed.split(";")]
        takes = tuple("*" if glob == "*.*" else glob for glob in globs if glob) or ("*",)
        offered = tuple(glob for glob in takes if glob != "*") or takes
        return Spec(text=Slot(Type("text", file_patterns=offered), takes=takes))
    if kind == "TransformComponent":
        return replace(ENGINE[kind], merge="whole", in_engine=False)
    return Spec(text=Slot(_TEXT_TYPES.get(kind) or Type("text", kind)))


def combined(name: str, engine: Spec, declared: Spec | None) -> Spec:
    """The engine's component with what the schema adds: more elements, and its choice of file types."""
    children = dict(engine.children)
    for key, spec in declared.children.items() if declared else ():
        known = children.get(key)
        if known is None and key not in MISDECLARED.get(name, ()):
            children[key] = spec
        elif known and known.text and known.text.takes and spec.text and spec.text.takes:
            offered = spec.text.type.file_patterns
            kind = replace(known.text.type, file_patterns=offered)
            children[key] = replace(known, text=Slot(kind, takes=(*known.text.takes, *offered)))
    return replace(engine, children=children)
