"""Flags that several commands share."""

import locale
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import groupby
from typing import Any, TypeVar

import click

from voice_mia import paths
from voice_mia.errors import Notify, Trouble, WrongUse
from voice_mia.game.state import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hearing.turns import Voiceprinting
from voice_mia.language import grammar
from voice_mia.language.words import keys, printable
from voice_mia.messages.lines import Line, line
from voice_mia.models import catalogue, engines
from voice_mia.models import voiceprints as voiceprint_model
from voice_mia.page.page import PORT
from voice_mia.storage.settings import SettingsFile
from voice_mia.terminal.views import notify

Command = TypeVar("Command", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def system_language() -> str:
    names = [os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG")]
    name = next(filter(None, names), "")
    if name not in ("C", "POSIX"):  # gettext's list of preferences comes first, except in these
        name = f"{os.environ.get('LANGUAGE', '')}:{name}"
    if sys.platform == "win32":
        import ctypes

        name += ":" + locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    codes = (re.split(r"[-_.@]", part)[0].lower() for part in name.split(":"))
    return next((code for code in codes if code in grammar.languages()), "en")


language = click.option(
    "--lang",
    "language",
    type=click.Choice(grammar.languages(), case_sensitive=False),
    default=system_language,
    help="The table's language. The default follows the system's.",
)
recogniser = together(
    click.option(
        "--engine",
        type=click.Choice(["auto", *engines.ENGINES], case_sensitive=False),
        default="auto",
        help="The recogniser. `auto` listens with both.",
    ),
    click.option(
        "--model", metavar="NAME_OR_FOLDER", help="A model from `voice-mia models list`, or a folder."
    ),
    language,
)
as_json = click.option("--json", "as_json", is_flag=True, help="JSON Lines on standard output.")
voiceprints = click.option(
    "--no-voiceprints",
    "voiceprints",
    flag_value=False,
    default=True,
    help="Don't tell the players apart by voice.",
)
page = together(
    click.option("--page", is_flag=True, help="Serve a page to glance at, to this machine alone."),
    click.option("--share", is_flag=True, help="Serve it to the local network too, and show a QR code."),
    click.option(
        "--page-port",
        type=click.IntRange(0, 65535),
        default=PORT,
        show_default=True,
        metavar="N",
        help="The page's port. If it is taken, any free one serves.",
    ),
)
voice = click.option("--voice", metavar="NAME", help="The referee's voice, from `voice-mia voices`.")
output_device = click.option(
    "--output-device", metavar="NAME_OR_NUMBER", help="The loudspeaker, from `voice-mia devices`."
)
input_device = click.option(
    "--input-device", metavar="NAME_OR_NUMBER", help="The microphone, from `voice-mia devices`."
)


def load_recogniser(
    engine: str, model: str | None, language: str, voiceprints: bool = True, notify: Notify = notify
) -> Recogniser:
    """The voiceprint model comes with a run that downloads anyway, as no other may go online."""
    had = catalogue.on_disk()
    recogniser = engines.load(engine, model, language, notify, preferred_engine(language))
    if voiceprints and catalogue.on_disk() != had:
        with suppress(Trouble):  # a game will say that it is missing
            voiceprint_model.fetch(notify)
    return recogniser


def load_voiceprinter(wanted: bool) -> tuple[Voiceprinting | None, list[Line]]:
    """And what the table should be told."""
    try:
        return voiceprint_model.load(notify) if wanted else None, []
    except Trouble as trouble:
        notify(f"Playing without telling the voices apart. {trouble}")
        return None, [line("no_voiceprints")]


def preferred_engine(language: str) -> str | None:
    return SettingsFile(paths.home()).read().engines.get(language)


def listed(text: str) -> tuple[str, ...]:
    """The names in a list as people type it, in any of our languages."""
    joins = {grammar.read(code, "replies")["grammar"]["and"] for code in grammar.languages()}
    parts = (printable(part).split() for part in re.split(r"[,;&\n]", text.rstrip(". ")))
    runs = (run for words in parts for run in groupby(words, lambda word: word.lower() in joins))
    return tuple(" ".join(words) for is_join, words in runs if not is_join)


def players(text: str | None) -> tuple[str, ...]:
    if text is None:
        return ()
    names = listed(text)
    example = "as in --players Anna,Ben,Cleo"
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        raise WrongUse(
            f"Mia takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {len(names)}. "
            f"Name them with commas, {example}."
        )
    for n, name in enumerate(names):
        if len(name) > MAX_NAME_LENGTH:
            raise WrongUse(
                f"The name {name[:MAX_NAME_LENGTH]}... is too long. Keep it to {MAX_NAME_LENGTH} characters."
            )
        if not keys(name):
            raise WrongUse(f"The name {name} can't be said aloud. Use letters, {example}.")
        if keys(name) in map(keys, names[:n]):
            raise WrongUse(f"The name {name} is given twice. Give one of them a nickname.")
    return names
