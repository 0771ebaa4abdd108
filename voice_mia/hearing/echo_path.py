"""Learns the way from the loudspeaker to the microphone, and subtracts what comes along it.

A partitioned-block Kalman filter in the frequency domain. Unlike WebRTC's canceller it only subtracts, so
a player who talks over the referee comes through whole. Such a filter needs ten seconds of speech to
settle, so it rehearses on the last few seconds, and is ready after the referee's first sentence.
"""

from collections import deque
from random import Random
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from voice_mia.sound import RATE, Samples

FRAME = RATE // 50
PARTS = 25  # frames of latency and reverberation
MEMORY, REHEARSALS = 250, 4  # frames, and how many of them for each new one
FIRST_COVARIANCE = 0.2
CHANGE = 0.0005  # of the path in each frame; more follows a moved laptop sooner, and cancels less

Spectra = npt.NDArray[np.complex64]


class Learned(NamedTuple):
    path: Spectra  # for each part
    covariance: Samples

    @property
    def response(self) -> Samples:
        return np.asarray(np.fft.irfft(self.path)[:, :FRAME].ravel(), np.float32)

    def delayed(self, samples: float) -> "Learned":
        size = 2 * PARTS * FRAME
        turned = np.fft.rfft(self.response, size) * np.exp(-2j * np.pi * np.fft.rfftfreq(size) * samples)
        parts = np.fft.irfft(turned)[: PARTS * FRAME].reshape(PARTS, FRAME)
        path = np.fft.rfft(parts, 2 * FRAME).astype(np.complex64)
        return Learned(path, np.roll(self.covariance, round(samples / FRAME), axis=0))


class Played:
    """The loudspeaker's last spectra. Each frame's are a view of one strip, as copies would take 16 MB."""

    def __init__(self) -> None:
        self._strip, self._newest = np.zeros((PARTS, FRAME + 1), np.complex64), 0
        self._previous = np.zeros(FRAME, np.float32)

    def with_frame(self, far: Samples) -> Spectra:
        """One for each part, the newest first. Later frames leave them as they are."""
        if not self._newest:
            room = np.empty((MEMORY, FRAME + 1), np.complex64)
            self._strip, self._newest = np.concatenate([room, self._strip[:PARTS]]), MEMORY
        self._newest -= 1
        self._strip[self._newest], self._previous = np.fft.rfft(np.concatenate([self._previous, far])), far
        return self._strip[self._newest : self._newest + PARTS]


class EchoPath:
    def __init__(self) -> None:
        self._played = Played()
        self._memory: deque[tuple[Samples, Spectra]] = deque(maxlen=MEMORY)
        self._random = Random(0)
        self.forget()

    @property
    def learned(self) -> Learned:
        return Learned(self._path.copy(), self._covariance.copy())

    def take(self, learned: Learned) -> None:
        self._path, self._covariance = learned.path.copy(), learned.covariance.copy()
        self._memory.clear()

    def forget(self) -> None:
        shape = PARTS, FRAME + 1
        self.take(Learned(np.zeros(shape, np.complex64), np.full(shape, FIRST_COVARIANCE, np.float32)))

    def relearn(self) -> None:
        self.take(Learned(self._path, np.maximum(self._covariance, np.float32(FIRST_COVARIANCE))))

    def shift(self, frames: int) -> None:
        """The reference now comes this much earlier, so its echo follows that much later."""
        self.take(Learned(np.roll(self._path, frames, axis=0), np.roll(self._covariance, frames, axis=0)))

    def subtract(self, near: Samples, far: Samples) -> Samples:
        played = self._played.with_frame(far)
        rest = self._learn(near, played)
        self._memory.append((near, played))
        for remembered in self._random.sample(self._memory, min(REHEARSALS, len(self._memory) // 10)):
            self._learn(*remembered)
        strength = np.abs(self._path) ** 2
        self._covariance += CHANGE * (strength + strength.mean(axis=0) - self._covariance)
        return rest

    def _learn(self, near: Samples, far: Spectra) -> Samples:
        rest = np.asarray(near - np.fft.irfft((self._path * far).sum(axis=0))[FRAME:], np.float32)
        error = np.fft.rfft(np.concatenate([np.zeros(FRAME, np.float32), rest]))
        # A large error is mostly a player, so it teaches little.
        noise = np.convolve(np.abs(error) ** 2, np.full(5, 0.4, np.float32), "same")
        uncertain = self._covariance * np.abs(far) ** 2
        spread = uncertain.sum(axis=0) + noise + 1e-8
        step = np.fft.irfft(self._covariance * far.conj() * (error / spread))
        self._path += np.fft.rfft(step[:, :FRAME], 2 * FRAME)
        self._covariance *= 1 - 0.3 * uncertain / spread
        return rest
