"""Base64, as buffers and wrapped saves both need it."""

import binascii
import re

from oldbytes.core import FormatError

_FOREIGN = re.compile(rb"[^A-Za-z0-9+/=]")


def decode_base64(text: bytes, *, skip_foreign: bool) -> bytes:
    """Padding is optional, and padded texts may be joined end to end."""
    if not skip_foreign and (foreign := _FOREIGN.search(text)):
        raise FormatError(
            f"expected a base64 character, found the byte 0x{foreign[0][0]:02X}",
            offset=foreign.start(),
        )
    runs = _FOREIGN.sub(b"", text).split(b"=")
    # A last character on its own holds no whole byte.
    return b"".join(binascii.a2b_base64(run[: len(run) - (len(run) % 4 == 1)] + b"==") for run in runs if run)
