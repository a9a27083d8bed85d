"""Paths to nodes: ``name``, ``.name``, ``[3]`` and ``["SWRD-1"]``, chained."""

import json
import re
from typing import NamedTuple

from .._errors import NotFoundError

_NAME = re.compile(r"[^\W\d]\w*")
_STEP = re.compile(
    r"""(?:^\.?|\.) (?P<name>\w[\w-]*)
      | \[\s* (?: (?P<index>-?[0-9]{1,18}) | (?P<json>"(?:[^"\\]|\\.)*") | '(?P<single>[^']*)'
                | (?P<bare>[^\]"']+) ) \s*\]""",
    re.VERBOSE,
)


class Step(NamedTuple):
    key: int | str
    bracketed: bool


def parse_path(path: str) -> list[Step]:
    """Split ``path``. A name in brackets may lack its quotes, since Windows shells eat them."""
    steps = []
    position = 0
    while position < len(path):
        match = _STEP.match(path, position)
        if match is None:
            raise NotFoundError(
                f"cannot read the path {path!r} from character {position + 1} on; "
                'write it like name.field[3]["SWRD-1"]'
            )
        steps.append(Step(_key(match), match["name"] is None))
        position = match.end()
    return steps


def _key(match: re.Match[str]) -> int | str:
    if match["index"]:
        return int(match["index"])
    if match["json"]:
        try:
            return str(json.loads(match["json"]))
        except ValueError:
            return match["json"][1:-1]
    return match["name"] or match["single"] or (match["bare"] or "").strip()


def join_path(path: str, *keys: int | str) -> str:
    """``path`` followed by more names and positions, each quoted if it needs to be."""
    for key in keys:
        if isinstance(key, str) and _NAME.fullmatch(key):
            path = f"{path}.{key}" if path else key
        else:
            path = f"{path}[{json.dumps(key, ensure_ascii=False)}]"
    return path


def chain_paths(outer: str, inner: str | None) -> str:
    """The path ``inner``, starting from ``outer``."""
    if not inner or not outer:
        return outer or inner or ""
    return outer + ("" if inner.startswith("[") else ".") + inner
