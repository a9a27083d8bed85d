"""The commands for the player's settings and a window's buttons, as rows of the opcode table."""

from typing import NamedTuple


class Option(NamedTuple):
    """One of the player's settings."""

    setter: int
    default_getter: int
    key: str
    """Where Gameexe.ini may give its default. After a colon stands which of that key's numbers it is."""
    default: int


OPTIONS = {
    "CursorMono": Option(2050, 2660, "", 0),
    "SkipAnimations": Option(2051, 2661, "", 0),
    "LowPriority": Option(2052, 2662, "", 0),
    "ConfirmSaveLoad": Option(2053, 2663, "", 1),
    "ReduceDistortion": Option(2054, 2664, "", 0),
    "SoundQuality": Option(2059, 2666, "SOUND_DEFAULT", 5),
    "Generic1": Option(2221, 2620, "INIT_ORIGINALSETING1_MOD", 0),
    "Generic2": Option(2222, 2621, "INIT_ORIGINALSETING2_MOD", 0),
    "MessageSpeed": Option(2223, 2600, "INIT_MESSAGE_SPEED", 30),
    "MessageNoWait": Option(2224, 2601, "INIT_MESSAGE_SPEED_MOD", 0),
    "KoeMode": Option(2225, 2629, "INIT_KOEMODE", 0),
    "BgmKoeFadeVol": Option(2226, 2602, "BGM_KOEFADE_VOL", 128),
    "BgmKoeFade": Option(2227, 2603, "BGM_KOEFADE_USE", 0),
    "BgmVolMod": Option(2230, 2630, "", 255),
    "KoeVolMod": Option(2231, 2631, "", 255),
    "PcmVolMod": Option(2232, 2632, "", 255),
    "SeVolMod": Option(2233, 2633, "", 255),
    "BgmEnabled": Option(2240, 2634, "", 1),
    "KoeEnabled": Option(2241, 2635, "", 1),
    "PcmEnabled": Option(2242, 2636, "", 1),
    "SeEnabled": Option(2243, 2637, "", 1),
    "AutoMode": Option(2250, 2604, "MESSAGE_KEY_WAIT_USE", 0),
    "AutoCharTime": Option(2251, 2605, "INIT_MESSAGE_SPEED", 30),
    "AutoBaseTime": Option(2252, 2606, "MESSAGE_KEY_WAIT_TIME", 1500),
    "FontQuality": Option(2255, 2650, "INIT_FONT_QUALITY", 0),
    "FontWeight": Option(2256, 2651, "INIT_FONT_WEIGHT", 0),
    "FontShadow": Option(2257, 2652, "", 1),
    "WindowAttrR": Option(2260, 2610, "WINDOW_ATTR:0", 20),
    "WindowAttrG": Option(2261, 2611, "WINDOW_ATTR:1", 30),
    "WindowAttrB": Option(2262, 2612, "WINDOW_ATTR:2", 60),
    "WindowAttrA": Option(2263, 2613, "WINDOW_ATTR:3", 200),
    "WindowAttrF": Option(2264, 2614, "WINDOW_ATTR:4", 1),
    "ShowObject1": Option(2270, 2622, "", 1),
    "ShowObject2": Option(2271, 2623, "", 1),
    "ShowWeather": Option(2272, 2624, "", 1),
    "ClassifyText": Option(2273, 2625, "", 0),
    "ScreenMode": Option(2275, 2626, "INIT_SCREENMODE", 1),
}
"""``X`` has the commands ``SetX``, ``X`` and ``DefX``."""

SWITCHES = {
    "WipeClosesWindows": (210, 211, 213, "WAIP_WINDOWCLOSE"),
    "GrpClosesWindows": (215, 216, 218, "GRPCOM_WINDOWCLOSE"),
    "CtrlKeySkip": (351, 352, 350, "CTRL_USE"),
    "AutoModeButton": (436, 437, 435, "WINDOW_AUTOMODE_USE"),
    "ClearButton": (441, 442, 440, "WINDOW_CLEAR_USE"),
    "ReadJumpButton": (446, 447, 445, "WINDOW_READJUMP_USE"),
    "MsgBkButton": (451, 452, 450, "WINDOW_MSGBK_USE"),
    "CgTable": (1520, 1521, None, ""),
    "MenuAnimationItem": (2402, 2502, None, ""),
}
"""The script's own flags. ``X`` has the commands ``XOn``, ``XOff`` and ``X``, and starts as its key says."""

SETTING_ROWS = "\n".join(
    [
        *(
            f"{setter} Set{name} i\n{setter + (100 if setter > 2100 else -50)} {name} - ->\n"
            f"{default_getter} Def{name} - ->"
            for name, (setter, default_getter, _, _) in OPTIONS.items()
        ),
        *(
            f"{on} {name}On -\n{off} {name}Off -" + f"\n{getter} {name} - ->" * bool(getter)
            for name, (on, off, getter, _) in SWITCHES.items()
        ),
    ]
)
