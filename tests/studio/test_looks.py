"""The style sheet's public names. One may be added, but none taken away."""

import re

from tests.studio.driving import ROOT

TOKENS = """accent accent-soft error font font-mono hover hue-0 hue-5 line line-strong note on-accent radius
    shadow surface surface-raised surface-side surface-sunken text text-faint text-muted warning"""
CLASSES = """badge button checks clip columns cursor danger empty error facts grow heading icon input mono
    muted note pane pixels primary quiet row rule scroll search segments side square toolbar warning"""


def test_the_page_defines_them():
    styles = "".join(path.read_text("utf-8") for path in (ROOT / "web/src/styles").glob("*.css"))
    assert set(TOKENS.split()) <= set(re.findall(r"--([\w-]+):", styles))
    assert set(CLASSES.split()) <= set(re.findall(r"\.ob-([\w-]+)", styles))
