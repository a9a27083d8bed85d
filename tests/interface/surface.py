"""Lists what oldbytes offers by name, and the part of that which the manual shows.

The shown part is what a release promises. At a release, ``python -m tests.interface.surface`` adds it to
``promised.txt``.
"""

import ast
import inspect
import re
import textwrap
from importlib import import_module
from pathlib import Path

import click

import oldbytes
from oldbytes.cli._main import oldbytes as command_line
from oldbytes.core import Lazy
from oldbytes.plugin._registry import installed_formats
from tests.interface.codes import codes

PINNED = Path(__file__).with_name("promised.txt")
ROOT = PINNED.parents[2]
PACKAGE = Path(oldbytes.__file__).parent


def module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


def public_modules():
    names = sorted(map(module_name, PACKAGE.rglob("*.py")))
    return [import_module(name) for name in names if "._" not in name]


def public_objects():
    """Each name of an ``__all__``, with its module in front."""
    return {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in public_modules()
        for name in getattr(module, "__all__", ())
    }


def is_ours(thing):
    return getattr(thing, "__module__", "").partition(".")[0] == "oldbytes"


def _attributes(cls):
    """The names that the class's own source declares, or assigns to ``self``."""
    try:
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(cls))).body
    except OSError:
        return []
    declared = [node.target.id for node in definition.body if isinstance(node, ast.AnnAssign)]
    return declared + [
        node.attr
        for node in ast.walk(definition)
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and getattr(node.value, "id", None) == "self"
    ]


def members(cls):
    found = set()
    for owner in filter(is_ours, cls.__mro__):
        found |= {*_attributes(owner), *vars(owner)}
    return {name for name in found if name[0] != "_"}


def _python_names():
    for name, thing in public_objects().items():
        owner = name.rpartition(".")[2]
        yield name, {owner}
        if inspect.isclass(thing):
            yield from ((f"{name}.{member}", {owner, member}) for member in members(thing))


def _commands(words, command):
    yield " ".join(["$ oldbytes", *words]), set(words)
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            for flag in (*option.opts, *option.secondary_opts):
                yield " ".join(["$ oldbytes", *words, flag]), {*words, flag}
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _commands([*words, name], command.get_command(context, name))


def _formats():
    for each in installed_formats():
        yield f"format {each.name}", {each.name}
        document = each.document.load() if isinstance(each.document, Lazy) else each.document
        for name, _ in inspect.getmembers(document, lambda value: hasattr(value, "_oldbytes_operation")):
            yield f"format {each.name}: do {name}", {name}


def offered():
    """Each name, with the words that a page must have in its code in order to show it."""
    named = [*_python_names(), *_commands([], command_line), *_formats()]
    return dict(named) | {f"code {code}": {code} for code in codes(PACKAGE)}


def pages():
    """The manual, without the page that is about the engine's private modules."""
    found = (page for page in (ROOT / "docs").rglob("*.md") if page.name != "layout-engine.md")
    return [page.read_text(encoding="utf-8") for page in found]


def shown():
    code = (" ".join(re.findall(r"```.*?```|`[^`]+`", page, re.DOTALL)) for page in pages())
    words = [{*re.findall(r"\w+", text), *re.findall(r"[\w/-]+", text)} for text in code]
    return sorted(name for name, needed in offered().items() if any(needed <= page for page in words))


def promised():
    """A line such as ``a.{b,c}`` stands for ``a.b`` and ``a.c``."""
    lines = re.findall(r"(.*)\{(.*)\}", PINNED.read_text(encoding="utf-8"))
    return {start + end for start, ends in lines for end in ends.split(",")}


if __name__ == "__main__":
    lines = {}
    for name in sorted({*promised(), *shown()}):
        start, last = re.fullmatch(r"(.*[. ])(.+)", name).groups()
        lines.setdefault(start, []).append(last)
    text = "".join(f"{start}{{{','.join(ends)}}}\n" for start, ends in lines.items())
    PINNED.write_text(text, encoding="utf-8", newline="\n")
