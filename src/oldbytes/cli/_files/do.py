"""``oldbytes do``: running a file's named operations."""

from pathlib import Path

import click

from oldbytes.core import Document, NotFoundError, Operation, did_you_mean, read_file
from oldbytes.plugin.commands import (
    PATH,
    Opener,
    Output,
    allow_option,
    command,
    opens_files,
    output_option,
    save_edits,
)

from .field_completion import complete_field, complete_operation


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
@output_option("Write the changed file here, and leave FILE alone.")
@allow_option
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
    workspace = opener(file, exclusive=operation is not None and output is None)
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
