"""The page as the rest of the program sees it. Until it is started, it opens no port and imports little."""

import os
import subprocess
import sys
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from voice_mia.page.scene import Nights, Scene
from voice_mia.table import Reply
from voice_mia.terminal.views import View

if TYPE_CHECKING:
    from voice_mia.page.server import Server

PORT = 8421
FIRST_VIEWER = 20.0  # seconds for a browser to start


class Page:
    def __init__(
        self, view: View, language: str, share: bool, port: int, saved: Callable[[], Nights] | None = None
    ) -> None:
        """`saved` gives the league while there is no game."""
        self._view, self._share, self._port, self._saved = view, share, port, saved
        self._scene, self._first_view = Scene(language), ""
        self._server: Server | None = None

    @property
    def link(self) -> str:
        assert self._server
        return self._server.link + self._first_view

    def start(self, first_view: str = "") -> bool:
        """Whether it is served now. If not, the terminal has been told why."""
        try:
            from voice_mia.page.server import Server

            self._server = Server(self._scene, self._saved, self._share, self._port, self._view.notice)
        except Exception as error:  # whatever it is, the game goes on
            self._view.notice(f"The page can't be served: {error}. Try another --page-port.")
            return False
        self._first_view = first_view
        self._view.invite(self.link, self._server.shared)
        return True

    def open(self) -> bool:
        """In this machine's browser, if it has one."""
        if self._server:
            self._view.invite(self.link, self._server.shared)
        elif not self.start():
            return False
        # Without a desktop, Python would start a text browser in our terminal.
        if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
            with suppress(OSError):  # in a child, as a browser may block, and may write into our JSON
                subprocess.Popen(
                    [sys.executable, "-m", webbrowser.__name__, "-t", self.link],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
        return True

    def show(self, reply: Reply) -> None:
        """All the work is left to the server's thread."""
        if (scene := self._scene.after(reply, time.monotonic())) is not self._scene:
            self._scene = scene
            if self._server:
                self._server.show(scene)

    def wait_for_a_viewer(self) -> None:
        assert self._server
        self._server.viewed.wait(FIRST_VIEWER)

    def linger(self) -> None:
        self._view.notice("The page stays up until you press Ctrl-C.")
        while True:
            time.sleep(1)  # on Windows, no other wait can be interrupted

    def close(self) -> None:
        if self._server:
            self._server.close()
