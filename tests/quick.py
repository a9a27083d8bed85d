"""``--quick``: a wide and shallow run, in which every test file gets the same short time."""

from collections import Counter

import pytest

SECONDS_A_FILE = 0.2
OUTSIDE_JUDGES = {"program", "corpus", "built_page"}


class QuickRun:
    def __init__(self):
        self._spent = Counter()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item):
        if self._spent[item.location[0]] > SECONDS_A_FILE or OUTSIDE_JUDGES & set(item.fixturenames):
            pytest.skip("left for the whole run")

    def pytest_runtest_logreport(self, report):
        self._spent[report.location[0]] += report.duration
