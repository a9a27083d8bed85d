"""All that the general commands do with a file."""

import json
import zlib
from itertools import islice
from pathlib import Path

from fuzz.harness import must_succeed, refusable
from oldbytes import core, translate
from oldbytes.core import Workspace, to_json
from oldbytes.core._model.diff import diff
from oldbytes.core._model.packing import pack, unpack
from oldbytes.core._model.workspace import relative_name
from oldbytes.plugin._registry import installed_formats

_NODES = 400
_FEW = 4


def files_in(folder):
    """Without what a build remembers."""
    paths = (path for path in sorted(Path(folder).rglob("*")) if path.is_file())
    paths = (
        path
        for path in paths
        if not path.match(".oldbytes/build.json") and not path.match(".oldbytes/.gitignore")
    )
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def opened(files, formats=(), **options):
    return Workspace.in_memory(files, [*formats, *installed_formats()], options)


def examine(files, name, scratch, formats=(), original=None, **options):
    """Read ``name`` in every way, edit it and undo that, then unpack and pack all the files."""
    workspace = opened(files, formats, **options)
    read_document(workspace.document(name))
    json.dumps([problem.to_json() for problem in workspace.check()])
    if original is not None:
        with refusable():
            list(islice(diff(opened({**files, name: original}, formats, **options), workspace), 50))
    if workspace.document(name).ability(core.HasMessages):
        for suffix in ("csv", "po"):
            with refusable():
                translate.export_messages(translate.Catalog(workspace), scratch / f"messages.{suffix}")
    _edit(workspace.document(name))
    while workspace.undo():
        pass
    assert workspace.document(name).data == files[name], "undo did not restore the bytes"
    round_trip(workspace, files, scratch)


def round_trip(workspace, files, scratch):
    unpack(workspace, scratch / "work")
    (scratch / "packed").mkdir()
    with must_succeed("packing an untouched folder"):
        pack(scratch / "work", scratch / "packed", workspace.formats, options=workspace.options)
    expected = {relative_name(workspace, name): data for name, data in files.items()}
    assert files_in(scratch / "packed") == expected, "unpack and pack changed the bytes"


def _some(items, document, count=_FEW):
    """A few of the items. Which ones depends on the content alone, so a fault can be repeated."""
    start = zlib.crc32(document.data) % max(len(items), 1)
    return [items[(start + step * 7) % len(items)] for step in range(min(count, len(items)))]


def _nodes(document):
    """Breadth first, with a few items of each long list, so that every part of a tree gets its turn."""
    nodes = [document.root]
    for node in nodes:
        with refusable():
            children = node.children
            nodes += children if len(children) <= 24 else _some(children, document, 8)
        if len(nodes) > _NODES:
            break
    return nodes


def read_document(document):
    with refusable():
        json.dumps(document.summary())
    for node in _nodes(document):
        with refusable():
            _ = node.name, node.path, node.label, node.locations, node.error, node.writable
            if not node.type.is_container:
                json.dumps(to_json(node.value))
    _use_abilities(document)
    if archive := document.ability(core.HasMembers):
        with refusable():
            for position in _some(range(len(archive.members())), document):
                with refusable():
                    read_document(document.member(position))


def _use_abilities(document):
    def animate(found):
        for animation in _some(found.animations(), document, 2):
            found.frames(animation)

    uses = {
        core.HasPicture: lambda found: core.to_png(found.picture()),
        core.HasPalette: lambda found: found.palette(),
        core.HasFont: lambda found: found.render_text("Az 0é"),
        core.HasAnimations: animate,
        core.HasSound: lambda found: found.sound(),
        core.HasTable: lambda found: document[found.table_path()],
        core.HasMessages: lambda found: found.check_translations({m.id: m.text for m in found.messages()}),
    }
    for ability, use in uses.items():
        with refusable():
            if found := document.ability(ability):
                use(found)


def _edit(document):
    leaves = []
    for node in _nodes(document):
        with refusable():
            leaves += [node] * (node.writable and not node.type.is_container)
    for node in _some(leaves, document, 2):
        with refusable():
            value = node.value
            node.set(
                value ^ 1 if type(value) is int else value[1:] if isinstance(value, str | bytes) else value
            )
    with refusable():
        if repairable := document.ability(core.Repairable):
            repairable.repair()
