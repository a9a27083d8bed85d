"""Tab completion: what is offered, and what each real shell makes of it."""

import json
import os
import select
import shlex
import shutil
import subprocess
import sysconfig
from contextlib import chdir

import pytest

from oldbytes.cli._completion import answer_shell
from oldbytes.cli._main import oldbytes
from tests.cli.commands import COMMANDS, LEVEL, SET, flags


@pytest.fixture(scope="module")
def folder(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("completion")
    cli("demo", folder / "game")
    (folder / "my gäme").mkdir()
    shutil.copy(folder / SET, folder / "my gäme")
    (folder / "odd.json").write_bytes(b'{"safe": true, "$(date)": 1, "a b": 2, "x;y": 3}\0')
    return folder


@pytest.fixture
def offered(folder, capsys, monkeypatch):
    def offered(*words):
        monkeypatch.setenv("OLDBYTES_COMPLETE", "fish_complete")
        monkeypatch.setenv("COMP_WORDS", shlex.join(["oldbytes", *words[:-1]]))
        monkeypatch.setenv("COMP_CWORD", shlex.quote(words[-1]))
        with chdir(folder):
            answer_shell(oldbytes)
        lines = capsys.readouterr().out.strip().splitlines()
        return (
            "files"
            if "file," in lines
            else [line.partition("\t")[0].removeprefix("plain,") for line in lines]
        )

    return offered


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_offered(name, offered):
    *group, last = name.split()
    assert last in offered(*group, last[:2])
    assert set(offered(*group, last, "-")) == flags(COMMANDS[name]) | {"-h", "--help"}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["info", ""], "files"),
        (["info", "x", "--layout", ""], "files"),
        (["run", "x", "--font", ""], "files"),
        (["info", "x", "--limit", "me"], ["member-bytes="]),
        (["text", "import", "a", "b", "--transform=w"], ["--transform=western"]),
        (["get", SET, "UNIT.rows[0].na"], ["UNIT.rows[0].NAME"]),
        (["get", "odd.json", ""], ["safe"]),
        (["set", "odd.json", "safe", "f"], ["false"]),
        (["do", LEVEL, "re"], ["rename_actor", "reset"]),
        (["get", "nowhere", ""], []),
        (["get", SET, "NOTHING."], []),
        (["nothing", "--"], ["--debug", "--version", "--help"]),
    ],
)
def test_what_is_offered(words, expected, offered):
    assert offered(*words) == expected


def environment(folder):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    return os.environ | quiet | {"PATH": path, "HOME": str(folder), "TERM": "xterm", "LC_ALL": "C.UTF-8"}


# Ctrl+X Ctrl+B is bound to print the line, between two marks, and to clear it. The terminal's own line
# editing has no use for those keys, so they survive being typed before the shell is ready.
SHELLS = {
    "bash": (
        ["--norc", "-i"],
        'eval "$(oldbytes completion bash)"; '
        r"""bind -x '"\C-x\C-b": printf "\2%s\3" "$READLINE_LINE"; READLINE_LINE='; PS1=$'\2\3'""",
    ),
    "zsh": (
        ["-fi"],
        'autoload -U compinit; compinit -uD; eval "$(oldbytes completion zsh)"; bindkey -e; '
        r"""w() { printf '\2%s\3' "$BUFFER"; BUFFER= }; zle -N w; bindkey '^X^B' w; """
        r"zle-line-init() { printf '\2\3' }; zle -N zle-line-init",
    ),
    "fish": (
        ["--no-config", "-i"],
        "oldbytes completion fish | source; set fish_autosuggestion_enabled 0; "
        r"""bind \cx\cb 'printf "\2%s\3" (commandline); commandline ""'; """
        r"function fish_prompt; printf '\2\3'; end",
    ),
}
TYPED = {
    "unp": "unpack ",
    "dungeon convert a b --byte-order=l": "dungeon convert a b --byte-order=little ",
    "info my": "info my gäme/",
    "set a b c --output odd": "set a b c --output odd.json ",
    "get my\\ gäme/STD.SET UNIT.rows[0].NA": "get my gäme/STD.SET UNIT.rows[0].NAME ",
}


@pytest.mark.skipif(os.name != "posix", reason="it needs a POSIX terminal")
@pytest.mark.parametrize("shell", SHELLS)
def test_tab_in_a_real_shell(shell, folder, program):
    options, setup = SHELLS[shell]
    keyboard, terminal = os.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    words = [program("setsid"), "--ctty", program(shell), *options]
    process = subprocess.Popen(words, cwd=folder, env=environment(folder), **streams)

    def press(keys, wanted=b""):
        os.write(keyboard, keys.encode())
        seen = b""
        while b"\3" not in seen.partition(b"\2" + wanted)[2]:
            assert select.select([keyboard], [], [], 120)[0], seen
            seen += os.read(keyboard, 4096)
        return seen.partition(b"\2" + wanted)[2].partition(b"\3")[0].decode()

    try:
        press(setup + "\r")
        lines = {start: press(f"oldbytes {start}\t\x18\x02", b"oldbytes ") for start in TYPED}
    finally:
        process.kill()
        process.wait()
        os.close(keyboard)
        os.close(terminal)
    assert {start: line.replace("\\", "") for start, line in lines.items()} == TYPED
    assert lines["info my"] == "info my\\ gäme/"


if shutil.which("pwsh"):  # Debian has no PowerShell, so its absence is not a broken set-up.

    def test_tab_in_powershell(folder):
        script = """
            oldbytes completion powershell | Out-String | Invoke-Expression
            $field = "get 'my g$([char]0xE4)me/STD.SET' UNIT.rows[0].NA"
            foreach ($line in 'unp', 'text ', 'info odd', $field) {
                $line = "oldbytes $line"
                (TabExpansion2 $line $line.Length).CompletionMatches.ListItemText -join ','
            }
        """
        words = ["pwsh", "-NoProfile", "-Command", script]
        ran = subprocess.run(words, cwd=folder, env=environment(folder), capture_output=True, check=True)
        assert ran.stdout.split() == [b"unpack", b"export,import", b"odd.json", b"UNIT.rows[0].NAME"]


@pytest.mark.parametrize("count", [199, 200, 201])
def test_at_most_200_fields_are_offered(count, offered, tmp_path):
    names = [f"n{number}" for number in range(count)]
    (tmp_path / "many.json").write_text(json.dumps(dict.fromkeys(names, 0)) + "\0", "utf-8")
    assert offered("get", str(tmp_path / "many.json"), "") == names[:200]
