"""The commands that listen without refereeing a real game: `hear`, `check` and `demo`."""

import json
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import click
import numpy as np
import soundfile

from voice_mia import paths
from voice_mia.cli import options
from voice_mia.cli.equipment import equipment
from voice_mia.cli.news import News
from voice_mia.errors import Trouble
from voice_mia.game.house_rules import HouseRules
from voice_mia.hearing.silero import load_silero
from voice_mia.hosts.demo import Demo
from voice_mia.hosts.single_call import hear_call
from voice_mia.hosts.sound_check import SoundCheck
from voice_mia.language.words import printable
from voice_mia.messages.lines import Line
from voice_mia.models import engines
from voice_mia.page.page import Page
from voice_mia.referee.conversation import Manner
from voice_mia.room.microphone import Microphone
from voice_mia.room.sound_card import SoundCard
from voice_mia.sound import Samples, silence
from voice_mia.speaking import synthesiser
from voice_mia.speaking.mouth import Mouth, Sentence
from voice_mia.speaking.synthesiser import Synthesiser
from voice_mia.storage.keeper import Keeper
from voice_mia.table import Table
from voice_mia.terminal.views import View, notify, understood_fields


@click.command()
@click.argument("files", nargs=-1, required=True)
@options.recogniser
@options.as_json
def hear(files: tuple[str, ...], engine: str, model: str | None, language: str, as_json: bool) -> None:
    """Say what each recording is understood as."""
    from voice_mia.hearing import recording  # FFmpeg is slow to import

    for file in files:
        recording.check(Path(file))
    recogniser, silero = options.load_recogniser(engine, model, language), load_silero()
    for file in files:
        fields = understood_fields(hear_call(recogniser, recording.blocks(Path(file)), language, silero))
        meaning = " ".join(str(fields[key]) for key in ("intent", "value") if fields[key]) or "talk"
        plain = printable(f'{file}: "{fields["heard"]}" is {meaning} ({fields["verdict"]})')
        print(json.dumps({"file": file} | fields) if as_json else plain, flush=True)


@click.command()
@options.recogniser
@options.input_device
@options.output_device
@options.voice
def check(
    engine: str,
    model: str | None,
    language: str,
    input_device: str | None,
    output_device: str | None,
    voice: str | None,
) -> None:
    """A spoken sound check for your own room."""
    with closing(Keeper(paths.home())) as keeper:
        table = Table(Manner(language), keeper)
        with equipment(table, View(), voice, input_device, output_device) as (card, referee):

            def tell(said: Line) -> None:
                referee.say(table.phrase([said]), replacing=False)
                notify(table.sentence(said))

            news = News(notify)
            loaded = options.load_recogniser(engine, model, language, notify=news)
            recognisers = engines.installed(language, notify, loaded)
            microphone = Microphone(card, referee.mouth, tell)
            card.open()
            for each in news.take():
                tell(each)
            if not SoundCheck(table, microphone, referee, click.echo).run(recognisers):
                raise Trouble(
                    "No voice was heard. Unmute the microphone and allow its use, "
                    "or pick one with --input-device."
                )


@click.command()
@click.option(
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write one WAV file instead of playing aloud.",
)
@click.option(
    "--players", default="Anna,Ben,Cleo", show_default=True, metavar="A,B,C", help="The synthetic players."
)
@click.option("--lives", type=click.IntRange(1, 20), default=2, show_default=True, help="Lives at the start.")
@click.option("--seed", type=int, help="The same number gives the same dice.")
@options.recogniser
@options.output_device
@options.voice
@options.page
def demo(
    out: Path | None,
    players: str,
    lives: int,
    seed: int | None,
    engine: str,
    model: str | None,
    language: str,
    output_device: str | None,
    voice: str | None,
    page: bool,
    share: bool,
    page_port: int,
) -> None:
    """Hear synthetic players play a random game. Needs no microphone."""
    seats, track = options.players(players), list[Samples]()
    if out and not out.parent.is_dir():
        raise Trouble(f"Can't write {out}: there is no folder {out.parent}. Choose another place.")
    with ExitStack() as stack:
        synth = stack.enter_context(closing(Synthesiser(notify)))
        referee_voice = synth.referees_voice(language, voice)
        mouth = stack.enter_context(closing(Mouth(synth, lambda trouble: notify(str(trouble)))))
        card = stack.enter_context(closing(SoundCard(mouth, None, output_device, listen=False)))
        if not out:
            card.check()
        recogniser = options.load_recogniser(engine, model, language)
        if not out:
            card.open()
        watching = stack.enter_context(closing(Page(View(), language, share, page_port)))
        watched, at_a_terminal = (page or share) and watching.start(), sys.stdout.isatty()
        if watched and at_a_terminal:
            watching.open()
        if watched:
            watching.wait_for_a_viewer()

        def speak(name: str, words: str, whose: str, speed: int) -> None:
            print(f"{name + ':':9}{words}" if len(name) < 8 else f"{name}: {words}", flush=True)
            if out:
                track.extend(
                    [synth.render(words, whose, speed) * np.float32(0.6), silence(0.5, synthesiser.RATE)]
                )
                time.sleep(
                    watched * sum(map(len, track[-2:])) / synthesiser.RATE
                )  # as long as it would sound
                return
            mouth.say([Sentence(words, whose, speed)])
            while mouth.busy:
                card.read()
                if card.lost():
                    raise Trouble("The loudspeaker has gone. Plug it in again, or write a file with --out.")
            time.sleep(0.25)

        Demo(Table(Manner(language)), recogniser, synth, speak, seed).watched_by(watching).play(
            seats, HouseRules(lives=lives), referee_voice
        )
        if out:
            _write(out, np.concatenate(track))
        if watched and at_a_terminal:
            watching.linger()


def _write(out: Path, sound: Samples) -> None:
    try:
        soundfile.write(out, sound, synthesiser.RATE, format="WAV")
    except soundfile.LibsndfileError as error:
        raise Trouble(f"Can't write {out}. Choose a place that is writable and has room.") from error
