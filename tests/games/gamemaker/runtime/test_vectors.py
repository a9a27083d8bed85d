"""The conformance vectors of the corpus: scripts of GML calls with their expected results."""

import json
import math

import pytest

from oldbytes import Error
from oldbytes.games.gamemaker import Runtime


class Script:
    def __init__(self, dialect, folder):
        self.runtime = Runtime(dialect, folder)
        self.folder = folder
        self.handles = {}

    def value(self, spelling):
        match spelling:
            case str():
                return self.handles[spelling[1:]] if spelling[0] == "$" else getattr(self.runtime, spelling)
            case {"str": text}:
                return text
            case {"int64": digits}:
                return int.from_bytes(bytes.fromhex(digits[2:]), signed=True)
            case {"float": name}:
                return float(name)
        return spelling

    def run(self, step):
        match step:
            case {"bytes": handle, "hex": expected}:
                assert self.runtime.buffer_get_address(self.value(handle)).hex() == expected
            case {"put_file": name, "hex": content}:
                (self.folder / name).write_bytes(bytes.fromhex(content))
            case {"file": name, "hex": expected}:
                assert (self.folder / name).read_bytes().hex() == expected
            case {"error": True}:
                with pytest.raises(Error):
                    self.call(step)
            case _:
                result = self.handles[step.get("as")] = self.call(step)
                if "returns" in step:
                    self.compare(result, step)

    def call(self, step):
        return getattr(self.runtime, step["call"])(*map(self.value, step["args"]))

    def compare(self, result, step):
        spelling, expected = step["returns"], self.value(step["returns"])
        if "tolerance" in step:
            assert abs(result - expected) <= step["tolerance"]
        elif isinstance(spelling, dict) and "int64" in spelling:
            assert (result - expected) % 2**64 == 0
        else:
            assert result == expected
            if isinstance(spelling, dict) and "float" in spelling:
                assert math.copysign(1, result) == math.copysign(1, expected)


@pytest.mark.parametrize("dialect", ["gamemaker", "enigma"])
def test_every_case_passes(corpus, tmp_path, dialect):
    cases = json.loads((corpus / "gamemaker-buffers" / f"{dialect}.json").read_text(encoding="utf-8"))
    assert len(cases) > 200
    failures = []
    for number, case in enumerate(cases):
        folder = tmp_path / str(number)
        folder.mkdir()
        script = Script(dialect, folder)
        for step in case["steps"]:
            try:
                script.run(step)
            except (AssertionError, Error, pytest.fail.Exception) as error:
                failures.append(f"{case['name']}: {step}: {error}")
                break
    assert not failures, "\n".join(failures)
