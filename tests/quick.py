"""``--quick``: a wide and shallow run, in which every test file gets the same short time."""

from collections import Counter

import pytest

SECONDS_A_FILE = 0.1
OUTSIDE_JUDGES = {"program", "corpus", "built_page"}


class QuickRun:
    def __init__(self):
        self._spent = Counter()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item):
        is_slow = item.get_closest_marker("hypothesis") or OUTSIDE_JUDGES & set(item.fixturenames)
        if is_slow or self._spent[item.location[0]] > SECONDS_A_FILE:
            pytest.skip("left for the whole run")

    def pytest_runtest_logreport(self, report):
        self._spent[report.location[0]] += report.duration
