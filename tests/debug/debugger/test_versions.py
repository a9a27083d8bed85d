"""What one version saved, opened by another whose machine has gained an opcode or changed its state."""

import pytest

import oldbytes
from oldbytes.core import listening
from oldbytes.debug import Address, Choice, Debugger, Instruction, Machine, Scripted, Wait
from oldbytes.debug._history.dumps import read_run
from tests.debug.dap.editor import Editor
from tests.debug.debugger.scripts import FORK, launch

STEPS = 7000


class First(Machine[tuple[int, int]]):
    """Asks, and then counts. It does not know the opcode ``bonus``, and skips it."""

    version, bonus, bonus_at = "1", 0, 10

    def __init__(self, setup=None):
        super().__init__(setup)
        self.at = self.total = 0

    @property
    def address(self):
        return Address(0, min(self.at, 1))

    def instructions(self, unit):
        return [Instruction(Address(0, 0), "ask"), Instruction(Address(0, 1), "count")]

    def execute(self):
        if not self.at:
            self.wait(Wait("choice", (Choice(0, "No"), Choice(1, "Yes"))))
        else:
            self.at, self.total = self.at + 1, self.total + 1 + self.bonus * (self.at == self.bonus_at)

    def resume(self, answer):
        self.at, self.total = 1, answer

    def variables(self):
        return {"total": self.total}

    def write(self, name, value):
        self.total = value

    def save(self) -> tuple[int, int]:
        return self.at, self.total

    def load(self, state):
        self.at, self.total = state


class OtherState(First):
    version = "2"

    def save(self) -> dict[str, int]:
        return {"at": self.at, "total": self.total}

    def load(self, state):
        self.at, self.total = state["at"], state["total"]


class EarlyOpcode(First):
    version, bonus = "2", 100


class LateOpcode(EarlyOpcode):
    bonus_at = STEPS - 10


class Both(OtherState, EarlyOpcode):
    pass


def reopened(tmp_path, kind, machine):
    debugger, warnings = Debugger(First(), player=Scripted([1])), []
    debugger.resume(STEPS)
    getattr(debugger, kind)().write(tmp_path / "run")
    with listening(warnings.append):
        opened = Debugger.open(tmp_path / "run", machine)
    return opened, [each.message.rpartition("; ")[2] for each in warnings]


@pytest.mark.parametrize(
    ("machine", "first", "warnings"),
    [
        (First, 0, []),
        (OtherState, 0, []),
        (EarlyOpcode, 5000, ["its history starts at step 5,000"]),
    ],
)
def test_a_dump_keeps_the_history_that_still_replays(tmp_path, machine, first, warnings):
    debugger, heard = reopened(tmp_path, "dump", machine)
    assert (debugger.history, debugger.evaluate("total"), heard) == (range(first, STEPS + 1), STEPS, warnings)
    debugger.go_to(5001)
    assert debugger.evaluate("total") == 5001


@pytest.mark.parametrize("machine", [LateOpcode, Both])
def test_a_dump_that_does_not_replay_can_still_be_looked_at(tmp_path, machine):
    debugger, heard = reopened(tmp_path, "dump", machine)
    assert (debugger.evaluate("total"), heard) == (STEPS, ["it can only be looked at"])
    assert debugger.recent(1)[0].text == "count"


@pytest.mark.parametrize(
    ("machine", "total", "warnings"),
    [(OtherState, STEPS, []), (Both, STEPS + 100, ["it is given the same answers in turn"])],
)
def test_a_recording_replays_exactly_or_gives_its_answers(tmp_path, machine, total, warnings):
    debugger, heard = reopened(tmp_path, "recording", machine)
    assert debugger.machine.steps == 0
    debugger.resume(STEPS)
    assert (debugger.evaluate("total"), heard) == (total, warnings)


def test_the_same_version_must_replay_exactly(tmp_path):
    with pytest.raises(oldbytes.ConflictError, match="not exact"):
        reopened(tmp_path, "dump", type("Unannounced", (LateOpcode,), {"version": "1"}))


def test_every_way_in_plays_the_answers_of_an_old_recording(cli, tmp_path):
    debugger = launch(tmp_path, FORK, player=Scripted([1]))
    debugger.resume()
    recording = debugger.recording()
    recording.made_by, recording.ending = "oldbytes 0.0.1", "0" * 16
    recording.write(run := tmp_path / "run.obrec")
    ran = cli("debug", run, "-c", "continue")
    assert "intB[3000]" in ran.stdout
    assert "made by oldbytes 0.0.1" in ran.stderr
    assert cli("profile", tmp_path / "script.rlasm", run, "--json", status=1).json["status"] == "fault"
    editor = Editor.in_process()
    assert editor.launch(run, stopOnEntry=False)["reason"] == "exception"
    editor.ask("disconnect")


def test_a_dump_cannot_ask_for_an_endless_replay(tmp_path):
    debugger = launch(tmp_path, "again:\ngoto again\n")
    debugger.dump().write(tmp_path / "run")
    dump = read_run(tmp_path / "run")
    dump.recording.steps = 10**15
    with pytest.raises(oldbytes.FormatError, match="damaged"):
        Debugger.open(dump, debugger.workspace)
