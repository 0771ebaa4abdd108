"""Both ears against Whisper alone, with the tests' small model installed as Vosk's."""

import os
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, pairwise
from pathlib import Path
from statistics import median

import click
import numpy as np
import psutil

from material.corpus import Corpus, folder_argument
from tests.support import flite, installed, vosk_model
from tests.support.program import Running
from tests.support.sound_card import VirtualCard
from voice_mia.game import dice
from voice_mia.game.house_rules import HouseRules
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hosts.recording import Recording
from voice_mia.hosts.single_call import hear_call
from voice_mia.language import grammar
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.intents import Claim
from voice_mia.messages.readings import Decision
from voice_mia.models import catalogue, engines, loading
from voice_mia.sound import RATE, Frames, Samples
from voice_mia.table import Reply, Table

SEED = 300
ENGINES = ("auto", "whisper")
CLAIMS = [value for value in dice.ranking(HouseRules()) if value != dice.MEIER]  # a Meier lifts the cup


@contextmanager
def _both_installed() -> Iterator[Path]:
    """Gives Whisper's folder."""
    base = catalogue.fitting("whisper", "en")[0]
    loading.from_catalogue(base, "en", print, download=True)
    with tempfile.TemporaryDirectory() as folder:
        whisper = shutil.copytree(base.installed(), Path(folder, base.target.name))
        installed.install_vosk(Path(folder))
        os.environ |= {"VOICE_MIA_MODELS": folder, "VOICE_MIA_HOME": f"{folder}/home"}
        yield whisper


def _loaded() -> dict[str, Recogniser]:
    return {engine: engines.load(engine, None, "en", print) for engine in ENGINES}


def _score(name: str, recogniser: Recogniser, calls: list[tuple[str, Samples]]) -> None:
    count, times = Counter[str](), []
    for expect, samples in calls:
        start = time.process_time()
        heard = hear_call(recogniser, [samples], "en")
        times.append(time.process_time() - start)
        right = isinstance(heard.intent, Claim) and str(heard.intent.value) == expect
        if heard.decision is Decision.ACT and heard.intent:
            count["right" if right else "wrong"] += 1
        count["right by Vosk"] += right and heard.decision is Decision.ACT and heard.engine == "vosk"
    shares = ", ".join(
        f"{key} {100 * count[key] / len(calls):.1f}%" for key in ("right", "wrong", "right by Vosk")
    )
    print(
        f"{name:22} {len(calls)} calls: {shares}, median {1000 * median(times):.0f} ms of processor",
        flush=True,
    )


def _ways(value: int) -> list[str]:
    words = grammar.load("en").number_words
    high, low = (words(die)[0] for die in divmod(value, 10))
    return [f"double {high}", f"{high} doubles"] if high == low else [words(value)[0], f"{high} {low}"]


@click.group(help=__doc__)
@click.pass_context
def main(context: click.Context) -> None:
    context.obj = context.with_resource(_both_installed())


@main.command()
@folder_argument
def people(folder: Path) -> None:
    """People's calls, whom the small model doesn't know."""
    corpus, recognisers = Corpus(folder, seed=SEED, held_out=True), _loaded()
    clips = corpus.clips("numbers", "pairs")
    rooms = {
        # The small model makes most of a close voice, so here it has most chances to be wrong.
        "close": [
            corpus.with_noise(np.pad(c.samples * 0.3 / np.abs(c.samples).max(), RATE // 2), 30) for c in clips
        ],
        "lively": [corpus.call(clip, 15) for clip in clips],
    }
    for room, sounds in rooms.items():
        for engine, recogniser in recognisers.items():
            _score(
                f"{room} {engine}", recogniser, [(c.expect, s) for c, s in zip(clips, sounds, strict=True)]
            )


@main.command()
@folder_argument
@click.option("--minutes", default=8)
def talk(folder: Path, minutes: int) -> None:
    """False moves while a claim of 32 stands."""
    stretches = list(islice(Corpus(folder, seed=SEED, held_out=True).talk(120), minutes // 2))
    for engine, recogniser in _loaded().items():
        moves, remarks, by_vosk, start = 0, 0, 0, time.process_time()
        for sound in stretches:
            table, replies = Table(), list[Reply]()
            table.open(("Anna", "Ben", "Cleo"), HouseRules())
            host = Recording(table, Ear(recogniser, table.expectation()), replies.append)
            host.run(table.handle(Utterance.typed("32")), Frames(RATE).cut(sound))
            for before, reply in pairwise(replies):
                moves += reply.state != before.state
                remarks += reply.state == before.state and bool(reply.understood and reply.said)
                by_vosk += bool(reply.understood and reply.understood.engine == "vosk")
        seconds = sum(map(len, stretches)) / RATE
        load = 100 * (time.process_time() - start) / seconds
        outcome = f"{moves} false moves, {remarks} remarks, {by_vosk} left to Vosk, {load:.0f}% of a core"
        print(f"{engine:8} {seconds / 60:.0f} minutes: {outcome}")


@main.command()
def known() -> None:
    """Every plain claim, in the two synthetic voices that the small model was trained on."""
    calls = [
        (str(value), flite.recording(words, voice=voice, gap=0.6))
        for value in CLAIMS
        for words in _ways(value)
        for voice in vosk_model.VOICES
    ]
    for engine, recogniser in _loaded().items():
        _score(engine, recogniser, calls)


@main.command()
def live() -> None:
    """Reply time and memory of the whole program on a virtual sound card, in a voice that Vosk knows."""
    for engine in ENGINES:
        flags = ("--json", "--new", "--players", "Anna,Ben,Cleo", "--engine", engine)
        with VirtualCard() as card, Running("play", *flags, env=card.env) as program:
            program.lines.get()
            began, times = time.monotonic(), []
            for value in CLAIMS[:12]:
                card.referee_finishes(began)
                began = time.monotonic()
                card.say(flite.speak(_ways(value)[0], "rms"))
                program.reply()
                answered = card.referee_starts(began)
                times.append(answered - max(when for when in card.sounded["room"] if when < answered))
            parent = psutil.Process(program.process.pid)
            statuses = (Path(f"/proc/{each.pid}/status").read_text() for each in (parent, *parent.children()))
            peak = sum(int(status.split("VmHWM:")[1].split()[0]) for status in statuses) / 1000
        print(f"{engine:8} reply after a median {1000 * median(times):.0f} ms, peak memory {peak:.0f} MB")


if __name__ == "__main__":
    main()
