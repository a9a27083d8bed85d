"""Sources, lines and addresses as a client spells them."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from oldbytes.core import Error, InvalidValueError, NotFoundError, parse_integer

from .._debugger import Debugger
from .._machine.program import Address, Instruction
from . import arguments as asked
from .wire import Body

_OFFSET_BITS = 32


def _number(address: Address) -> int:
    return (address.unit << _OFFSET_BITS) + address.offset


def reference_to(address: Address) -> str:
    """Clients calculate with references, so one is a single number: the unit above, the offset below."""
    return f"0x{_number(address):010X}"


def address_of(reference: str, offset: int = 0) -> Address:
    if (number := parse_integer(reference)) is None or number < 0:
        raise InvalidValueError(f"expected an address such as 0x010000002F, found {reference!r}")
    return Address(*divmod(number + offset, 1 << _OFFSET_BITS))


def _path_of(uri: str) -> str:
    from urllib.request import url2pathname  # It is slow to import.

    try:
        return url2pathname(urlsplit(uri).path)
    except ValueError:
        raise InvalidValueError(f"expected a file's URI, found {uri!r}") from None


class Places:
    """Translates between a debugger's code and one client's conventions."""

    def __init__(
        self, debugger: Debugger, client: asked.Initialize, *, is_remote: bool, local_root: str | None = None
    ) -> None:
        """A remote client has its own copy of the sources, which is in ``local_root`` if that is known."""
        self._debugger, self._code = debugger, debugger.code
        self._is_remote, self._local_root = is_remote, local_root
        self._uses_uris = client.path_format == "uri"
        self._line_shift = 0 if client.lines_start_at1 else -1
        self._column = 1 if client.columns_start_at1 else 0
        self._spellings: dict[int, str] = {}
        """How the client names the files that it has set breakpoints in."""
        self._targets: dict[Address, int] = {}

    def source(self, unit: int) -> Body:
        source = self._code.source(unit)
        if source.path and (path := self._spellings.get(unit) or self._client_path(source.path)):
            return {"name": source.name, "path": path}
        # Editors name a fetched text after its path, and hand that name back with its breakpoints.
        origin = "disassembly" if source.is_listing else "the adapter's copy"
        return {"name": source.name, "path": source.name, "sourceReference": unit + 1, "origin": origin}

    def _client_path(self, path: Path) -> str | None:
        if not self._is_remote:
            return path.absolute().as_uri() if self._uses_uris else os.path.abspath(path)
        if not self._local_root or not (workspace := self._debugger.workspace):
            return None
        separator = "\\" if "\\" in self._local_root else "/"
        return separator.join([self._local_root.rstrip(separator), *path.relative_to(workspace.root).parts])

    def unit_of(self, source: asked.Source) -> int:
        if source.source_reference:
            if source.source_reference - 1 not in self._debugger.machine.units():
                raise NotFoundError(f"there is no source with the reference {source.source_reference}")
            return source.source_reference - 1
        path = source.path or ""
        path = _path_of(path) if path.startswith("file:") else path
        unit = self._code.index.unit_of(path or source.name or "")
        if (ours := self._code.source(unit).path) and source.path and os.path.isfile(path):
            if not self._is_remote and not os.path.samefile(path, ours):
                raise NotFoundError(f"this is not the file that is being debugged, which is {ours}")
            self._spellings[unit] = source.path
        return unit

    def at_line(self, source: asked.Source, line: int) -> Address:
        return self._code.index.at_line(self.unit_of(source), line - self._line_shift)

    def location(self, address: Address) -> dict[str, object]:
        return {"source": self.source(address.unit), **self._position(self._code.line_of(address))}

    def _position(self, line: int) -> dict[str, int]:
        return {"line": line + self._line_shift, "column": self._column}

    # Requests

    def text(self, arguments: asked.GetSource) -> Body:
        source = arguments.source or asked.Source()
        if not source.source_reference and arguments.source_reference:
            source = asked.Source(source_reference=arguments.source_reference)
        return {"content": self._code.source(self.unit_of(source)).text, "mimeType": "text/plain"}

    def loaded_sources(self, _: asked.Arguments) -> Body:
        return {"sources": [self.source(unit) for unit in self._debugger.machine.units()]}

    def modules(self, arguments: asked.Modules) -> Body:
        units = self._debugger.machine.units()
        chosen = units[arguments.start_module :][: arguments.module_count or None]
        return {"modules": [self._module(number) for number in chosen], "totalModules": len(units)}

    def _module(self, number: int) -> Body:
        unit = self._debugger.machine.unit(number)
        module = {"id": number, "name": unit.name, "version": unit.hash[:12]}
        try:
            return module | {"symbolStatus": "Loaded.", "symbolFilePath": str(self._code.symbols_for(number))}
        except Error as error:
            return module | {"symbolStatus": "Built from source." if unit.source else str(error)}

    def breakpoint_locations(self, arguments: asked.Lines) -> Body:
        lines = set(self._code.index.statements(self.unit_of(arguments.source)).values())
        first, last = arguments.line, arguments.end_line or arguments.line
        shifted = (line + self._line_shift for line in sorted(lines))
        return {"breakpoints": [{"line": line} for line in shifted if first <= line <= last]}

    def goto_targets(self, arguments: asked.Lines) -> Body:
        address = self.at_line(arguments.source, arguments.line)
        target = {
            "id": self._targets.setdefault(address, len(self._targets) + 1),
            "label": self._code.name_of(address),
            "instructionPointerReference": reference_to(address),
        }
        return {"targets": [target | self._position(self._code.line_of(address))]}

    def target(self, id: int) -> Address:
        if not 1 <= id <= len(self._targets):
            raise NotFoundError(f"there is no goto target {id}; ask for gotoTargets first")
        return list(self._targets)[id - 1]

    def disassemble(self, arguments: asked.Disassemble) -> Body:
        """Clients count on getting as many rows as they ask for, so those outside the unit are filled in."""
        address = address_of(arguments.memory_reference, arguments.offset)
        if address.unit not in self._debugger.machine.units():
            raise NotFoundError(f"there is no code at {arguments.memory_reference}")
        count, skip = arguments.instruction_count, arguments.instruction_offset
        found = self._code.disassemble(address, count, skip)
        labels = self._code.labels(address.unit)
        rows = [self._row(each, labels.get(each.address.offset)) for each in found]
        before = max(-skip - len(self._code.disassemble(address, -skip, skip)), 0) if skip < 0 else 0
        start = _number(Address(address.unit, 0)) - before
        ahead = self._code.disassemble(address, max(skip + count, 1))
        end = _number(ahead[-1].address) + max(len(ahead[-1].data), 1) if ahead else _number(address)
        end += max(skip - len(ahead), 0)
        leading = [_filler(start + at) for at in range(min(before, count))]
        trailing = [_filler(end + at) for at in range(count - len(leading) - len(rows))]
        return {"instructions": [*leading, *rows, *trailing]}

    def _row(self, instruction: Instruction, label: str | None) -> Body:
        return {
            "address": reference_to(instruction.address),
            "instruction": instruction.text,
            "instructionBytes": instruction.data.hex(" "),
            "location": self.source(instruction.address.unit),
            **self._position(instruction.line or 1),
            **({"symbol": label} if label else {}),
        }


def _filler(number: int) -> Body:
    return {"address": f"0x{max(number, 0):010X}", "instruction": "", "presentationHint": "invalid"}
