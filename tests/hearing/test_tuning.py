"""The tuned encoder, beside the model as it comes. It has never heard Flite's voices."""

import numpy as np
import pytest

from tests.hearing.test_among_talk import STORY
from tests.hearing.test_models import make_a_hole
from tests.hearing.test_slow_machines import BASE, values_heard
from tests.hearing.test_whisper import mid_round, rattle
from tests.support import flite
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.recogniser import NO_WORDS, recognise
from voice_mia.hearing.whisper.recogniser import WhisperRecogniser
from voice_mia.hearing.whisper.search import Search
from voice_mia.models import engines, folders
from voice_mia.models.whisper import TUNED, tuned
from voice_mia.sound import RATE, resample

SAID = ("Double fours.", "Five and three.", "You are bluffing.", "Snake eyes.", "Show me.", "Two doubles.")


def across_a_loud_table(words, seed):
    random, call = np.random.default_rng(seed), np.pad(flite.speak(words, "awb"), 5000)
    others = (np.roll(flite.speak(STORY, voice), random.integers(50_000)) for voice in ("slt", "rms") * 3)
    talk = sum(each[: len(call)] for each in others)
    room = np.r_[1, 0.05 * random.normal(size=6000) * np.exp(-np.arange(6000) / 1000)]
    return np.convolve(call / call.std() + 0.5 * talk / talk.std(), room)[: len(call)].astype(np.float32) / 50


def score(recogniser, words, sound):
    network, vocabulary = recogniser.network, recogniser.vocabulary
    opening = vocabulary.opening("en", mid_round().table.expectation().prompt)
    return Search(network, vocabulary, network.encode(sound), opening).beginning_with([words[:-1]])[0]


def test_it_makes_more_of_calls_across_a_loud_table(whisper):
    stock = WhisperRecogniser(whisper.folder)
    sounds = {words: across_a_loud_table(words, seed) for seed, words in enumerate(SAID)}
    gains = [score(whisper, words, sound) - score(stock, words, sound) for words, sound in sounds.items()]
    assert np.mean(gains) > 1


def test_it_makes_up_no_words_for_dice(whisper):
    heard = recognise(whisper, rattle().astype(np.float32), mid_round().table.expectation())
    assert heard == [NO_WORDS]


def test_it_is_made_offline_and_again_when_damaged_and_the_model_stays_as_it_came(install):
    models = install("whisper")
    (models / f"{TUNED}of-another-release").mkdir()
    stock = (models / BASE / "encoder.onnx").read_bytes()
    engines.load("whisper", None, "en", pytest.fail)
    (ours,) = models.glob(f"{TUNED}*")
    make_a_hole(ours / "encoder.onnx")
    assert values_heard(engines.load("whisper", None, "en", pytest.fail)) == [64, 53, 22]
    assert (folders.intact(ours), (models / BASE / "encoder.onnx").read_bytes()) == (True, stock)


def test_where_it_cannot_be_kept_the_model_hears_as_it_comes(whisper, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("VOICE_MIA_MODELS", str(tmp_path / "file" / "models"))
    news = []
    assert values_heard(engines.load("whisper", str(whisper.folder), "en", news.append)) == [64, 53, 22]
    assert ["less well in noise" in each and "VOICE_MIA_MODELS" in each for each in news] == [True]


def test_a_language_that_it_never_heard_goes_without_it(whisper):
    assert [bool(tuned(whisper.folder, code, pytest.fail)) for code in ("en", "de", "da")] == [
        True,
        True,
        False,
    ]


def test_a_switch_of_language_brings_that_languages_tuning(whisper):
    def switched(language):
        return engines.for_language(whisper, "whisper", str(whisper.folder), language, pytest.fail, None)

    assert switched("en") is whisper
    assert switched("de").tuned == tuned(whisper.folder, "de", pytest.fail) != whisper.tuned
    assert switched("da").tuned is None
    assert values_heard(
        engines.for_language(switched("de"), "whisper", str(whisper.folder), "en", pytest.fail, None)
    ) == [64, 53, 22]


def test_a_dull_rattle_that_passes_for_a_voice_is_no_utterance(whisper):
    heard, ear, voiced = [], Ear(whisper, mid_round().table.expectation()), False
    for block in np.array_split(flite.recording(resample(rattle(0.3), 3000, RATE)), 60):
        ear.hear(block, heard.append)
        voiced |= ear.stretch is not None
    assert (voiced, heard) == (True, [])
