"""How the text commands show progress and problems."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, astuple

import click

from oldbytes.core import Problem, listening, warn
from oldbytes.plugin.commands import (
    Output,
)
from oldbytes.translate import (
    Progress,
)
from oldbytes.translate._folding import folded

skip_option = click.option(
    "--skip-errors", is_flag=True, help="Leave messages with errors alone, and put in the rest."
)
all_option = click.option(
    "--all", "show_all", is_flag=True, help="List every problem, however many are alike."
)


@contextmanager
def reported(out: Output, *, show_all: bool) -> Iterator[list[Problem]]:
    """Gather the block's problems. Errors are shown last, where they are seen; JSON has every one."""
    problems: list[Problem] = []
    # A game's messages are a million small objects that all stay, so a search for garbage is futile.
    gc.disable()
    try:
        with listening(problems.append):
            yield problems
    finally:
        gc.enable()
        problems[:] = dict.fromkeys(problems)
        shown, earlier = problems if show_all else folded(problems), list(out.warnings)
        for problem in sorted(shown, key=lambda each: each.severity == "error"):
            warn(problem)
        out.warnings[:] = [*earlier, *problems]
        if len(shown) < len(problems) and not out.as_json:
            out.say(f"--all lists all {len(problems):,} problems.")


def count_errors(problems: Sequence[Problem]) -> int:
    return sum(problem.severity == "error" for problem in problems)


def report_progress(progress: Sequence[Progress], out: Output) -> dict[str, object]:
    total = Progress(
        "all", sum(each.messages for each in progress), sum(each.translated for each in progress)
    )
    if total.translated:
        rows = [*progress, total] if len(progress) > 1 else progress
        out.table(
            (
                (group, f"{done:,} of {count:,}", f"{100 * done // count}%")
                for group, count, done in map(astuple, rows)
            ),
            ("group", "translated", ""),
        )
    return {
        "messages": total.messages,
        "translated": total.translated,
        "progress": [asdict(each) for each in progress],
    }
