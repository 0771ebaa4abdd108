"""The whole fit, and its check on sources that were left out."""

import json
import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from fitting.hearing import lessons, phrasebook, script, trials, turns, weights
from fitting.hearing.drills import Material, drills
from fitting.hearing.teaching import teach
from fitting.hearing.transcripts import transcribed
from fitting.hearing.tuning import KEPT, tempered, tune
from fitting.hearing.weights import Case
from material.corpus import Corpus
from material.voices import Voices
from voice_mia.hearing.attempts import CLEAR, FAINT
from voice_mia.hearing.turns import WEIGHTS as TURNS
from voice_mia.hearing.whisper.tuning import TUNING, WEIGHTS, mark_of, speller_of
from voice_mia.models import catalogue, downloads, voiceprints, whisper

Report = Callable[[str], object]


def fit(material: Material, report: Report) -> None:
    base, folder, kept = catalogue.fitting("whisper", "en")[0], material.corpus, material.kept
    model = whisper.converted(base.installed() or downloads.download(base, report), report)
    voices = Voices(kept)
    with ProcessPoolExecutor() as pool:
        seconds = sum(pool.map(voices.seconds_of, script.to_teach(), chunksize=20))
        told = chain(*pool.map(partial(transcribed, *material), script.TEACHERS))
        report(f"{seconds / 60:.0f} minutes of synthetic speech, and {sum(map(len, told))} cuts of people's")
        if not (kept / "speller.npz").exists():
            taught = teach(lessons.lessons(pool, folder, model, kept), report)
            np.savez(kept / "speller.npz", allow_pickle=False, **taught)
        meanwhile = pool.submit(_without_whisper, folder, voices, report)  # it is tuned on one core
        _tune(pool, material, model, report)
        meanwhile.result()
        heard = trials.heard(pool, folder, model, kept)
    spelt, unspelt = (
        [weights.case(each) for each in heard if each.spelt is with_it] for with_it in (True, False)
    )
    _write(
        WEIGHTS / "clues.json", {"with speller": weights.fitted(spelt), "without": weights.fitted(unspelt)}
    )
    report("\n".join(left_out(spelt)))


def _tune(pool: Executor, material: Material, model: Path, report: Report) -> None:
    base = catalogue.fitting("whisper", "en")[0]
    path, taught = material.kept / "tuned.pickle", dict(np.load(material.kept / "speller.npz"))
    if not path.exists():
        models = Path(hf_hub_download(base.repo, "model.safetensors", revision=base.revision)), model
        path.write_bytes(pickle.dumps(tune(drills(pool, material), models, taught, report)))
    tuning, speller = pickle.loads(path.read_bytes())
    for language, kept in KEPT.items():
        tuning[f"kept.{language}"] = np.array(kept)
        np.savez(speller_of(language), allow_pickle=False, **tempered(speller, taught, kept))
    np.savez(TUNING, allow_pickle=False, model=mark_of(model), **tuning)


def _without_whisper(folder: Path, voices: Voices, report: Report) -> None:
    """The phrasebooks, the voices for the trials, and the weights of turns."""
    for language in script.TEACHERS:
        np.savez_compressed(
            WEIGHTS / f"phrasebook-{language}.npz", allow_pickle=False, **phrasebook.counted(language)
        )
    report(f"{sum(map(voices.seconds_of, script.to_weigh())) / 60:.0f} minutes for the weights")
    voiceprints.fetch(report)
    voiceprinter, corpora = (
        voiceprints.load(report),
        [Corpus(folder, each, held_out=False) for each in script.STRANGERS],
    )
    _write(TURNS, turns.fitted(turns.examples(corpora, voices, voiceprinter)))


def _write(path: Path, fitted: object) -> None:
    path.write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")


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
