"""For porters: C struct layouts under several ABIs, and portable C accessors. See docs/guide/porting.md.

`_parsing` reads source into the C types of `_abi`. `_engine` chooses how to read each file, for
`_comparison`, which lays out one header, and `_survey`, which lists a folder's raw structs. `_reports`
explains the results.
`_accessors` goes the other way, from a declaration to a C header.
"""

from ._abi.platforms import ABIS
from ._accessors import accessor_header
from ._comparison import compare_layouts
from ._reports.declaration import declaration_source
from ._reports.report import Comparison

__all__ = ["ABIS", "Comparison", "accessor_header", "compare_layouts", "declaration_source"]
