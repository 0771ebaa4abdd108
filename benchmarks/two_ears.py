"""Both ears against Whisper alone, with the tests' small model installed as Vosk's."""

import os
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import click
import numpy as np

from benchmarks import live, talk
from benchmarks.tables import log, ms, percent, show
from material.corpus import Corpus, folder_argument
from tests.support import flite, installed, vosk_model
from tests.support.program import Running
from tests.support.sound_card import VirtualCard
from voice_mia.game import dice
from voice_mia.game.house_rules import HouseRules
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hosts.single_call import hear_call
from voice_mia.language import grammar
from voice_mia.messages.intents import Claim
from voice_mia.messages.readings import Decision
from voice_mia.models import catalogue, engines, loading
from voice_mia.sound import RATE, Samples

SEED, MINUTES = 300, 4
ENGINES = {"both ears": "auto", "Whisper alone": "whisper"}
CLAIMS = [value for value in dice.ranking(HouseRules()) if value != dice.MEIER]  # a Meier lifts the cup

Calls = list[tuple[str, Samples]]  # each with its value
Figures = Iterator[tuple[str, object]]


@contextmanager
def _both_installed() -> Iterator[None]:
    base = catalogue.fitting("whisper", "en")[0]
    loading.from_catalogue(base, "en", log, download=True)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(base.installed(), Path(folder, base.target.name))
        installed.install_vosk(Path(folder))
        os.environ |= {"VOICE_MIA_MODELS": folder, "VOICE_MIA_HOME": f"{folder}/home"}
        yield


def _ways(value: int) -> list[str]:
    words = grammar.load("en").number_words
    high, low = (words(die)[0] for die in divmod(value, 10))
    return [f"double {high}", f"{high} doubles"] if high == low else [words(value)[0], f"{high} {low}"]


def _calls(corpus: Corpus) -> dict[str, Calls]:
    clips = corpus.clips("numbers", "pairs")
    return {
        # The small model makes most of a close voice, so here it has most chances to be wrong.
        "people's claims, close to the microphone": [
            (c.expect, corpus.with_noise(np.pad(c.samples * 0.3 / np.abs(c.samples).max(), RATE // 2), 30))
            for c in clips
        ],
        "people's claims in a lively room": [(clip.expect, corpus.call(clip, 15)) for clip in clips],
        "claims in the voices that Vosk's model knows": [
            (str(value), flite.recording(words, voice=voice, gap=0.6))
            for value in CLAIMS
            for words in _ways(value)
            for voice in vosk_model.VOICES
        ],
    }


def _heard(recogniser: Recogniser, name: str, calls: Calls) -> Figures:
    count, times = Counter[str](), []
    for expect, samples in calls:
        start = time.process_time()
        heard = hear_call(recogniser, [samples], "en")
        times.append(time.process_time() - start)
        right = isinstance(heard.intent, Claim) and str(heard.intent.value) == expect
        if heard.decision is Decision.ACT and heard.intent:
            count.update(["right" if right else "wrong", str(heard.engine)])
    shares = (percent(count[each], len(calls)) for each in ("right", "wrong", "vosk"))
    yield f"{len(calls)} {name}: right / wrong / answered by Vosk", " / ".join(shares)
    yield f"{name}: processor time for one", ms(median(times))


def _talk(recogniser: Recogniser, folder: Path) -> Figures:
    start = time.process_time()
    counts = talk.reactions(recogniser, Corpus(folder, seed=SEED, held_out=True), MINUTES)
    found = " / ".join(str(counts[each]) for each in (talk.FALSE_MOVES, talk.REMARKS, "vosk"))
    yield f"{MINUTES} minutes of talk: false moves / needless remarks / utterances left to Vosk", found
    yield "that talk: share of a core", f"{(time.process_time() - start) / counts['seconds']:.0%}"


def _live(engine: str) -> Figures:
    flags = ("--json", "--new", "--players", "Anna,Ben,Cleo", "--engine", engine)
    began = time.monotonic()
    with VirtualCard() as card, Running("play", *flags, env=card.env) as program:
        program.lines.get()
        card.referee_finishes(began)
        times = [live.reply_time(card, program, flite.speak(_ways(each)[0], "rms")) for each in CLAIMS[:12]]
        yield "reply to a voice that Vosk's model knows: median", ms(median(filter(None, times)))
        yield "peak memory in that game", live.peak_memory(program)


def _figures(engine: str, calls: dict[str, Calls], folder: Path) -> Figures:
    recogniser = engines.load(engine, None, "en", log)
    for name, some in calls.items():
        yield from _heard(recogniser, name, some)
    yield from _talk(recogniser, folder)
    yield from _live(engine)


@click.command(help=__doc__)
@folder_argument
def main(folder: Path) -> None:
    with _both_installed():
        calls = _calls(Corpus(folder, seed=SEED, held_out=True))
        found = {title: dict(_figures(engine, calls, folder)) for title, engine in ENGINES.items()}
    show(
        {"measure": name} | {title: each[name] for title, each in found.items()}
        for name in found["both ears"]
    )


if __name__ == "__main__":
    main()
