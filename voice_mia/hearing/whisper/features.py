"""Whisper's log-mel spectrogram, at one fixed level."""

import numpy as np

from voice_mia.hearing.mel import mel_filters, power_spectra
from voice_mia.sound import Samples

BANDS = 80
DECADES = 8.0  # Whisper's dynamic range
PEAK = 1.0  # log10 of the loudest band; fixing it makes padding the same for every utterance


def log_mel(samples: Samples, frames: int) -> Samples:
    """Shaped (1, BANDS, frames), and padded with silence."""
    power = power_spectra(samples)[:frames]
    mel = np.log10(np.maximum(mel_filters(BANDS) @ power.T, 1e-20))
    mel = np.pad(
        np.maximum(mel - mel.max(), -DECADES), ((0, 0), (0, frames - len(power))), constant_values=-DECADES
    )
    return np.asarray((mel[None] + PEAK + 4) / 4, np.float32)
