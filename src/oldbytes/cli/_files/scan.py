"""``oldbytes scan``: what an unknown file seems to hold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from oldbytes.core import ConflictError, located, plural, read_file, write_file
from oldbytes.plugin.commands import PATH, Output, command
from oldbytes.scan import Finding, guess_declaration, scan

_SHOWN_OF_A_KIND = 8


@command("scan")
@click.argument("file", type=PATH)
@click.option(
    "--declare", "output", metavar="OUT.py", type=PATH, help="Write a first declaration, called Guess."
)
@click.option("--all", "everything", is_flag=True, help="List every finding, not the largest of each kind.")
@click.option("--force", is_flag=True, help="Replace an OUT.py that is there, keeping a backup.")
def scan_command(file: Path, output: Path | None, everything: bool, force: bool, out: Output) -> None:
    """Guess what FILE holds: a directory of members, other files, compressed streams, text and records."""
    if output and output.exists() and not force:
        raise ConflictError(
            "it is there already, and may hold your edits; --force replaces it", file=str(output)
        )
    with located(file=str(file)):
        data = read_file(file)
        findings = scan(data)
        if output:
            write_file(output, guess_declaration(data, findings).encode())
    out.json({"findings": [each.to_json() for each in findings], "output": output and str(output)})
    for line in _lines(findings, None if everything else _SHOWN_OF_A_KIND):
        out.line(line)
    has_table = any(each.kind == "table" for each in findings)
    if output and not out.as_json:
        step = f"unpack {file} FOLDER" if has_table else f"show {file}"
        out.say(f"Wrote {output}. Try: oldbytes {step} --layout {output}:Guess")
    elif has_table and not out.as_json:
        out.say("--declare OUT.py writes a declaration that unpacks the members.")


def _lines(findings: Sequence[Finding], most: int | None) -> Iterator[str]:
    counts: Counter[str] = Counter()
    shown = []
    for finding in sorted(findings, key=lambda finding: -finding.size):
        counts[finding.kind] += 1
        if most is None or counts[finding.kind] <= most:
            shown.append(finding)
    for finding in sorted(shown, key=lambda finding: (finding.kind != "table", finding.offset)):
        yield f"{finding.offset:08x} {plural(finding.size, 'byte'):>17}  {finding.what}"
        yield f"{'':28}{finding.evidence}"
    if more := [f"{count - most:,} {kind}" for kind, count in counts.items() if most and count > most]:
        yield f"And smaller ones, which --all lists: {', '.join(more)}."
    if not findings:
        yield "Nothing found."
