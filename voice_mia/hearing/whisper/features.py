"""Whisper's log-mel spectrogram, at one fixed level."""

from functools import cache

import numpy as np

from voice_mia.sound import RATE, Samples

BANDS = 80
WINDOW, HOP = 400, 160
DECADES = 8.0  # Whisper's dynamic range
PEAK = 1.0  # log10 of the loudest band; fixing it makes padding the same for every utterance


@cache
def _filters() -> Samples:
    """Slaney's mel scale: linear up to 1 kHz, logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * step))[:, None]
    low, centre, high = edges[:-2], edges[1:-1], edges[2:]
    hertz = np.fft.rfftfreq(WINDOW, 1 / RATE)
    triangles = np.minimum((hertz - low) / (centre - low), (high - hertz) / (high - centre)).clip(0)
    return np.asarray(triangles * 2 / (high - low), np.float32)


def log_mel(samples: Samples, frames: int) -> Samples:
    """Shaped (1, BANDS, frames), and padded with silence."""
    padded = np.pad(samples, WINDOW // 2, "reflect" if len(samples) > WINDOW else "constant")
    windows = np.lib.stride_tricks.sliding_window_view(padded, WINDOW)[::HOP][:frames]
    power = np.abs(np.fft.rfft(windows * np.hanning(WINDOW + 1)[:-1].astype(np.float32))) ** 2
    mel = np.log10(np.maximum(_filters() @ power.T, 1e-20))
    mel = np.pad(
        np.maximum(mel - mel.max(), -DECADES), ((0, 0), (0, frames - len(windows))), constant_values=-DECADES
    )
    return np.asarray((mel[None] + PEAK + 4) / 4, np.float32)
