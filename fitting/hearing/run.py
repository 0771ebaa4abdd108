"""The whole fit, and its check on sources that were left out."""

import json
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from fitting.hearing import lessons, trials, weights
from fitting.hearing.hurry import hurried
from fitting.hearing.teaching import teach
from fitting.hearing.weights import Case
from material.corpus import Corpus
from material.voices import Voices
from voice_mia.hearing import models
from voice_mia.hearing.ear import CLEAR, FAINT
from voice_mia.hearing.whisper.network import Network
from voice_mia.hearing.whisper.recogniser import WEIGHTS, WhisperRecogniser
from voice_mia.hearing.whisper.speller import mark_of

LESSONS = 7000

Report = Callable[[str], object]


def fit(folder: Path, kept: Path, without: Collection[str], report: Report) -> None:
    base = models.fitting("whisper", "en")[0]
    model = models.converted_whisper(base.installed() or models.download(base, report), report)
    model, voices, corpus = hurried(model, kept / "model"), Voices(kept), Corpus(folder)

    @cache
    def teacher() -> lessons.Teacher:
        noises, knocks = (
            [clip.samples for clip in each] for each in (corpus.noises, corpus.clips("dice", "laughter"))
        )
        return lessons.Teacher(voices, Network(model), noises, knocks)

    if not (kept / "speller.npz").exists():
        learnt = teach(list(lessons.lessons(teacher, LESSONS, kept)), report)
        np.savez(kept / "speller.npz", allow_pickle=False, model=mark_of(model), **learnt)
    shutil.copy(kept / "speller.npz", WEIGHTS)

    recogniser = WhisperRecogniser(model)
    heard = [
        each for each in trials.heard(folder, voices, recogniser, kept) if each.trial.source not in without
    ]
    # In pairs, while the reader still remembers the texts.
    pairs = [[weights.case(each, recogniser, spelt) for spelt in (True, False)] for each in heard]
    spelt, unspelt = (list(filter(None, cases)) for cases in zip(*pairs, strict=True))
    fitted = {"with speller": weights.fitted(spelt), "without": weights.fitted(unspelt)}
    (WEIGHTS / "clues.json").write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")
    report("\n".join(left_out(spelt)))


def left_out(cases: Sequence[Case]) -> Iterator[str]:
    """How each source fares by weights that were fitted to the others."""
    yield f"{'percent':30} right  asked  wrong"
    for source in sorted({each.trial.source for each in cases}):
        theirs = weights.fitted([each for each in cases if each.trial.source != source])
        tally: dict[str, Counter[str]] = defaultdict(Counter)
        for case in (each for each in cases if each.trial.source == source):
            meaning, certainty = weights.verdict(case, theirs)
            acted = "right" if meaning == case.meant else "wrong"
            outcome = acted if certainty >= CLEAR else "asked" if certainty >= FAINT else ""
            tally[f"{source} {case.trial.language} {'meant' if case.meant else 'talk'}"][outcome] += 1
        for name, count in sorted(tally.items()):
            shares = (f"{100 * count[each] / count.total():6.1f}" for each in ("right", "asked", "wrong"))
            yield f"{name:29} {' '.join(shares)}  of {count.total()}"
