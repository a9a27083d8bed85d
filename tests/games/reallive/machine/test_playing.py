"""Real time, the pointer, sound, menus and saved games."""

import pytest

import oldbytes
from oldbytes.debug import Click, Control, Debugger, Scripted, Setup, open_machine, run
from tests.games.reallive.machine.pictures import illustrated, pixel
from tests.games.reallive.machine.scripts import machine_of, play, workspace_of

MENU = '#SYSCOM.000=U:"Save"\n#SYSCOM.001=U:"Load"\n#SYSCOM.002=U:"Speed"\n#SYSCOM.029=N:"Quit"\n'
STORY = 'title("One");;grpOpenBg("blue", 0);;bgmLoop("second");;intA[0] = 1;;marker;;"first";;pause;;'
STORY += 'intA[0] = 2;;intG[0] = 5;;grpOpenBg("red", 0);;bgmStop;;marker;;"second";;pause'


class Player:
    """Plays in live mode, from just after a first pause."""

    def __init__(self, source, *others, **options):
        self.machine = illustrated(f"pause;;{source}", *others, **options)
        self.debugger = Debugger(self.machine, player=None)
        self.give("mode", name="live", number=1)
        self.click()

    def give(self, kind, *place, **rest):
        self.debugger.give(Control(kind, *place, **rest))
        self.debugger.proceed()
        return self.machine.waiting

    def click(self, x=0, y=0, button="left"):
        self.give("press", x, y, name=button)
        return self.give("release", x, y, name=button)

    def choose(self, number):
        x, y, _, _ = next(each.area for each in self.machine.waiting.choices if each.number == number)
        return self.click(int(x) + 1, int(y) + 1)

    @property
    def text(self):
        return "".join(span.text for window in self.machine.screen().windows for span in window.spans)


def test_time_passes_only_as_it_is_given():
    player = Player("ResetTimer;;wait(500);;Timer;;intA[0] = store;;waitC(900);;intA[1] = store;;pause")
    assert (player.machine.waiting.kind, player.give("time", after_ms=200).milliseconds) == ("time", 300)
    assert player.click().milliseconds == 300
    assert player.give("time", after_ms=310).milliseconds == 900
    assert player.click(button="right").kind == "pause"
    assert player.machine.variables() == {"intA[0]": 510, "intA[1]": -1}


@pytest.mark.parametrize(
    ("style", "direction", "top", "bottom"),
    [(0, 0, 127, 127), (10, 0, 255, 0), (10, 1, 0, 255), (15, 0, 255, 0), (1, 0, 255, 255), (2, 0, 0, 0)],
)
def test_transitions(style, direction, top, bottom):
    settings = f"#SELR.002=0,0,160,120,0,0,1000,{style},{direction},0,0,0,0,0,255,0\n"
    machine = Player('grpOpenBg("blue", 2);;pause', settings=settings).machine
    assert [pixel(machine, 80, y, 500)[2] for y in (10, 110)] == [top, bottom]
    assert (machine.waiting.milliseconds, pixel(machine, 80, 110, 1000)[2]) == (1000, 255)


POLL = "x:;;GetCursorPos(intA[0], intA[1], intA[2], intA[3]);;intB[intA[2]] = 1;;goto_unless(intA[2] == 2) x"


def test_a_click_is_a_move_a_press_and_a_release():
    seen = {"intA[0]": 30, "intA[1]": 40, "intA[2]": 2, "intB[0]": 1, "intB[1]": 1, "intB[2]": 1}
    assert play(POLL, clicks=[Click(30, 40)]).memory == seen
    player = Player(POLL)
    assert player.machine.waiting.kind == "time"
    assert (player.click(30, 40), player.machine.variables()) == (None, seen)


BUTTONS = 'objOfFile(1, "red", 1, 10, 10);;objButtonOpts(1, 0, 0, 5, 7);;'
BUTTONS += 'objOfChildren(2, 1, "", "", 1, 50, 0);;objChildOfFile(2, 0, "red", 1, 0, 10);;'
BUTTONS += "objChildButtonOpts(2, 0, 0, 0, 5, 8);;"


@pytest.mark.parametrize(
    "asking", ["select_objbtn(5)", "objbtn_start(5);;x:;;objbtn_decided;;goto_if(store < 0) x"]
)
def test_button_objects(asking):
    source = f"{BUTTONS}{asking};;intA[0] = store"
    player = Player(source)
    assert player.click(100, 100)
    assert (player.click(55, 15), player.machine.read("intA[0]")) == (None, 8)
    assert run(illustrated(source), Scripted([7])).memory == {"intA[0]": 7}


def test_sounds_follow_the_clock():
    source = (
        'bgmLoop("Theme");;wavPlay("second", 3);;wavSetVolume(3, 51);;koePlay(100002);;pause;;koePlaying;;'
    )
    settings = '#DSTRACK=00000000-99999999-00004000="second"="theme"\n'
    machine = illustrated(source + "intA[0] = store;;wavWait(3);;bgmFadeOutEx(300);;Timer", settings=settings)
    heard = {each.channel: (each.position_ms, each.loop_from_ms, each.volume) for each in machine.sounds(600)}
    assert heard == {"music": (600, 500, 1), "effect 3": (600, None, 0.2), "voice": (600, None, 1)}
    assert [(each.key, each.position_ms) for each in machine.sounds(2100)] == [("sound:second", 600)]
    assert machine.sound_data("voice:100002").startswith(b"RIFF")
    assert (run(machine).memory, machine.read("store"), machine.sounds()) == ({}, 1300, [])


def test_settings_are_read_back_and_start_as_the_game_says():
    source = "MessageSpeed;;intA[0] = store;;SetMessageSpeed(9);;MessageSpeed;;intA[1] = store;;"
    source += (
        "DefMessageSpeed;;intA[2] = store;;HideSyscom;;DisableSyscom(1);;SyscomEnabled(1);;intA[3] = store"
    )
    assert list(play(source, settings="#INIT_MESSAGE_SPEED=77").memory.values()) == [77, 9, 77, 2]


def test_a_save_holds_the_scene_and_not_global_memory():
    player = Player(STORY)
    machine = player.machine
    player.give("save", number=3)
    player.click()
    assert (player.text, machine.sounds()) == ("second", [])
    player.give("load", number=3)
    assert (player.text, machine.variables()) == ("first", {"intA[0]": 1, "intG[0]": 5})
    assert (pixel(machine, 5, 5), [each.channel for each in machine.sounds()]) == ((0, 0, 255), ["music"])
    assert [tuple(each) for each in machine.saves()] == [(3, "One", "2000-01-01T12:00:00")]
    with pytest.raises(oldbytes.Error, match="slot 4"):
        player.give("load", number=4)


def test_a_script_saves_reads_a_save_and_loads():
    source = (
        'intA[5] = 7;;strcpy(strS[1], "kept");;Savepoint;;goto_if(intG[0]) loaded;;intA[5] = 8;;save(2);;'
    )
    source += "GetSaveFlag(2, special<0>(intA[5], intG[1], 1), special<1>(strS[1], strM[0], 1));;"
    source += "LatestSave;;intG[0] = store;;load(2);;loaded:"
    expected = {"intA[5]": 7, "strS[1]": "kept", "intG[0]": 2, "intG[1]": 7, "strM[0]": "kept"}
    assert play(source).memory == expected


def test_the_right_click_menu_saves_and_goes_back_to_the_wait():
    player = Player(STORY, settings=MENU)
    menu = player.click(button="right")
    assert [(each.text, each.enabled) for each in menu.choices] == [
        ("Save", True),
        ("Load", True),
        ("Speed", False),
        ("cancel", True),
    ]
    player.choose(0)
    assert (player.choose(1).kind, player.text) == ("pause", "first")
    assert [each.slot for each in player.machine.saves()] == [1]


def test_a_games_own_menu_is_called_from_within_the_wait():
    menu = 'msgClear;;intG[1] += 1;;"menu";;pause;;rtlCancel'
    player = Player(STORY, menu, settings="#CANCELCALL_MOD=1\n#CANCELCALL=2,0\n")
    player.click(button="right")
    player.click(button="right")
    assert (player.text, player.machine.depth, player.machine.read("intG[1]")) == ("menu", 2, 1)
    player.click()
    assert (player.text, player.machine.depth, player.machine.waiting.kind) == ("first", 1, "pause")


def test_auto_skip_and_the_backlog():
    player = Player('"one";;pause;;"two";;pause;;"three";;pause;;select {;;option "a";;}')
    assert player.give("mode", name="auto", number=1).milliseconds == 1500 + 3 * 30
    player.give("time", after_ms=1590)
    assert player.text == "two"
    player.give("mode", name="skip", number=1)
    while player.machine.waiting.milliseconds:
        player.give("time", after_ms=20)
    assert [said.text for said in player.machine.backlog()] == ["one", "two", "three"]
    assert player.machine.modes() == {"live", "auto"}


def test_a_windows_buttons_page_back_and_hide_it():
    settings = '#WAKU.000.000.BTN="digits"\n#WINDOW.000.POS=0:0,0\n'
    settings += "#WAKU.000.000.MSGBKLEFT_BOX=0:0,0,9,9\n#WAKU.000.000.CLEAR_BOX=0:20,0,9,9\n"
    player = Player('"one";;pause;;"two";;pause', settings=settings)
    texts = []
    for x in 99, 5, 99, 25, 99:
        player.click(x, 5)
        texts.append(player.text)
    assert texts == ["two", "one", "two", "", "two"]


def test_live_play_is_recorded_and_replays(tmp_path):
    game = workspace_of(f"wait(100);;{POLL};;Timer;;intA[9] = store")
    debugger = Debugger(open_machine(game, Setup()), player=None)
    debugger.give(Control("mode", name="live", number=1))
    for control in (
        Control("time", after_ms=130),
        *(Control(k, 3, 4, "left", 0, 7) for k in ("press", "release")),
    ):
        debugger.proceed()
        debugger.give(control)
    debugger.proceed()
    debugger.recording().write(tmp_path / "live.obrec")
    again = Debugger.open(tmp_path / "live.obrec", game)
    assert (again.resume().reason, again.machine.read("intA[9]")) == ("halted", 144)


def test_a_wrong_control_changes_nothing():
    machine = machine_of("pause")
    run(machine, lambda wait: None)
    before = machine.snapshot()
    with pytest.raises(oldbytes.Error, match="left or right"):
        machine.take(Control("press", name="middle", after_ms=5))
    assert machine.snapshot() == before


def test_a_selection_opens_the_window_that_it_names():
    settings = "#WINDOW.002.MOJI_CNT=3,2\n#WINDOW.002.POS=0:10,20\n#WINDOW.002.MOJI_POS=0,0,0,0\n"
    player = Player('select_w(2) {;;option "a";;option "b";;};;intA[0] = store;;pause', settings=settings)
    assert [each.name for each in player.machine.objects()] == ["window 2", "option 0", "option 1"]
    player.click(12, 50)
    assert (player.machine.read("intA[0]"), player.machine.objects()) == (1, [])
