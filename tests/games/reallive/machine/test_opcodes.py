import pytest

from oldbytes.debug import Break, Click, Media, Scripted, run
from oldbytes.games.reallive._bytecode import FUNCTIONS
from oldbytes.games.reallive._machine.opcodes import DECLARED
from tests.games.reallive.machine.scripts import machine_of, play, said


def test_the_declarations_agree_with_the_opcode_table():
    whole_modules = [(0, 1), (0, 5), (0, 6), (1, 10), (1, 11), (2, 1)]
    assert {name for name, each in FUNCTIONS.items() if each.opcode[:2] in whole_modules} <= set(DECLARED)
    assert set(DECLARED) - set(FUNCTIONS) == {"timeC2"}


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("store = 2147483647 + 1", -(2**31)),
        ("store = -7 / 2", -3),
        ("store = -7 % 2", -1),
        ("store = 7 % 0 + 5 / 0", 12),
        ("store = -2147483648 / -1", -(2**31)),
        ("store = 1 + 2 << 3", 17),
        ("store = -8 >> 1", -4),
        ("intBb[33] = 3;;store = intB[1]", 2),
        ("intA8b[3] = 255;;store = intA[0]", -(2**24)),
        ("intA[0] = -1;;store = intA4b[7]", 15),
        ('strcmp("a", "d")', -1),
        ('strcharlen("aあ")', 2),
        ('strlpos("abab", "ab")', 2),
        ('atoi("  -12x")', -12),
        ("digit(-4321, intA[0], 2);;store = store * 10 + intA[0]", 42),
        ("setarray(intA[0], 1, 2, 3);;cpyrng(intA[0], intA[1], 3);;sum(intA[0], intA[3])", 7),
        ("setrng_stepped(intA[9], -2, 3, 5);;sums((intA[0], intA[5]), (intA[9], intA[9]))", 10),
        ("pcnt(-1, 3)", -33),
        ("power(-3, 3)", -27),
        ("power(2, 2000000000)", 0),
        ("sign(-9)", -1),
        ("sin(30)", 16320),
        ("cos(180, 10)", -3264),
        ("modulus(1, 1, 4, 5)", 5),
        ("angle(0, 0, 5, 0)", 90),
        ("angle(0, 0, -5, -5)", 315),
        ("index_series(15, 0, 0, special<1>(0, 10, 100), special<1>(10, 20, 300))", 200),
        ("ResetTimer(3);;wait(250);;Timer(3)", 250),
        ("SetExTimer(40, 1);;timeEx(100, 1);;Timer", 60),
        ("InitFrame(0, 10, 20, 100);;wait(50);;ReadFrame(0)", 15),
        ("InitFrameTurn(0, 0, 100, 100);;wait(130);;ReadFrame(0)", 70),
        ("InitExFrameAccel(0, 0, 100, 100);;wait(50);;ReadExFrame(0)", 25),
        (
            "InitFrames((1, 0, 9, 500));;top:;;ReadFrames((1, intA[0]));;goto_if(store) top;;store = intA[0]",
            9,
        ),
        (
            "InitFrameLoop(2, 0, 9, 10);;ClearAllFrames(4);;ReadFrame(2)",
            4,
        ),
        ("top:;;CmpTimer(1000);;goto_unless(store) top;;Timer", 1010),
        ("wait(61000);;GetTime(intA[0], intA[1], intA[2], intA[3]);;store = intA[0] + intA[1] + intA[2]", 14),
        ("GetDayOfWeek", 6),
        ("CallStackNop(3);;CallStackPop;;CallStackSize", 2),
        ("intL[0] = 4;;gosub sub;;store += intL[0];;end;;sub:;;intL[0] += 1;;ret_with(intL[0])", 5),
        ("kinetic_gosub sub;;end;;sub:;;store = 3;;kinetic_ret", 3),
    ],
)
def test_results(source, value):
    machine = machine_of(source)
    assert (run(machine).status, machine.read("store")) == ("halted", value)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ('strcpy(strS[0], "あいう", 2)', "あい"),
        ('strsub(strS[0], "abc", 9)', ""),
        ('strrsub(strS[0], "aあbc", 3, 2)', "あb"),
        ('Uppercase("aヂ", strS[0])', "Aヂ"),
        ('hantozen("a -ｶﾞ", strS[0])', "ａ　－カ゛"),
        ('.transform western;;zentohan("\\x81\\x68", strS[0])', '"'),
        ("itoa_s(-1, strS[0], 3)", "-  1"),
        ('SetLocalName(27, "Io");;GetLocalName(27, strS[0])', "Io"),
        ('gosub sub;;strcpy(strS[0], strK[2]);;end;;sub:;;pushStringValueUp(2, "up");;ret', "up"),
    ],
)
def test_strings(source, text):
    assert play(source).memory.get("strS[0]", "") == text


def test_random_numbers_follow_the_seed_and_reach_both_ends():
    source = "top:;;rnd(2, -1);;intA[store + 1] += 1;;intB[0] += 1;;goto_if(intB[0] < 99) top"
    assert play(source, seed=1).memory == play(source, seed=1).memory != play(source, seed=2).memory
    assert set(play(source).memory) == {"intA[0]", "intA[1]", "intA[2]", "intA[3]", "intB[0]"}


def test_returning_to_the_menu_keeps_only_global_memory():
    result = play(
        "intA[0] = 1;;intG[0] = 2;;gosub x;;x:;;ReturnMenu",
        "CallStackSize;;intB[0] = store + 1",
        settings="#SEEN_MENU=2",
    )
    assert result.memory == {"intB[0]": 1, "intG[0]": 2}


def test_returning_to_the_last_selection():
    source = 'select {;;option "a";;option "b";;};;intA[0] += 1;;intG[0] += 1;;'
    source += "goto_if(store) out;;ReturnPrevSelect;;out:"
    assert play(source, choices=[0, 0, 1]).memory == {"intA[0]": 1, "intG[0]": 3}


def test_buttons_are_offered_as_choices():
    source = "op<1:81:1064,2>(1, 0, 0, 5, 7);;select_objbtn_cancel(5);;intA[0] = store"
    assert [choice.number for choice in play(source).waiting.choices] == [7, -1]
    assert play(source, choices=[7]).memory == {"intA[0]": 7}


def test_a_menu_that_polls_the_mouse_asks_for_a_click():
    source = (
        "top:;;GetCursorPos(intA[0], intA[1], intA[2], intA[3]);;goto_unless(intA[2] == 2 && intA[0] > 9) top"
    )
    assert play(source).waiting.kind == "click"
    assert play(source, clicks=[Click(10, 20)]).memory == {"intA[0]": 10, "intA[1]": 20, "intA[2]": 2}


def test_a_renderer_gets_evaluated_commands_and_gives_results():
    class Jukebox(list):
        def perform(self, command):
            self.append(command)
            return 77 if command.name == "bgmVolume" else None

    machine = machine_of('intA[0] = 2;;bgmLoop("theme", intA[0] * 5);;bgmVolume;;intA[1] = store')
    machine.renderer = Jukebox()
    assert run(machine).memory["intA[1]"] == 77
    assert machine.renderer[0] == Media(machine.renderer[0].address, "music", "bgmLoop", ("theme", 10))


def test_unknown_opcodes_are_counted_and_a_used_result_is_reported():
    result = play('op<1:4:9999,0>(1);;op<1:4:9999,0>(2);;op<1:99:1,0>;;intA[0] = store + 1;;"on";;pause')
    assert result.skipped == {"op<1:4:9999,0>": 2, "op<1:99:1,0>": 1}
    assert [problem.code for problem in result.problems] == ["unknown-result"]
    assert "op<1:99:1,0>" in result.problems[0].message
    assert said(result) == [("", "on")]


@pytest.mark.parametrize(
    ("test", "status"),
    [("store", "halted"), ("store == 0", "halted"), ("store != 2", "halted"), ("store != 99", "fault")],
)
def test_waiting_on_an_unknown_opcode_ends(test, status):
    assert play(f"top:;;op<1:99:1,0>;;goto_if({test}) top").status == status


def test_the_break_instruction_does_nothing_by_itself():
    machine, events = machine_of('DebugMessage("break");;DebugMessage(5)'), []
    machine.listeners.append(events.append)
    assert list(run(machine, Scripted()).printed) == ["5"]
    assert isinstance(events[0], Break)
