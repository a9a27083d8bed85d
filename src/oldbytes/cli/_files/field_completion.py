"""What Tab offers from inside a file: fields, their values, and operations."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import click

from oldbytes.core import HasMembers, Node, Workspace
from oldbytes.plugin._opening import open_workspace
from oldbytes.plugin.commands._opener import opener_keywords

_MOST = 200
_NAME = re.compile(r"\w[\w-]*")
_BRACKETED_NAME = re.compile(r"[\w.+-]+")
"""A game's names are data, so only those that no shell acts on are put on a command line."""
_LAST_STEP = re.compile(r"""(?:\[[^\[\]]*\]?|\.?[\w-]*)$""")


@contextmanager
def _opened(context: click.Context) -> Iterator[Workspace]:
    keywords = opener_keywords(context.params)
    if "layout" in keywords:
        keywords["layout"] = os.path.expanduser(keywords["layout"])
    path = context.params.get("file") or context.params["path"]
    with open_workspace(os.path.expanduser(path), **keywords) as workspace:
        yield workspace


def complete_field(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    last = _LAST_STEP.search(start)
    assert last is not None
    with _opened(context) as workspace:
        document = workspace.document()
        found = _paths(document[start[: last.start()]], start[: last.start()], last[0])
        # With its fields beside it, a lone record is completed without the space that would end the word.
        return found + _paths(document[found[0]], found[0], "") if len(found) == 1 else found


def _paths(node: Node, path: str, typed: str) -> list[str]:
    if node.type.kind == "bytes" and node.document.member_format(node):
        node = node.open().root
    steps = (step if path else step.removeprefix(".") for step in _steps(node, typed))
    fitting = (path + step for step in steps if step.casefold().startswith(typed.casefold()))
    return list(dict.fromkeys(islice(fitting, _MOST)))


def _steps(node: Node, typed: str) -> Iterator[str]:
    archive = node.document.ability(HasMembers) if node.parent is None else None
    names = [member.name for member in archive.members()] if archive else []
    if node.type.kind == "list":
        yield from (f"[{position}]" for position in range(len(node.children)))
    else:
        names = [*(child.name for child in node if child.type.kind != "gap"), *names]
    quote = typed[1:2] if typed[:2] in ('["', "['") else ""
    for name in names:
        if _NAME.fullmatch(name) and not typed.startswith("["):
            yield f".{name}"
        elif _BRACKETED_NAME.fullmatch(name) and (quote or not name.lstrip("-").isdigit()):
            yield f"[{quote}{name}{quote}]"


def complete_value(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    with _opened(context) as workspace:
        kind = workspace.document()[context.params["field"]].type
    names = ["true", "false"] if kind.kind == "bool" else list(kind.choices)
    return [name for name in names if _NAME.fullmatch(name) and name.casefold().startswith(start.casefold())]


def complete_operation(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    with _opened(context) as workspace:
        document = workspace.document()
        if member := context.params["member"]:
            document = document[member].open()
        return [name for name in document.operations() if name.startswith(start)]
