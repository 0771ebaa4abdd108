"""The whole program on a virtual sound card with echo: start, reply time, processor time and memory."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
import psutil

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


def _load(program: Running, meanwhile: Callable[[], object]) -> float:
    """Percent of one core."""

    def used() -> float:
        return sum(sum(process.cpu_times()[:4]) for process in _family(program))

    before, start = used(), time.monotonic()
    meanwhile()
    return 100 * (used() - before) / (time.monotonic() - start)


def _trimmed(samples: Samples) -> Samples:
    """Peaking at a half, and ending with its last audible sample."""
    samples = samples * np.float32(0.5 / np.abs(samples).max())
    return samples[: np.flatnonzero(np.abs(samples) > 0.01)[-1] + 1]


def _reply_time(card: VirtualCard, program: Running, call: Samples) -> float | None:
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
            print(f"listening after {time.monotonic() - began:.1f} s")
            card.referee_finishes(began)
            for _ in range(ROUNDS):
                rising = sorted(corpus.random.sample(claims, CLAIMS), key=claims.index)
                for expect in (*rising, "doubt", corpus.random.choice(claims)):
                    clip = corpus.random.choice([clip for clip in clips if clip.expect == expect])
                    times.append(_reply_time(card, program, clip.samples))
            answered = [1000 * taken for taken in times if taken is not None]
            middle, late = np.percentile(answered, (50, 95))
            print(f"reply: median {middle:.0f} ms, 95% within {late:.0f} ms")
            print(f"answered: {len(answered)} of {len(times)} calls")

            hiss = np.random.default_rng(0).normal(0, 0.0003, IDLE_SECONDS * RATE)
            print(f"silent room: {_load(program, lambda: card.say(hiss)):.0f}% of a core")
            talk = next(corpus.talk(60))
            print(f"constant talk: {_load(program, lambda: card.say(talk)):.0f}% of a core")
            time.sleep(1.5)
            after = _reply_time(card, program, next(clip.samples for clip in clips if clip.expect == "65"))
            print(f"reply after that talk: {f'{1000 * after:.0f} ms' if after else 'none'}")
            peaks = (
                Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1]
                for process in _family(program)
            )
            print(f"peak memory, all processes: {sum(int(peak.split()[0]) for peak in peaks) / 1000:.0f} MB")


if __name__ == "__main__":
    main()
