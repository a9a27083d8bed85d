"""The machine that runs RealLive scripts, which docs/reference/reallive-machine.md describes.

From the bottom up:

- `program` loads the scenarios, `leaves` finds an element's constants and variables, and `numbers` is the
  32-bit arithmetic.
- `engine`: what a script acts on, such as memory, the clock, the call stack and the text windows.
- `screen` turns that state into a picture.
- `operands` evaluates a command's parameters, and `opcodes` has what each command does to the engine.
- `actions` makes a closure of one element, and `compiler` a Python function of code that runs often.
- `listing` shows the code to a debugger, and `tweaks` changes the constants in it.
- `stepper` runs the code. `controls` and `menus` take the player's input, and `probing` finds where to click.
- `machine`: the protocol of `oldbytes.debug`.
"""

from dataclasses import dataclass

from oldbytes.core import Document
from oldbytes.debug import Runnable, Setup

from .._archive.seen_txt import loose_number
from .._assembly import SUFFIX
from .._manifest import ARCHIVE, SCENARIO
from .machine import RealLiveMachine
from .program import Program, assembly_root, is_numbered_source

__all__ = ["RealLiveMachine", "runnable"]


@dataclass(frozen=True)
class _Runnable:
    document: Document
    name: str

    def program(self) -> str:
        return self.name

    def machine(self, setup: Setup) -> RealLiveMachine:
        is_source = self.document.file.lower().endswith(SUFFIX)
        program = Program.of_assembly(self.document) if is_source else Program.of_novel(self.document)
        return RealLiveMachine(program, setup)


def runnable(document: Document) -> Runnable | None:
    """In a folder that has a game, a spare archive or a stray source beside it is not another script."""
    workspace, file = document.workspace, document.file
    folder, base = file[: file.rfind("/") + 1], file.rpartition("/")[2].lower()
    if base.endswith(SUFFIX):
        is_in_game, folder = is_numbered_source(file), assembly_root(file)
    elif document.format in (ARCHIVE, SCENARIO):
        is_in_game = base == "seen.txt" or loose_number(file) is not None
    else:
        return None
    is_spare = not is_in_game or (base.endswith(SUFFIX) and folder + file.rpartition("/")[2] == file)
    if workspace.is_folder and is_spare and workspace.find(f"{folder}SEEN.TXT"):
        return None
    return _Runnable(document, (folder or ".") if is_in_game else file)
