"""One file's content as a Zstandard frame that may refer to another's."""

import sys

from oldbytes.core import FormatError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_SHORTEST_PREFIX = 8
"""Zstandard takes no shorter one."""
_THOROUGH_BYTES = 8 << 20


def _prefix(old: bytes) -> tuple[zstd.ZstdDict, int] | None:
    return zstd.ZstdDict(old, is_raw=True).as_prefix if len(old) >= _SHORTEST_PREFIX else None


def make_delta(old: bytes, new: bytes) -> bytes:
    setting = zstd.CompressionParameter
    lowest, highest = setting.window_log.bounds()
    size = len(old) + len(new)
    options: dict[int, int] = {
        setting.compression_level: 17 if size <= _THOROUGH_BYTES else 6,
        setting.window_log: min(max(size.bit_length(), lowest), highest),
        setting.enable_long_distance_matching: 1,
    }
    return zstd.compress(new, options=options, zstd_dict=_prefix(old))


def apply_delta(old: bytes, delta: bytes, size: int) -> bytes:
    """The new content, which must be ``size`` bytes long. No more than that is ever unpacked."""
    setting = zstd.DecompressionParameter.window_log_max
    try:
        if zstd.get_frame_info(delta).decompressed_size == size:
            return zstd.ZstdDecompressor(_prefix(old), {setting: setting.bounds()[1]}).decompress(delta, size)
    except zstd.ZstdError:
        pass
    raise FormatError("its changes are damaged; download the patch again")
