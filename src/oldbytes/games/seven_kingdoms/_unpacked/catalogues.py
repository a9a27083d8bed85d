"""Finding the picture files that a table points into, the same way for unpack and pack."""

from collections.abc import Mapping

from .._format.game_folder import FileList
from .._tables.pointers import Catalogue, Catalogues, locate_pictures


def catalogues_for(table_file: str, known: Mapping[str, Catalogue]) -> Catalogues:
    """A look-up among ``known``, which is keyed by file name, as seen from ``table_file``."""
    files = FileList(known)
    return lambda wanted: known.get(locate_pictures(files, table_file, wanted) or "")
