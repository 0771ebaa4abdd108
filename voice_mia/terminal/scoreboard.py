"""Keeps a scoreboard on the terminal that can be read across the table."""

import threading
import time

from rich.console import Console
from rich.control import Control
from rich.live import Live
from rich.text import Text

from voice_mia.language.words import printable
from voice_mia.table import Reply, Understood
from voice_mia.terminal.layout import METER, board
from voice_mia.terminal.qr import qr_code
from voice_mia.terminal.views import View

__all__ = ["Scoreboard", "board"]

REDRAW_EVERY = 0.3
PAGE_SECONDS = 4
NARROWEST = 40  # cells for the board beside a QR code
SAVE_CURSOR, RESTORE_CURSOR = "\x1b7", "\x1b8"


class Scoreboard(View):
    def __init__(self, typing: bool) -> None:
        """While somebody is `typing`, the last row is theirs, and the board stays after the game."""
        self._console = Console(markup=False, emoji=False, highlight=False)
        self._live = None if typing else Live(console=self._console, auto_refresh=False, screen=True)
        self._reply: Reply | None = None
        self._understood: Understood | None = None
        self._said, self._said_at = "", 0.0
        self._link, self._code = "", list[Text]()
        self._meter, self._loudest, self._metered = 0, -120.0, 0.0
        self._size, self._page, self._drawing = self._console.size, 0, Text()
        # A thread follows the size, since a typed game waits in a read, and Windows has no signal for it.
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def show(self, reply: Reply) -> None:
        with self._lock:
            self._reply = reply
            if reply.state.standing:  # the game needs the room, and the page shows the code too
                self._code = []
            if reply.said:
                self._say(reply.said)
            self._understood = reply.understood or self._understood
            self._draw(afresh=True)

    def notice(self, text: str) -> None:
        if self._reply is None or self._live is None:
            super().notice(text)
            return
        with self._lock:
            self._say(text)
            self._draw()

    def invite(self, link: str, shared: bool) -> None:
        if self._reply is None:
            super().invite(link, shared)
        with self._lock:
            rows = qr_code(link, coloured=False).splitlines() if shared else []
            self._link, self._code = link, [Text(row, "bright_white on black") for row in rows]

    def level(self, decibels: float) -> None:
        self._loudest = max(self._loudest, decibels)
        if time.monotonic() - self._metered > REDRAW_EVERY:
            meter = round(min(1.0, max(0.0, (self._loudest + 70) / 55)) * METER)
            self._loudest, self._metered = -120.0, time.monotonic()
            if meter != self._meter:
                with self._lock:
                    self._meter = meter
                    self._draw()

    def _say(self, text: str) -> None:
        self._said, self._said_at, self._page = text, time.monotonic(), 0

    def _watch(self) -> None:
        while not self._closed.wait(REDRAW_EVERY):
            with self._lock:
                size, page = self._console.size, int((time.monotonic() - self._said_at) / PAGE_SECONDS)
                resized = size != self._size
                if resized or page != self._page:
                    self._size, self._page = size, page
                    self._draw(afresh=resized)

    def _board(self, reply: Reply, page: int) -> Text:
        width, height = self._console.size
        meter, height = (self._meter, height) if self._live else (None, height - 1)
        height -= bool(self._link)
        fits = 0 < len(self._code) <= height and width - len(self._code[0]) >= NARROWEST
        code = self._code if fits else []
        left = width - len(code[0]) if code else width
        rows = list(
            board(reply, self._understood, self._said, meter, left, height, page).split(allow_blank=True)
        )
        for row, part in zip(rows, code, strict=False):
            row.append_text(part)
        rows += [Text(self._link[:width], "dim")] if self._link else []
        return Text("\n", no_wrap=True, overflow="crop").join(rows)

    def _draw(self, afresh: bool = False) -> None:
        if self._reply is None:
            return
        before, self._drawing = self._drawing, self._board(self._reply, self._page)
        if not afresh and self._drawing == before:
            return
        if self._live:
            self._live.start()
            self._live.update(self._drawing, refresh=True)
        elif afresh:
            self._console.clear()
            self._console.print(self._drawing, no_wrap=True)
        else:  # a half-typed line stays as it is
            self._console.file.write(SAVE_CURSOR)
            self._console.control(Control.home())
            self._console.print(self._drawing, no_wrap=True)
            print(RESTORE_CURSOR, end="", file=self._console.file, flush=True)

    def close(self) -> None:
        self._closed.set()
        self._watcher.join()
        if self._live:
            self._live.stop()
        elif self._reply and self._board(self._reply, 0) != self._board(self._reply, 1):
            self._console.print(printable(self._said))  # nobody is left to turn its pages
