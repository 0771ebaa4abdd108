"""How soon a claim's reply starts to sound, and what a new sentence costs, with pyttsx3 and with Piper."""

import time
from contextlib import closing
from statistics import median

import click
import psutil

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


@click.command(help=__doc__)
@click.option("--turn", default=5.0, help="Seconds from one call to the next.")
def main(turn: float) -> None:
    for name, wanted in (("pyttsx3", "en-us"), ("Piper", str(piper_voice()))):
        table, claims, others = Table(), [], []
        with closing(Synthesiser(print)) as synth, closing(Mouth(synth, print)) as mouth:
            voice, reply = (
                RefereeVoice(table, synth, mouth, wanted),
                table.open(("Anna", "Ben", "Cleo"), HouseRules()),
            )
            for call in (None, *(call for calls in ROUNDS for call in (*calls.split(), "liar", "32"))):
                before, reply = reply, table.handle(Utterance.typed(call)) if call else reply
                voice.say(reply.sentences)
                voice.think_ahead(reply.state)
                waited = _wait_for_sound(mouth)
                if call:
                    (claims if before.phase == reply.phase == "claim" else others).append(1000 * waited)
                time.sleep(turn)
                while mouth.busy:
                    mouth.pull(RATE)
            start = time.perf_counter()
            synth.render("Cleo lied, and is down to seven lives.", synth.referees_voice("en", wanted))
            fresh = 1000 * (time.perf_counter() - start)
            memory = sum(child.memory_info().rss for child in psutil.Process().children()) / 1e6
        print(
            f"{name:8} {len(claims)} claims: median {median(claims):.1f} ms, longest {max(claims):.1f} ms; "
            f"doubts and dice: longest {max(others):.1f} ms; a new sentence: {fresh:.0f} ms; {memory:.0f} MB"
        )


if __name__ == "__main__":
    main()
