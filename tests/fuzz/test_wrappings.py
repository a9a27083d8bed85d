"""A save's stored wrappings cannot ask for more than a save could have had."""

import pytest

from fuzz.targets import TARGETS
from oldbytes import FormatError


def test_base64_lines_end_only_as_lines_do(tmp_path):
    """A long line end after every character would multiply the size."""
    target, seed = TARGETS["pack-gamemaker"], "scores.dat:scores.dat.wrappings"
    narrow = target.seeds[seed].replace(b'"width": 0', b'"width": 1')
    target.run(seed, narrow.replace(b'"line_end": ""', b'"line_end": "0d0a"'), tmp_path / "sound")
    with pytest.raises(FormatError, match="expected a wrapping as unpack wrote it"):
        target.run(seed, narrow.replace(b'"line_end": ""', b'"line_end": "0a0a0a"'), tmp_path / "long")
