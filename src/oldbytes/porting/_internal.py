"""What the rest of oldbytes shares from this package. None of it is public."""

from ._accessors import STYLES, Style
from ._parser import Language
from ._readings import Readings
from ._report import Report

__all__ = ["STYLES", "Language", "Readings", "Report", "Style"]
