"""The generated references say what the commands and docstrings say today."""

import pytest

from tests.docs.references import GENERATED, api_lines, current_text, first_sentence, path_of


@pytest.mark.parametrize("name", GENERATED)
def test_a_generated_page_is_current(name):
    stored = path_of(name).read_text(encoding="utf-8")
    assert stored == current_text(name), "run: python -m tests.docs.references"


def test_every_public_class_and_function_has_a_sentence():
    assert [line for line in api_lines() if line.endswith(": ")] == []


def test_a_first_sentence_ends_at_its_full_stop():
    assert (
        first_sentence("Read ``a.txt``,\n    or FILE... in 1.5 s. More.")
        == "Read `a.txt`, or FILE... in 1.5 s."
    )
