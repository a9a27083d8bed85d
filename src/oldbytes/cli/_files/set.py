"""``oldbytes set``: changing one value where it lies."""

from pathlib import Path

import click

from oldbytes.core import read_file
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

from .field_completion import complete_field, complete_value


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
@output_option("Write the changed file here, and leave FILE alone.")
@allow_option
@opens_files("set")
def set_command(file: Path, field: str, value: str, output: Path | None, opener: Opener, out: Output) -> None:
    """Change FIELD of FILE to VALUE, and whatever is derived from it.

    VALUE is a number (12, -3, 0x1F), true or false, a name, or text. Bytes are hex digits, or @PATH for
    the content of a file. A record or a list is JSON.
    """
    workspace = opener(file, exclusive=output is None)
    node = workspace.document()[field]
    from_file = node.type.kind in ("bytes", "gap") and value.startswith("@")
    node.set(read_file(value[1:]) if from_file else value)
    sentence, facts = save_edits(workspace, output)
    out.done(sentence, where=field, **facts)
