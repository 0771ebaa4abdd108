"""Finds the echo again after the sound has slipped, as it does when a busy machine misses a block.

The room is the same then, and only the delay is new. To learn it all afresh takes two seconds of speech, in
which calls are damaged. To try the path that last worked at every delay takes a syllable.
"""

from collections import deque

import numpy as np

from voice_mia.hearing.echo_path import FRAME, PARTS, Learned
from voice_mia.sound import Samples, decibels

WINDOW = 5  # frames; with fewer, one period of a vowel passes for the next
WORKS, FITS = -15.0, -12.0  # dB that a path leaves of the echo: to be remembered, and to be taken up again
BETTER = 8.0  # dB than the path in use
AUDIBLE = -50.0  # dB
FINER = 8  # steps of delay to a sample; the card's rate is higher than ours
SIZE = 2 * PARTS * FRAME


class EchoSlip:
    def __init__(self) -> None:
        quiet = np.zeros(FRAME, np.float32)
        self._near, self._rest = (deque([quiet] * WINDOW, maxlen=WINDOW) for _ in range(2))
        self._far = deque([quiet] * (PARTS + WINDOW), maxlen=PARTS + WINDOW)
        self._paths: deque[Learned] = deque(maxlen=WINDOW)
        self._known: Learned | None = None

    def follow(self, near: Samples, far: Samples, rest: Samples, learned: Learned) -> Learned | None:
        """The path to go on with, if `learned` has left a `rest` that is only the echo at another delay."""
        self._near.append(near)
        self._far.append(far)
        self._rest.append(rest)
        self._paths.append(learned)
        heard = np.concatenate(self._near)
        level, left = decibels(np.diff(heard)), decibels(np.diff(np.concatenate(self._rest)))
        if decibels(heard) < AUDIBLE:
            return None
        if left < level + WORKS:
            self._known = self._paths[0]  # the later ones have yet to prove themselves
        if self._known is None or left < level + FITS:
            return None
        delay, leaves = self._best_delay(self._known.response, np.diff(heard))
        if leaves > min(FITS, left - level - BETTER):
            return None
        self._rest.extend([np.zeros_like(rest)] * WINDOW)
        self._known = self._known.delayed(delay)
        self._paths.extend([self._known] * WINDOW)
        return self._known

    def _best_delay(self, response: Samples, heard: Samples) -> tuple[float, float]:
        """In samples, and the dB that it leaves. Differences are compared, as they hold no hum or offset."""
        direct = int(np.abs(response).argmax())
        far = np.diff(np.concatenate(self._far))
        early = np.roll(np.pad(response, (0, SIZE - len(response))), -direct)
        echo = np.fft.irfft(np.fft.rfft(far, SIZE) * np.fft.rfft(early))[: len(far)]
        cross = np.fft.rfft(echo, SIZE) * np.fft.rfft(heard, SIZE).conj()
        starts = len(far) - len(heard) + 1
        alike = FINER * np.fft.irfft(cross, FINER * SIZE)[: FINER * starts]
        summed = np.r_[0, np.cumsum(np.square(echo, dtype=np.float64))]
        strength = np.repeat(summed[len(heard) :] - summed[:starts], FINER)
        left = 1 + (strength - 2 * alike) / float(heard @ heard)
        best = int(left.argmin())
        return starts - 1 - best / FINER - direct, float(10 * np.log10(max(left[best], 1e-6)))
