"""Serves the page from a thread of its own. Whatever a viewer does, only its own connection suffers."""

import asyncio
import json
import logging
import secrets
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from voice_mia.page import network, rendering
from voice_mia.page.rendering import Rendering
from voice_mia.page.scene import Nights, Scene

MOST_VIEWERS = 64
MOST_CONNECTIONS = 128  # far from the limit on open files, which saving needs too
PATIENCE = 10.0  # seconds for a viewer to take an update
PULSE = 3.0  # seconds between signs of life, by whose absence the script knows a dead connection
AFTER_THE_REPLY = 0.02  # seconds for the voice to get going, as Python runs one thread at a time
GIVE_WAY = 0.0005  # seconds that the game waits for the interpreter while a view is rendered
LAST_UPDATE = 0.5  # seconds that quitting waits for the viewers
STATIC = Path(__file__).with_name("static")
TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Server": "voice-mia",
}
_QUIET = logging.Logger("page", logging.CRITICAL + 1)  # a stranger's bad request is no news for the table


class Server:
    def __init__(
        self,
        scene: Scene,
        saved: Callable[[], Nights] | None,
        share: bool,
        port: int,
        notify: Callable[[str], object],
    ) -> None:
        self._scene, self._saved, self._notify = scene, saved, notify
        self._secret = secrets.token_urlsafe(16)
        address = network.local_address() if share else None
        if share and not address:
            notify(
                "This machine is on no local network, so the page isn't shared. Connect it, and start again."
            )
        self.shared = bool(address)
        self._files = {path.name: path.read_bytes() for path in STATIC.iterdir()}
        rendering.prepare()
        listening = network.listen(self.shared, port, notify)
        self.link = f"http://{address or network.LOOPBACK}:{listening.getsockname()[1]}/{self._secret}/"
        self._code = rendering.qr_code(self.link) if self.shared else None
        self._rendering: Rendering | None = None
        self._viewers: dict[web.RequestHandler, asyncio.Event] = {}
        self._has_failed, self.viewed = False, threading.Event()
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        self._loop.set_exception_handler(lambda _, context: self._failed(context.get("exception")))
        self._thread = threading.Thread(
            target=self._loop.run_until_complete, args=[self._run(listening)], daemon=True
        )
        sys.setswitchinterval(GIVE_WAY)
        self._thread.start()

    # For the game's thread

    def show(self, scene: Scene) -> None:
        self._scene = scene
        if self._viewers:
            self._loop.call_soon_threadsafe(self._loop.call_later, AFTER_THE_REPLY, self._wake)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(2 * LAST_UPDATE)

    # In the server's thread

    async def _run(self, listening: socket.socket) -> None:
        application = web.Application(middlewares=[self._guard])
        application.router.add_get("/{secret}/events/{view}", self._stream)
        application.router.add_get("/{secret}/{name:[^/]*}", self._page)
        application.router.add_get("/{secret}", self._with_a_slash)
        application.on_response_prepare.append(_add_headers)
        runner = web.AppRunner(
            application,
            access_log=None,
            logger=_QUIET,
            handler_cancellation=True,
            shutdown_timeout=LAST_UPDATE,
        )
        await runner.setup()
        assert runner.server
        connections = runner.server

        def make_room() -> None:
            idle = [each for each in connections.connections if each not in self._viewers]
            for each in idle[: max(0, len(connections.connections) - MOST_CONNECTIONS)]:
                if each.transport:
                    each.transport.abort()

        def connect() -> web.RequestHandler:
            self._loop.call_later(0, make_room)  # by then, all of a burst are counted
            return connections()

        port = await self._loop.create_server(connect, sock=listening, backlog=MOST_VIEWERS)
        await self._closing.wait()
        port.close()
        self._wake()
        await runner.cleanup()

    def _wake(self) -> None:
        for changed in self._viewers.values():
            changed.set()

    def _failed(self, error: object) -> None:
        if not (self._has_failed or isinstance(error, OSError)):
            self._has_failed = True
            self._notify(f"The page has a fault, and the game goes on without it: {error!r:.200}")

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.rel_url.raw_path[1:].partition("/")[0].encode(errors="replace")
        if not (secrets.compare_digest(given, self._secret.encode()) and network.is_local(request.remote)):
            raise web.HTTPNotFound
        try:
            return await handler(request)
        except web.HTTPException:
            raise
        except Exception as error:
            self._failed(error)
            raise web.HTTPInternalServerError from None

    def _rendered(self) -> Rendering:
        scene, known = self._scene, self._rendering
        saved = self._saved() if self._saved and (scene.ended or not scene.conversation) else None
        if known is None or known.scene is not scene or known.saved is not saved:
            known = self._rendering = Rendering(scene, saved, self._code)
        return known

    async def _with_a_slash(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(f"/{self._secret}/")

    async def _page(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "table"
        if name in self._files:
            return web.Response(
                body=self._files[name], content_type=TYPES[Path(name).suffix], charset="utf-8"
            )
        return web.Response(text=self._rendered().whole(*_view(name, request)), content_type="text/html")

    async def _stream(self, request: web.Request) -> web.StreamResponse:
        view = _view(request.match_info["view"], request)
        if len(self._viewers) >= MOST_VIEWERS:
            raise web.HTTPServiceUnavailable(text=f"{MOST_VIEWERS} viewers are watching already.")
        if request.method == "HEAD":  # the script asks why it was turned away
            return web.Response()
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        changed = self._viewers[request.protocol] = asyncio.Event()
        sent: Rendering | None = None
        try:
            while True:
                changed.clear()
                # A slow viewer gets the latest scene, and not all that it has missed.
                rendered, last = self._rendered(), self._closing.is_set()
                scene = rendered.scene
                news = {
                    "left": scene.seconds_left(time.monotonic()),
                    "runs": scene.clock_runs and not last,
                    "over": last,
                }
                news |= {} if rendered is sent else rendered.parts(*view)
                async with asyncio.timeout(PATIENCE):
                    await response.prepare(request)
                    await response.write(f"data: {json.dumps(news)}\n\n".encode())
                self.viewed.set()
                if last:
                    return response
                sent = rendered
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), PULSE)
        except (TimeoutError, ConnectionError):
            if request.transport:
                request.transport.abort()
            return response
        finally:
            del self._viewers[request.protocol]


def _view(name: str, request: web.Request) -> tuple[str, str]:
    if name not in rendering.VIEWS:
        raise web.HTTPNotFound
    return name, request.query.get("name", "") if name == "player" else ""


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
