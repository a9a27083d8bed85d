"""The names and signatures of the commands, by type and module. Most names are those of rldev's manual.

A row is a number, a name and the signatures in overload order, split by ``/``. There ``i`` and ``s``
are an integer and a string, ``I`` and ``S`` are variables, ``t`` is a tuple or a special, ``-`` is nothing
and ``*`` repeats the item before it. What stands before ``|`` is left out of the stored argc. ``->`` marks a
result in ``store``. A row without signatures takes anything. ``number,n`` starts at overload n.
"""

from .object_opcodes import OBJECT_TABLE
from .system_opcodes import SETTING_ROWS

_JUMPS = """
    2 goto_unless i |
    3 goto_on i |
    4 goto_case i |
    5 gosub -
    6 gosub_if i |
    7 gosub_unless i |
    8 gosub_on i |
    9 gosub_case i |
    10 ret -
    11 jump i / i i
    12 farcall i / i i
    13 rtl -
"""
_JUMPS_WITH_ARGUMENTS = """
    16 gosub_with t* ->
    17 ret_with i / -
    18 farcall_with i i | t* ->
    19 rtl_with i / -
"""
_COPY = "i i / i i i / i i i i i i i i / i i i i i i i i i"
_STRETCH = "i i i i i i i i i i / i i i i i i i i i i i"


def _on_dc(values: str) -> str:
    """The whole DC or a rectangle of it, each without and with an opacity."""
    return " / ".join(f"{area} i {values} {opacity}" for area in ("", "i i i i") for opacity in ("", "i"))


def _twins(number: int, name: str, signatures: str) -> str:
    return f"{number} grp{name} {signatures}\n{number + 1000} rec{name} {signatures}"


PREFIXES = {(0, 5): "kinetic_", (0, 6): "alt_"}
"""These modules repeat the jumps, so their names get a prefix."""

TABLE = {
    (0, 1): f"""
        0 goto -
        1 goto_if i |
        {_JUMPS}
        {_JUMPS_WITH_ARGUMENTS}
        101 pushStringValueUp i s
    """,
    (0, 5): f"""
        1 goto -
        {_JUMPS}
    """,
    (0, 6): f"""
        0 goto_if i |
        1 goto -
        {_JUMPS}
        {_JUMPS_WITH_ARGUMENTS}
    """,
    (0, 2): """
        0 select_w ->
        1 select ->
        2 select_s2 ->
        3 select_s ->
        4 select_objbtn i ->
        14 select_objbtn_cancel i / i i ->
        20 objbtn_init i / -
        22 objbtn_start i / i i / -
        23 objbtn_end -
        30 objbtn_hit - ->
        31 objbtn_pushed - ->
        32 objbtn_decided - ->
    """,
    (0, 4): """
        100 PushScreen i
        101 PopScreen i i
        300 rtlButton -
        301 rtlCancel -
        302 rtlSystem -
        400 MessageBox s i / s s
        401 MessageBoxOkCancel s i / s s ->
        1000 ShowBackground -
        1100 SetSkipMode -
        1101 ClearSkipMode -
        1102 SkipMode - ->
        1200 WindowsOn i / i i / -
        1201 WindowsOff i / i i / -
        1202 SelButtonsOn -
        1203 SelButtonsOff -
    """,
    (0, 3): """
        3 par -
        15 spause3 -
        17 pause -
        100 SetFontColour i i / i / -
        101 FontSize i / -
        102 TextWindow i / -
        103 FastText -
        104 NormalText -
        105 FontColour i i / i / -
        106 SetFontColourAll i i / i / -
        107 FontSizeAll i / -
        120 ruby s / -
        151 msgHide i*
        152 msgClear -
        161 msgHideAll -
        162 msgClearAll -
        170 msgHideAllTemp -
        201 br -
        202 par2 -
        205 spause -
        206 spause2 -
        207 pause_all -
        210 page -
        300 SetIndent -
        301 ClearIndent -
        310 TextPos i i
        311 TextPosX i
        312 TextPosY i
        320 TextOffset i i
        321 TextOffsetX i
        322 TextOffsetY i
        330 GetTextPos I I
        1000 FaceOpen s / s i
        1001 FaceClear i / -
    """,
    (1, 4): f"""
        0 title s
        2 GetTitle S
        100 wait i
        101 waitC i ->
        110 ResetTimer i / -
        111 time i / i i
        112 timeC i / i i ->
        114 Timer i / - ->
        115 CmpTimer i / i i ->
        116 SetTimer i / i i
        120 ResetExTimer i / -
        121 timeEx i / i i
        122 timeExC i / i i ->
        123 timeExC2 i / i i ->
        124 ExTimer i / - ->
        125 CmpExTimer i / i i ->
        126 SetExTimer i / i i
        130 FlushClick -
        131 GetClick I I ->
        132 WaitClick i I I ->
        133 GetCursorPos I I I I
        180 AutoModeWait -
        191 SetOwnAutoCharTime i
        192 SetOwnAutoBaseTime i
        202 GetPointer I I
        203 SetCursorPos
        204 ShowCursor
        205 HideCursor
        206 GetMouseCursor - ->
        207 MouseCursor
        300 ClearBacklog -
        320 CallStackClear -
        321 CallStackNop i / -
        322 CallStackPop i / -
        323 CallStackSize - ->
        324 CallStackTrunc i
        330 EnableSkipMode
        331 DisableSkipMode
        332 LocalSkipMode - ->
        333 SetLocalSkipMode
        334 ClearLocalSkipMode
        353 CtrlPressed - ->
        354 ShiftPressed - ->
        364 PauseCursor i
        366 PageCursor i
        456 ExButtonOn i / -
        457 ExButtonOff i / -
        500 InitFrame i i i i
        501 InitFrameLoop i i i i
        502 InitFrameTurn i i i i
        503 InitFrameAccel i i i i
        504 InitFrameDecel i i i i
        510 ReadFrame i ->
        511 FrameActive i ->
        512 AnyFrameActive - ->
        513 ClearFrame i / i i
        514 ClearAllFrames i / -
        520 InitExFrame i i i i
        521 InitExFrameLoop i i i i
        522 InitExFrameTurn i i i i
        523 InitExFrameAccel i i i i
        524 InitExFrameDecel i i i i
        530 ReadExFrame i ->
        531 ExFrameActive i ->
        532 AnyExFrameActive - ->
        533 ClearExFrame i / i i
        534 ClearAllExFrames i / -
        600 InitFrames t*
        601 InitFramesLoop t*
        602 InitFramesTurn t*
        603 InitFramesAccel t*
        604 InitFramesDecel t*
        610 ReadFrames t* ->
        620 InitExFrames t*
        621 InitExFramesLoop t*
        622 InitExFramesTurn t*
        623 InitExFramesAccel t*
        624 InitExFramesDecel t*
        630 ReadExFrames t* ->
        800 index_series i i i | t* ->
        1000 rnd i / i i ->
        1001 pcnt i i ->
        1002 abs i ->
        1003 power i / i i ->
        1004 sin i / i i ->
        1005 modulus i i i i ->
        1006 angle i i i i ->
        1007 min i i ->
        1008 max i i ->
        1009 constrain i i i ->
        1010 cos i / i i ->
        1011 sign i ->
        1100 GetYear - ->
        1101 GetMonth - ->
        1102 GetDay - ->
        1103 GetDayOfWeek - ->
        1104 GetHour - ->
        1105 GetMinute - ->
        1106 GetSecond - ->
        1107 GetMs - ->
        1110 GetDate I I I I
        1111 GetTime I I I I
        1112 GetDateTime I I I I I I I I
        1120 SceneNum - ->
        1130 DefaultGrp S
        1131 SetDefaultGrp s
        1132 DefaultBgr S
        1133 SetDefaultBgr s
        1200 end -
        1201 MenuReturn -
        1202 MenuReturn2 -
        1203 ReturnMenu -
        1204 ReturnPrevSelect -
        1205 ReturnPrevSelect2 -
        1210 ContextMenu
        1211 EnableSyscom
        1212 HideSyscom
        1213 DisableSyscom
        1214 SyscomEnabled i ->
        1215 InvokeSyscom i / i i
        1231 ClearPrevSelect -
        1300 GetName i S
        1301 SetName i s
        1310 GetLocalName i S
        1311 SetLocalName i s
        1409 SaveExists i ->
        1410 SaveDate i I I I I ->
        1411 SaveTime i I I I I ->
        1412 SaveDateTime i I I I I I I I I ->
        1413 SaveInfo i I I I I I I I I S ->
        1414 GetSaveFlag i t* ->
        1421 LatestSave - ->
        1500 cgGetTotal - ->
        1501 cgGetViewed - ->
        1502 cgGetViewedPcnt - ->
        1503 cgGetFlag s ->
        1504 cgStatus s ->
        2267 SetWindowAttr i i i i i
        2274 SetUseKoe i / i i
        2367 GetWindowAttr I I I I I
        2374 UseKoe i ->
        2617 DefWindowAttr I I I I I
        {SETTING_ROWS}
        3000 menu_save ->
        3001 menu_load ->
        3006 save2 i
        3007 save
        3008 load2 i
        3009 load
        3100 menu_save_always - ->
        3101 menu_load_always - ->
        3106 save_always2 i
        3107 save_always i
        3108 load_always2 i
        3109 load_always i
        3500 Savepoint - / i
        3501 EnableAutoSavepoints -
        3502 DisableAutoSavepoints -
        3503 ClearSavepoint -
    """,
    (1, 5): """
        0 OpenFile s
        114 CheckDisc s i s ->
    """,
    (1, 10): """
        0 strcpy S s / S s i
        1 strclear S / S S
        2 strcat S s
        3 strlen s ->
        4 strcmp s s ->
        5 strsub S s i / S s i i
        6 strrsub S s i / S s i i
        7 strcharlen s ->
        8 strtrunc S i
        10 hantozen S / s S
        11 zentohan S / s S
        12 Uppercase S / s S
        13 Lowercase S / s S
        14 itoa_ws i S / i S i
        15 itoa_s i S / i S i
        16 itoa_w i S / i S i
        17 itoa i S / i S i
        18 atoi s ->
        19 digits i ->
        20 digit i I i ->
        30 strpos s s ->
        31 strlpos s s ->
        100 strout s
        100,1 intout i
        200 strused S ->
    """,
    (1, 11): """
        0 setarray I | i*
        1 setrng I I / I I i
        2 cpyrng I I i
        3 setarray_stepped I i | i*
        4 setrng_stepped I i i / I i i i
        6 cpyvars I i | I*
        100 sum I I ->
        101 sums t* ->
    """,
    (1, 13): """
        0 ShakeStop i / -
        1100 ShakeVertically i i i i
        1101 ShakeHorizontally i i i i
        1300 ShakeSpec i i i
        3100 ShakeVerticallyEx i i i i
        3101 ShakeHorizontallyEx i i i i
        3300 ShakeSpecEx i i i
    """,
    (1, 20): """
        0 bgmLoop s / s i / s i i
        1 bgmPlayEx s / s i / s i i
        2 bgmPlay s / s i / s i i
        3 bgmWait -
        4 bgmPlaying - ->
        5 bgmStop -
        7 bgmStatus - ->
        8 bgmRewind -
        9 bgmPause -
        10 bgmUnPause -
        11 bgmVolume - ->
        12 bgmSetVolume i / i i
        13 bgmUnMute i / -
        14 bgmMute i / -
        105 bgmFadeOut i
        106 bgmFadeOutEx i / -
        200 bgmTimer - ->
    """,
    (1, 21): """
        0 wavPlay s / s i / s i i
        1 wavPlayEx s i / s i i
        2 wavLoop s i / s i i
        3 wavWait i
        4 wavPlaying i ->
        5 wavStop i / -
        8 wavRewind i
        9 wavStop2 i
        10 wavStop3 i
        11 wavVolume i ->
        12 wavSetVolume i i / i i i
        13 wavUnMute i / i i
        14 wavMute i / i i
        20 wavStopAll -
        105 wavFadeOut i i
    """,
    (1, 22): "0 sePlay i",
    (1, 23): """
        0 koePlay i / i i
        1 koePlayEx i / i i
        3 koeWait -
        4 koePlaying - ->
        5 koeStop -
        6 koeWaitC -
        7 koePlayExC i / i i
        8 koeDoPlay i / i i
        9 koeDoPlayEx i / i i
        10 koeDoPlayExC i / i i
        11 koeVolume - ->
        12 koeSetVolume i / i i
        13 koeUnMute i / -
        14 koeMute i / -
    """,
    (1, 30): """
        0 stackClear -
        1 stackNop i
        2 stackPop i
        3 stackSize - ->
        4 stackTrunc i
        20 DrawAuto -
        21 DrawSemiAuto -
        22 DrawManual -
        31 GetDCPixel i i i I I I
    """,
    (1, 33): f"""
        15 allocDC i i i
        16 freeDC i
        20 grpLoadMask s i
        30 grpTextout
        31 wipe i i i i
        32 shake i
        50 grpLoad
        51 grpMaskLoad
        70 grpBuffer
        71 grpMaskBuffer
        72 grpDisplay
        73 grpOpenBg
        74 grpMaskOpen
        75 grpMulti
        76 grpOpen
        100 grpCopy
        101 grpMaskCopy
        1050 recLoad
        1051 recMaskLoad
        1052 recDisplay
        1053 recOpenBg
        1054 recMaskOpen
        1055 recMulti
        1056 recOpen
        1200 recOutline
        1201 recFill
        200 grpOutline {_on_dc("i i i")}
        201 grpFill {_on_dc("i i i")}
        1100 recCopy {_COPY}
        1101 recMaskCopy {_COPY}
        {_twins(77, "MultiFromDC", "")}
        {_twins(300, "Invert", _on_dc(""))}
        {_twins(301, "Mono", _on_dc(""))}
        {_twins(302, "Colour", "i i i i / i i i i i i i i")}
        {_twins(303, "Light", "i i / i i i i i i")}
        {_twins(401, "StretchBlt", _STRETCH)}
        {_twins(403, "Fade", "")}
        {_twins(409, "MaskStretchBlt", _STRETCH)}
    """,
    (1, 31): "0 refresh",
    (1, 40): """
        10 bgrLoadHaikei
        100 bgrMulti
    """,
    (1, 41): """
        0 Flash i i i / i i i i
        22 Flicker i i i i / i i i i i
    """,
    **OBJECT_TABLE,
    (1, 255): "10 DebugMessage i / s",
    (2, 1): """
        10 LoadDLL i s
        11 UnloadDLL i
        12 CallDLL i / i i / i i i / i i i i / i i i i i / i i i i i i ->
    """,
}

FORMER_NAMES = {
    (1, 61): "10 objClear i / i i\n11 objDelete i / i i",
    (1, 62): "10 objBgClear i / i i\n11 objBgDelete i / i i",
    (1, 73): """
        1001 ganLoop
        1003 ganPlay
        1005 ganPlayOnce
        3001 ganLoop2
        3003 ganPlay2
        3005 ganPlayOnce2
    """,
}
"""Stored assembly has these names, which misled. They are read, and never written."""
