"""C headers that read and write records byte by byte."""

from .header import STYLES, Style, accessor_header

__all__ = ["STYLES", "Style", "accessor_header"]
