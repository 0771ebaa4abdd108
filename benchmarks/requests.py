"""Repairs, questions and requests from synthetic voices in rooms, against what the same words mean typed."""

import subprocess
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks.tables import log, percent, show
from material.corpus import Clip, Corpus, folder_argument
from voice_mia.cli import options
from voice_mia.game.house_rules import HouseRules
from voice_mia.hearing import recording
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hosts.recording import Recording
from voice_mia.messages import intents
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.intents import Intent
from voice_mia.messages.readings import Decision
from voice_mia.sound import Samples, silence
from voice_mia.table import Reply, Table, Understood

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
    table.handle(Utterance.typed("32"))
    return table


def _meaning(intent: Intent) -> Intent:
    """A new name may be spelled in any way, because it is read back."""
    return (
        replace(intent, guests=("",) * len(intent.guests))
        if isinstance(intent, intents.WithGuests)
        else intent
    )


def _heard(recogniser: Recogniser, players: tuple[str, ...], sound: Samples) -> list[Understood]:
    table, replies = _table(players), list[Reply]()
    Recording(table, Ear(recogniser, table.expectation()), replies.append).feed(
        np.concatenate([sound, silence(1.5)])
    )
    return [reply.understood for reply in replies if reply.understood]


def _outcome(heard: list[Understood], meant: Intent) -> str:
    outcomes = {_judged(each.intent, each.decision, meant) for each in heard if each.intent}
    return next((outcome for outcome in ("wrong", "right", "asked") if outcome in outcomes), "missed")


def _judged(intent: Intent, verdict: Decision, meant: Intent) -> str:
    if _meaning(intent) == _meaning(meant):
        return "right" if verdict is Decision.ACT else "asked"
    if type(intent) is type(meant) and (
        vars(intent).get("names") == () or vars(intent).get("name", "") is None
    ):  # the referee asks who
        return "asked"
    moved = verdict is Decision.ACT and not isinstance(
        intent, intents.Attention | intents.Unclear | intents.UnclearRule
    )
    return "wrong" if moved else "missed"


@click.command(help=__doc__)
@folder_argument
@click.option("--engine", default="whisper")
@click.option("--model")
@click.option("--seed", default=0)
@click.option("--noise", default=24, help="Decibels below the speech.")
@click.option("--piper", multiple=True, help="A Piper voice's .onnx file, to speak beside Flite's voices.")
def main(folder: Path, engine: str, model: str | None, seed: int, noise: int, piper: tuple[str, ...]) -> None:
    corpus, recogniser = (
        Corpus(folder, "en", seed, held_out=True),
        options.load_recogniser(engine, model, "en"),
    )
    count = Counter[str]()
    for voice in (*FLITE, *piper):
        for line in LINES:
            a, b, c, new = corpus.random.choice(PARTIES)
            text = line.format(a=a, b=b, c=c, new=new)
            typed = _table((a, b, c)).handle(Utterance.typed(text)).understood
            if not (typed and typed.intent and typed.decision is Decision.ACT):
                raise click.ClickException(f'"{text}" means nothing even when it is typed.')
            heard = _heard(recogniser, (a, b, c), corpus.call(Clip("", "", _spoken(text, voice)), noise))
            count[outcome := _outcome(heard, typed.intent)] += 1
            if outcome != "right":
                log(f"{outcome:6} {Path(voice).stem}: {text} => {[each.text for each in heard]}")
    shares = {name: percent(count[name], count.total()) for name in ("right", "asked", "missed", "wrong")}
    show([{"utterances": count.total(), **shares}])


if __name__ == "__main__":
    main()
