"""What the user chose for an import: the transform, and the window to wrap to."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from oldbytes.core import Error, InvalidValueError, NotFoundError

from .._gameexe import Gameexe
from .._transforms import Transform
from .word_wrap import Window

NAME_KEYS = {"m": "NAME", "l": "LOCALNAME"}


def chosen_transform(options: Mapping[str, object]) -> Transform | None:
    return Transform[str(options["transform"]).upper()] if "transform" in options else None


def settings_transform(gameexe: Gameexe) -> Transform:
    """The encoding of the text in Gameexe.ini."""
    number = gameexe.number("NAME_ENC", 0)
    return Transform(number) if 0 <= number < len(Transform) else Transform.NONE


def has_rlbabel(gameexe: Gameexe) -> bool:
    return any(name.lower().startswith(b"rlbabel") for dll in gameexe.under("DLL") for name in dll.strings)


def common_window(numbers: Iterable[int], gameexe: Gameexe) -> Window | None:
    """The room that all these windows have. None if the size of none is known."""
    windows = []
    for number in numbers:
        with suppress(Error):
            windows.append(chosen_window({"window": number}, gameexe))
    known = sorted(filter(None, windows), key=lambda window: window.columns)
    return replace(known[0], rows=min(window.rows for window in known)) if known else None


def chosen_window(options: Mapping[str, object], gameexe: Gameexe) -> Window | None:
    """``window`` is a number in Gameexe.ini, or a size such as ``24x3``. The default is window 0."""
    choice = str(options.get("window", "0")).strip().lower()
    match = re.fullmatch(r"([0-9]{1,3})(?:x([0-9]{1,3}))?", choice)
    if match is None:
        raise InvalidValueError(f"expected --window N, or a size such as 24x3, found {choice!r}")
    key = f"WINDOW.{0 if match[2] else int(match[1]):03}"
    size = [int(match[1]), int(match[2])] if match[2] else gameexe.numbers(f"{key}.MOJI_CNT")
    if len(size) < 2 or min(size) < 1:
        if "window" not in options:
            return None
        raise NotFoundError(
            f"there is no Gameexe.ini beside the scenarios with a size in #{key}.MOJI_CNT; "
            "give the window's full-width columns and rows instead, as in --window 24x3"
        )
    transform = settings_transform(gameexe)
    return Window(
        columns=2 * size[0],
        rows=size[1],
        font_size=max(0, gameexe.number(f"{key}.MOJI_SIZE", 0)),
        name_inline=gameexe.number(f"{key}.NAME_MOD", 0) == 0,
        indents=gameexe.number(f"{key}.INDENT_USE", 1) != 0,
        names={
            (code, setting.key.rpartition(".")[2].upper()): transform.decode(setting.strings[0])
            for code, prefix in NAME_KEYS.items()
            for setting in gameexe.under(prefix)
            if setting.strings
        },
    )
