"""Microsoft's test client drives the real command, on a game with no source."""

import json
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from jsonschema import ValidationError

from tests.debug.dap.editor import validate

HERE = Path(__file__).parent


def test_a_whole_session_fits_the_schema(program, game):
    node = program("node")
    if not (HERE / "node_modules" / "@vscode" / "debugadapter-testsupport").is_dir():
        subprocess.run([program("npm"), "ci", "--ignore-scripts"], cwd=HERE, check=True, timeout=300)
    oldbytes = shutil.which("oldbytes", path=sysconfig.get_path("scripts")) or program("oldbytes")
    command = [node, HERE / "drive.cjs", oldbytes, game]
    ran = subprocess.run(command, capture_output=True, timeout=120, check=False)
    assert ran.returncode == 0, ran.stderr.decode(errors="replace")
    messages = json.loads(ran.stdout)
    for message in messages:
        validate(message)
    done = {each["command"] for each in messages if each.get("success")}
    assert done >= {"setBreakpoints", "next", "setVariable", "setDataBreakpoints", "stepBack", "disassemble"}


def test_the_schema_refuses_a_wrong_message():
    with pytest.raises(ValidationError, match="reason"):
        validate({"seq": 1, "type": "event", "event": "stopped", "body": {}})
