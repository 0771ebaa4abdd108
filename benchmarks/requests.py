"""Repairs, questions and requests from synthetic voices in rooms, against what the same words mean typed."""

import subprocess
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks.corpus import Clip, Corpus, folder_argument
from voice_mia.cli import options
from voice_mia.game.house_rules import HouseRules
from voice_mia.hearing import recording
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.recorded import referee_recording
from voice_mia.referee.intents import Intent, Understanding, Verdict
from voice_mia.sound import Samples, silence
from voice_mia.table import Table

LINES = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
FLITE = ("rms", "slt", "awb")
# Three players, and a fourth who arrives late.
PARTIES = (
    ("Anna", "Ben", "Cleo", "David"),
    ("Priya", "Tom", "Lena", "Oliver"),
    ("Maria", "Jonas", "Kate", "Sophie"),
    ("Eve", "Omar", "Charlotte", "Luke"),
    ("Ingrid", "Sam", "Yuki", "Peter"),
)


def _spoken(text: str, voice: str) -> Samples:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "said.wav"
        if voice in FLITE:
            command = ["flite", "-voice", voice, "-t", text, "-o", str(path)]
        else:  # without its noise, Piper sounds the same in every run
            command = ["piper", "-m", voice, "--noise-scale", "0", "--noise-w", "0", "-f", str(path)]
        subprocess.run(command, input=text, text=True, check=True, capture_output=True)
        return np.concatenate([*recording.blocks(path)])


def _table(players: tuple[str, ...]) -> Table:
    table = Table()
    table.open(players, HouseRules())
    table.read("32")
    return table


def _meaning(intent: Intent) -> Intent:
    """A new name may be spelled in any way, because it is read back."""
    return replace(intent, guests=("",) * len(intent.guests))


def _heard(recogniser: Recogniser, players: tuple[str, ...], sound: Samples) -> list[Understanding]:
    table = _table(players)
    exchanges = referee_recording(table, Ear(recogniser, table.context), [sound, silence(1.5)])
    return [exchange.understood for exchange in exchanges if exchange.understood]


def _outcome(heard: list[Understanding], meant: Intent) -> str:
    outcomes = {_judged(each.intent, each.verdict, meant) for each in heard if each.intent}
    return next((outcome for outcome in ("wrong", "right", "asked") if outcome in outcomes), "missed")


def _judged(intent: Intent, verdict: Verdict, meant: Intent) -> str:
    if _meaning(intent) == _meaning(meant):
        return "right" if verdict is Verdict.ACT else "asked"
    if intent == replace(meant, name=None):  # the referee asks who
        return "asked"
    moved = verdict is Verdict.ACT and intent.kind not in ("attention", "unknown", "unclear_rule")
    return "wrong" if moved else "missed"


@click.command(help=__doc__)
@folder_argument
@click.option("--engine", default="whisper")
@click.option("--model")
@click.option("--seed", default=0)
@click.option("--noise", default=24, help="Decibels below the speech.")
@click.option("--piper", multiple=True, help="A Piper voice's .onnx file, to speak beside Flite's voices.")
def main(folder: Path, engine: str, model: str | None, seed: int, noise: int, piper: tuple[str, ...]) -> None:
    corpus, recogniser = Corpus(folder, "en", seed), options.load_recogniser(engine, model, "en")
    count = Counter[str]()
    for voice in (*FLITE, *piper):
        for line in LINES:
            a, b, c, new = corpus.random.choice(PARTIES)
            text = line.format(a=a, b=b, c=c, new=new)
            typed = _table((a, b, c)).read(text).understood
            if not (typed and typed.intent and typed.verdict is Verdict.ACT):
                raise click.ClickException(f'"{text}" means nothing even when it is typed.')
            heard = _heard(recogniser, (a, b, c), corpus.call(Clip("", "", _spoken(text, voice)), noise))
            count[outcome := _outcome(heard, typed.intent)] += 1
            if outcome != "right":
                print(
                    f"{outcome:6} {Path(voice).stem}: {text} => {[each.heard for each in heard]}", flush=True
                )
    shares = (
        f"{100 * count[name] / count.total():.1f}% {name}" for name in ("right", "asked", "missed", "wrong")
    )
    print(f"{count.total()} utterances:", ", ".join(shares))


if __name__ == "__main__":
    main()
