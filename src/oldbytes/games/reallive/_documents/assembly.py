"""An assembly file, which can be checked and run without packing it."""

from collections.abc import Iterable, Mapping

from oldbytes.core import Problem, cached, decode_text

from .._assembly import Assembled, assemble
from .base import RealLiveDocument


class AssemblyDocument(RealLiveDocument):
    @cached
    def assembled(self) -> Assembled:
        return assemble(decode_text(self.data), file=self.name)

    def summary(self) -> Mapping[str, object]:
        scenario = self.assembled.scenario
        return {"elements": len(scenario.code), "entrypoints": sorted(scenario.entrypoints)}

    def check(self) -> Iterable[Problem]:
        self.summary()
        return ()
