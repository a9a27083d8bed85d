"""Tab completion: the script for each shell, and the answers that it asks for.

Click finds the candidates. The scripts are our own, because click's split a word at a Windows path's
backslashes and treat a field's brackets as a pattern. A script names its shell in OLDBYTES_COMPLETE and
gives the words in OLDBYTES_WORDS, a line each, since PowerShell does not pass arguments on unchanged.
The answer is "files" for the shell's own path completion, or "words" and then a candidate on each line,
with a tab before its help.
"""

import json
import shlex
from collections.abc import Mapping
from contextlib import suppress

import click
from click.shell_completion import ShellComplete

from oldbytes.plugin.commands import command

_SCRIPTS = {
    "bash": r"""
_oldbytes() {
    local kind candidate
    COMPREPLY=()
    {
        IFS= read -r kind
        while IFS=$'\t\r' read -r candidate _; do COMPREPLY+=("$candidate"); done
    } < <(OLDBYTES_COMPLETE=bash OLDBYTES_WORDS="$2"$'\n'"${COMP_LINE:0:COMP_POINT}" oldbytes 2>/dev/null)
    if [[ $kind == files* ]]; then compopt -o default 2>/dev/null; fi
    if [[ ${COMPREPLY[0]} == *= ]]; then compopt -o nospace 2>/dev/null; fi
    return 0
}
complete -F _oldbytes oldbytes
""",
    "zsh": r"""
#compdef oldbytes
_oldbytes() {
    local line
    local -a typed answer described ending
    typed=("${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}")
    answer=("${(@f)$(OLDBYTES_COMPLETE=zsh OLDBYTES_WORDS="${(pj:\n:)typed}" oldbytes 2>/dev/null)}")
    if [[ $answer[1] == files ]]; then
        compset -P '--[a-z-]##='
        _files
        return
    fi
    for line in "${(@)answer[2,-1]}"; do described+=("${${line%$'\t'}/$'\t'/:}"); done
    [[ $described[1] == *= ]] && ending=(-S '')
    _describe -V oldbytes described -M 'm:{a-zA-Z}={A-Za-z}' "${ending[@]}"
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _oldbytes "$@"; else compdef _oldbytes oldbytes; fi
""",
    "fish": r"""
function __oldbytes_has_words
    set -l typed (commandline -opc)[2..-1] (commandline -ct | string unescape | string collect --allow-empty)
    set -lx OLDBYTES_COMPLETE fish
    set -lx OLDBYTES_WORDS (printf '%s\n' $typed | string collect --no-trim-newlines)
    set -g __oldbytes_answer (oldbytes 2>/dev/null)
    test "$__oldbytes_answer[1]" != files
end
complete --command oldbytes --erase
complete --command oldbytes --condition __oldbytes_has_words --no-files --keep-order \
    --arguments '(string join \\n -- $__oldbytes_answer[2..-1])'
""",
    "powershell": r"""
Register-ArgumentCompleter -Native -CommandName oldbytes, oldbytes.exe -ScriptBlock {
    param($word, $command, $cursor)
    $typed = @($command.CommandElements | Select-Object -Skip 1 |
        Where-Object { $_.Extent.StartOffset -lt $cursor })
    $words = @($typed | ForEach-Object { if ($_.Value -is [string]) { $_.Value } else { $_.Extent.Text } })
    if (-not $typed -or $typed[-1].Extent.EndOffset -lt $cursor) { $words += '' }
    $status = $global:LASTEXITCODE
    try {
        $env:OLDBYTES_COMPLETE = 'powershell'
        $env:OLDBYTES_WORDS = $words -join "`n"
        $answer = & $command.GetCommandName() 2>$null | ConvertFrom-Json
    } finally {
        Remove-Item Env:OLDBYTES_COMPLETE, Env:OLDBYTES_WORDS -ErrorAction Ignore
        $global:LASTEXITCODE = $status
    }
    # Given no candidates, PowerShell completes paths.
    foreach ($line in $answer | Select-Object -Skip 1) {
        $text, $help = $line -split "`t"
        $quoted = if ($text -match '^[\w.=+\[\]-]+$') { $text } else { "'$($text -replace "'", "''")'" }
        if (-not $help) { $help = $text }
        [System.Management.Automation.CompletionResult]::new($quoted, $text, 'ParameterValue', $help)
    }
}
""",
}


@command("completion")
@click.argument("shell", type=click.Choice(list(_SCRIPTS), case_sensitive=False))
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
    click.echo(_SCRIPTS[shell].lstrip().encode(), nl=False)


def answer_shell(root: click.Command, environment: Mapping[str, str]) -> None:
    """Print what may follow the words in ``environment``."""
    shell, text = environment["OLDBYTES_COMPLETE"], environment.get("OLDBYTES_WORDS", "")
    if shell == "bash":
        lines = _answer_bash(root, text)
    else:
        lines = _answer(root, (text.removesuffix("\n") if shell == "fish" else text).split("\n"))
    # PowerShell decodes a program's output by the console's code page, so it gets ASCII.
    click.echo((json.dumps(lines) if shell == "powershell" else "\n".join(lines)).encode(errors="replace"))


def _answer(root: click.Command, words: list[str]) -> list[str]:
    *before, word = words
    try:
        items = ShellComplete(root, {}, "oldbytes", "").get_completions(before, word)
    except Exception:  # A half-typed line can be wrong in any way, and Tab is no place to say so.
        return ["words"]
    if any(item.type in ("file", "dir") for item in items):
        return ["files"]
    flag = word.partition("=")[0] + "=" if word.startswith("--") and "=" in word else ""
    return ["words", *(f"{flag}{item.value}\t{' '.join((item.help or '').split())}" for item in items)]


def _answer_bash(root: click.Command, text: str) -> list[str]:
    """Bash gives the raw line, and replaces only ``ending``: what follows the last ``=``, ``:`` or quote."""
    ending, _, line = text.partition("\n")
    words = _split(line)[1:] or [""]
    kind, *candidates = _answer(root, words)
    word = words[-1]
    if word.endswith(ending):
        return [kind, *(each[len(word) - len(ending) :] for each in candidates)]
    return [kind, *(ending + each[len(word) :] for each in candidates if each.startswith(word))]


def _split(line: str) -> list[str]:
    """The words of a line whose last one may be empty, or lack its closing quote."""
    for closing in ("", "'", '"'):
        with suppress(ValueError):
            *words, last = shlex.split(f"{line}_{closing}")
            return [*words, last[:-1]]
    return []
