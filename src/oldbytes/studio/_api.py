"""What the page may ask for. Every public method is a request; web/src/server/ is the other side."""

from base64 import b64encode
from collections.abc import Callable, Generator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, NotRequired, TypedDict

from oldbytes.core import (
    Document,
    Error,
    HasMembers,
    HasMessages,
    InvalidValueError,
    Node,
    NotFoundError,
    Transaction,
    bind_arguments,
    fold_name,
    to_json,
    to_png,
)
from oldbytes.plugin import Game, Option
from oldbytes.plugin._registry import installed_games

from ._backends import Backends, describe_view, views_of
from ._hex import pages as hex_view
from ._hex import text as hex_text
from ._panes import fields
from ._panes.asset_names import members_of
from ._panes.assets import Assets, kind_of
from ._session.checker import Checker
from ._session.session import Session
from ._unknown import declaring
from ._unknown.findings import Scanner
from ._unknown.numbers import find_number
from ._unknown.pictures import DEPTHS, Look
from ._views.mod import Action, Mod
from ._wire import Json, exact

_MOST_ITEMS = 1000
_MOST_BYTES = 64 << 10


class Asset(TypedDict):
    file: str
    member: NotRequired[str]
    """For something inside the file, the path of the node that holds it."""


def _window(start: int, count: int, most: int = _MOST_ITEMS) -> tuple[int, int]:
    if not (start >= 0 and 0 <= count <= most):
        raise InvalidValueError(
            f"expected a start from 0 and a count up to {most}, found {start!r}, {count!r}"
        )
    return start, count


def _asset(document: Document) -> Json:
    return {"file": document.file, "member": document.path}


def _options() -> list[tuple[Game, Option]]:
    """Not those that name a file: the page has no say about anything outside what was opened."""
    return [
        (game, option)
        for game in installed_games()
        for option in game.options
        if (not option.commands or "studio" in option.commands)
        and not (option.type.file_patterns or option.metavar in ("FILE", "DIR", "PATH"))
    ]


def _done(transaction: Transaction | None) -> str | None:
    return transaction.label if transaction else None


class Api:
    def __init__(self, session: Session, announce: Callable[[Json], None]) -> None:
        self._session = session
        self._assets = Assets(session)
        self._backends = Backends()
        self._mod = Mod(session)
        self._checker = Checker(session, lambda status: announce({"event": "check", "status": status}))
        self._scanner = Scanner(session, lambda: announce({"event": "scan"}))

    def _document(self, asset: Asset) -> Document:
        return self._session.document(asset["file"], asset.get("member", ""))

    def _node(self, asset: Asset, path: str) -> Node:
        return self._document(asset)[path]

    # Assets

    def assets(self, asset: Asset, start: int, count: int) -> Json:
        return self._assets.children(asset["file"], asset.get("member", ""), *_window(start, count))

    def search(self, text: str, start: int, count: int) -> Json:
        return self._assets.search(text, *_window(start, count))

    def highlights(self) -> list[Json]:
        return self._assets.highlights()

    def files(self, patterns: list[str]) -> list[str]:
        """The files whose names fit one of ``patterns``, in any letter case."""
        folded = [fold_name(pattern) for pattern in patterns] or ["*"]
        return [name for name in self._session.files if any(fnmatchcase(fold_name(name), p) for p in folded)]

    def asset(self, asset: Asset) -> Json:
        document = self._document(asset)
        return {
            **_asset(document),
            "name": document.name,
            "kind": kind_of(document),
            "format": document.format.name,
            "formatTitle": document.format.title,
            "size": len(document.source),
            "whyUndeclarable": declaring.why_undeclarable(document),
            "trail": self._assets.trail(document),
            "views": [describe_view(name, view) for name, view in views_of(document).items()],
            "operations": [
                {
                    "name": operation.name,
                    "help": operation.help,
                    "parameters": [
                        {"name": p.name, "required": p.required, "type": fields.describe_type(p.type)}
                        for p in operation.parameters
                    ],
                }
                for operation in document.operations().values()
            ],
        }

    def summary(self, asset: Asset) -> object:
        return to_json(self._document(asset).summary())

    # Reading

    def nearest(self, asset: Asset, path: str) -> Json:
        """The selection: the node at ``path`` or, if that is gone or in a member, the last on the way."""
        document = self._document(asset)
        node = fields.nearest(document, path)
        while node.document is not document and node.document.holder:
            node = node.document.holder
        described = {**fields.describe_node(node), "trail": fields.trail(node)}
        if node.locations and node.locations[0].stream:
            described["streamOwner"] = hex_view.stream_of(document, node.path)[0].path
        return described

    def children(self, asset: Asset, path: str, start: int, count: int, brief: bool = False) -> Json:
        start, count = _window(start, count)
        children = self._node(asset, path).children
        items = [fields.describe_node(child, brief=brief) for child in children[start : start + count]]
        return {"total": len(children), "items": items}

    def form(self, asset: Asset, path: str, start: int, count: int) -> Json:
        return fields.describe_form(self._node(asset, path), *_window(start, count))

    def get(self, asset: Asset, path: str) -> object:
        return exact(to_json(self._node(asset, path).value))

    def referred(self, asset: Asset, path: str) -> list[Json]:
        return fields.referred_items(self._document(asset), path, _MOST_ITEMS)

    def follow(self, asset: Asset, path: str, value: int | str) -> str:
        return fields.referred_item(self._node(asset, path), value).path

    def encodings(self, asset: Asset) -> list[str]:
        return hex_text.encodings_of(self._document(asset))

    def hex(self, asset: Asset, anchor: str | None, offset: int, size: int, encoding: str = "") -> Json:
        return hex_view.hex_page(self._document(asset), anchor, *_window(offset, size, _MOST_BYTES), encoding)

    def find(
        self, asset: Asset, anchor: str | None, typed: str, encoding: str, start: int
    ) -> Generator[None, None, Json | None]:
        """The next place of some hex digits or text. Other encodings are tried after ``encoding``."""
        document = self._document(asset)
        source = hex_view.source_at(document, anchor)
        for wanted in hex_text.readings(typed, [encoding, *hex_text.encodings_of(document)]):
            for found in hex_view.find_bytes(source, wanted, max(start, 0)):
                if found:
                    offset, data = found
                    return {"offset": offset, "size": len(data), "how": wanted[data]}
                yield None
        return None

    def locate(
        self, file: str, where: str | None, offset: int | None, line: int | None, column: int | None
    ) -> Json:
        """The asset, field and byte that a problem's place names, or the nearest that exist."""
        document = self._by_name(file)
        node = fields.nearest(document, where or "")
        if node.document.ability(HasMembers) and node.path in (m.path for m in members_of(node.document)):
            node = node.open().root
        if offset is None and line and node.parent is None:
            offset = hex_view.offset_of_line(node.document.source, line, column or 1)
        found = {"asset": _asset(node.document), "path": node.path, "offset": None if node.parent else offset}
        if where and node is document.root and offset is None and document.ability(HasMessages):
            return {**found, "view": "translation", "params": {"message": where}}
        view = self._backends.view_showing(node.document, node.path) if found["offset"] is None else None
        return {**found, "view": view or "bytes", "params": {}}

    def _by_name(self, name: str) -> Document:
        """A document by its `Document.name`, in which members follow their archives after a slash."""
        try:
            return self._session.document(name)
        except NotFoundError as missing:
            outer, _, inner = name.rpartition("/")
            if not outer:
                raise
            try:
                return self._by_name(outer).member(inner)
            except Error:
                raise missing from None

    # An unknown file

    def findings(self, asset: Asset) -> Json:
        return self._scanner.findings(self._document(asset))

    def find_number(self, asset: Asset, typed: str) -> Generator[None, None, list[Json]]:
        return find_number(self._document(asset).source, typed)

    def depths(self) -> dict[str, int]:
        return {name: bits for name, (bits, _) in DEPTHS.items()}

    def as_picture(self, asset: Asset, anchor: str | None, offset: int, size: int | None, look: Look) -> Json:
        """Without a ``size`` it takes all from ``offset`` on."""
        source = hex_view.source_at(self._document(asset), anchor)
        offset, size = _window(offset, size or len(source), len(source))
        picture = look.picture(source.window(offset, size))
        png = b64encode(to_png(picture)).decode()
        return {"png": png, "height": picture.height, "size": picture.height * look.row_bytes}

    def make_field(
        self, asset: Asset, name: str, offset: int, size: int, type: str, order: str, encoding: str
    ) -> str:
        """This and the next two return the declaration, as ``--layout`` names it."""
        field = declaring.value_field(name, offset, size, type, order, encoding)
        return declaring.add_field(self._session, self._document(asset), field)

    def make_picture(self, asset: Asset, name: str, offset: int, size: int, look: Look) -> str:
        field = declaring.picture_field(name, offset, size, look)
        return declaring.add_field(self._session, self._document(asset), field)

    def declare_directory(self, asset: Asset) -> str:
        document = self._document(asset)
        return declaring.start_declaration(self._session, document, self._scanner.declaration(document))

    # Editing

    def set(self, asset: Asset, path: str, value: object) -> str | None:
        return _done(self._node(asset, path).set(value))

    def insert(self, asset: Asset, path: str, index: int, value: Any) -> str | None:
        return _done(self._node(asset, path).insert(index, value))

    def duplicate(self, asset: Asset, path: str, index: int, count: int | None = None) -> str | None:
        node = fields.as_counted(self._node(asset, path), count)
        return _done(node.insert(index + 1, node[index].value))

    def remove(self, asset: Asset, path: str, index: int, count: int | None = None) -> str | None:
        return _done(fields.as_counted(self._node(asset, path), count).remove(index))

    def overwrite(self, asset: Asset, offset: int, data: bytes) -> str | None:
        document = self._document(asset)
        with document.workspace.edit(f"Overwrite bytes at 0x{offset:X}: {document.name}") as transaction:
            document.splice(offset, len(data), data)
        return _done(transaction)

    def type_text(self, asset: Asset, offset: int, before: str, text: str, encoding: str) -> int:
        """Overwrite what follows the text ``before``, which starts at ``offset``. Returns where it ends."""
        start, data = offset + len(hex_text.encode(before, encoding)), hex_text.encode(text, encoding)
        self.overwrite(asset, start, data)
        return start + len(data)

    def run(self, asset: Asset, operation: str, arguments: Mapping[str, object]) -> str | None:
        document = self._document(asset)
        offered = document.operations()
        if operation not in offered:
            known = ", ".join(offered) or "none"
            raise NotFoundError(f"it has no operation {operation}; it has {known}", file=document.name)
        return _done(offered[operation](arguments))

    def call(self, asset: Asset, view: str, method: str, arguments: Mapping[str, object]) -> object:
        result = self._backends.call(self._document(asset), view, method, arguments)
        return _done(result) if isinstance(result, Transaction) else result

    # The workspace

    def mod(self, action: Action, arguments: Mapping[str, object]) -> object:
        return bind_arguments(getattr(self._mod, action), arguments)()

    def undo(self) -> str | None:
        return _done(self._session.workspace.undo())

    def redo(self) -> str | None:
        return _done(self._session.workspace.redo())

    def save(self, over: Sequence[str] = ()) -> list[str]:
        return self._session.save(over=over)

    def lost_by_revert(self, files: list[str]) -> list[Json]:
        return [{"label": edit.label, "files": edit.files} for edit in self._session.lost_by_revert(files)]

    def revert(self, files: list[str]) -> None:
        self._session.revert(files)

    def restore(self, name: str, take_back: bool = False) -> None:
        self._session.restore(name, take_back=take_back)

    def discard_leftover(self, name: str) -> None:
        self._session.discard_leftover(name)

    def options(self) -> list[Json]:
        """The games' own options, as the command line would take them."""
        given = self._session.workspace.options
        return [
            {
                "game": game.title,
                "name": option.name,
                "help": option.help,
                "type": fields.describe_type(option.type),
                "value": given.get(option.name),
            }
            for game, option in _options()
        ]

    def set_option(self, name: str, value: object) -> None:
        """An empty value unsets it."""
        option = next((option for _, option in _options() if option.name == name), None)
        if option is None:
            raise NotFoundError(f"the option {name!r} cannot be set here")
        self._session.set_option(name, None if value in (None, "") else option.type.accept(value))

    def at_stake(self) -> list[str]:
        """What is lost if the files are opened afresh, as they are for an option or a declaration."""
        return self._backends.at_stake(self._session.workspace)

    def check(self, everything: bool = False) -> Json:
        self._checker.start(everything=everything)
        return self._checker.status()

    def problems(self, start: int, count: int, severities: list[str], text: str) -> Json:
        return self._checker.page(*_window(start, count), severities, text)
