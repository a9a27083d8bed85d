"""The sample's XML and its script."""


def _element(tag: str, *children: str, **attributes: object) -> str:
    opening = tag + "".join(f' {name}="{value}"' for name, value in attributes.items())
    if not children:
        return f"<{opening}/>"
    if not children[0].startswith("<"):
        return f"<{opening}>{children[0]}</{tag}>"
    body = "\n".join(children).replace("\n", "\n\t")
    return f"<{opening}>\n\t{body}\n</{tag}>"


def _xyz(tag: str, numbers: str) -> str:
    return _element(tag, **dict(zip("xyz", numbers.split(), strict=True)))


def _at(position: str, angles: str = "") -> str:
    turn = [_xyz("YawPitchRoll", angles)] if angles else []
    return _element("TransformComponent", _xyz("Position", position), *turn)


def _colour(channels: str) -> str:
    return _element("Color", **dict(zip("rgb", channels.split(), strict=True)), a="1.0")


def _size(half: str) -> str:
    return _element("RigidBodyTransform", _xyz("Scale", half))


def _body(shape: str, density: str, material: str, half: str) -> str:
    texts = {"Shape": shape, "Density": density, "PhysicsMaterial": material}
    return _element("PhysicsComponent", *(_element(*pair) for pair in texts.items()), _size(half))


def _grid(texture: str, squares: int, *more: str) -> str:
    texture = _element("Texture", f"art\\{texture}")
    return _element("GridRenderComponent", *more, texture, _element("Division", str(squares)))


def _ball(channels: str) -> str:
    return _element("SphereRenderComponent", _colour(channels), '<Sphere radius="0.5" segments="24"/>')


def _pot(channels: str) -> str:
    return _element("TeapotRenderComponent", _colour(channels))


def _actor(archetype: str, name: str, *overrides: str) -> str:
    return _element("Actor", *overrides, resource=f"actors\\{archetype}.xml", name=name)


def _slab(name: str, texture: str, squares: int, place: str) -> str:
    collider = _element("PhysicsComponent", _size(f"{squares / 2:g} 0.01 {squares / 2:g}"))
    return _actor("floor", name, place, _grid(texture, squares), collider)


def _declare(component: str, *elements: str) -> str:
    return _element("Component", *elements, name=component)


def _field(name: str, kind: str, **more: str) -> str:
    return _element("Element", name=name, type=kind, **more)


_ORIGIN = _at("0 0 0", "0 0 0")
_WHITE = _colour("1.0 1.0 1.0")
_POT_SIZE = "1 0.79 1.2"
_LIGHT = _element(
    "Light",
    '<Attenuation const="1" linear="0" exp="0"/>',
    '<Shape range="200" falloff="1" theta="0" phi="0"/>',
)
_MUSIC = [_element("Sound", "audio\\chimes.wav"), _element("Looping", "1"), _element("FadeIn", "2.0")]
_ARCHETYPES = {
    "floor": (
        "Floor",
        _ORIGIN,
        _grid("paving.dds", 20, _WHITE),
        _body("Box", "Infinite", "Stone", "10 0.01 10"),
    ),
    "ball": ("Ball", _at("0 3 0"), _ball("0.9 0.35 0.25"), _body("Sphere", "cork", "Rubber", "0.5 0.5 0.5")),
    "teapot": ("Teapot", _at("0 0.8 0"), _pot("0.93 0.9 0.84"), _body("Box", "china", "Stone", _POT_SIZE)),
    "player": (
        "Player",
        _at("0 2 0"),
        _ball("1.0 0.8 0.2"),
        _body("Sphere", "china", "Rubber", "0.5 0.5 0.5"),
    ),
    "marker": ("Marker", _ORIGIN, _ball("1.0 1.0 1.0")),
    "sun": (
        "Light",
        _at("5 6 5", "-146 -37 0"),
        _element("LightRenderComponent", _colour("1.0 0.96 0.88"), _LIGHT),
    ),
    "sky": ("Sky", _element("SkyRenderComponent", _WHITE, _element("Texture", "art\\day_n.png"))),
    "music": ("Music", _element("AudioComponent", *_MUSIC)),
}

_COURTYARD = _element(
    "World",
    "<!-- The ground comes first, then what stands on it. -->",
    _element(
        "StaticActors",
        _actor("floor", "Yard"),
        _slab("Lawn", "grass.bmp", 60, _at("0 -0.05 0")),
        _slab("Deck", "planks.bmp", 6, _at("-5 2.05 6")),
        _slab("Ramp", "planks.bmp", 6, _at("0.85 1.05 6", "0 0 -19.5")),
        _actor("teapot", "Cream pot", _at("4.5 0.8 0", "-60 0 0")),
        _actor("teapot", "Teal pot", _at("-5 2.85 6", "120 0 0"), _pot("0.15 0.6 0.58")),
        _actor("teapot", "Blue pot", _at("-2 3 -1", "70 0 15"), _pot("0.25 0.42 0.8")),
        "<!-- These hang in the air until they are settled. -->",
        _actor("ball", "Red ball", _at("1.5 2 -3")),
        _actor("ball", "Green ball", _at("0 4.5 6"), _ball("0.4 0.72 0.35")),
        _actor("ball", "Plum ball", _at("6.5 3 5"), _ball("0.6 0.35 0.65")),
        _actor("sun", "Sun"),
        _actor("sky", "Sky"),
        _actor("music", "Chimes", _at("7 1.5 -4")),
    ),
    _element("NextLevel", "world\\compass.xml"),
    _element("Script", postLoad="scripts\\welcome.lua"),
)

_COMPASS = _element(
    "World",
    "<!-- Seen along +Z: red is on the right, green is up, blue is far, and the F reads the right way. -->",
    _element(
        "StaticActors",
        _slab("Letter", "letter.bmp", 2, _at("0 0 0", "0 90 0")),
        _actor("marker", "X", _at("2 0 0"), _ball("1 0 0")),
        _actor("marker", "Y", _at("0 3 0"), _ball("0 1 0")),
        _actor("marker", "Z", _at("0 0 4"), _ball("0 0 1")),
    ),
)

_COLOUR_FIELD = _field("Color", "RGBA")
_TEXTURE_FIELD = _field("Texture", "File", extensions="Pictures|*.dds;*.bmp;*.png;*.jpg")
_SCHEMA = _element(
    "Components",
    _declare(
        "TransformComponent", *(_field(n, "Vec3", fieldNames="x,y,z") for n in ("Position", "YawPitchRoll"))
    ),
    _declare("GridRenderComponent", _COLOUR_FIELD, _TEXTURE_FIELD, _field("Division", "int")),
    _declare("SphereRenderComponent", _COLOUR_FIELD, _field("Sphere", "Vec2", fieldNames="radius,segments")),
    _declare("TeapotRenderComponent", _COLOUR_FIELD),
    _declare("LightRenderComponent", _COLOUR_FIELD, _field("Light", "Light")),
    _declare("SkyRenderComponent", _COLOUR_FIELD, _TEXTURE_FIELD),
    _declare(
        "PhysicsComponent",
        _field("Shape", "PhysicsShape"),
        _field("Density", "PhysicsDensity"),
        _field("PhysicsMaterial", "PhysicsMaterial"),
        _field("RigidBodyTransform", "TransformComponent"),
    ),
    _declare(
        "AudioComponent",
        _field("Sound", "File", extensions="Sounds|*.ogg;*.wav"),
        _field("Looping", "boolean"),
        _field("FadeIn", "float"),
        _field("Volume", "int"),
    ),
)

_DENSITIES = {"cork": "0.24", "oak": "0.75", "china": "2.4", "iron": "7.9", "Infinite": "0"}
_PHYSICS = _element(
    "Physics",
    _element(
        "PhysicsMaterials",
        _element("Stone", restitution="0.6", friction="0.8"),
        _element("Rubber", restitution="0.9", friction="0.9"),
        _element("Ice", restitution="0.1", friction="0.02"),
    ),
    _element("DensityTable", *(_element(*pair) for pair in _DENSITIES.items())),
)

FILES = {
    **{
        f"Actors/{name}.xml": _element("Actor", *parts, type=label, resource=f"actors\\{name}.xml") + "\n"
        for name, (label, *parts) in _ARCHETYPES.items()
    },
    "World/Courtyard.xml": _COURTYARD + "\n",
    "World/Compass.xml": _COMPASS + "\n",
    "Editor/components.xml": _SCHEMA + "\n",
    "Config/physics.xml": _PHYSICS + "\n",
    "Scripts/Welcome.lua": '-- Runs once the actors are loaded.\nprint("Welcome to the courtyard.")\n',
}
