"""Pictures, judged by rlvm."""

import numpy as np
import pytest
from PIL import Image

import oldbytes
from oldbytes.debug import Setup, open_machine, run


def assert_alike(ours, theirs):
    difference = np.abs(ours.astype(int) - np.asarray(theirs)[..., :3]).max(axis=2)
    assert difference.max() <= 2, (
        f"{(difference > 2).sum()} pixels differ, from {np.argwhere(difference > 2)[0]}"
    )


@pytest.mark.parametrize("scene", range(1, 11))
def test_the_corpus_scenes(corpus, scene):
    folder = corpus / "reallive-media/scenes"
    with oldbytes.open(folder / "game") as game:
        machine = open_machine(game, Setup(scene=scene))
        result = run(machine, lambda wait: None)
        assert (list(result.printed), result.problems, result.skipped) == (["ready"], [], {})
        assert_alike(machine.picture(), Image.open(folder / f"{scene}.png").convert("RGB"))
