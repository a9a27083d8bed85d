"""XML that is read with the place of everything in it, and edited by changing only those places."""

from ._coding import Coding
from ._draft import Draft, Style, narrowed
from ._reader import Element, Markup, read_content, read_document

__all__ = ["Coding", "Draft", "Element", "Markup", "Style", "narrowed", "read_content", "read_document"]
