"""The table of targets: those of every module here that has a ``TARGETS``."""

from importlib import import_module
from pkgutil import iter_modules

TARGETS = {
    name: target
    for module in iter_modules(__path__)
    for name, target in getattr(import_module(f"{__name__}.{module.name}"), "TARGETS", {}).items()
}
