"""How the commands that edit a file end."""

from collections.abc import Collection
from pathlib import Path

from oldbytes.core import Workspace
from oldbytes.core._storage.file_names import STATE_FOLDER


def save_edits(
    workspace: Workspace, output: Path | None, *, force: bool = False, overwrite: Collection[str] = ()
) -> tuple[str, dict[str, object]]:
    """Save in place or to ``output``, and give the sentence and the JSON that say so."""
    changed = workspace.save(output, force=force, overwrite=overwrite)
    if output:
        sentence = f"Wrote {output}."
    elif changed:
        backups = workspace.root / STATE_FOLDER / "backups"
        sentence = f"Changed {', '.join(changed)}. The old content is in {backups}."
    else:
        sentence = "It was so already; nothing was written."
    return sentence, {"output": output and str(output), "changed_files": changed}
