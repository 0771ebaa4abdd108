"""How often dice are heard before a call, and how often other sounds pass for them."""

from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from benchmarks.accuracy import ROOMS
from benchmarks.tables import Row, percent, show
from material.corpus import CALL_GROUPS, Clip, Corpus, folder_argument, trimmed
from voice_mia.hearing.cup import Cup
from voice_mia.hearing.voice_detector import FRAME, VoiceDetector
from voice_mia.sound import RATE, Frames, silence

TABLES, TURNS = 8, 10  # for each cell; a table has one room and one noise
SOFTER = 10 ** (-3 / 20)  # than speech


def _shaken(corpus: Corpus, before: list[Clip], calls: list[Clip], noise: float) -> Iterator[bool]:
    """For each call of one table."""
    random, room = corpus.random, corpus.random.choice(corpus.rooms)
    turns = [
        np.concatenate(
            [
                silence(1),
                SOFTER * corpus.across_the_table(trimmed(random.choice(before).samples)[: 3 * RATE], room),
                corpus.across_the_table(random.choice(calls).samples, room),
            ]
        )
        for _ in range(TURNS)
    ]
    ends = set(np.cumsum([*map(len, turns)]) // FRAME - 1)
    cup, detector = Cup(), VoiceDetector()
    for n, samples in enumerate(Frames(FRAME).cut(corpus.with_noise(np.concatenate(turns), noise))):
        cup.add(detector.frame(samples), n)
        if n in ends:
            yield cup.shaken_before(n)


@click.command(help=__doc__)
@folder_argument
def main(folder: Path) -> None:
    corpus, rows = Corpus(folder, held_out=True), list[Row]()
    calls = corpus.clips(*CALL_GROUPS)
    for room, noise in ROOMS.items():
        rows.append({"room": room})
        for group in ("dice", "talk", "laughter"):
            before = corpus.clips(group)
            before = [clip for clip in before if group == "dice" or clip.source != "dice"]
            heard = [each for _ in range(TABLES) for each in _shaken(corpus, before, calls, noise)]
            rows[-1][f"dice heard, after {group}"] = percent(sum(heard), len(heard))
    show(rows)


if __name__ == "__main__":
    main()
