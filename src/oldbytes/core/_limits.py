"""The limits that keep damaged input from exhausting the machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ._errors import InvalidValueError, LimitError


@dataclass(slots=True)
class Limits:
    """The process's limits. Assign to a field of `limits` to change one for good."""

    file_bytes: int = 2 << 30
    member_bytes: int = 256 << 20
    nesting: int = 100
    call_frames: int = 10_000
    string_bytes: int = 64 << 10
    upload_bytes: int = 32 << 20

    def require(self, name: str, amount: int, what: str) -> None:
        """Refuse ``amount`` if it is over the limit ``name``. Call this before allocating."""
        allowed = getattr(self, name)
        if amount > allowed:
            flag = name.replace("_", "-")
            raise LimitError(
                f"{what} is {amount:,}, over the limit of {allowed:,}; "
                f"if that is right, raise it with --limit {flag}={amount}"
            )

    @contextmanager
    def changed(self, **values: int) -> Iterator[None]:
        """Use other limits inside a ``with`` block."""
        for name in values:
            if name not in self.__dataclass_fields__:
                known = ", ".join(field.replace("_", "-") for field in self.__dataclass_fields__)
                raise InvalidValueError(f"there is no limit {name!r}; the limits are {known}")
        before = {name: getattr(self, name) for name in values}
        try:
            for name, value in values.items():
                setattr(self, name, value)
            yield
        finally:
            for name, value in before.items():
                setattr(self, name, value)


limits = Limits()
