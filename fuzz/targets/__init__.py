"""The table of targets."""

from . import adapter, binary, editable, running, translating

TARGETS = {
    name: target
    for module in (binary, editable, translating, running, adapter)
    for name, target in module.TARGETS.items()
}
