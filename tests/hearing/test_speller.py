"""The second opinion on Whisper's frames, and the weights that join the two."""

import itertools
import shutil

import numpy as np
import pytest

from tests.hearing.test_whisper import meanings, mid_round, utterances
from tests.support import flite
from voice_mia.hearing.whisper.speller import LETTERS, LetterScores
from voice_mia.messages.readings import Decision
from voice_mia.models import catalogue, engines, folders


def spelt(recogniser, words):
    sound = flite.recording(words, 0.3, voice="awb")
    return recogniser.encode(sound, mid_round().table.expectation()).spelling


def test_a_score_is_the_sum_over_every_way_to_say_the_letters():
    scores = np.full((5, len(LETTERS)), -99.0)
    scores[:, :3] = np.random.default_rng(0).normal(size=(5, 3))
    scores -= scores.max(axis=1, keepdims=True)
    ways = {}
    for path in itertools.product(range(3), repeat=5):
        text = "".join(LETTERS[n] for n, _ in itertools.groupby(path) if n)
        ways[text] = ways.get(text, 0) + np.exp(scores[range(5), path].sum())
    assert LetterScores(scores).scores(list(ways)) == pytest.approx(
        {text: np.log(p) for text, p in ways.items()}
    )


def test_it_neither_completes_half_a_call_nor_skips_the_rest_of_a_sentence(whisper):
    whole, half, more = (
        spelt(whisper, words).scores(["sixtyfour"])["sixtyfour"]
        for words in ("sixty four", "sixty", "sixty four dollars")
    )
    assert whole > max(half, more) + 5


def test_another_model_goes_without_it(whisper, tmp_path):
    other = shutil.copytree(catalogue.fitting("whisper", "en")[0].installed(), tmp_path / "other")
    embeddings = np.load(other / "embeddings.npy")
    embeddings[0] *= 1.01
    np.save(other / "embeddings.npy", embeddings)
    folders.seal(other)
    recogniser = engines.load("whisper", str(other), "en", print)
    assert spelt(recogniser, "sixty four") is None
    heard = utterances(recogniser, "sixty four", "I paid sixty four dollars for that", "I doubt it")
    assert meanings(heard) == [(Decision.ACT, 64), (Decision.ACT, "doubt")]
