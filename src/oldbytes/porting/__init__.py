"""Tools for porters: C struct layouts under eight ABIs, and portable C accessors. See docs/porting.md."""

from ._abis import ABIS
from ._accessors import STYLES, Style, accessor_header
from ._declaration import declaration_source
from ._header import Comparison, compare_layouts
from ._parser import Language
from ._readings import Readings
from ._report import Report

__all__ = [
    "ABIS",
    "STYLES",
    "Comparison",
    "Language",
    "Readings",
    "Report",
    "Style",
    "accessor_header",
    "compare_layouts",
    "declaration_source",
]
