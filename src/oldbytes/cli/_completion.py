"""Tab completion. Click supplies the scripts and the candidates; this mends where they fall short."""

import os
import re
from contextlib import suppress

import click
from click.shell_completion import (
    BashComplete,
    CompletionItem,
    FishComplete,
    ShellComplete,
    ZshComplete,
    split_arg_string,
)

from oldbytes.plugin.commands import command

_VARIABLE = "OLDBYTES_COMPLETE"


class _Bash(BashComplete):
    def get_completion_args(self) -> tuple[list[str], str]:
        """Bash makes words of ``=`` and ``:``, as in ``--layout=game.py:Save``. They come a line each."""
        typed = [*os.environ["COMP_WORDS"].split("\n"), ""][1 : int(os.environ["COMP_CWORD"]) + 1]
        joined = re.sub(r"\n([=:])(\n|$)", r"\1", "\n".join(typed))
        *before, word = ("".join(split_arg_string(each)) for each in joined.split("\n"))
        return before, word


class _WholeWords(ShellComplete):
    """For the shells that replace all of ``--option=value``, where click offers only the value."""

    def get_completions(self, args: list[str], incomplete: str) -> list[CompletionItem]:
        flag = "".join(re.findall(r"^--[\w-]+=", incomplete))
        items = super().get_completions(args, incomplete)
        return [CompletionItem(flag + each.value, each.type, each.help) for each in items]


class _Zsh(_WholeWords, ZshComplete):
    pass


class _Fish(_WholeWords, FishComplete):
    pass


class _PowerShell(_WholeWords):
    """Click's own script loses the backslashes of a path, and does not quote one that has spaces."""

    source_template = r"""
Register-ArgumentCompleter -Native -CommandName oldbytes, oldbytes.exe -ScriptBlock {
    param($word, $command, $cursor)
    $typed = @($command.CommandElements | Select-Object -Skip 1 |
        Where-Object { $_.Extent.StartOffset -lt $cursor })
    $words = @($typed | ForEach-Object { if ($_.Value -is [string]) { $_.Value } else { $_.Extent.Text } })
    if (-not $typed -or $typed[-1].Extent.EndOffset -lt $cursor) { $words += '' }
    $status = $global:LASTEXITCODE
    try {
        $env:OLDBYTES_COMPLETE = 'powershell_complete'
        $env:OLDBYTES_WORDS = $words -join "`n"
        $answer = & $command.GetCommandName() 2>$null
    } finally {
        Remove-Item Env:OLDBYTES_COMPLETE, Env:OLDBYTES_WORDS -ErrorAction Ignore
        $global:LASTEXITCODE = $status
    }
    # Given no candidates, PowerShell completes paths.
    foreach ($line in $answer | Where-Object { $_ }) {
        $text, $help = [regex]::Unescape($line) -split "`t"
        $quoted = if ($text -match '^[\w.=+\[\]-]+$') { $text } else { "'$($text -replace "'", "''")'" }
        [System.Management.Automation.CompletionResult]::new($quoted, $text, 'ParameterValue', $help)
    }
}
"""

    def get_completion_args(self) -> tuple[list[str], str]:
        *before, word = os.environ.get("OLDBYTES_WORDS", "").split("\n")
        return before, word

    def format_completion(self, item: CompletionItem) -> str:
        """In ASCII, since PowerShell decodes a program's output by the console's code page."""
        line = f"{item.value}\t{item.help or item.value}" if item.type == "plain" else ""
        return re.sub(r"[^ -\[\]-~]", lambda match: f"\\u{ord(match[0]):04x}", line)


_SHELLS: dict[str, type[ShellComplete]] = {
    "bash": _Bash,
    "zsh": _Zsh,
    "fish": _Fish,
    "powershell": _PowerShell,
}


@command("completion")
@click.argument("shell", type=click.Choice(list(_SHELLS), case_sensitive=False))
def completion_command(shell: str) -> None:
    """Print the script that makes Tab complete commands, options, paths and fields.

    \b
    Put one of these lines in the shell's start-up file:
      $PROFILE     oldbytes completion powershell | Out-String | Invoke-Expression
      ~/.bashrc    eval "$(oldbytes completion bash)"
      ~/.zshrc     eval "$(oldbytes completion zsh)"     (after compinit)
      config.fish  oldbytes completion fish | source
    """
    # As bytes, since bash on Windows takes a carriage return for part of a word.
    click.echo(
        _SHELLS[shell](completion_command, {}, "oldbytes", _VARIABLE).source().lstrip().encode(), nl=False
    )


def answer_shell(root: click.Command) -> None:
    """Print what may follow the words that the shell's script has put in the environment."""
    with suppress(Exception):  # A half-typed line can be wrong in any way, and Tab is no place to say so.
        shell = _SHELLS[os.environ[_VARIABLE].removesuffix("_complete")]
        click.echo(shell(root, {}, "oldbytes", _VARIABLE).complete().encode(errors="replace"))
