"""The limits of docs/guide/studio.md, just under and just over. That on uploads is in test_safety.py."""

import os
from contextlib import closing
from queue import SimpleQueue

import pytest

from oldbytes import ConflictError, Workspace
from oldbytes.studio._api import Api
from oldbytes.studio._session.checker import Checker
from oldbytes.studio._session.session import Session


def write_zeros(path, size):
    with path.open("wb") as file:
        file.truncate(size)


def test_a_file_over_64_mib_is_checked_only_on_request(tmp_path):
    write_zeros(tmp_path / "under", 64 << 20)
    write_zeros(tmp_path / "over", (64 << 20) + 1)
    statuses = SimpleQueue()
    with closing(Session(lambda: Workspace(tmp_path, []))) as session:
        api = Api(session, lambda news: statuses.put(news["status"]))
        for version, (everything, skipped) in enumerate([(False, 1), (True, 0)], 1):
            api.check(everything)
            while (status := statuses.get(timeout=60))["version"] < version:
                pass
            assert status["skipped"] == skipped


@pytest.mark.parametrize("over", [0, 1])
def test_mine_can_be_saved_over_another_programs_change_up_to_64_mib(tmp_path, over):
    path, size = tmp_path / "file", (64 << 20) + over
    write_zeros(path, size)
    with closing(Session(lambda: Workspace(tmp_path, []))) as session:
        session.document("file").splice(0, 1, b"m")
        session.notice_edits()
        path.write_bytes(b"t" * size)
        os.utime(path, ns=(0, path.stat().st_mtime_ns + 10**9))
        if over:
            with pytest.raises(ConflictError):
                session.save(over=["file"])
        else:
            session.save(over=["file"])
    assert path.read_bytes() == (b"t" * size if over else b"m" + bytes(size - 1))


@pytest.mark.parametrize(("seconds", "again"), [(0.99, ["a", "b"]), (1.01, ["a"])])
def test_only_edited_files_are_checked_again_if_checking_took_over_a_second(tmp_path, seconds, again):
    for name in "ab":
        write_zeros(tmp_path / name, 1)
    statuses, checked = SimpleQueue(), []
    with closing(Session(lambda: Workspace(tmp_path, []))) as session:
        checker = Checker(session, statuses.put)
        checker._check_file = lambda reader, name: checked.append(name) or []
        for version in 1, 2:
            checker.start()
            while statuses.get(timeout=60)["version"] < version:
                pass
            checker._full_seconds = seconds
            session.document("a").splice(0, 1, bytes([version]))
            session.notice_edits()
    assert checked == ["a", "b", *again]
