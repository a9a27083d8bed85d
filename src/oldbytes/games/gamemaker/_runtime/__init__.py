"""`Runtime`: the functions and constants of GML, under their own names.

`base` has the constants and handles. The functions are in `buffers`, `drawing` and `files`. The last keeps
file names inside a `sandbox`, and runs asynchronous `requests`.
"""

from .drawing import DrawingFunctions
from .files import FileFunctions
from .requests import AsyncEvent

__all__ = ["AsyncEvent", "Runtime"]


class Runtime(FileFunctions, DrawingFunctions):
    """GML's ``buffer_*`` functions, with handles, argument order and error codes as in the ``dialect``.

    Files are those in ``directory``, which no name can leave. Like GML, it is for one thread.
    """
