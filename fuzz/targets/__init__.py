"""The table of targets."""

from . import adapter, binary, commands, editable, operations, running, translating

TARGETS = {
    name: target
    for module in (binary, commands, editable, operations, translating, running, adapter)
    for name, target in module.TARGETS.items()
}
