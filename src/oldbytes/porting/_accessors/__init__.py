"""C headers that read and write records byte by byte."""

from .header import STYLES, Style, accessor_header
from .naming import CASES, Case

__all__ = ["CASES", "STYLES", "Case", "Style", "accessor_header"]
