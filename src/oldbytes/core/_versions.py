"""The check of the version number that everything we store carries."""

from ._errors import FormatError, UnsupportedError


def require_version(found: object, newest: int = 1) -> int:
    """``found``, if it is a version from 1 to ``newest``. Call this before reading anything else."""
    if type(found) is not int or found < 1:
        shown = "none" if found is None else f"{found!r:.40}"
        raise FormatError(f"expected a version number such as {newest}, found {shown}")
    if found > newest:
        raise UnsupportedError(
            f"it has version {found}, from a newer oldbytes; upgrade to open it", code="newer-version"
        )
    return found


def versioned(stored: object, newest: int = 1) -> dict[str, object]:
    """``stored``, if it is a JSON object whose ``version`` passes `require_version`."""
    values = stored if isinstance(stored, dict) else {}
    require_version(values.get("version"), newest)
    return values
