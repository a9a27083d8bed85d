"""Writes the generated end of two reference pages, from the commands' help and from docstrings.

Run ``python -m tests.docs.references`` after changing a command, an ``__all__`` or a first sentence.
"""

import inspect
import re

import click

from oldbytes.cli._main import oldbytes as command_line
from tests.interface.surface import ROOT, is_ours, public_modules

MARKER = "<!-- The rest is written by: python -m tests.docs.references -->\n"
COMMON_FLAGS = {"--json", "--limit", "--debug"}


def first_sentence(text):
    paragraph = " ".join(inspect.cleandoc(text).partition("\n\n")[0].split())
    return re.split(r"(?<=\w\.|[`)]\.) (?=[A-Z`])", paragraph)[0].replace("``", "`")


def command_lines(words, command):
    # click keeps the help option of a command's first context, so this one has to know of -h too.
    context = click.Context(command, **command_line.context_settings)
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from command_lines([*words, name], command.get_command(context, name))
        return
    arguments = command.collect_usage_pieces(context)[1:]
    options = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
    flags = [flag for each in options for flag in (each.opts[0], *each.secondary_opts)]
    flags = [flag for flag in flags if flag not in COMMON_FLAGS]
    usage = f"- **`{' '.join([*words, *arguments])}`** {first_sentence(command.help)}"
    yield f"{usage} `{' '.join(flags)}`" if flags else usage


def can_have_docstring(thing):
    return (inspect.isclass(thing) or inspect.isfunction(thing)) and is_ours(thing)


def summary(thing):
    """Nothing where Python made the docstring up, as it does for a dataclass."""
    text = thing.__doc__ or ""
    return "" if text.startswith(f"{thing.__name__}(") else first_sentence(text)


def api_lines():
    listed = set()
    for module in public_modules():
        things = {name: getattr(module, name) for name in sorted(module.__all__, key=str.casefold)}
        things = {name: thing for name, thing in things.items() if (name, id(thing)) not in listed}
        listed |= {(name, id(thing)) for name, thing in things.items()}
        if not things:
            continue
        yield f"\n## `{module.__name__}`\n"
        described = {name: summary(thing) for name, thing in things.items() if can_have_docstring(thing)}
        yield from (f"- `{name}`: {text}" for name, text in described.items())
        if rest := ", ".join(f"`{name}`" for name in things if name not in described):
            yield f"- Constants and types: {rest}"


GENERATED = {"commands.md": lambda: command_lines([], command_line), "api.md": api_lines}


def path_of(name):
    return ROOT / "docs" / "reference" / name


def current_text(name):
    written_by_hand, _ = path_of(name).read_text(encoding="utf-8").split(MARKER)
    generated = "\n".join(GENERATED[name]()).strip()
    return f"{written_by_hand}{MARKER}\n{generated}\n"


if __name__ == "__main__":
    for name in GENERATED:
        path_of(name).write_text(current_text(name), encoding="utf-8", newline="\n")
