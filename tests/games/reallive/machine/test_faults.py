import json

import pytest

import oldbytes
from oldbytes.debug import Address, Scripted, open_machine, run
from oldbytes.debug._machine.json_state import restore_from_json, state_to_json
from oldbytes.games.reallive._sample import files as sample_files
from oldbytes.plugin._registry import installed_formats
from tests.games.reallive.machine.scripts import machine_of, play, write_game

FAULTS = [
    ("intA[2000] = 1", "bad-index"),
    ("intA[0] = intL[-1]", "bad-index"),
    ('strcpy(strK[3], "x")', "bad-index"),
    ("setrng(intB[1999], intB[2000000000])", "bad-index"),
    ("sum(intA[0], intB[3])", "bad-index"),
    ("Timer(255)", "bad-index"),
    ("farcall(7)", "bad-jump"),
    ("jump(1, 5)", "bad-jump"),
    ("here:;;goto here + 1", "bad-jump"),
    ("goto 0xFFFFFF", "bad-jump"),
    ("goto_case(3) {1: x};;x:", "bad-jump"),
    ("gosub sub;;goto on;;sub:;;rtl;;on:", "bad-return"),
    ("CallStackNop(2000000000)", "frame-limit"),
    ("itoa(1, strS[0], 2000000000)", "string-limit"),
    ("strlen(5) overload=0", "bad-arguments"),
    ('select {;;option "a" hide;;}', "no-options"),
]


@pytest.mark.parametrize(("source", "code"), FAULTS)
def test_strict_stops_and_lenient_logs_and_goes_on(source, code):
    strict, lenient = (play(f"{source};;intF[0] = 1", lenient=lenient) for lenient in (False, True))
    assert (strict.status, strict.fault.code, strict.memory) == ("fault", code, {})
    assert (lenient.status, lenient.memory) == ("halted", {"intF[0]": 1})
    assert [(problem.code, problem.offset) for problem in lenient.problems] == [
        (code, strict.fault.address.offset)
    ]


def test_a_fault_names_scenario_offset_line_and_stack(cli, tmp_path):
    write_game(tmp_path, "farcall_with(2, 0, special<0> 2000)", "intA[0] = 1;;intB[intL[0]] = 1", debug=True)
    fault = cli("run", tmp_path, "--json", status=1).json["fault"]
    assert (fault["file"], fault["line"], fault["offset"]) == ("SEEN0002", 3, 0x1B)
    assert [(frame["scene"], frame["line"], frame["arguments"]) for frame in fault["stack"]] == [
        (2, 3, [2000]),
        (1, 2, []),
    ]
    printed = cli("run", tmp_path, status=1).stderr
    assert "SEEN0002 at 0x1B, line 3: there is no intB[2000]" in printed
    assert "in SEEN0001.entry_0 at 0x6, line 2" in printed


@pytest.mark.parametrize(
    ("source", "status", "words"),
    [
        ("top:;;goto top", "limit", "--max-steps"),
        ('top:;;"again";;goto top', "limit", "--max-steps"),
        ("top:;;gosub top", "fault", "9,950 more frames"),
        ('strcpy(strS[0], "x");;top:;;strcat(strS[0], strS[0]);;goto top', "fault", "--limit string-bytes"),
        ("ret", "fault", "no call to return from"),
    ],
)
def test_runaway_scripts_meet_a_limit(cli, tmp_path, source, status, words):
    write_game(tmp_path, source)
    assert cli("run", tmp_path, "--max-steps", 20_000, "--json", status=1).json["status"] == status
    assert words in cli("run", tmp_path, "--max-steps", 20_000, status=1).stderr


def sample_machine():
    return open_machine(oldbytes.Workspace.in_memory(sample_files(), installed_formats()))


def test_a_state_moves_to_another_machine_at_any_step():
    whole = run(sample_machine(), Scripted([0, 2]))
    for steps in range(0, whole.steps, 17):
        first, second, player = sample_machine(), sample_machine(), Scripted([0, 2])
        run(first, player, max_steps=steps)
        restore_from_json(second, json.loads(json.dumps(state_to_json(first))))
        assert second.snapshot() == first.snapshot()
        rest = run(second, player)
        assert (rest.memory, rest.steps, rest.transcript[-1]) == (
            whole.memory,
            whole.steps,
            whole.transcript[-1],
        )


def test_snapshots_share_what_did_not_change():
    machine = machine_of("setrng(intA[0], intA[1999], 1);;intA[5] = 2")
    machine.run(2)
    before = machine.snapshot().state.core.banks[0]
    machine.step()
    after = machine.snapshot().state.core.banks[0]
    assert [old is new for old, new in zip(before, after, strict=True)] == [False] + [True] * 19


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data.update(status="dancing"),
        lambda data: data["state"][0].__setitem__(0, (1 << 32) + 1),
        lambda data: data["state"][0].__setitem__(2, [1]),
        lambda data: data["state"][0][4].update({"0": [["QQ=="]]}),
        lambda data: data["state"][0][4].update({"0": [[1]] * 99}),
    ],
)
def test_a_damaged_state_is_refused(damage):
    machine = sample_machine()
    run(machine)
    before, data = machine.snapshot(), json.loads(json.dumps(state_to_json(machine)))
    damage(data)
    with pytest.raises(oldbytes.Error, match="not a state"):
        restore_from_json(machine, data)
    assert machine.snapshot() == before


def test_hooks_hear_whole_cells_and_can_replace_chance():
    machine, heard = machine_of("intAb[33] = intB[0] + 1;;rnd(100)"), []
    machine.on_read, machine.on_write = heard.append, lambda *write: heard.append(write)
    machine.on_input = lambda kind, number: 1234
    run(machine)
    assert heard == ["intB[0]", ("intA[1]", 0, 2), ("store", 0, 1234)]


def test_a_module_can_be_switched_off_and_the_next_instruction_set():
    machine = machine_of('setarray(intA[0], 4);;strcpy(strS[0], "x");;ret')
    machine.switch_off(["Mem"])
    assert run(machine).memory == {"strS[0]": "x"}
    machine.switch_off([])
    machine.jump(Address(1, 0))
    assert run(machine).memory == {"intA[0]": 4, "strS[0]": "x"}
    with pytest.raises(oldbytes.Error, match="no instruction starts"):
        machine.jump(Address(1, 1))


def tweaked(path):
    with oldbytes.open(path) as workspace:
        machine = open_machine(workspace)
        number, text = (each for each in machine.instructions(1) if each.opcode in ("assign", "text"))
        machine.tweak(number.address, 2, -9)
        machine.tweak(text.address, 0, "【Io】Longer")
        result = run(machine)
        machine.store_tweaks()
        workspace.save()
    with oldbytes.open(path) as workspace:
        again = run(open_machine(workspace))
    for each in (result, again):
        assert (each.memory, each.transcript[0].speaker) == ({"intA[3]": -6}, "Io")


def test_tweaks_run_and_go_back_to_source_or_archive(tmp_path):
    source = tmp_path / "test.rlasm"
    source.write_bytes(b'x: intA[3] = 3 + 3  // 3 coins\r\n"Hi"\r\n')
    tweaked(source)
    assert source.read_bytes() == 'x: intA[3] = 3 + -9  // 3 coins\r\n"【Io】Longer"\r\n'.encode()
    tweaked(write_game(tmp_path / "game", 'intA[3] = 3 + 3;;"Hi";;goto x;;x:'))


def test_an_unpacked_game_runs_with_its_own_lines(cli, tmp_path):
    game = write_game(tmp_path / "game", '"＊Ａ";;farcall(2)', "intA[2000] = 1", settings='#NAME.A="Io"')
    cli("unpack", game, tmp_path / "source")
    for path in ("source", "source/SEEN.TXT", "source/SEEN.TXT/SEEN0001.rlasm"):
        result = cli("run", tmp_path / path, "--json", status=1).json
        lines = (tmp_path / "source/SEEN.TXT/SEEN0002.rlasm").read_text("utf-8").splitlines()
        assert lines[result["fault"]["line"] - 1].strip() == "intA[2000] = 1"
        assert result["transcript"] == [{"speaker": "", "text": "Io"}]


def test_only_watched_cells_are_heard_and_routines_are_listed():
    machine, heard = machine_of("intA[0] = 1;;gosub sub;;goto sub;;sub:;;intAb[33] = 1;;end"), []
    machine.on_write, machine.watched = lambda *write: heard.append(write), {machine.cell_of("inta8b[5]")}
    run(machine)
    assert heard == [("intA[1]", 0, 2)]
    assert [machine.unit(1).labels[offset] for offset in machine.routines(1)] == ["entry_0", "sub_1"]


def test_source_runs_from_memory_without_settings():
    workspace = oldbytes.Workspace.in_memory({"a.rlasm": b".format 1\nintA[0] = 7\n"}, installed_formats())
    assert run(open_machine(workspace)).memory == {"intA[0]": 7}
