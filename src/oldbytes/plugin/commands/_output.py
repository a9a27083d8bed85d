"""Results on standard output, messages on standard error, and game text never as a terminal escape."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import cast

import click

from oldbytes.core import Problem, dump_json, plural, printable

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def format_problem(problem: Problem) -> str:
    severity = click.style(problem.severity, fg=_COLOURS[problem.severity], bold=True)
    code = click.style(f"[{problem.code}]", dim=True)
    return ": ".join(
        filter(None, [printable(problem.place), severity, f"{printable(problem.message)} {code}"])
    )


def _identity(problem: Mapping[str, object]) -> tuple[object, ...]:
    return tuple(map(problem.get, ("code", "message", "file", "where", "offset", "line")))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


class Output:
    """Prints a command's results, as text or as JSON.

    Give every result both ways: the one that was not asked for is dropped.
    """

    def __init__(self, *, as_json: bool) -> None:
        self.as_json = as_json
        self.warnings: list[Problem] = []
        """What `oldbytes.core.warn` has reported so far. It is already on standard error."""

    def json(self, facts: Mapping[str, object]) -> None:
        """The result under ``--json``. Its ``problems`` gain the warnings so far."""
        if not self.as_json:
            return
        own = cast("Sequence[Mapping[str, object]]", facts.get("problems", ()))
        listed = set(map(_identity, own))
        heard = (problem.to_json() for problem in self.warnings)
        # Lazily, since a lazy fact may still warn while it is printed.
        problems = chain((each for each in heard if _identity(each) not in listed), own)
        others = {name: fact for name, fact in facts.items() if name != "problems"}
        # Saying that colour is wanted spares click a search for escapes to strip.
        click.echo(dump_json(others | {"problems": problems}), nl=False, color=True)

    def line(self, text: str = "") -> None:
        """A line of the result without ``--json``."""
        if not self.as_json:
            click.echo(printable(text))

    def table(self, rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> None:
        """Aligned columns of the result without ``--json``."""
        if self.as_json:
            return
        cells = [
            [printable(str(cell)).replace("\n", "\\n") for cell in row] for row in (header, *rows) if row
        ]
        widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
        for number, row in enumerate(cells):
            line = "  ".join(
                cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
            )
            click.secho(line.rstrip(), bold=(number == 0 and bool(header)) or None)

    def say(self, text: str) -> None:
        """Tell the user something, on standard error."""
        click.echo(printable(text), err=True)

    def done(self, text: str, /, **facts: object) -> None:
        """End a command that wrote something: a sentence, or ``facts`` and the warnings as JSON."""
        self.json(facts)
        if not self.as_json:
            self.say(text)

    def problems(self, problems: Sequence[Problem], /, **facts: object) -> int:
        """Give problems as the result, and return the exit status: 1 if any is an error."""
        self.json({**facts, "problems": [problem.to_json() for problem in problems]})
        counts = Counter(problem.severity for problem in problems)
        if not self.as_json:
            for problem in problems:
                click.echo(format_problem(problem))
            tally = ", ".join(plural(count, severity) for severity, count in sorted(counts.items()))
            self.say(f"{tally}." if problems else "No problems.")
        return 1 if counts["error"] else 0
