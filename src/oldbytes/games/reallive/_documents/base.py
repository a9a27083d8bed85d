"""What the kinds of document share."""

from collections.abc import Callable
from typing import TypeVar, cast

from oldbytes.core import Document, HasMessages
from oldbytes.debug import Runnable

from .._manifest import ASSEMBLY

T = TypeVar("T")


class RealLiveDocument(Document):
    def text_encoding(self) -> str:
        return "utf-8" if self.format is ASSEMBLY else "cp932"

    def ability(self, protocol: Callable[..., T]) -> T | None:
        if cast("object", protocol) is HasMessages and self.format is not ASSEMBLY:
            from .._text import messages_of

            return cast("T | None", messages_of(self))
        if cast("object", protocol) is Runnable:
            from .._machine import runnable

            return cast("T | None", runnable(self))
        return super().ability(protocol)
