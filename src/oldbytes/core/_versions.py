"""The check of the version number that everything we store carries."""

from ._errors import FormatError, UnsupportedError


def require_version(found: object, newest: int = 1) -> int:
    """Return the stored version ``found``, or refuse it unless it is from 1 to ``newest``.

    Call this before reading anything else.
    """
    if type(found) is not int or found < 1:
        shown = "none" if found is None else f"{found!r:.40}"
        raise FormatError(f"expected a version number such as {newest}, found {shown}")
    if found > newest:
        raise UnsupportedError(
            f"it has version {found}, from a newer oldbytes; upgrade to open it", code="newer-version"
        )
    return found


def versioned(stored: object, newest: int = 1) -> dict[str, object]:
    """Return a stored JSON object, or refuse it if its ``version`` fails `require_version`."""
    values = stored if isinstance(stored, dict) else {}
    require_version(values.get("version"), newest)
    return values
