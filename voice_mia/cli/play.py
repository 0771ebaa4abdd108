"""`voice-mia play`, from a microphone, a recording or typed lines."""

import io
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import click

from voice_mia import paths
from voice_mia.cli import options, rule_flags
from voice_mia.cli.news import News
from voice_mia.errors import Notice, Trouble, WrongUse
from voice_mia.hearing import raw_stream
from voice_mia.hearing.ear import Ear
from voice_mia.hosts.recording import Recording, reporting
from voice_mia.hosts.typed import Typed, lines_of
from voice_mia.language.words import keys
from voice_mia.messages.lines import Line, line
from voice_mia.models import engines
from voice_mia.page.page import Page
from voice_mia.referee.conversation import MANNER_STEPS, Manner
from voice_mia.sound import RATE
from voice_mia.storage.keeper import Keeper
from voice_mia.table import Reply, Table
from voice_mia.terminal.views import JsonView, View, show_progress, show_speaking
from voice_mia.terminal.why import Explaining

Opening = Callable[[list[Line]], Reply]


@dataclass(frozen=True)
class Hardware:
    engine: str
    model: str | None
    voiceprints: bool
    voice: str | None
    input_device: str | None
    output_device: str | None


@click.command()
@click.option(
    "--players",
    metavar="A,B,C",
    help='Seats in order, as in Anna,Ben or "Anna, Ben and Cleo". Skips the spoken set-up.',
)
@click.option(
    "--computer", metavar="NAME", multiple=True, help="That one of the players is a computer. Repeats."
)
@click.option("--seed", type=int, help="Makes the computer's dice and choices repeatable, for tests.")
@click.option("--preset", metavar="NAME", help="A whole set of rules, from `voice-mia rules`.")
@click.option("--rule", "rule", metavar="KEY=VALUE", multiple=True, help="One house rule. Repeats.")
@click.option(
    "--rules",
    "rule_file",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="A TOML file of house rules.",
)
@click.option("--new", is_flag=True, help="Don't offer to resume an unfinished game.")
@click.option("--text", is_flag=True, help="Each line of standard input is an utterance.")
@click.option(
    "--audio",
    metavar="FILE",
    help="A recording in place of the microphone, or - for raw sound on standard input.",
)
@click.option(
    "--progress",
    metavar="SECONDS",
    type=float,
    help="With --audio and --json: a line after each such stretch of sound.",
)
@click.option(
    "--speaking", is_flag=True, help="With --json: a line when the referee starts and stops speaking."
)
@options.recogniser
@options.voiceprints
@options.as_json
@options.page
@options.input_device
@options.output_device
@click.option("--no-barge-in", is_flag=True, help="Ignore the microphone while the referee speaks.")
@options.voice
@click.option("--louder", count=True, help="One step louder. Repeats.")
@click.option("--quieter", count=True, help="One step quieter. Repeats.")
@click.option("--faster", count=True, help="One step faster. Repeats.")
@click.option("--slower", count=True, help="One step slower. Repeats.")
@click.option("--brief/--chatty", default=None, help="Say less, or more.")
@click.option("--why", is_flag=True, help="Print the leading accounts of the game, and their clues.")
def play(
    players: str | None,
    computer: tuple[str, ...],
    seed: int | None,
    preset: str | None,
    rule: tuple[str, ...],
    rule_file: Path | None,
    new: bool,
    text: bool,
    audio: str | None,
    progress: float | None,
    speaking: bool,
    language: str,
    as_json: bool,
    page: bool,
    share: bool,
    page_port: int,
    no_barge_in: bool,
    louder: int,
    quieter: int,
    faster: int,
    slower: int,
    brief: bool | None,
    why: bool,
    **hardware: Any,
) -> None:
    """Referee a game."""
    if text and audio:
        raise WrongUse("--text and --audio each replace the microphone. Use one of them.")
    if audio == "-" and sys.stdin.isatty():
        raise WrongUse(f"--audio - reads sound from standard input, which is a terminal. {raw_stream.REMEDY}")
    if speaking and (text or audio or not as_json):
        raise WrongUse("--speaking needs --json and the loudspeaker. Leave it out with --text and --audio.")
    stretch = _stretch(progress, bool(audio) and as_json)
    seats = options.players(players)
    computers = _computers(options.listed(",".join(computer)), seats)
    rules, implied = rule_flags.house_rules(preset, rule_file, rule)
    volume, speed = (
        max(-MANNER_STEPS, min(MANNER_STEPS, steps)) for steps in (louder - quieter, faster - slower)
    )
    manner = Manner(language, volume, speed, {True: "brief", False: "chatty", None: "normal"}[brief])

    with (
        closing(Keeper(paths.home())) as keeper,
        closing(_view(as_json, text, why)) as view,
        closing(Page(view, language, share, page_port)) as watching,
    ):
        table = Table(manner, keeper, seed, watch=time.monotonic if text else None)
        no_page = [line("page_failed")] if (page or share) and not watching.start() else []

        def opening(first: list[Line]) -> Reply:
            return table.open(
                seats,
                rules,
                new,
                first + no_page + ([line("rules_implied", settings=implied)] if implied else []),
                computers,
            )

        if text:
            Typed(table, view.show).watched_by(watching).run(
                opening([]), lines_of(sys.stdin.buffer, view.notice)
            )
        elif audio is not None:
            _from_recording(table, view, watching, opening, Hardware(**hardware), audio, stretch)
        else:
            _live(table, view, watching, opening, Hardware(**hardware), not no_barge_in, speaking)


def _stretch(progress: float | None, possible: bool) -> int | None:
    """In samples."""
    if progress is None:
        return None
    if not possible:
        raise WrongUse("--progress needs --audio and --json. Add both, or leave it out.")
    if not 0.001 <= progress <= 3600:
        raise WrongUse(f"--progress {progress} is out of range. Give 0.001 to 3600 seconds.")
    return round(progress * RATE)


def _computers(wanted: tuple[str, ...], seats: tuple[str, ...]) -> tuple[str, ...]:
    example = "as in --players Anna,Robo --computer Robo"
    for name in wanted:
        if keys(name) not in map(keys, seats):
            raise WrongUse(f"--computer {name} is not one of the players. Name it in both, {example}.")
    computers = tuple(name for name in seats if keys(name) in map(keys, wanted))
    if computers and computers == seats:
        raise WrongUse(
            f"At least one player must be a person, {example}. To only listen, run `voice-mia demo`."
        )
    return computers


def _view(as_json: bool, typing: bool, why: bool) -> View:
    if why:  # the scoreboard would paint over it
        return Explaining(JsonView() if as_json else View())
    if as_json:
        return JsonView()
    if sys.stdout.isatty():
        from voice_mia.terminal.scoreboard import Scoreboard  # rich is slow to import

        return Scoreboard(typing)
    return View()


def _ear(
    table: Table, news: News, hardware: Hardware, learn_voice: Callable[[str], object] = str
) -> tuple[Ear, Callable[[str], bool], list[Line]]:
    """The ear, how to get it ready for another language, and what the table should know of it."""
    engine, model = hardware.engine, hardware.model
    recogniser = options.load_recogniser(engine, model, table.manner.language, hardware.voiceprints, news)
    voiceprinter, of_voiceprints = options.load_voiceprinter(hardware.voiceprints)
    ear = Ear(recogniser, table.expectation(), voiceprinter=voiceprinter)

    def switch(language: str) -> bool:
        try:
            learn_voice(language)
        except Trouble as trouble:
            news(Notice(str(trouble), line("voice_missing")))
            return False
        try:
            preferred = options.preferred_engine(language)
            ear.recogniser = engines.for_language(ear.recogniser, engine, model, language, news, preferred)
        except Trouble as trouble:
            news(Notice(str(trouble), engines.why(trouble)))
            return False
        return True

    def switch_and_tell(language: str) -> bool:
        switched = switch(language)
        ear.news += news.take()
        return switched

    return ear, switch_and_tell, [*news.take(), *of_voiceprints]


def _from_recording(
    table: Table,
    view: View,
    page: Page,
    opening: Opening,
    hardware: Hardware,
    source: str,
    stretch: int | None,
) -> None:
    if source == "-":
        blocks = raw_stream.blocks(cast(io.BufferedReader, sys.stdin.buffer), stretch or RATE)
    else:
        from voice_mia.hearing import recording  # FFmpeg is slow to import

        recording.check(Path(source))
        blocks = recording.blocks(Path(source))
    ear, switch, first = _ear(table, News(view.notice), hardware)
    blocks = reporting(blocks, stretch, show_progress) if stretch else blocks
    Recording(table, ear, view.show, switch).watched_by(page).run(opening(first), blocks)


def _live(
    table: Table, view: View, page: Page, opening: Opening, hardware: Hardware, barge_in: bool, speaking: bool
) -> None:
    from voice_mia.cli.equipment import equipment
    from voice_mia.hosts.live import Live
    from voice_mia.hosts.sound_check import SoundCheck

    with equipment(table, view, hardware.voice, hardware.input_device, hardware.output_device) as (
        card,
        voice,
    ):
        news = News(view.notice)
        ear, switch, first = _ear(table, news, hardware, voice.learn)
        live = Live(table, ear, voice, card, view, barge_in, switch, show_speaking if speaking else bool)
        news.on_wait = live.tell

        def sound_check() -> None:
            recognisers = engines.installed(table.manner.language, view.notice, ear.recogniser)
            SoundCheck(table, live.microphone, voice, view.notice).run(recognisers)

        live.watched_by(page).play(opening([*first, *_check_offer(table)]), sound_check)


def _check_offer(table: Table) -> list[Line]:
    assert table.keeper
    if table.keeper.settings.read().check_offered:
        return []
    with suppress(OSError):  # it will be offered again, no worse
        table.keeper.settings.update(lambda old: replace(old, check_offered=True))
    return [line("check_offer")]
