"""RealLive visual novels: scenario archives, their bytecode and Gameexe.ini.

The parts, from the bottom up. None imports one that comes after it.

- `_transforms` (text encodings), `_gameexe` (the settings), `_lz` (LZSS) and `_bytecode` (a scenario's code).
- `_archive`: SEEN.TXT and the scenarios in it, with their compression and keys.
- `_media`: pictures, animations and sounds. `_recognise` tells their files apart without importing it.
- `_assembly`: the code as text, and back. `_converting` does that to a scenario's bytes, for the Python API.
- `_scenario_checks` finds faults in the code, and `_symbols` saves the names that stripping would lose.
- `_manifest`: the formats, options and commands that are registered. `_sample` is the sample game.
- `_files`: what each kind of file holds. `_game` puts the files of one game together.
- `_rlbabel`: installing the extension that shows Western text.
- `_text`: messages out to translators, and translations back in.
- `_machine`: running the scripts.
- `_documents`: the files as trees of fields, with their checks and operations.
- `_packer` and `_media_packer` (``unpack`` and ``pack``) and `_commands` (``oldbytes reallive``).
"""

from typing import TYPE_CHECKING

from oldbytes.plugin import lazy_exports

if TYPE_CHECKING:
    from ._archive.seen_txt import build_archive
    from ._converting import assemble, disassemble

__all__ = ["assemble", "build_archive", "disassemble"]

if not TYPE_CHECKING:
    __getattr__ = lazy_exports(__name__, "_archive.seen_txt", "_converting")
