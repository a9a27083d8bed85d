"""Small projects for tests, and a second reading of the engine's merge to judge ours by."""

import copy
import struct
import zlib
from xml.etree import ElementTree

from oldbytes import Workspace
from oldbytes.games.actors._manifest import GAME

BALL = """<Actor type="Ball" resource="actors\\ball.xml">
  <TransformComponent><Position x="1.50" y="2.0f" z="3"/></TransformComponent>
  <SphereRenderComponent><Color r="0.1" g="0.2" b="0.3" a="1.0"/><Sphere radius="0.50" segments="12"/>
  </SphereRenderComponent>
  <LightRenderComponent>
    <Color r="1" g="1" b="1" a="1"/><Light><Attenuation const="1" linear="0" exp="0"/></Light>
  </LightRenderComponent>
  <PhysicsComponent>
    <Shape>Sphere</Shape><Density>oak</Density><PhysicsMaterial>Stone</PhysicsMaterial>
    <RigidBodyTransform><Scale x="0.5" y="0.5" z="0.5"/></RigidBodyTransform>
  </PhysicsComponent>
  <BaseScriptComponent>
    <ScriptObject constructor="Make"/><ScriptData kind="ball" lives="3"/>
  </BaseScriptComponent>
</Actor>"""
FLOOR = """<Actor type="Floor">
  <TransformComponent/>
  <GridRenderComponent><Texture>art\\floor.dds</Texture><Division>20</Division></GridRenderComponent>
  <PhysicsComponent>
    <Shape>Box</Shape><Density>Infinite</Density><PhysicsMaterial>Stone</PhysicsMaterial>
    <RigidBodyTransform><Scale x="10" y="0.01" z="10"/></RigidBodyTransform>
  </PhysicsComponent>
</Actor>"""
PHYSICS = """<Physics>
  <PhysicsMaterials>
    <Stone restitution="0.9" friction="0.8"/><Ice restitution="0" friction="0"/>
  </PhysicsMaterials>
  <DensityTable><oak>0.7</oak><iron>7.9</iron><Infinite>0</Infinite></DensityTable>
</Physics>"""
FILES = {
    "Actors/Ball.xml": BALL,
    "Actors/Floor.xml": FLOOR,
    "Config/physics.xml": PHYSICS,
    "Art/Floor.dds": "floor",
    "Art/Wall.dds": "wall",
}


def actor(body="", archetype="ball"):
    opening = f'<Actor resource="actors\\{archetype}.xml"'
    return f"{opening}>{body}</Actor>" if body else f"{opening} />"


def at(x, y, z, angles=""):
    turn = '<YawPitchRoll x="{}" y="{}" z="{}"/>'.format(*angles) if angles else ""
    return f'<TransformComponent><Position x="{x}" y="{y}" z="{z}"/>{turn}</TransformComponent>'


def world(*actors):
    listed = "".join(f"    {each}\n" for each in actors)
    return f"<World>\n  <StaticActors>\n{listed}  </StaticActors>\n</World>\n"


def project_files(level, more=None):
    files = {**FILES, "World/Level.xml": level, **(more or {})}
    return {
        f"Assets/{name}": data.encode() if isinstance(data, str) else data for name, data in files.items()
    }


def open_level(level, more=None):
    return Workspace.in_memory(project_files(level, more), GAME.formats).document("Assets/World/Level.xml")


def write_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def engine_merge(archetype, override):
    """The values that the engine ends up with. It fails where the engine would crash."""
    merged = ElementTree.fromstring(archetype)
    for component in override:
        assert component.tag != "LightRenderComponent" or component.find("Light") is not None
        assert component.tag != "SphereRenderComponent" or component.find("Sphere") is not None
    _lay_over(merged, override, depth=0)
    return {component.tag: _values(component) for component in merged}


def _lay_over(base, override, depth):
    assert override.find("Orientation") is None or override.find("Position") is not None
    for element in override:
        old = base.find(element.tag)
        if old is None:
            base.append(old := ElementTree.Element(element.tag))
        if depth == 0 or element.tag in ("RigidBodyTransform", "Light"):
            _lay_over(old, element, depth + 1)
        elif element.tag in ("ScriptObject", "ScriptData"):
            old.attrib.update(element.attrib)
        else:
            assert element.attrib or element.text
            base[list(base).index(old)] = copy.deepcopy(element)


def _values(element):
    if (element.text or "").strip():
        return element.text.strip()
    return {**element.attrib, **{child.tag: _values(child) for child in element}}


def engine_unzip(data):
    """The members by the names that the engine asks for, read as strictly as its reader does."""
    mark, _, _, _, count, size, _, comment = struct.unpack("<IHHHHIIH", data[-22:])
    assert (mark, comment) == (0x06054B50, 0)
    members, position = {}, len(data) - 22 - size
    for _ in range(count):
        mark, name_size, extra, remark, local = struct.unpack_from("<I24xHHH8xI", data, position)
        name = data[position + 46 : position + 46 + name_size].decode("ascii")
        position += 46 + name_size + extra + remark
        flags, method, packed, plain, name_size, extra = struct.unpack_from("<6xHH8xIIHH", data, local)
        assert (mark, flags, method, extra) == (0x02014B50, 0, 8, 0)
        content = zlib.decompress(data[local + 30 + name_size :][:packed], -15)
        assert len(content) == plain
        members[name.lower().replace("/", "\\")] = content
    return members
