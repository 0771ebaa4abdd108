"""Resemblyzer's embedding of a voice, and the voice's average spectrum, projected to one voiceprint."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from voice_mia.hearing.mel import HOP, mel_filters, power_spectra
from voice_mia.hearing.onnx_session import session
from voice_mia.messages.inputs import Voiceprint
from voice_mia.sound import RATE, Samples, decibels

GRAPH = "voiceprints.onnx"
PROJECTION = Path(__file__).with_name("projection.npz")
LEVEL, BANDS, WINDOW = -30.0, 40, 160  # dB, and frames: what the network was trained on
LONGEST = 2 * WINDOW * HOP - 1  # samples; more would delay the reply, and tell little more
FINE_BANDS = 80


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._network = session(folder / GRAPH, threads=1)

    def features(self, speech: Samples) -> tuple[Samples, Samples]:
        """The embedding and the spectrum. Neither depends on the level."""
        power = power_spectra(speech * np.float32(10 ** ((LEVEL - decibels(speech)) / 20)))
        mel = power @ mel_filters(BANDS).T
        windows = [mel] if len(mel) <= WINDOW else [mel[:WINDOW], mel[-WINDOW:]]
        embedding = self._network.run(None, {"mel": np.stack(windows, axis=1)})[0].mean(axis=0)
        loudness = mel.sum(axis=1)
        spectrum = np.log(power[loudness >= np.median(loudness)] @ mel_filters(FINE_BANDS).T + 1e-6).mean(0)
        return embedding, spectrum - spectrum.mean()


class Voiceprinter:
    def __init__(self, folder: Path) -> None:
        self._encoder = Encoder(folder)
        with np.load(PROJECTION) as fitted:
            self._fitted = dict(fitted)

    def of(self, speech: Samples) -> Voiceprint:
        speech = speech[:LONGEST]
        return projected(np.concatenate(self._encoder.features(speech)), len(speech) / RATE, self._fitted)


def projected(features: Samples, seconds: float, fitted: Mapping[str, Samples]) -> Voiceprint:
    """The projection stretches what tells people apart, and shrinks what differs from word to word."""
    least, for_a_second = fitted["blur"]
    return Voiceprint(features @ fitted["projection"], float(least + for_a_second / seconds))
