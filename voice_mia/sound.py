"""Samples: mono float32 between -1 and 1."""

import numpy as np
import numpy.typing as npt
import soxr

Samples = npt.NDArray[np.float32]

RATE = 16_000
"""The rate of everything that is listened to."""


def silence(seconds: float, rate: int = RATE) -> Samples:
    return np.zeros(round(seconds * rate), np.float32)


def resample(samples: Samples, rate: float, to: float) -> Samples:
    return samples if rate == to else np.asarray(soxr.resample(samples, rate, to), np.float32)


def decibels(samples: Samples) -> float:
    """The level relative to full scale."""
    return float(10 * np.log10(np.mean(np.square(samples)) + 1e-12)) if len(samples) else -120.0


def brightness(samples: Samples) -> float:
    """The level with a slight tilt, which keeps bass and rumble from counting."""
    return decibels(samples[1:] - 0.7 * samples[:-1])


def pcm16(samples: Samples) -> bytes:
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


class Frames:
    """Cuts a stream of any block size into frames of one size."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._rest = silence(0)

    def cut(self, samples: Samples) -> list[Samples]:
        joined = np.concatenate([self._rest, samples])
        whole = len(joined) // self._size * self._size
        self._rest = joined[whole:]
        return list(joined[:whole].reshape(-1, self._size))


class Mono:
    """Mixes a stream's channels, without any constant offset, and so that an inverted one cancels nothing."""

    MEMORY = 2.0  # seconds

    def __init__(self, rate: int) -> None:
        self._longest, self._seen = self.MEMORY * rate, 0
        self._offsets, self._products = np.zeros(1), np.zeros((1, 1))

    def mix(self, channels: Samples) -> Samples:
        """`channels` has a column for each."""
        self._seen += len(channels)
        weight = min(1.0, len(channels) / min(self._seen, self._longest))
        self._offsets = self._offsets + weight * (channels.mean(axis=0) - self._offsets)
        centred = channels - self._offsets
        self._products = self._products + weight * (centred.T @ centred / len(centred) - self._products)
        with_loudest = self._products[self._products.diagonal().argmax()]
        return np.asarray((centred * np.where(with_loudest < 0, -1, 1)).mean(axis=1), np.float32)
