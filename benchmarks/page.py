"""How soon the page follows a reply in Chromium, and whether its viewers delay a reply."""

import json
import os
import selectors
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle
from random import Random
from statistics import median, quantiles
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from benchmarks.tables import Row, ms, show

ROUND = ("43", "54", "62", "I doubt it", "41")
ROUNDS_BEFORE, REPLIES = 100, 200
VIEWS = ("table", "table", "night", "league", "rules")
# A frame has been painted by the time that a task after its animation callback runs.
WHEN_PAINTED = """() => { window.painted = new Promise((done) => new MutationObserver((_, watcher) => {
  watcher.disconnect();
  requestAnimationFrame(() => setTimeout(() => done(Date.now() / 1000)));
}).observe(document.getElementById("main"), { childList: true })); }"""


class Game:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process, self._calls = process, cycle(ROUND)
        self.link = json.loads(process.stdout.readline()).get("page")

    def move(self) -> float:
        """The seconds until the reply, which is on disk by then."""
        start = time.perf_counter()
        print(next(self._calls), file=self._process.stdin, flush=True)
        assert json.loads(self._process.stdout.readline())["said"]
        return time.perf_counter() - start


@contextmanager
def playing(*flags: str) -> Iterator[Game]:
    command = [
        sys.executable,
        "-m",
        "voice_mia",
        "--text",
        "--json",
        "--lang",
        "en",
        "--page-port",
        "0",
        *flags,
    ]
    command += ["--players", "Anna,Ben,Cleo,David,Emil,Fritz", "--preset", "drinking"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(command, env=os.environ | {"VOICE_MIA_HOME": home}, text=True, **pipes) as process,
    ):
        game = Game(process)
        for _ in range(ROUNDS_BEFORE * len(ROUND)):
            game.move()
        yield game


@contextmanager
def watching(link: str, viewers: int, stalled: int = 0) -> Iterator[None]:
    """Viewers that only take the bytes. The stalled ones ask for the largest view, and never read."""
    done, parts = threading.Event(), urlsplit(link)
    with ExitStack() as stack:
        reading = stack.enter_context(selectors.DefaultSelector())
        for n in range(viewers + stalled):
            viewer = stack.enter_context(socket.create_connection((parts.hostname, parts.port)))
            view = VIEWS[n % len(VIEWS)] if n < viewers else "night"
            viewer.send(f"GET {parts.path}events/{view} HTTP/1.1\r\nHost: here\r\n\r\n".encode())
            if n < viewers:
                reading.register(viewer, selectors.EVENT_READ)

        def read() -> None:
            while viewers and not done.is_set():
                for ready, _ in reading.select(0.1):
                    assert ready.fileobj.recv(2**20)

        thread = threading.Thread(target=read)
        thread.start()
        stack.callback(thread.join)
        stack.callback(done.set)
        yield


def _figures(times: list[float]) -> Row:
    return {"median": ms(median(times)), "95%": ms(quantiles(times, n=20)[-1]), "slowest": ms(max(times))}


def following() -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for others in (0, 49):
            with playing("--page") as game, watching(game.link, others):
                page, times = browser.new_page(viewport={"width": 1920, "height": 1080}), []
                page.goto(game.link)
                for _ in range(REPLIES // 2):
                    page.wait_for_timeout(200)
                    page.evaluate(WHEN_PAINTED)
                    game.move()
                    times.append(-time.time() + page.evaluate("window.painted"))
                page.close()
            yield {"from the reply to the painted table, with": f"{others} other viewers"} | _figures(times)


def replying() -> Iterator[Row]:
    crowds = {"no page": None, "no viewer": (0, 0), "50 viewers": (50, 0), "one viewer that stalls": (0, 1)}
    for name, crowd in crowds.items():
        with ExitStack() as stack:
            game, random, times = stack.enter_context(playing(*["--page"] * bool(crowd))), Random(0), []
            if crowd:
                stack.enter_context(watching(game.link, *crowd))
            for _ in range(REPLIES):
                time.sleep(random.uniform(0, 0.2))
                times.append(game.move())
        yield {"from a call to its reply, with": name} | _figures(times)


if __name__ == "__main__":
    show(following())
    show(replying())
