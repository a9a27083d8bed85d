"""What the three kinds of document share."""

from collections.abc import Callable
from typing import TypeVar, cast

from oldbytes.core import Document, HasMessages

T = TypeVar("T")


class RealLiveDocument(Document):
    def ability(self, protocol: Callable[..., T]) -> T | None:
        if cast("object", protocol) is HasMessages:
            from .._text import messages_of

            return cast("T | None", messages_of(self))
        return super().ability(protocol)
