"""Tools for porters: C struct layouts under eight ABIs, and portable C accessors. See docs/porting.md."""

from ._abis import ABIS
from ._accessors import accessor_header
from ._declaration import declaration_source
from ._header import Comparison, compare_layouts

__all__ = ["ABIS", "Comparison", "accessor_header", "compare_layouts", "declaration_source"]
