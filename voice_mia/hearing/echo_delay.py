"""Holds the reference back for a loudspeaker that is too late for the cancellers, as by Bluetooth."""

from collections import deque

import numpy as np

from voice_mia.hearing.echo_path import FRAME
from voice_mia.sound import Samples

# All in frames.
LONGEST, WINDOW = 50, 150
WITHIN_REACH, MARGIN = 15, 5  # the lag that the cancellers are left with: at most, and after a change
SEARCH_EVERY, CHECK_EVERY = 5, 50
CLEAR_PEAK = 12.0  # standard deviations; a player's voice reaches about 8 by chance


class EchoDelay:
    def __init__(self) -> None:
        self._near: deque[Samples] = deque([np.zeros(FRAME, np.float32)] * WINDOW, maxlen=WINDOW)
        self._far = self._near.copy()
        self._since_played, self._searched, self._due, self._found = LONGEST, 0, 0, False
        self.frames = 0

    def follow(self, near: Samples, far: Samples, playing: bool) -> Samples:
        """The frame of the reference whose echo is about to arrive."""
        self._near.append(near)
        self._far.append(far)
        self._since_played = 0 if playing else self._since_played + 1
        if self._since_played < LONGEST:
            self._due, self._searched = self._due - 1, self._searched + 1
            if self._due < 0:
                self._measure()
                self._due = CHECK_EVERY if self._found or self._searched > WINDOW else SEARCH_EVERY
        return self._far[-1 - self.frames]

    def _measure(self) -> None:
        """By cross-correlation with whitened spectra (GCC-PHAT), whose peak is sharp in any room."""
        size = (WINDOW + LONGEST) * FRAME
        near, far = (np.fft.rfft(np.concatenate(x) * _TAPER, size) for x in (self._near, self._far))
        cross = near * far.conj()
        likeness = np.abs(np.fft.irfft(cross / (np.abs(cross) + 1e-9))[: LONGEST * FRAME])
        if likeness.max() > CLEAR_PEAK * np.sqrt(np.mean(likeness**2)):
            lag, self._found = int(likeness.argmax()) // FRAME, True
            if not 0 <= lag - self.frames <= WITHIN_REACH:
                self.frames = lag - MARGIN if lag > WITHIN_REACH else 0


# Cut edges are alike in any two signals, and would make a peak at no lag.
_TAPER = np.minimum(1, np.hanning(WINDOW * FRAME) * 1000).astype(np.float32)
