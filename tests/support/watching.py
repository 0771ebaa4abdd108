"""A typed game with its page, and ways to look at it without a browser."""

import json
import select
import socket
import threading
from contextlib import suppress
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from tests.support.program import PATIENCE, Running

TV, PHONE = {"width": 1920, "height": 1080}, {"width": 360, "height": 740}
VIEWS = ("table", "night", "league", "rules")
_direct = build_opener(ProxyHandler({}))


class Game(Running):
    def __init__(self, *flags, players="Anna,Ben,Cleo", rules="", page=True, env=None):
        flags += ("--players", players) * bool(players) + ("--page",) * page
        flags += tuple(f"--rule={rule}" for rule in rules.split())
        super().__init__("play", "--text", "--json", "--page-port", 0, *flags, env=env)
        self.last = self.next()
        self.link = self.last.get("page")

    def say(self, *utterances):
        for utterance in utterances:
            self.type(utterance)
            self.last = self.next()
        return self.last["said"]


def fetch(link, method="GET"):
    """The answer, whatever its status."""
    try:
        return _direct.open(Request(link, method=method), timeout=PATIENCE)
    except HTTPError as refusal:
        return refusal


def news(stream):
    """The next that has more than the time."""
    while "main" not in (found := json.loads(stream.readline().removeprefix(b"data: ").strip() or "{}")):
        assert not stream.isclosed()
    return found


def everything(link):
    """All that a viewer can get."""
    parts = []
    for view in VIEWS:
        with fetch(f"{link}events/{view}") as stream:
            parts.append(json.dumps(news(stream), ensure_ascii=False))
        parts.append(fetch(link + view).read().decode().partition("</svg>\n<header>")[2])
    return " ".join(parts)


class Relay:
    """A network that can fail, between a browser and the page."""

    def __init__(self, link):
        self.target = urlsplit(link).port
        self._port = socket.create_server(("127.0.0.1", 0))
        self.link = link.replace(f":{self.target}/", f":{self._port.getsockname()[1]}/")
        self.fault, self._twins = None, {}
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self):
        while self.fault != "gone":
            for ready in select.select([self._port, *self._twins], [], [], 0.05)[0]:
                with suppress(OSError, KeyError):
                    self._serve(ready)
            for each in [*self._twins] * (self.fault in ("cut", "gone")):
                self._hang_up(each)
        self._port.close()

    def _serve(self, ready):
        if ready is self._port:
            ours = ready.accept()[0]
            try:
                theirs = socket.create_connection(("127.0.0.1", self.target))
            except OSError:
                return ours.close()
            self._twins |= {ours: theirs, theirs: ours}
            return None
        data = b""
        with suppress(OSError):
            data = ready.recv(2**16)
        if not data:
            self._hang_up(self._twins[ready])
            self._hang_up(ready)
        elif not self.fault:
            self._twins[ready].sendall(data)
        return None

    def _hang_up(self, end):
        self._twins.pop(end, None)
        end.close()

    def close(self):
        self.fault = "gone"
        self._thread.join()
