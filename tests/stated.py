"""Holding a constant to the figure that the manual gives for it."""

from pathlib import Path

_DOCS = Path(__file__).parent.parent / "docs"


def assert_stated(page, phrase, value):
    """The page has ``phrase``, with the value in place of its ``{}``."""
    figure = f"{value // 10**6} million" if value % 10**6 == 0 else f"{value:,g}"
    said = phrase.format(figure).replace(" 1 million", " a million")
    assert said in " ".join((_DOCS / page).read_text("utf-8").split()), f"{page} does not say {said!r}"


def lower(monkeypatch, module, name, to, page, phrase):
    """Make a limit quick to reach, once its real value has been found on the page."""
    assert_stated(page, phrase, getattr(module, name))
    monkeypatch.setattr(module, name, to)
