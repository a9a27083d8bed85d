"""What the general commands share with this package. None of it is public."""

from ._output import print_json

__all__ = ["print_json"]
