"""XML that is read with the place of everything in it, and edited by changing only those places.

`coding` is a file's encoding, `reader` finds the elements, and `draft` changes one element's text.
"""

from .coding import Coding
from .draft import Draft, Style, narrowed
from .reader import Element, Markup, read_content, read_document

__all__ = ["Coding", "Draft", "Element", "Markup", "Style", "narrowed", "read_content", "read_document"]
