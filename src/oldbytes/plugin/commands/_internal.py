"""What the general commands share with this package. None of it is public."""

from ._decorators import loading_games, report_failure
from ._json import print_json
from ._opener import opener_keywords
from ._saving import save_edits

__all__ = ["loading_games", "opener_keywords", "print_json", "report_failure", "save_edits"]
