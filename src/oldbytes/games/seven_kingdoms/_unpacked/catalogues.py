"""Finding the picture files that a table points into, the same way for unpack and pack."""

from collections.abc import Callable, Iterable

from .._format.game_folder import FileList
from .._tables.pointers import Catalogue, Catalogues, locate_pictures


def catalogues_for(
    table_file: str, names: Iterable[str], catalogue_of: Callable[[str], Catalogue]
) -> Catalogues:
    """A look-up among the picture files ``names``, as seen from ``table_file``."""
    files = FileList(names)
    return lambda wanted: (
        catalogue_of(found) if (found := locate_pictures(files, table_file, wanted)) else None
    )
