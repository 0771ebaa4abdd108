"""The whole program on a virtual sound card with echo: start, reply time, processor time and memory."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
import psutil

from benchmarks.tables import ms, show
from material.corpus import Corpus, folder_argument
from tests.support.program import Running
from tests.support.sound_card import VirtualCard
from voice_mia.game import dice
from voice_mia.game.house_rules import HouseRules
from voice_mia.sound import RATE, Samples

ROUNDS, CLAIMS = 4, 5
IDLE_SECONDS = 20


def _family(program: Running) -> list[psutil.Process]:
    parent = psutil.Process(program.process.pid)
    return [parent, *parent.children(recursive=True)]


def _load(program: Running, meanwhile: Callable[[], object]) -> str:
    """The share of one core."""

    def used() -> float:
        return sum(sum(process.cpu_times()[:4]) for process in _family(program))

    before, start = used(), time.monotonic()
    meanwhile()
    return f"{(used() - before) / (time.monotonic() - start):.0%}"


def peak_memory(program: Running) -> str:
    """Of all its processes."""
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in _family(program))
    return f"{sum(int(status.split('VmHWM:')[1].split()[0]) for status in statuses) / 1000:.0f} MB"


def _trimmed(samples: Samples) -> Samples:
    """Peaking at a half, and ending with its last audible sample."""
    samples = samples * np.float32(0.5 / np.abs(samples).max())
    return samples[: np.flatnonzero(np.abs(samples) > 0.01)[-1] + 1]


def reply_time(card: VirtualCard, program: Running, call: Samples) -> float | None:
    """From the last sound of the call in the room, to the first sound at the loudspeaker."""
    program.rest()
    began = time.monotonic()
    card.say(_trimmed(call))
    time.sleep(2)
    if not any(line["said"] for line in program.rest()):
        return None
    answered = card.referee_starts(began)
    card.referee_finishes(began, quiet=0.7)
    return float(answered - max(when for when in card.sounded["room"] if when < answered))


@click.command(help=__doc__)
@folder_argument
@click.option("--engine", default="whisper")
@click.option("--model")
def main(folder: Path, engine: str, model: str | None) -> None:
    corpus, times = Corpus(folder, held_out=True), []
    clips = corpus.clips("numbers", "pairs", "words")
    claims = sorted(
        {clip.expect for clip in clips} - {"doubt", "21"}, key=lambda v: dice.rank(int(v), HouseRules())
    )
    flags = ["--json", "--players", "Anna,Ben,Cleo", "--rule", "lives=20", "--engine", engine]
    with VirtualCard() as card, tempfile.TemporaryDirectory() as home:
        began, env = time.monotonic(), card.env | {"VOICE_MIA_HOME": home}
        with Running("play", *flags, *(["--model", model] if model else []), env=env) as program:
            program.lines.get()
            figures = {"from start to listening": f"{time.monotonic() - began:.1f} s"}
            card.referee_finishes(began)
            for _ in range(ROUNDS):
                rising = sorted(corpus.random.sample(claims, CLAIMS), key=claims.index)
                for expect in (*rising, "doubt", corpus.random.choice(claims)):
                    clip = corpus.random.choice([clip for clip in clips if clip.expect == expect])
                    times.append(reply_time(card, program, clip.samples))
            answered = [taken for taken in times if taken is not None]
            figures["calls answered"] = f"{len(answered)} of {len(times)}"
            figures["reply: median"], figures["reply: 95%"] = map(ms, np.percentile(answered, (50, 95)))

            hiss = np.random.default_rng(0).normal(0, 0.0003, IDLE_SECONDS * RATE)
            figures["share of a core in a silent room"] = _load(program, lambda: card.say(hiss))
            talk = next(corpus.talk(60))
            figures["share of a core in constant talk"] = _load(program, lambda: card.say(talk))
            time.sleep(1.5)
            after = reply_time(card, program, next(clip.samples for clip in clips if clip.expect == "65"))
            figures["reply after that talk"] = ms(after) if after else "none"
            figures["peak memory, with the synthesiser"] = peak_memory(program)
    show({"measure": measure, "result": result} for measure, result in figures.items())


if __name__ == "__main__":
    main()
