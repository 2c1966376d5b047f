"""The web application: the page's own files, its socket, and the picture of a monitor.

It answers only to this computer's names and to its own page, and reads no file of the user's.
"""

import asyncio
import json
import socket
from contextlib import suppress
from pathlib import Path

import msgspec
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketClose, WebSocketDisconnect

from stormgen.preview import commands
from stormgen.preview.board import Board
from stormgen.preview.clock import Clock

LOOPBACK = "127.0.0.1"
_OWN_NAMES = (LOOPBACK, "localhost")
_PAGE = Path(__file__).with_name("page")
# Not from `mimetypes`: on Windows it asks the registry, where scripts are often plain text.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_UNSUPPORTED_DATA = 1003  # a WebSocket's code for closing


def listen(port: int) -> socket.socket:
    """A socket on the loopback address: on this port if it is free, and else on any that is."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError:
        return socket.create_server((LOOPBACK, 0))


def application(board: Board, clock: Clock) -> Starlette:
    files = {path.name: path for path in _PAGE.iterdir() if path.suffix in _MEDIA_TYPES}

    async def page_file(request: Request) -> Response:
        if not (path := files.get(request.path_params.get("name", "index.html"))):
            return PlainTextResponse("Not Found", 404)
        return Response(path.read_bytes(), headers=_HEADERS, media_type=_MEDIA_TYPES[path.suffix])

    def picture(request: Request) -> Response:
        session = clock.session
        by_size = {str(screen): each for screen, each in session.pictures.copy().items()}
        if not (found := by_size.get(request.path_params["size"])):
            return PlainTextResponse("Not Found", 404)
        content = found.png(brighten=session.brighten)
        return Response(content, headers=_HEADERS, media_type="image/png")

    async def live(page: WebSocket) -> None:
        await page.accept()
        sending = asyncio.create_task(_send_news(page, board))
        try:
            while (message := await page.receive())["type"] == "websocket.receive":
                clock.submit(commands.decoder.decode(message.get("text") or ""))
        except msgspec.DecodeError:
            await page.close(_UNSUPPORTED_DATA)
        finally:
            sending.cancel()

    routes = [
        Route("/", page_file),
        Route("/{name}", page_file),
        Route("/picture/{size}", picture),
        WebSocketRoute("/live", live),
    ]
    return Starlette(routes=routes, middleware=[Middleware(_OwnPageOnly)])


async def _send_news(page: WebSocket, board: Board) -> None:
    """Frames go last, so that the page has made their monitors."""
    loop, has_news, serial = asyncio.get_running_loop(), asyncio.Event(), 0

    def wake() -> None:
        if not has_news.is_set():
            loop.call_soon_threadsafe(has_news.set)

    with board.reader(wake), suppress(WebSocketDisconnect, RuntimeError):  # the page has gone
        while True:
            has_news.clear()
            news, serial = board.news_since(serial)
            frames = [news.pop(topic) for topic in [*news] if isinstance(news[topic], bytes)]
            if news:
                await page.send_text(json.dumps(news))
            for frame in frames:
                await page.send_bytes(frame)
            await has_news.wait()


class _OwnPageOnly:
    """Refuses what another site's page asks for, also through a name that it points here."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        name, _, port = host.partition(":")
        own_origin = f"http://{host}"
        is_own_host = name in _OWN_NAMES and (port.isdecimal() or not port)
        answer: ASGIApp = self._app
        if not is_own_host or headers.get("origin", own_origin) != own_origin:
            is_socket = scope["type"] == "websocket"
            answer = WebSocketClose() if is_socket else PlainTextResponse("Forbidden", 403)
        await answer(scope, receive, send)
