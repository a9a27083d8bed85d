"""One scenario's bytes to assembly and back, without a workspace."""

from dataclasses import replace

from oldbytes.core import InvalidValueError

from . import _assembly
from ._archive.key_search import NO_KEY, fits
from ._archive.keys import Key
from ._archive.scenario import Scenario, needs_key, read_header
from ._archive.stripping import strip_debug_data


def assemble(text: str, *, line_markers: bool = False, strip: bool = False, key: str | None = None) -> bytes:
    """The bytes of a loose scenario, or of a member of an archive. The options are those of ``pack``."""
    scenario = _assembly.assemble(text, line_markers=line_markers).scenario.with_key(key)
    return (strip_debug_data(scenario) if strip else scenario).to_body()


def disassemble(data: bytes, *, key: str | None = None) -> str:
    """The assembly of a loose scenario, or of a member of an archive. ``key`` is in hex, or segments."""
    if key is None or not needs_key(read_header(data)):
        return _assembly.disassemble(Scenario.from_body(data))
    stored, parsed = Scenario.from_body(data, NO_KEY), Key.parse(key)
    if not fits(stored, parsed):
        raise InvalidValueError("the key is wrong, or the scenario is damaged", code="wrong-key")
    return _assembly.disassemble(replace(stored, data=parsed.apply(stored.data), key=parsed))
