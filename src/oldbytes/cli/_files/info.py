"""``oldbytes info``: what a file or a folder is."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import click

from oldbytes.core import Document, HasMembers, Workspace, plural, to_json, track
from oldbytes.core._model.workspace import relative_name
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files

from .field_completion import complete_field

_LISTED_MEMBERS = 24


@command("info")
@click.argument("path", type=PATH)
@click.argument("member", required=False, shell_complete=complete_field)
@opens_files("info")
def info_command(path: Path, member: str | None, opener: Opener, out: Output) -> None:
    """Name the format of PATH, or of a MEMBER in it, and sum it up. For a folder, count its formats."""
    workspace = opener(path)
    if workspace.is_folder:
        _describe_folder(workspace, out)
    else:
        document = workspace.document()
        _describe_document(document[member].open() if member else document, out)


def _describe_document(document: Document, out: Output) -> None:
    facts = {"size": len(document.source), **document.summary()}
    archive = document.ability(HasMembers)
    names = [member.name for member in archive.members()] if archive else []
    listed = {"members": names} if archive else {}
    out.json(
        {
            "file": document.name,
            "format": document.format.name,
            "title": document.format.title,
            **listed,
            **facts,
        }
    )
    if names and "members" not in facts:
        more = f" and {len(names) - _LISTED_MEMBERS:,} more" if len(names) > _LISTED_MEMBERS else ""
        facts["members"] = ", ".join(names[:_LISTED_MEMBERS]) + more
    facts["size"] = plural(size := len(document.source), "byte")
    if isinstance(explained := facts.pop("explained_bytes", None), int):
        facts["explained"] = (
            f"{plural(explained, 'byte')} ({explained * 1000 // size / 10 if size else 100:g}%)"
        )
    out.line(f"{document.name}: {document.format.title} ({document.format.name})")
    out.table(_fact_rows(facts, "  "))


def _fact_rows(facts: Mapping[str, object], indent: str) -> Iterator[tuple[str, str]]:
    for name, value in facts.items():
        label = indent + str(name).replace("_", " ")
        if isinstance(value, Mapping) and (
            len(value) > 4 or any(isinstance(v, Mapping) for v in value.values())
        ):
            yield label, ""
            yield from _fact_rows(value, indent + "  ")
        elif isinstance(value, list) and any(isinstance(item, Mapping) for item in value):
            yield label, ""
            yield from ((f"{indent}  {number}", _in_words(item)) for number, item in enumerate(value))
        else:
            yield label, _in_words(value)


def _in_words(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{str(name).replace('_', ' ')} {_in_words(item)}" for name, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_in_words, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(to_json(value))


def _describe_folder(workspace: Workspace, out: Output) -> None:
    documents = list(track(workspace.documents(), "Reading", len(workspace.files())))
    counts = Counter(document.format.name for document in documents)
    titles = {document.format.name: document.format.title for document in documents}
    size = sum(len(document.source) for document in documents)
    files = [
        {
            "file": relative_name(workspace, document.file),
            "format": document.format.name,
            "size": len(document.source),
        }
        for document in documents
    ]
    out.json({"format": "folder", "size": size, "formats": dict(counts.most_common()), "files": files})
    out.line(f"{workspace.path.name}: folder of {plural(len(files), 'file')}, {plural(size, 'byte')}")
    out.table((f"{count:>7,}", name, titles[name]) for name, count in counts.most_common())
