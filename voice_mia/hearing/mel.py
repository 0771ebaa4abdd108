"""The mel spectrogram that both Whisper and the voiceprints start from."""

from functools import cache

import numpy as np

from voice_mia.sound import RATE, Samples

WINDOW, HOP = 400, 160


@cache
def mel_filters(bands: int) -> Samples:
    """Slaney's mel scale: linear up to 1 kHz, logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * step))[:, None]
    low, centre, high = edges[:-2], edges[1:-1], edges[2:]
    hertz = np.fft.rfftfreq(WINDOW, 1 / RATE)
    triangles = np.minimum((hertz - low) / (centre - low), (high - hertz) / (high - centre)).clip(0)
    return np.asarray(triangles * 2 / (high - low), np.float32)


def power_spectra(samples: Samples) -> Samples:
    """A row for each hop."""
    padded = np.pad(samples, WINDOW // 2, "reflect" if len(samples) > WINDOW else "constant")
    windows = np.lib.stride_tricks.sliding_window_view(padded, WINDOW)[::HOP]
    return np.abs(np.fft.rfft(windows * np.hanning(WINDOW + 1)[:-1].astype(np.float32))) ** 2
