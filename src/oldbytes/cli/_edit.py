"""The commands that change a file where it lies: set and do."""

from pathlib import Path

import click

from oldbytes.core import Document, NotFoundError, Operation, read_file
from oldbytes.core._internal import did_you_mean
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files, output_option
from oldbytes.plugin.commands._internal import save_edits

from ._completion_fields import complete_field, complete_operation, complete_value

_OUTPUT_HELP = "Write the changed file here, and leave FILE alone."


class _TakesNegativeNumbers(click.Command):
    """Lets a value such as -5 through, while a mistyped option is still refused."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        flags = {flag for parameter in self.get_params(ctx) for flag in parameter.opts}
        before_separator = args[: args.index("--")] if "--" in args else args
        unknown = [
            word for word in before_separator if word[:1] == "-" and word.partition("=")[0] not in flags
        ]
        ctx.ignore_unknown_options = all(word[1:2].isdigit() or word[1:2] == "." for word in unknown)
        return super().parse_args(ctx, args)


@command("set", cls=_TakesNegativeNumbers)
@click.argument("file", type=PATH)
@click.argument("field", shell_complete=complete_field)
@click.argument("value", shell_complete=complete_value)
@output_option(_OUTPUT_HELP)
@opens_files("set")
def set_command(file: Path, field: str, value: str, output: Path | None, opener: Opener, out: Output) -> None:
    """Change FIELD of FILE to VALUE, and whatever is derived from it.

    VALUE is a number (12, -3, 0x1F), true or false, a name, or text. Bytes are hex digits, or @PATH for
    the content of a file. A record or a list is JSON.
    """
    workspace = opener(file)
    node = workspace.document()[field]
    from_file = node.type.kind in ("bytes", "gap") and value.startswith("@")
    node.set(read_file(value[1:]) if from_file else value)
    sentence, facts = save_edits(workspace, output)
    out.done(sentence, where=field, **facts)


@command("do")
@click.argument("file", type=PATH)
@click.argument("operation", required=False, shell_complete=complete_operation)
@click.argument("arguments", nargs=-1, metavar="[NAME=VALUE]...")
@click.option(
    "--in",
    "member",
    metavar="MEMBER",
    shell_complete=complete_field,
    help="Work on this member of an archive.",
)
@output_option(_OUTPUT_HELP)
@opens_files("do")
def do_command(
    file: Path,
    operation: str | None,
    arguments: tuple[str, ...],
    member: str | None,
    output: Path | None,
    opener: Opener,
    out: Output,
) -> None:
    """Run a named OPERATION on FILE. Without one, list those that it has.

    An argument that takes bytes is given the path of a file:

    oldbytes do I_IF.RES replace_picture image=menu.png --in M_MAIN
    """
    workspace = opener(file)
    document = workspace.document()
    if member:
        document = document[member].open()
    if operation is None:
        _list_operations(document, out)
        return
    offered = document.operations()
    chosen = offered.get(operation.replace("-", "_"))
    if chosen is None:
        hint = did_you_mean(operation, offered) or f"; it has {', '.join(offered) or 'none'}"
        raise NotFoundError(f"it has no operation {operation}{hint}", file=document.name)
    chosen(dict(_parse_argument(chosen, text) for text in arguments))
    sentence, facts = save_edits(workspace, output)
    out.done(sentence, operation=chosen.name, **facts)


def _parse_argument(operation: Operation, text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise click.UsageError(f"expected NAME=VALUE, found {text!r}")
    name = name.replace("-", "_")
    takes_bytes = any(p.name == name and p.type.kind == "bytes" for p in operation.parameters)
    return name, read_file(value.removeprefix("@")) if takes_bytes else value


def _list_operations(document: Document, out: Output) -> None:
    described = []
    for operation in document.operations().values():
        parameters = [
            {
                "name": p.name,
                "required": p.required,
                "takes": "a file" if p.type.kind == "bytes" else p.type.expectation,
            }
            for p in operation.parameters
        ]
        described.append({"name": operation.name, "help": operation.help, "arguments": parameters})
        out.line(f"{operation.name}: {' '.join(operation.help.split())}")
        out.table(
            (f"  {p['name']}", f"{p['takes']}{'' if p['required'] else ' (optional)'}") for p in parameters
        )
    out.json({"operations": described})
    if not described:
        out.line(f"{document.name} has no operations of its own; use set.")
