"""What crashes or garbles the game, read from the source of 7kaa 2.15. The shipped data breaks none of it."""

from .files import FileRule, Needs, OwnFaults, Paragraphs, PictureSize, Playable
from .tables import (
    EVERY_TABLE,
    Actions,
    Groups,
    InOrder,
    MostRows,
    NoTotal,
    Refers,
    TableRule,
    Unique,
    UniqueButForWeapons,
    Within,
)

_BYTE = (-128, 127)
_UNSIGNED_BYTE = (0, 255)
_WORD = (-32_768, 32_767)
_SOUNDS = r"A_WAVE\d\.RES|.*\.WAV"


def _numbered(pattern: str, last: int) -> str:
    return " ".join(pattern.format(number) for number in range(1, last + 1))


NEEDED_FILES = (
    r"STD\.SET|EXP(LMASK|REMAP)\.BIN|(HALLFAME|RESULTS|LOSEGAME)\.(ICN|COL)"
    r"|(A_WAVE[12]|CURSOR|HELP|PAL_STD|TERSUB|TUT_(LIST|TEXT|INTR|PICT)|FNT_(STD|SAN|MID|SMAL|NEWS|CASA|HITP)"
    r"|I_(BUTTON|CURSOR|ENCYC|FIRM|FIRMDI|ICON|IF|MENU2?|RACE|RAW|SNOW|SPICT|TECH|TOWN|UNIT[LGKSTU]I|WALL)"
    r"|(HILL|PLANT(BM)?|ROCK(ANI|BLK|BMP)?|TERANM|TERRAIN|I_(HILL|PLANT|ROCK|TER[AN]|TPICT))[123])\.RES"
)

RULES: list[FileRule | TableRule] = [
    Needs(
        r"STD\.SET",
        "HEADER UNIT UNITATTK MONSTER GOD RACE RACENAME FIRM FBUILD FFRAME FBITMAP FDBUILD FDFRAME FDBITMAP "
        "TOWNLAY TOWNSLOT TOWNBTYP TOWNBULD TOWNNAME SPRITE SACTION SFRAME SUB_SPR TECH TECHCLAS RAW WALL "
        "SNOWG SOUNDRES",
    ),
    Needs(
        r"I_IF\.RES",
        "MAINSCR M_MAIN COL_DOWN BAS_DOWN GAMEMENU LOADGAME SAVEGAME SWRD-1 SWRD-1B SWRD-1C SWRD-2 SWRD-2B "
        "SWRD-2C SWRD-4 SWRD-4B OPTIONS SLIDBALL MENU-DWN SCENARIO TUTORIAL",
    ),
    Needs(r"I_MENU\.RES", "SPG-BSC SPG-O1 SPG-O2 SPG-GOAL TOP-NSPG NMPG-RCH NMPG-1BD NEWWORLD"),
    Needs(r"I_MENU2\.RES", "SPG-BSC"),
    Needs(r"I_ENCYC\.RES", "ENCYC B_DOWN B_GBEING B_PEOP B_SHIP B_STRUCT B_WEAP B_FRYH B_FRYH2 B_FRYH3"),
    Needs(
        r"I_BUTTON\.RES",
        "AGGRESS0 AGGRESS1 ASSASSIN BRIBE BUILD BUTDN_A BUTDS_A BUTUP_A CANCEL CANCEL-D CANCEL-U CANCEL1 "
        "CANCEL1D CAPTURE CHGPROD COLLTAX CONTINUE DEFENSE0 DEFENSE1 DELETE DEMOTE F-DOWN GODEGYPT GODHEAL "
        "GODINCCL GODMIND GODMUGL GODRAIN GODTORNA GODZULU GRANT GRANT2 HIRECARA HIREUNIT INVOKE LOAD "
        "LS-DWN MAKESHIP MAKEWEAP MAP-1 MAP-2A MAP-2B MAP-3 MENU-D MENU-U MOBILIZE MOBILSPY NOSPY OUTSHIP "
        "PATROL PREVMENU PROMOTE RECRUIT REPAIRD REPAIRQD REPAIRQU REPAIRU RESEARCH RETCAMP RETURN-D "
        "RETURN-U REWARD REWARDCB REWARDSP SAILOUT SAVE SAVE-NEW SELBRIBE SETTLE SPY SPYCAPT SPYCHACT "
        "SPYMENU SPYNOTI0 SPYNOTI1 START-D START-U SUCCEED SV-DW-D SV-DW-U SV-UP-D SV-UP-U TRAIN VSECRET "
        "V_COLCOD V_DEM-D V_DEM-U V_HP-BX V_PW-BX V_SEL-D V_SEL-U V_X-D V_X-U U_CONS U_LEAD U_MANU U_MINE "
        "U_RESE U_SPY SCROLL-B "
        f"{_numbered('SCROLL-{}', 8)} {_numbered('F-1-{}', 10)} F-2 F-3 F-4 F-5 F-6 F-7 F-8 F-9",
    ),
    Needs(
        r"I_ICON\.RES",
        "ARROWDWN ARROWUP AUTOPICK LINK_DD LINK_DE LINK_ED LINK_EE1 LINK_EE2 LINK_EE3 MIGRATE NEWS_CLR "
        "NEWS_GO NEWS_LOG NOPICK REPU_DW REPU_UP U_CONS U_GENE U_KING U_LEAD U_MANU U_MINE U_PRAY U_RESE "
        "U_SPY WAYPOINT",
    ),
    Needs(
        r"I_SPICT\.RES",
        f"FLAG-S0 {_numbered('FLAG-{}', 4)} FARM-1 FARM-2 {_numbered('COINS-{}', 8)} "
        + " ".join(f"SCROLL-{initial}" for initial in "CEGIJMNPVZ"),
    ),
    Needs(r"I_TPICT\d\.RES", "TERA_DG TERA_LG TERA_S TERA_D"),
    Needs(r"I_RAW\.RES", " ".join(f"{position:04}" for position in range(12))),
    Needs(r"I_TECH\.RES", "TECHICON"),
    Needs(r"A_WAVE1\.RES", "CANNON TURN_ON TURN_OFF PULL_MAN"),
    Needs(r"A_WAVE2\.RES", "GET_TOWN GONG DECL_WAR SPY_DIE"),
    # These are copied straight into the screen's memory, whatever size they state.
    PictureSize(r"I_(IF|MENU2?|ENCYC)\.RES", "M_MAIN|MAINSCR|OPTIONS|ENCYC|SPG-.*", 800, 600),
    # The menus cut their buttons out of these.
    PictureSize(r"I_IF\.RES", "SWRD-1[BC]?", 295, 344, beside="MAINSCR"),
    PictureSize(r"I_IF\.RES", "SWRD-2[BC]?", 287, 294),
    PictureSize(r"I_IF\.RES", "SWRD-4B?", 290, 230),
    PictureSize(r"I_IF\.RES", "SCENARIO|TUTORIAL", 800, 600),
    PictureSize(r"I_IF\.RES", "(LOAD|SAVE)GAME", 638, 398),
    PictureSize(r"I_IF\.RES", "GAMEMENU", 350, 400),
    PictureSize(r".*\.ICN", "", 800, 600, or_less=True),
    PictureSize(r".*\.SCP|TUT_PICT\.RES", ".*", 779, 581, or_less=True),
    Paragraphs(r"HELP\.RES", 200, "topics"),
    Paragraphs(r"TUT_TEXT\.RES", 100, "pages"),
    Playable(_SOUNDS),
    OwnFaults(rf"{_SOUNDS}|I_FIRMDI\.RES|.*\.(SCN|TUT|SAV)"),
    Within("FBUILD FDBUILD", "FRAMECOUNT", 0, 11, "frames"),
    Within("TOWNLAY", "SLOTCOUNT", 0, 25, "slots"),
    Within("SFRAME FBITMAP FDBITMAP", "OFFSET_X OFFSET_Y", *_BYTE, shipped=("EG_GOD", "-131")),
    Within("UNIT", "BUILDDAYS CARRYUNIT TRANSLEVEL GUARDLEVEL ATTKCOUNT", *_BYTE),
    Within("UNITATTK", "COMBAT_LVL ATTK_DELAY ATTK_RANGE BASIC_DMG PIERCE_DMG", *_UNSIGNED_BYTE),
    Within("UNITATTK", "BUL_SPEED BUL_RADIUS BUL_SPR_ID FL_RADIUS", *_BYTE),
    Within("FIRM", "HITPOINTS SETUP_COST YEAR_COST", *_WORD),
    Within("GOD", "CASTRANGE", *_BYTE),
    MostRows("RACE FIRM GOD", "", 10),
    MostRows("RAW", "", 3),
    MostRows("UNIT", "", 127),
    MostRows("SFRAME SACTION RACENAME", "", 32_767),
    Actions(
        "SACTION", "ACTION DIRID", {"M": 24, "S": 24, "A1": 8, "A2": 8, "A3": 8, "G": 8, "GM": 8, "D": 24}
    ),
    Groups("RACENAME", "NAME", ("@1", "@2"), most=255),
    Groups("TOWNNAME", "NAME", ("@",)),
    NoTotal(EVERY_TABLE, ""),
    Refers("UNIT", "SPRITE_ID", "sprite"),
    Refers("MONSTER", "UNITID", "unit"),
    Refers("GOD", "UNIT_ID", "unit"),
    Refers("TECH", "CLASSID", "class"),
    Refers("FIRM", "FIRSTBUILD", "row in FBUILD"),
    Refers("TOWNLAY", "FIRSTSLOT", "row in TOWNSLOT"),
    Refers("TOWNSLOT TOWNBULD", "TYPE_ID", "type"),
    Unique("UNIT", "NAME SPRITE"),
    Unique("SPRITE", "NAME"),
    Unique("RACE FIRM TECHCLAS TOWNBTYP TOWNLAY TUT_LIST", "CODE"),
    Unique("SACTION", "SPRITE ACTION DIRID"),
    Unique("SFRAME", "SPRITE ACTION DIR FRAME FILENAME"),
    UniqueButForWeapons("UNITATTK", "SPRITE ATTK_ID"),
    Unique("SUB_SPR", "SPRITE SUB_NO"),
    Unique("FBUILD FDBUILD", "FIRM RACE"),
    Unique("FFRAME FDFRAME", "FIRM RACE FRAME"),
    Unique("FBITMAP FDBITMAP", "FIRM RACE MODE FRAME FILENAME"),
    Unique("MONSTER", "NAME UNIT"),
    Unique("GOD", "RACE"),
    Unique("TECH", "UNITCODE FIRMCODE"),
    Unique("SNOWG", "FILENAME"),
    Unique("ROCK#", "ROCKID"),
    InOrder("SFRAME FFRAME FDFRAME FBITMAP UNITATTK SUB_SPR PLANTBM# ROCKANI# ROCKBMP# TERANM#", ""),
]
