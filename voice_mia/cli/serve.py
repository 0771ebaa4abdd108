"""`voice-mia serve`, for Home Assistant."""

import ipaddress
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from importlib.util import find_spec
from urllib.parse import urlsplit

import click

from voice_mia import paths
from voice_mia.cli import options
from voice_mia.cli.news import News
from voice_mia.errors import Trouble, WrongUse
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.messages.lines import line
from voice_mia.models import engines
from voice_mia.page.page import Page
from voice_mia.storage.saved_league import SavedLeague
from voice_mia.terminal.views import JsonView, View, notify

DEFAULT_URI = "tcp://127.0.0.1:10521"


class Recognisers:
    """One for each language that has been asked for."""

    def __init__(self, engine: str, model: str | None, language: str, voiceprints: bool) -> None:
        self._engine, self._model = engine, model
        self.news = News(notify)
        self._first = options.load_recogniser(engine, model, language, voiceprints, self.news)
        self._loaded = {language: self._first}

    def get(self, language: str) -> Recogniser:
        if language not in self._loaded:
            self._loaded[language] = engines.for_language(
                self._first, self._engine, self._model, language, notify, options.preferred_engine(language)
            )
        return self._loaded[language]

    def switch(self, language: str) -> bool:
        try:
            self.get(language)
        except Trouble as trouble:
            notify(str(trouble))
            return False
        return True


def _address(uri: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(uri)
        if parts.scheme == "tcp" and parts.hostname and parts.port is not None:
            return parts.hostname, parts.port
    raise WrongUse(f"--uri {uri} is not tcp://HOST:PORT. Write it as in --uri {DEFAULT_URI}.")


def _listen(uri: str) -> socket.socket:
    host, port = _address(uri)
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # the latter for a name that can't be encoded
        raise Trouble(
            f"Can't listen on {uri}: {error}. Give --uri an address of this machine, and a free port."
        ) from error


def announce(host: str, port: int) -> None:
    notify(f"Listening on tcp://{f'[{host}]' if ':' in host else host}:{port}")
    if not ipaddress.ip_address(host).is_loopback:
        notify("There is no password: anyone who can reach this port can play, and can hear players' names.")


@click.command()
@click.option(
    "--uri", metavar="tcp://HOST:PORT", default=DEFAULT_URI, show_default=True, help="Where to listen."
)
@options.recogniser
@options.voiceprints
@options.as_json
@options.page
def serve(
    uri: str,
    engine: str,
    model: str | None,
    language: str,
    voiceprints: bool,
    as_json: bool,
    page: bool,
    share: bool,
    page_port: int,
) -> None:
    """Referee through Home Assistant, as a Wyoming service."""
    if not find_spec("wyoming"):
        raise Trouble(
            "`serve` needs the extra `wyoming`. In voice-mia's folder, run "
            "`pipx install --force '.[wyoming]'`, or the same with pip."
        )
    import asyncio

    from voice_mia.hosts.home_assistant.agent import Agent
    from voice_mia.hosts.home_assistant.connection import Connection
    from voice_mia.hosts.home_assistant.service import Service

    # The table has one thread, since a saved game's lock belongs to the thread that took it.
    view = JsonView() if as_json else View()
    watching = Page(view, language, share, page_port, SavedLeague(paths.home()).nights)
    with _listen(uri) as port, closing(watching), ThreadPoolExecutor(1) as worker:
        recognisers = Recognisers(engine, model, language, voiceprints)
        voiceprinter, news = options.load_voiceprinter(voiceprints)
        no_page = [line("page_failed")] if (page or share) and not watching.start() else []
        news = [*recognisers.news.take(), *news, *no_page]
        agent = worker.submit(Agent, paths.home(), view.show, recognisers.switch, news, watching).result()
        service = Service(lambda: Connection(agent, recognisers.get, language, voiceprinter), worker)
        announce(*port.getsockname()[:2])
        try:
            asyncio.run(service.run(port))
        finally:
            worker.submit(agent.close)
