"""An assembly file, which can be checked and run without packing it."""

from collections.abc import Iterable, Mapping

from oldbytes.core import Problem

from .._files import AssemblyFile
from .base import RealLiveDocument


class AssemblyDocument(RealLiveDocument, AssemblyFile):
    def summary(self) -> Mapping[str, object]:
        scenario = self.assembled.scenario
        return {"elements": len(scenario.code), "entrypoints": sorted(scenario.entrypoints)}

    def check(self) -> Iterable[Problem]:
        self.summary()
        return ()
