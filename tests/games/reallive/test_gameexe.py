import pytest

from oldbytes.games.reallive._gameexe import Gameexe

TEXT = (
    "; #CAPTION=commented out\r\n"
    '#CAPTION = "表; a\\b"  ; the title\r\n'
    "\t#WINDOW.000.POS=0:000,450\n"
    '#SYSCOM.005=U:"Windowed"\r\n'
    "#SHAKE.000=(005,000,032)(-05,000,032)\r\n"
    '#DSTRACK=00000000-10998934-00000000="a"="a"\r\n'
    '#DSTRACK = 1 - 2 - 3 = "b" = "b"\r\n'
    '#KOEONOFF.008.(002,020).ON="x"\r\n'
    "#SEEN_START=0010"
)
DATA = TEXT.encode("cp932")


@pytest.fixture
def ini(tmp_path):
    (tmp_path / "Gameexe.ini").write_bytes(DATA)
    return tmp_path / "Gameexe.ini"


def test_values():
    settings = Gameexe(DATA).settings
    assert [
        (setting.key, setting.line, [field.value for field in setting.fields]) for setting in settings
    ] == [
        ("CAPTION", 2, [b"\x95\x5c; a\\b"]),
        ("WINDOW.000.POS", 3, [0, 0, 450]),
        ("SYSCOM.005", 4, ["U", b"Windowed"]),
        ("SHAKE.000", 5, [5, 0, 32, -5, 0, 32]),
        ("DSTRACK", 6, [0, 10998934, 0, b"a", b"a"]),
        ("DSTRACK", 7, [1, 2, 3, b"b", b"b"]),
        ("KOEONOFF.008.(002,020).ON", 8, [b"x"]),
        ("SEEN_START", 9, [10]),
    ]
    assert Gameexe(DATA).numbers("window.0.pos") == [0, 0, 450]


@pytest.mark.parametrize(
    ("path", "value", "old", "new"),
    [
        ("CAPTION", "渡し船", "表; a\\b", "渡し船"),
        ("SEEN_START", "7", "0010", "0007"),
        ('["WINDOW.000.POS"][2]', "-5", "450", "-5"),
        ('["SYSCOM.005"][0]', "N", "=U", "=N"),
        ("[5][3]", "c", '3 = "b"', '3 = "c"'),
    ],
)
def test_an_edit_changes_nothing_else(cli, ini, path, value, old, new):
    cli("set", ini, path, value)
    assert ini.read_bytes() == TEXT.replace(old, new).encode("cp932")


def test_settings_are_replaced_and_added(cli, ini):
    cli("do", ini, "set_setting", "key=caption", 'value="New"')
    cli("do", ini, "set_setting", "key=DLL.1", 'value="rlBabel"')
    assert ini.read_bytes() == (TEXT.replace("表; a\\b", "New") + '\r\n#DLL.001="rlBabel"\r\n').encode(
        "cp932"
    )


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ("CAPTION", 'say "hi"', "double quote"),
        ("CAPTION", "é", "cp932"),
        ("DSTRACK", "1", "2 items"),
        ("[4][1]", "-1", "read back"),
    ],
)
def test_refusals(cli, ini, path, value, complaint):
    assert complaint in cli("set", ini, path, value, status=2).stderr
    assert ini.read_bytes() == DATA


@pytest.mark.parametrize(("encoding", "status"), [("utf-16", 1), ("utf-8-sig", 0)])
def test_another_encoding_is_said(cli, ini, encoding, status):
    ini.write_bytes(TEXT.encode(encoding))
    assert "Shift JIS" in cli("check", ini, status=status).stdout


@pytest.mark.parametrize(("caption", "is_said"), [(b"Caf\xca", False), ("Café".encode(), True)])
def test_utf_8_is_said_under_a_transform_too(cli, ini, caption, is_said):
    ini.write_bytes(b'#NAME_ENC=2\r\n#CAPTION="%b"\r\n' % caption)
    assert ("Shift JIS" in cli("check", ini).stdout) == is_said


def test_a_number_does_not_run_into_the_flag_before_it(cli, ini):
    ini.write_bytes(b"#KEY=N-9\r\n")
    cli("set", ini, "KEY[1]", "7")
    assert cli("get", ini, "KEY", "--json").json == ["N", 7]
