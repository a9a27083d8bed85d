"""All the guesses about one file."""

from oldbytes.core import track, uncovered

from ._directories import find_directory
from ._embedded import embedded
from ._entropy import blank_spans, high_entropy
from ._findings import Finding
from ._records import fixed_records
from ._text_runs import text_runs


def scan(data: bytes) -> list[Finding]:
    """What ``data`` seems to hold, in order. What is sure is not searched again for what is less so."""
    directory = find_directory(data)
    found = [*embedded(data), *([directory.finding()] if directory else [])]
    # A file that says nothing of its end may be followed by anything.
    sure = [each.span for each in found if each.facts.get("size_is_known", True)] + blank_spans(data)
    dense = [each for span in uncovered(sure, 0, len(data)) for each in high_entropy(data, *span)]
    rest = list(uncovered([*sure, *(each.span for each in dense)], 0, len(data)))
    for start, stop in track(rest, "Scanning"):
        found += text_runs(data, start, stop)
        found += fixed_records(data, start, stop, file_bytes=len(data))
    return sorted([*found, *dense], key=lambda finding: finding.offset)
