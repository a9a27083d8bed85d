"""The player's settings, the script's switches, skipping, and the gallery."""

from functools import partial

from ..._bytecode import FUNCTIONS, OPTIONS, SWITCHES
from ..engine import Engine
from ..engine.assets import file_name
from ..engine.effects import Sleep
from ..engine.memory import Reference
from ..engine.options import WINDOW_ATTR
from .arrays import fill
from .declaring import opcode

_EX_BUTTONS = range(8)
_SPEAKERS = 1000


def _set(name: str, engine: Engine, value: int) -> None:
    engine.options.set(name, value)


def _get(name: str, engine: Engine) -> int:
    return engine.options.get(name)


def _default(name: str, engine: Engine) -> int:
    return engine.options.defaults[name]


for _name in OPTIONS:
    opcode(f"Set{_name}", "i")(partial(_set, _name))
    opcode(_name)(partial(_get, _name))
    opcode(f"Def{_name}")(partial(_default, _name))
for _name in SWITCHES:
    opcode(f"{_name}On")(partial(_set, _name, value=1))
    opcode(f"{_name}Off")(partial(_set, _name, value=0))
    if _name in FUNCTIONS:
        opcode(_name)(partial(_get, _name))
for _name, _on, _off in (
    ("Cursor", "ShowCursor", "HideCursor"),
    ("SkipAllowed", "EnableSkipMode", "DisableSkipMode"),
    ("LocalSkipMode", "SetLocalSkipMode", "ClearLocalSkipMode"),
    ("SelButtons", "SelButtonsOn", "SelButtonsOff"),
):
    opcode(_on)(partial(_set, _name, value=1))
    opcode(_off)(partial(_set, _name, value=0))
for _name in "OwnAutoCharTime", "OwnAutoBaseTime":
    opcode(f"Set{_name}", "i")(partial(_set, _name))
opcode("LocalSkipMode")(partial(_get, "LocalSkipMode"))
opcode("MouseCursor", "i")(partial(_set, "MouseCursor"))
opcode("GetMouseCursor")(partial(_get, "MouseCursor"))


@opcode("SetWindowAttr", "i i i i i")
def set_window_colour(engine: Engine, *values: int) -> None:
    for name, value in zip(WINDOW_ATTR, values, strict=True):
        engine.options.set(name, value)


@opcode("GetWindowAttr", "I I I I I")
def get_window_colour(engine: Engine, *targets: Reference) -> None:
    fill(engine, targets, [engine.options.get(name) for name in WINDOW_ATTR])


@opcode("DefWindowAttr", "I I I I I")
def default_window_colour(engine: Engine, *targets: Reference) -> None:
    fill(engine, targets, [engine.options.defaults[name] for name in WINDOW_ATTR])


@opcode("SetUseKoe", "i", "i i")
def set_speaker_voiced(engine: Engine, speaker: int, is_on: int | None = None) -> None:
    if is_on is None:
        engine.options.set("KoeEnabled", speaker)
    else:
        engine.options.set(f"UseKoe{speaker % _SPEAKERS}", is_on)


@opcode("UseKoe", "i")
def is_speaker_voiced(engine: Engine, speaker: int) -> int:
    return engine.options.get(f"UseKoe{speaker % _SPEAKERS}", 1)


def _switch_ex_buttons(is_on: int, engine: Engine, *numbers: int) -> None:
    for number in numbers or _EX_BUTTONS:
        engine.options.set(f"ExButton{number % len(_EX_BUTTONS)}", is_on)


opcode("ExButtonOn", "i", "")(partial(_switch_ex_buttons, 1))
opcode("ExButtonOff", "i", "")(partial(_switch_ex_buttons, 0))


@opcode("SetSkipMode")
def start_skipping(engine: Engine) -> None:
    engine.set_mode("skip", True)


@opcode("ClearSkipMode")
def stop_skipping(engine: Engine) -> None:
    engine.set_mode("skip", False)


@opcode("SkipMode")
def is_skipping(engine: Engine) -> int:
    return int(engine.is_skipping)


def reading_ms(engine: Engine, whose: str = "") -> int:
    """How long auto mode leaves the text in the window."""
    characters, options = sum(len(span.text) for span in engine.console.pane.spans), engine.options
    base, each = (options.get(whose + name, options.get(name)) for name in ("AutoBaseTime", "AutoCharTime"))
    return base + each * characters


@opcode("AutoModeWait")
def wait_for_reader(engine: Engine) -> Sleep:
    return Sleep(reading_ms(engine, "Own"))


def mark_as_seen(engine: Engine, picture: str) -> None:
    flag = engine.assets.gallery.get(picture.lower())
    if flag is not None and engine.options.get("CgTable"):
        engine.options.set(f"Seen{flag}", 1)
        engine.memory.write_int(0x19, flag, 1)


@opcode("cgGetTotal")
def gallery_size(engine: Engine) -> int:
    return len(engine.assets.gallery)


@opcode("cgGetViewed")
def gallery_seen(engine: Engine) -> int:
    return sum(engine.options.get(f"Seen{flag}") for flag in engine.assets.gallery.values())


@opcode("cgGetViewedPcnt")
def gallery_percent(engine: Engine) -> int:
    return 100 * gallery_seen(engine) // max(1, gallery_size(engine))


@opcode("cgGetFlag", "s")
def gallery_flag(engine: Engine, picture: bytes) -> int:
    return engine.assets.gallery.get(file_name(picture).lower(), -1)


@opcode("cgStatus", "s")
def gallery_status(engine: Engine, picture: bytes) -> int:
    flag = gallery_flag(engine, picture)
    return -1 if flag < 0 else engine.options.get(f"Seen{flag}")
