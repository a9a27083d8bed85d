"""Scanning a file that nobody knows."""

import json
import zlib

from fuzz.harness import Target, must_succeed
from oldbytes.scan import guess_declaration, scan
from tests.scan.archives import archive


def unknown_file(name, content, scratch):
    findings = scan(content)
    assert all(0 <= each.offset <= each.offset + each.size <= len(content) for each in findings)
    json.dumps([each.to_json() for each in findings])
    module = {"__name__": "guessed"}
    with must_succeed("the guessed declaration"):
        exec(guess_declaration(content, findings), module)
        assert module["Guess"].parse(content).build() == content


def _files():
    small = {f"archive-{seed}": made.data for seed in range(24) if len((made := archive(seed)).data) < 4000}
    return small | {"streams": b"RIFF\4\0\0\0WAVE" + zlib.compress(b"Some words to be found here. " * 9)}


TARGETS = {"scan": Target(_files, unknown_file)}
