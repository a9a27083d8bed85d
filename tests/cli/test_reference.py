"""docs/commands.md names every command, argument, option and limit, and nothing that is not there."""

import re
from dataclasses import asdict

import click
import pytest

from oldbytes.core import limits
from oldbytes.plugin.commands._opener import GameOption
from tests.cli.commands import COMMANDS, PAGE, flags, options, rows

FLAG = re.compile(r"(?<![\w-])(?:--[a-z][a-z-]*|-[a-zA-Z]\b)")
EVERYWHERE = {"--debug", "--limit", "--json", "--output"}
LAYOUT = {"--layout", "--offset", "--endian"}


def tabled_flags(after):
    """Those in the first column of the table that follows the words ``after``."""
    table = re.search(r"(?m)(^\|.*\n)+", PAGE[PAGE.index(after) :])[0]
    return {flag for row in table.splitlines()[2:] for flag in FLAG.findall(row.split("|")[1])}


def test_the_page_has_a_row_for_each_command():
    assert set(rows()) == set(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_row_has_its_commands_arguments_and_options(name):
    command, (usage, does, _) = COMMANDS[name], rows()[name]
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    words = [
        each.metavar or (each.name.upper() if each.required else f"[{each.name.upper()}]")
        for each in arguments
    ]
    assert usage.split()[len(name.split()) :][: len(words)] == words
    of_games = {each.opts[0] for each in options(command) if isinstance(each, GameOption)}
    own = flags(command) - of_games - EVERYWHERE - (LAYOUT if flags(command) >= LAYOUT else set())
    start = tabled_flags("`START` stands for") if " START" in usage else set()
    assert {*FLAG.findall(usage + does), *start} == own
    assert of_games <= tabled_flags("A game can also add options")


def test_the_limits_are_those_on_the_page():
    units = {"": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}
    found = re.findall(r"(?m)^\| `([a-z-]+)` \| ([\d,]+) ?(\w*) \|", PAGE.partition("\n## Limits")[2])
    assert {
        name.replace("-", "_"): int(n.replace(",", "")) * units[unit] for name, n, unit in found
    } == asdict(limits)
