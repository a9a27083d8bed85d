"""Tools for porters: C struct layouts under eight ABIs, and portable C accessors. See docs/porting.md."""

from ._abi.platforms import ABIS
from ._accessors import accessor_header
from ._comparison import Comparison, compare_layouts
from ._reports.declaration import declaration_source

__all__ = ["ABIS", "Comparison", "accessor_header", "compare_layouts", "declaration_source"]
