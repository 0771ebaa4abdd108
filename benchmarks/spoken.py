"""Claims, doubts and talk in people's own words, spoken by Flite's voices in rooms.

CASES is a tab-separated file with the columns lang, kind, before, utterance and plain. `before` is typed
first, and the utterance should then do what `plain` does. Both part their sentences with "|".
"""

import csv
from collections import Counter, defaultdict
from pathlib import Path

import click
import numpy as np

from benchmarks.referee import Referee
from material.corpus import Corpus, folder_argument
from tests.support import flite
from voice_mia.cli import options
from voice_mia.sound import RATE

VOICES = ("rms", "slt", "awb")
KINDS = {"claim": "calls", "doubt": "calls", "talk": "talk"}


@click.command(help=__doc__)
@folder_argument
@click.argument("cases", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--engine", default="whisper")
@click.option("--model")
@click.option("--seed", default=0)
@click.option("--noise", default=24, help="Decibels below the speech.")
@click.option("--show", is_flag=True, help="List what went otherwise than it should.")
def main(
    folder: Path, cases: Path, engine: str, model: str | None, seed: int, noise: int, show: bool
) -> None:
    corpus, recogniser = (
        Corpus(folder, "en", seed, held_out=True),
        options.load_recogniser(engine, model, "en"),
    )
    with cases.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    for n, row in enumerate(row for row in rows if row["lang"] == "en" and row["kind"] in KINDS):
        before, plain = ([text for text in row[key].split("|") if text] for key in ("before", "plain"))
        referee = Referee(recogniser).type(*before)
        start, meant = referee.state, Referee().type(*before, *plain).state
        speech = corpus.across_the_table(flite.speak(row["utterance"], VOICES[n % len(VOICES)]))
        answers = referee.listen(corpus.with_noise(np.pad(speech, (RATE // 2, 3 * RATE // 2)), noise))
        if referee.state != start:
            outcome = "right" if referee.state == meant else "wrong"
        elif row["kind"] == "talk":
            outcome = "asked" if answers else "right"
        else:
            outcome = "asked" if answers and referee.type("yes").state != start else "missed"
        tally[KINDS[row["kind"]]][outcome] += 1
        if show and outcome != "right":
            print(outcome, row["utterance"], [(each.heard, each.said) for each in answers], flush=True)
    for kind, count in tally.items():
        shares = (
            f"{100 * count[name] / count.total():.1f}% {name}"
            for name in ("right", "asked", "missed", "wrong")
        )
        print(f"{count.total()} {kind}:", ", ".join(shares))


if __name__ == "__main__":
    main()
