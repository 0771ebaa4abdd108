"""Models folders as other users have them."""

import os
import shutil
from unittest import mock

import onnx
import platformdirs
from unearth import PackageFinder
from unearth.preparer import download_link

from tests.support import vosk_model
from voice_mia.hearing import models
from voice_mia.hearing.voiceprints import installing
from voice_mia.speaking import natural


def install_vosk(folder):
    """The small test models, under the official ones' names."""
    for language in vosk_model.LEXICONS:
        shutil.copytree(vosk_model.models() / language, folder / models.fitting("vosk", language)[0].name)


def piper_voice():
    """The default English voice. It is kept apart, or the developer's referee would take to it."""
    model = natural.catalogued("en")[0]
    with mock.patch.dict(os.environ, VOICE_MIA_MODELS=str(platformdirs.user_cache_path("voice-mia-tests"))):
        return natural.fetch(model, print)


def slow_down(whisper):
    """Makes the runtime unpack the weights at every run, as it does without dot-product instructions."""
    for path in whisper.glob("*.onnx"):
        model = onnx.load(path)
        for attribute in (attribute for node in model.graph.node for attribute in node.attribute):
            if attribute.name == "accuracy_level":
                attribute.i = 0
        onnx.save(model, path)
    models.seal(whisper)


def resemblyzer_wheel():
    """As its makers publish it."""
    finder, folder = PackageFinder(), platformdirs.user_cache_path("voice-mia-tests")
    wheel = folder / next(iter(installing.model().files))
    if not wheel.exists():
        download_link(finder.session, finder.find_best_match("resemblyzer==0.1.4").best.link, folder)
    return wheel
