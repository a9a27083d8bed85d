"""Kaitai Struct's own test suite."""

import math
import re

import yaml

from oldbytes import Error
from oldbytes.layout import DeclarationError, load_ksy
from oldbytes.layout._schema import running

EXCUSED = re.compile(
    r"needs code of your own|/common/vlq_base128_le.ksy is neither|no encoding called ASCII\W"
)
"""What a case needs that the suite does not hold, and a fault that Kaitai notices later than we do."""


def loaded(folder, name, text=None, scratch=None):
    path = folder / "formats" / f"{name}.ksy"
    if text is not None:
        (path := scratch / path.name).write_text(text, encoding="utf-8")
    return load_ksy(path, [folder / "formats", folder / "formats" / "ks_path"])


def with_asserts(folder, case):
    """The description, with both sides of each assert as instances."""
    description = yaml.compose((folder / "formats" / f"{case['id']}.ksy").read_text("utf-8"))
    values = {
        f"{side}_{number}_": {"value": each[side]}
        for number, each in enumerate(case.get("asserts") or ())
        for side in ("actual", "expected")
        if each.get(side, "null") != "null"
    }
    added = yaml.compose(yaml.safe_dump({"instances": values})).value[0]
    if own := next((value for key, value in description.value if key.value == "instances"), None):
        own.value += added[1].value
    else:
        description.value.append(added)
    return yaml.serialize(description)


def is_same(actual, expected):
    if isinstance(expected, float):
        return math.isclose(actual, expected, rel_tol=1e-6, abs_tol=1e-6)
    return actual == (
        list(expected) if isinstance(actual, list) and isinstance(expected, bytes) else expected
    )


def faults_of(folder, case, scratch):
    record = loaded(folder, case["id"], with_asserts(folder, case), scratch)
    data = (folder / "src" / case["data"]).read_bytes()
    for fast in (True, False):
        try:
            parsed = running.parse(record._layout_, data, fast=fast)[0]
            if "exception" in case and not case.get("asserts"):
                repr(parsed)
        except Error as error:
            # A debug case asks what was read before the fault, which here is the tree's job.
            yield from [f"raised {error}"] * (
                "exception" not in case and not case["id"].endswith("_exception")
            )
            continue
        yield from ["did not raise"] * ("exception" in case)
        for number, each in enumerate(case.get("asserts") or ()):
            try:
                actual, expected = (
                    getattr(parsed, f"{side}_{number}_", None) for side in ("actual", "expected")
                )
            except Error as error:
                yield from [f"{each['actual']} raised {error}"] * ("exception" not in each)
                continue
            if "exception" in each or not is_same(actual, expected):
                yield f"{each['actual']} is {actual!r}, not {expected!r}"
        if running.build(parsed, fast=fast) != data:
            yield "it was built otherwise"


def test_every_case_reads_rightly_and_builds_the_same_bytes(corpus, tmp_path):
    folder, faults, passed = corpus / "kaitai", [], 0
    for path in sorted(folder.glob("spec/*.kst")):
        case = yaml.load(path.read_text("utf-8"), yaml.BaseLoader)
        try:
            faults += [f"{case['id']}: {fault}" for fault in faults_of(folder, case, tmp_path)][:1]
            passed += 1
        except DeclarationError as error:
            faults += [f"{case['id']}: {error}"] * (not EXCUSED.search(str(error)))
    assert faults == []
    assert passed >= 310


def test_every_faulty_description_is_refused_with_its_line(corpus):
    accepted = []
    paths = [
        path
        for path in sorted(corpus.glob("kaitai/formats_err/*.ksy"))
        if "error:" in path.read_text("utf-8")
    ]
    for path in paths:
        try:
            load_ksy(path)
            accepted.append(path.stem)
        except DeclarationError as error:
            accepted += [path.stem] * (error.line is None or not error.file)
    assert accepted == []
    assert len(paths) > 130
