"""The debugger's prompt.

`prompt` reads lines and runs the `commands`, which are those for `moving` through a run, `looking` at it and
`changing` it. `report` puts what they find into words.
"""

from .prompt import Prompt

__all__ = ["Prompt"]
