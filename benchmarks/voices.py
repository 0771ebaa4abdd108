"""How soon a claim's reply starts to sound, and what a new sentence costs, with pyttsx3 and with Piper."""

import time
from contextlib import closing
from statistics import median

import click
import psutil

from benchmarks.tables import Row, log, ms, show
from tests.support.installed import piper_voice
from voice_mia.game.house_rules import HouseRules
from voice_mia.messages.inputs import Utterance
from voice_mia.room.voice import RefereeVoice
from voice_mia.speaking.mouth import Mouth
from voice_mia.speaking.synthesiser import RATE, Synthesiser
from voice_mia.table import Table

ROUNDS = ["43 54 62 33", "31 52 65 44", "41 53 61 22"]
BLOCK = RATE // 50


def _wait_for_sound(mouth: Mouth) -> float:
    start = time.perf_counter()
    while not mouth.pull(BLOCK).any():
        time.sleep(0.001)
    return time.perf_counter() - start


def row(name: str, wanted: str, turn: float) -> Row:
    table, claims, others = Table(), list[float](), list[float]()
    with closing(Synthesiser(log)) as synth, closing(Mouth(synth, log)) as mouth:
        voice = RefereeVoice(table, synth, mouth, wanted)
        reply = table.open(("Anna", "Ben", "Cleo"), HouseRules())
        for call in (None, *(call for calls in ROUNDS for call in (*calls.split(), "liar", "32"))):
            before, reply = reply, table.handle(Utterance.typed(call)) if call else reply
            voice.say(reply.sentences)
            voice.think_ahead(reply.state)
            waited = _wait_for_sound(mouth)
            if call:
                (claims if before.phase == reply.phase == "claim" else others).append(waited)
            time.sleep(turn)
            while mouth.busy:
                mouth.pull(RATE)
        start = time.perf_counter()
        synth.render("Cleo lied, and is down to seven lives.", synth.referees_voice("en", wanted))
        fresh = time.perf_counter() - start
        memory = sum(child.memory_info().rss for child in psutil.Process().children()) / 1e6
    return {
        "voice": name,
        f"{len(claims)} claims: median": ms(median(claims)),
        "longest": ms(max(claims)),
        "doubts and dice: longest": ms(max(others)),
        "a new sentence of eight words": ms(fresh),
        "memory": f"{memory:.0f} MB",
    }


@click.command(help=__doc__)
@click.option("--turn", default=5.0, help="Seconds from one call to the next.")
def main(turn: float) -> None:
    show([row("pyttsx3 (espeak-ng)", "en-us", turn), row("Piper (ljspeech)", str(piper_voice()), turn)])


if __name__ == "__main__":
    main()
