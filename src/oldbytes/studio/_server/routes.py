"""The server's addresses. They are private: only the studio's own page uses them."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from oldbytes.core import Error, InvalidValueError, NotFoundError, Picture, UnsupportedError

from .._backends import all_views, module_file
from .._session.session import Session
from .._views.media import png_of
from .._wire import decode
from .hub import Hub, Outbox

PAGE_FOLDER = Path(__file__).parents[1] / "_static"

# Python's own table is read from the registry on Windows, where .js is often text/plain.
_CODE_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".woff2": "font/woff2",
}
_PASSIVE_TYPES = {
    b"\x89PNG": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF8": "image/gif",
    b"BM": "image/bmp",
    b"OggS": "audio/ogg",
    b"RIFF": "audio/wav",
}
_NEVER_RUN = {"Content-Security-Policy": "default-src 'none'; sandbox", "Content-Disposition": "attachment"}


def _passive_type(start: bytes) -> str:
    """By content, and only types that a browser cannot run: a game's file is never HTML, SVG or a script."""
    types = (name for magic, name in _PASSIVE_TYPES.items() if start.startswith(magic))
    return next(types, "application/octet-stream")


def _code(folder: Path, name: str) -> Response:
    with suppress(OSError, ValueError):
        path = Path(os.path.realpath(folder / name))
        if path.is_relative_to(os.path.realpath(folder)) and path.suffix in _CODE_TYPES and path.is_file():
            return FileResponse(path, media_type=_CODE_TYPES[path.suffix])
    raise NotFoundError("there is no such part of the page")


async def _refuse(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 404 if isinstance(error, NotFoundError) else 422)


class _Routes:
    def __init__(self, session: Session, hub: Hub, base: str) -> None:
        self._session = session
        self._hub = hub
        self._base = base

    async def index(self, request: Request) -> Response:
        page = (PAGE_FOLDER / "index.html").read_text(encoding="utf-8")
        return HTMLResponse(page.replace("{base}", self._base))

    async def page(self, request: Request) -> Response:
        return _code(PAGE_FOLDER, request.path_params["name"])

    async def view(self, request: Request) -> Response:
        view = all_views().get(request.path_params["view"])
        if view is None:
            raise NotFoundError("there is no such view")
        return _code(module_file(view).parent, request.path_params["name"])

    async def file(self, request: Request) -> Response:
        file, member = (request.query_params.get(name, "") for name in ("file", "member"))
        source = await self._hub.run(lambda: self._session.document(file, member).source)
        start = await self._hub.run(lambda: source.read(0, 8))
        chunks = source.chunks()

        async def body() -> AsyncIterator[bytes]:
            while chunk := await self._hub.run(lambda: next(chunks, b"")):
                yield chunk

        headers = {**_NEVER_RUN, "Content-Length": str(len(source))}
        return StreamingResponse(body(), headers=headers, media_type=_passive_type(start))

    async def backend(self, request: Request) -> Response:
        arguments = decode(request.query_params.get("call", ""))
        if not isinstance(arguments, dict):
            raise InvalidValueError("expected the call as a JSON object")
        result = await self._hub.request("call", arguments)
        data = png_of(result) if isinstance(result, Picture) else result
        if not isinstance(data, bytes):
            raise UnsupportedError("only a method that returns bytes or a picture has an address")
        return Response(data, headers=_NEVER_RUN, media_type=_passive_type(data))

    async def socket(self, websocket: WebSocket) -> None:
        await websocket.accept()
        with self._hub.window() as outbox:
            sender = asyncio.create_task(_send_all(websocket, outbox))
            try:
                while (message := await websocket.receive())["type"] == "websocket.receive":
                    self._hub.receive(message.get("text") or "", outbox)
            finally:
                sender.cancel()


async def _send_all(websocket: WebSocket, outbox: Outbox) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # The window closed meanwhile.
        while (text := await outbox.get()) is not None:
            await websocket.send_text(text)
        await websocket.close()


def make_app(session: Session, token: str) -> Starlette:
    hub = Hub(session)
    base = f"/{token}/private"
    routes = _Routes(session, hub, base)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        hub.start()
        yield

    app = Starlette(
        routes=[
            Route("/", routes.index),
            Route(f"{base}/page/{{name:path}}", routes.page),
            Route(f"{base}/views/{{view}}/{{name:path}}", routes.view),
            Route(f"{base}/file", routes.file),
            Route(f"{base}/backend", routes.backend),
            WebSocketRoute(f"{base}/socket", routes.socket),
        ],
        exception_handlers={Error: _refuse},
        lifespan=lifespan,
    )
    app.router.redirect_slashes = False  # It would echo a request's path, which may not be valid text.
    return app
