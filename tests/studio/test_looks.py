"""The style sheet's public names. One may be added, but none taken away."""

import re

from tests.studio.driving import ROOT

TOKENS = """accent accent-soft error font font-mono hover hue-0 hue-5 line line-strong note on-accent radius
    shadow surface surface-raised surface-side surface-sunken text text-faint text-muted warning"""
CLASSES = """badge button checks clip columns cursor danger empty error facts grow heading icon input mono
    muted note pane pixels primary quiet row rule scroll search segments side square toolbar warning"""


def test_the_manual_names_these_and_the_page_defines_them():
    manual = (ROOT / "docs/studio-views.md").read_text("utf-8")
    looks = manual.partition("## Looks")[2].partition("\n## ")[0]
    styles = "".join(path.read_text("utf-8") for path in (ROOT / "web/src/styles").glob("*.css"))
    for names, in_manual, in_styles in [
        (TOKENS, r"`--([\w-]+)`", r"--([\w-]+):"),
        (CLASSES, r"`ob-([\w-]+)`", r"\.ob-([\w-]+)"),
    ]:
        assert sorted(re.findall(in_manual, looks)) == names.split()
        assert set(names.split()) <= set(re.findall(in_styles, styles))
