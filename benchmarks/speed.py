"""The time to recognise one call, beside the same model and runtime on Whisper's 30-second window."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import click

from benchmarks.baselines import PocketSphinx, StockWhisper
from benchmarks.tables import ms, show
from material.corpus import CALL_GROUPS, Corpus, folder_argument
from voice_mia.cli import options
from voice_mia.hearing.recogniser import recognise
from voice_mia.hearing.whisper.recogniser import WhisperRecogniser
from voice_mia.hosts.single_call import mid_round
from voice_mia.messages.inputs import Utterance
from voice_mia.sound import Samples


@click.command(help=__doc__)
@folder_argument
@click.option("--model")
def main(folder: Path, model: str | None) -> None:
    corpus, whisper, table = (
        Corpus(folder, held_out=True),
        options.load_recogniser("whisper", model, "en"),
        mid_round("en"),
    )
    assert isinstance(whisper, WhisperRecogniser)
    expectation = table.expectation()
    whisper.prepare(expectation)
    ways: dict[str, Callable[[Samples], object]] = {
        "voice-mia": lambda call: table.consider(Utterance(tuple(recognise(whisper, call, expectation)))),
        "stock Whisper": StockWhisper(whisper, "en"),
        "PocketSphinx": PocketSphinx(),
    }
    times: dict[str, list[float]] = {name: [] for name in ways}
    for clip in corpus.clips(*CALL_GROUPS)[::4]:
        call = corpus.call(clip, 30)
        for name, way in ways.items():
            start = time.perf_counter()
            way(call)
            times[name].append(time.perf_counter() - start)
    show(
        {"heard by": name, "calls": len(taken), "median": ms(median(taken))} for name, taken in times.items()
    )


if __name__ == "__main__":
    main()
