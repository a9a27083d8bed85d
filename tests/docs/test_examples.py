"""Runs the examples of the manual: each page from top to bottom, in a fresh folder.

- ``python`` blocks share one namespace. One that starts with ``>>>`` is a doctest.
- ``console`` blocks hold ``$ oldbytes ...`` lines with their output, where ``...`` matches anything and
  no output is not checked. A last line ``[exit 1]`` states the status. ``< FILE`` feeds standard input.
- A block marked ``file=NAME`` is written to that file.
  A reader does not see the mark, so the prose names it too.
"""

import doctest
import re
import shlex
import sys
import types
from pathlib import Path

import pytest
from click.testing import CliRunner

from oldbytes.cli._main import oldbytes

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^( *)```(\w*)(?: +file=(\S+))?\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def examples(page):
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        indent, language, file, body = block.groups()
        if file or language in ("python", "console"):
            line = text.count("\n", 0, block.start()) + 1
            yield line, language, file, re.sub(f"(?m)^{indent}", "", body)


def run_console(body, place):
    for entry in re.split(r"(?m)^\$ ", body.replace("\\\n", " "))[1:]:
        command, _, expected = entry.partition("\n")
        words = shlex.split(command, comments=True)
        assert words[0] == "oldbytes", f"{place}: only oldbytes runs in a console block; use sh for {command}"
        stdin = None
        if words[-2:-1] == ["<"]:
            stdin, words = Path(words[-1]).read_bytes(), words[:-2]
        stated = re.search(r"(?m)^\[exit (\d)\]\s*\Z", expected)
        expected = expected[: stated.start()] if stated else expected
        result = CliRunner().invoke(oldbytes, words[1:], input=stdin, catch_exceptions=False)
        report = f"{place}: $ {command}\n{result.output}"
        assert result.exit_code == (int(stated[1]) if stated else 0), report
        if expected.strip():
            assert doctest.OutputChecker().check_output(expected, result.output, LOOSELY), report


def run_python(body, namespace, page, line):
    if not body.startswith(">>>"):
        exec(compile("\n" * line + body, str(page), "exec"), namespace)
        return
    test = doctest.DocTestParser().get_doctest(body, namespace, page.name, str(page), line)
    report = []
    failed, _ = doctest.DocTestRunner(optionflags=LOOSELY).run(test, out=report.append, clear_globs=False)
    assert not failed, "".join(report)
    namespace.update(test.globs)


def test_brackets_in_commands_are_quoted_as_zsh_needs():
    unquoted = [
        f"{page.name}: {command}"
        for page in PAGES
        for block in BLOCK.finditer(page.read_text(encoding="utf-8"))
        for command in re.findall(r"(?m)^ *(?:\$ )?oldbytes .*", block[0])
        if "[" in re.sub(r"(['\"]).*?\1", "", command)
    ]
    assert unquoted == []


def test_the_prose_names_each_file_that_a_reader_has_to_save():
    unnamed = [
        f"{page.name}:{line}: {file}"
        for page in PAGES
        for line, _, file, _ in examples(page)
        if file and Path(file).name not in BLOCK.sub("", page.read_text(encoding="utf-8"))
    ]
    assert unnamed == []


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.stem)
def test_examples_do_what_they_say(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    module = types.ModuleType("manual")
    monkeypatch.setitem(sys.modules, "manual", module)
    written = []
    for line, language, file, body in examples(page):
        if file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(body, encoding="utf-8")
            sys.path_importer_cache.pop(str(tmp_path), None)
            written.append(Path(file).stem)
        elif language == "console":
            run_console(body, f"{page.name}:{line}")
        else:
            run_python(body, vars(module), page, line)
    for name in written:
        if str(getattr(sys.modules.get(name), "__file__", "")).startswith(str(tmp_path)):
            del sys.modules[name]
