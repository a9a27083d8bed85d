"""The commands that look: info, get, check and diff."""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import click

from oldbytes.core import Difference, Document, HasMembers, Repairable, UnsupportedError, Workspace, track
from oldbytes.core._internal import diff, dump_json, plural, relative_name, to_json
from oldbytes.plugin.commands import PATH, Opener, Output, command, force_option, opens_files, output_option
from oldbytes.plugin.commands._internal import print_json, save_edits

from ._completion_fields import complete_field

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
    facts["size"] = plural(len(document.source), "byte")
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


@command("get")
@click.argument("file", type=PATH)
@click.argument("field", default="", shell_complete=complete_field)
@opens_files("get")
def get_command(file: Path, field: str, opener: Opener, out: Output) -> None:
    """Print the value of FIELD, or of the whole FILE. Bytes are printed as hex digits.

    A field is a path such as things.door[0].button or ["SWRD-1"].width; it goes on into archives.
    """
    node = opener(file).document()[field]
    value = to_json(node.value)
    if out.as_json:
        print_json(value)
    else:
        text = value if isinstance(value, str) else dump_json(value).rstrip("\n")
        out.line(f"{text}  ({node.label})" if node.label and sys.stdout.isatty() else text)


@command("check")
@click.argument("path", type=PATH)
@click.option("--fix", is_flag=True, help="Repair what has one safe cure, and say what changed.")
@output_option("With --fix: write the repaired copy here, and leave PATH alone.")
@force_option
@opens_files("check")
def check_command(
    path: Path, fix: bool, output: Path | None, force: bool, opener: Opener, out: Output
) -> int:
    """Find the faults in a file, or in and between the files of a folder.

    The exit status is 1 if there is an error; warnings and notes leave it 0.
    """
    if output and not fix:
        raise click.UsageError("-o goes with --fix")
    workspace = opener(path)
    if not fix:
        return out.problems(workspace.check())
    repairs = _repair(workspace)
    sentence, facts = save_edits(workspace, output, force=force)
    for repair in repairs:
        out.line(f"{repair['file']}: fixed: {repair['message']}")
    if (repairs or output) and not out.as_json:
        out.say(sentence)
    return out.problems(workspace.check(), repairs=repairs, **facts)


def _repair(workspace: Workspace) -> list[dict[str, str]]:
    repairable = [
        (found.file, able) for found in workspace.documents() if (able := found.ability(Repairable))
    ]
    if not repairable:
        raise UnsupportedError(
            "oldbytes has no repairs for this format; run check without --fix", file=workspace.path.name
        )
    with workspace.edit("Repair"):
        return [{"file": file, "message": message} for file, able in repairable for message in able.repair()]


@command("diff")
@click.argument("a", type=PATH)
@click.argument("b", type=PATH)
@opens_files("diff")
def diff_command(a: Path, b: Path, opener: Opener, out: Output) -> int:
    """List what differs between two files or two folders, by field. The exit status is 1 if anything does."""
    old, new = opener(a, any_format=True), opener(b, any_format=True)
    if old.is_folder != new.is_folder:
        raise UnsupportedError(f"one of {a} and {b} is a folder and the other a file; give two of a kind")
    differences = list(diff(old, new))
    out.json({"differences": [difference.to_json() for difference in differences]})
    for difference in differences:
        place = [difference.file if new.is_folder else "", difference.where]
        out.line(": ".join(filter(None, [*place, _describe_difference(difference)])))
    if not out.as_json:
        out.say(f"{plural(len(differences), 'difference')}." if differences else "No differences.")
    return 1 if differences else 0


def _describe_difference(difference: Difference) -> str:
    old, new = (json.dumps(to_json(value), ensure_ascii=False) for value in (difference.old, difference.new))
    if difference.kind == "changed":
        return difference.detail or f"{old} -> {new}"
    value = new if difference.kind == "added" else old
    return difference.kind if value == "null" else f"{difference.kind} {value}"
